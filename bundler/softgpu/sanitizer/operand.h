/* Which registers, lanes and bits an instruction's operand stands for. */
#pragma once

#include "softgpu/isa/operations.h"
#include "softgpu/isa/wave.h"

/* A wave's registers in one sequence: the scalar ones, SCC, and the vector ones. */
enum {
    REGISTER_SCC = SGPR_COUNT + SPARE_REGISTERS,
    FIRST_VECTOR_REGISTER,
    REGISTER_COUNT = FIRST_VECTOR_REGISTER + VGPR_COUNT + SPARE_REGISTERS,
};

enum { WAVE_LIMIT = WORKGROUP_SIZE_LIMIT / (WAVE_SIZE_LIMIT / 2) };

static inline bool is_vector_register(unsigned number)
{
    return number >= FIRST_VECTOR_REGISTER;
}

/* As operand_register, for a scalar instruction that reads M0. */
unsigned operand_relative_register(const Wave *wave, const Op *op, const Operand *operand);

/* The number of its first register in that sequence. */
static inline unsigned operand_register(const Wave *wave, const Op *op, const Operand *operand)
{
    if (operand->file == FILE_SCC)
        return REGISTER_SCC;
    if (operand->file != FILE_SGPR)
        return FIRST_VECTOR_REGISTER + operand->index;
    if (op->kind == OP_SCALAR && op->operation->reads & IMPLICIT_M0)
        return operand_relative_register(wave, op, operand);
    return operand->index;
}

/* A bit for each register. Each word also has the bits of the next 32, so that an operand, which is
 * never longer, lies in one. Start it as `{0}`. */
typedef struct {
    uint64_t words[REGISTER_COUNT / 32 + 4];
} RegisterSet;

static inline void register_set_toggle(RegisterSet *set, unsigned first, unsigned count, bool on)
{
    uint64_t bits = first_lanes(count) << first % 32;
    uint64_t *word = &set->words[first / 32 + 1];
    word[-1] = on ? word[-1] | bits << 32 : word[-1] & ~(bits << 32);
    word[0] = on ? word[0] | bits : word[0] & ~bits;
    word[1] = on ? word[1] | bits >> 32 : word[1] & ~(bits >> 32);
}

static inline bool register_set_has(const RegisterSet *set, unsigned number)
{
    return set->words[number / 32 + 1] >> number % 32 & 1;
}

/* Whether any operand may be among them. It is asked before nearly every instruction. */
static inline bool register_set_meets(const RegisterSet *set, const Op *op)
{
    static const uint8_t starts[] = {[FILE_VGPR] = FIRST_VECTOR_REGISTER,
                                     [FILE_AGPR] = FIRST_VECTOR_REGISTER,
                                     [FILE_SCC] = REGISTER_SCC};
    uint64_t found = op->operation->reads & IMPLICIT_M0;
    for (unsigned i = 0; i < op->operand_count; i++) {
        unsigned first = starts[op->operands[i].file] + op->operands[i].index;
        found |= set->words[first / 32 + 1] >> first % 32 << (64 - op->operands[i].count);
    }
    return found;
}

/* It is encoded as an LDS instruction, and reaches no memory. */
bool op_only_moves_lanes(const Op *op);

/* The lanes of its vector registers that `op` may read or write. */
uint64_t operand_lanes(const Wave *wave, const Op *op);

/* The bits of a register that a source takes. */
uint32_t source_bits(const Source *source);
/* The bits of each of its registers that `op` uses or changes. */
uint32_t operand_bits(const Wave *wave, const Op *op, const Operand *operand);

/* NOLINTBEGIN(bugprone-macro-parentheses): they declare their argument */
#define EACH_OPERAND(operand, op)                                                                  \
    for (const Operand *operand = (op)->operands; operand < (op)->operands + (op)->operand_count;  \
         operand++)

#define EACH_LANE_OF(lane, lanes)                                                                  \
    for (uint64_t lane##_left = (lanes), lane = 0;                                                 \
         lane##_left && (lane = first_lane(lane##_left), true); lane##_left &= lane##_left - 1)
/* NOLINTEND(bugprone-macro-parentheses) */
