/* One processor's instructions, by encoding and opcode, for one way of using the host's vectors. */
#pragma once

#include "softgpu/isa/instruction.h"

/* The files in vector/ are compiled once for each of these. All give the same results. */
typedef struct {
    const char *name;
    const Family *const *families; /* up to a NULL */
    Execute *flat;                 /* what does a transfer in each kind of encoding */
    Execute *buffer;
    Execute *lds;
} HostPath;

/* The variable that names a path to take instead of the fastest. */
#define HOST_PATH_VARIABLE "FIXTURE_CPU_PATH"

/* The path of that name, or the fastest for NULL or "". NULL if this host has no such path. */
const HostPath *host_path_find(const char *name);

enum { FAMILY_LIMIT = 32 };

typedef struct {
    Architecture processor;
    const HostPath *path;
    const Family *families[FAMILY_LIMIT]; /* up to a NULL */
    const Instruction *rows[ENCODING_COUNT][OPCODE_LIMIT];
} InstructionSet;

/* `set` starts zeroed, and owns nothing. */
void instruction_set_fill(InstructionSet *set, Architecture processor, const HostPath *path);

/* NULL if there is none. */
static inline const Instruction *instruction_find(const InstructionSet *set, Encoding encoding,
                                                  unsigned opcode)
{
    return set->rows[__builtin_ctz(encoding)][opcode];
}

enum { MNEMONIC_SIZE = sizeof((Stop){0}.mnemonic) };

void instruction_name(const Instruction *row, Encoding encoding, unsigned opcode,
                      char name[MNEMONIC_SIZE]);

/* The families that are the same on every path. */
extern const Family scalar_family, control_family, scalar_memory_family, transfer_family,
    atomic_family, small_float_family, sparse_matrix_family, graphics_family;
