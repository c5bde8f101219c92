#include "check/gemm/code.h"

#include <string.h>

/* RDNA's encodings, with their registers' fields zero. */
#define S_ENDPGM 0xbfb00000U
#define S_DELAY_ALU 0xbf870000U
#define S_MOV_FROM_TTMP9 0xbe800075U
#define V_MOV 0x7e000200U
#define V_MUL_LO 0xd72c0000U

enum { FIRST_VGPR = 256, FEWEST_SPLITS = 2 };

/* On gfx12 a workgroup's id is in TTMP9 and TTMP7. Up to ROCm 7.2 a kernel fetches it only after it
 * has split a flat id into axes, and so must be given those. The fetch then follows the first of
 * its early exits. */
static bool needs_axes(Bytes code)
{
    bool has_ended = false;
    for (Cursor cursor = {code}; !cursor.overrun;) {
        const uint32_t word = cursor_u32(&cursor);
        has_ended |= word == S_ENDPGM;
        if ((word & ~0x7f0000U) == S_MOV_FROM_TTMP9)
            return has_ended;
    }
    return false;
}

typedef struct {
    uint32_t destination;
    uint32_t source; /* as an operand's code; 0 if the instruction is another */
} Multiply;

/* Of a VGPR by an SGPR. */
static Multiply take_multiply(Cursor *cursor)
{
    const uint32_t first = cursor_u32(cursor);
    const uint32_t second = cursor_u32(cursor);
    const bool is_one = (first & ~0xffU) == V_MUL_LO && second & FIRST_VGPR && second >> 9 < 128;
    return (Multiply){first & 0xff, is_one ? second & 0x1ff : 0};
}

/* Before its stores a kernel multiplies its column by the strides of C and D, into neighbouring
 * registers, and copies it to the next, which it later multiplies in place by E's stride. The
 * generator leaves the copy out where every solution splits its sums, and so stores no E. */
static bool lacks_column_of_e(Bytes code)
{
    uint32_t unset = 0;
    for (Cursor at = {code}; !at.overrun; cursor_u32(&at)) {
        Cursor ahead = at;
        const Multiply c = take_multiply(&ahead);
        if (c.source == 0)
            continue;
        if (c.source == unset && c.source == FIRST_VGPR + c.destination)
            return true;
        const Multiply d = take_multiply(&ahead);
        if (d.source != c.source || d.destination != c.destination + 1)
            continue;
        uint32_t next = cursor_u32(&ahead);
        if ((next & ~0xffffU) == S_DELAY_ALU)
            next = cursor_u32(&ahead);
        const uint32_t e = d.destination + 1;
        unset = next == (V_MOV | e << 17 | c.source) ? 0 : FIRST_VGPR + e;
    }
    return false;
}

void gemm_kernel_read_code(GemmKernel *kernel, Bytes code)
{
    kernel->needs_axes = needs_axes(code);
    if (strstr(kernel->name, "_Aux") && strstr(kernel->name, "_GSUAMB_") &&
        lacks_column_of_e(code)) {
        kernel->splits = FEWEST_SPLITS;
        kernel->form.result = GEMM_SPLITS;
        kernel->form.in_workspace = true;
        kernel->form.d = kernel->form.compute;
    }
}
