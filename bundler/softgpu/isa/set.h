/* One processor's instructions, by encoding and opcode, for one way of using the host's vectors. */
#pragma once

#include "softgpu/architecture.h"
#include "softgpu/isa/family.h"

typedef struct {
    const Architecture *architecture;
    HostPath path;
    const Instruction *rows[ENCODING_LIMIT][OPCODE_LIMIT]; /* by the number of the encoding's bit */
} InstructionSet;

/* `set` starts zeroed, and owns nothing. */
void instruction_set_fill(InstructionSet *set, const Architecture *architecture, HostPath path);

/* NULL if there is none. */
static inline const Instruction *instruction_find(const InstructionSet *set, unsigned encoding,
                                                  unsigned opcode)
{
    return set->rows[__builtin_ctz(encoding)][opcode];
}

enum { MNEMONIC_SIZE = sizeof((Stop){0}.mnemonic) };

/* There must be such an instruction. */
void instruction_name(const InstructionSet *set, unsigned encoding, unsigned opcode,
                      char name[MNEMONIC_SIZE]);
