/* The texts that a check takes from a bundle: a kernel's name on the first line, and after it a
 * program's output, a form feed and a reference output. */
#include "check/gemm/assertions.h"
#include "check/output.h"

#include <stdlib.h>
#include <string.h>

/* Takes what stands before the separator, with a NUL after it. */
static Bytes take_part(Arena *arena, Cursor *cursor, uint8_t separator)
{
    const uint64_t start = cursor->offset;
    uint64_t size = 0;
    while (cursor->offset < cursor->bytes.size && cursor_u8(cursor) != separator)
        size++;
    return (Bytes){(const uint8_t *)arena_copy(arena, cursor->bytes.data + start, size), size};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(Arena) arena = {0};
    Cursor cursor = {.bytes = {data, size}};
    const char *const name = (const char *)take_part(&arena, &cursor, '\n').data;
    const Bytes printed = take_part(&arena, &cursor, '\f');
    const Bytes file = take_part(&arena, &cursor, '\f');

    const GemmCheck gemm = {.transpose = "NT", .m = 70, .n = 40, .k = 45, .batch = 1};
    GemmKernel kernel;
    if (gemm_kernel_has_layout(name, &gemm) && !gemm_kernel_read(&arena, name, "gfx90a", &kernel) &&
        !assertions_breach(&arena, &kernel, &gemm) &&
        (!kernel.tile[0] || !kernel.tile[1] || !kernel.depth || !kernel.splits || !kernel.form.d))
        abort();

    if (!output_difference(&arena, printed, file) && printed.size > file.size)
        abort();
    /* What passes without a tolerance passes with one. */
    ReferenceOutput reference;
    if (reference_output_parse(&arena, file, &reference) &&
        reference_output_difference(&arena, printed, &reference, (Tolerance){0.5, 0.01}) &&
        !reference_output_difference(&arena, printed, &reference, (Tolerance){0}))
        abort();
    return 0;
}
