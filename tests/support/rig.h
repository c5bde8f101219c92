/* One wave of the CPU device on a bench: a test sets its registers, runs some assembly, and looks.
 */
#pragma once

#include "base/list.h"
#include "softgpu/isa/code.h"
#include "softgpu/isa/grid.h"

enum { RIG_DATA_SIZE = 1000, RIG_LDS_SIZE = 1024, RIG_SCRATCH_SIZE = 64 };

/* As compilers set it: IEEE 754, to nearest, with denormals. */
enum { RIG_MODE = 0xf0 | MODE_CLAMP_NAN | MODE_IEEE };

/* Every register that an instruction can name. */
#define RIG_ALLOTMENT ((Allotment){64, 102, 102, VGPR_COUNT, NAMED_VGPR_LIMIT})
#define RIG_RDNA_ALLOTMENT ((Allotment){64, 106, 106, NAMED_VGPR_LIMIT})

/* Names a file to which rig_confirm adds a line for each opcode: the target and the mnemonic. */
#define RIG_LOG_VARIABLE "CONFIRMED_OPCODES"

typedef struct {
    Wave wave;
    Stop stop;
    _Alignas(64) uint8_t data[RIG_DATA_SIZE + 24]; /* only RIG_DATA_SIZE of it is in the map */
    _Alignas(64) uint8_t lds[RIG_LDS_SIZE];
    Row scratch[RIG_SCRATCH_SIZE / 4];
    uint32_t words[16384];
    uint8_t descriptor[64];
    uint64_t pc; /* of the next piece */
    const char *target;
    Allotment allotment;
    InstructionSet set;
    Memory memory;
    Code code;
    Grid grid;
    Workgroup workgroup;
    Observer observer; /* a test may set all hooks but the first */
    bool audits;       /* each instruction goes through audit_operands, which is slow */
    bool names_halves; /* its assembly writes 16-bit registers as v1.l and v1.h */
    char executed[64][MNEMONIC_SIZE]; /* in the last run, each once */
    size_t executed_count;
} Rig;

/* The processors that between them have every instruction, and then NULL: of gfx9, of RDNA, or of
 * both.
 */
const char *rig_target(size_t index);
const char *rig_rdna_target(size_t index);
const char *rig_any_target(size_t index);

/* There is one rig, and this resets it: all lanes are active, v0 is the lane's number, s[0:1] the
 * address of `data`, and every register is allotted. `path` is as for host_path_find. */
Rig *rig_start(const char *target, const char *path);

bool rig_is_rdna(const Rig *rig);
/* Its wave has 64 until then. Call it before loading code. */
void rig_set_lanes(Rig *rig, unsigned lanes);

/* The mnemonics that match the pattern, of those that the device runs for the rig's target. */
Strings rig_mnemonics(Arena *arena, const Rig *rig, const char *pattern);

/* Assembles pieces of code with llvm-mc. Each but the last ends in s_endpgm. */
void rig_load(Rig *rig, const char *assembly);
/* Runs the next piece. False if the wave stopped. */
bool rig_run(Rig *rig);

/* Assembles a whole kernel, with these lines in its descriptor. Its arguments are `data`. */
void rig_load_kernel(Rig *rig, const char *directives, const char *assembly);
/* Runs it on a machine with one thread, and leaves `wave` alone. False if it stopped. */
bool rig_dispatch(Rig *rig, Dispatch dispatch);

/* Says that the last run gave an answer which the test knew without the device. The manual's table
 * of coverage counts the opcodes that such runs executed. */
void rig_confirm(const Rig *rig);
