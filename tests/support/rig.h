/* One wave of the CPU device on a bench: a test sets its registers, runs some assembly, and looks.
 */
#pragma once

#include "softgpu/isa/code.h"
#include "softgpu/isa/launch.h"

enum { RIG_DATA_SIZE = 1000, RIG_LDS_SIZE = 1024, RIG_SCRATCH_SIZE = 64 };

/* As compilers set it: IEEE 754, to nearest, with denormals. */
enum { RIG_MODE = 0xf0 | MODE_CLAMP_NAN | MODE_IEEE };

typedef struct {
    Wave wave;
    Stop stop;
    _Alignas(64) uint8_t data[RIG_DATA_SIZE + 24]; /* only RIG_DATA_SIZE of it is in the map */
    _Alignas(64) uint8_t lds[RIG_LDS_SIZE];
    Row scratch[RIG_SCRATCH_SIZE / 4];
    uint32_t words[16384];
    uint64_t pc;
    InstructionSet set;
    Memory memory;
    Code code;
    Launch launch;
    Workgroup workgroup;
} Rig;

/* There is one rig, and this resets it: all lanes are active, v0 is the lane's number, and s[0:1]
 * the address of `data`. `path` is as for host_path_find. */
Rig *rig_start(Architecture architecture, const char *path);

/* Assembles pieces of code with llvm-mc. Each but the last ends in s_endpgm. */
void rig_load(Rig *rig, const char *assembly);
/* Runs the next piece. False if the wave stopped. */
bool rig_run(Rig *rig);
