/* Decoded code. Each thread has its own, so that ops can remember things without locks. An op that
 * does not jump is followed in memory by the next one. */
#pragma once

#include "base/arena.h"
#include "softgpu/isa/op.h"
#include "softgpu/isa/set.h"
#include "softgpu/isa/shortcuts.h"

/* Fill in the first three fields and zero the rest. */
typedef struct Code {
    const InstructionSet *set;
    const Memory *memory;
    bool is_unobserved; /* so more shortcuts may be taken */
    Arena arena;
    Op **table; /* open addressing, by pc and allotment */
    size_t capacity;
    size_t count;
    SharedRows shared;
} Code;

/* Forgets every op, and leaves it ready for use. */
void Code_cleanup(Code *code);

/* The op at `pc`, decoded now if need be. NULL if that is not an aligned address of code. A
 * function that kernels with different allotments call is decoded for each. */
Op *code_at(Code *code, uint64_t pc, Allotment allotment);

/* For an Execute function: goes to `pc`, or faults at `op`. */
Op *code_jump_anew(Wave *wave, Op *op, uint64_t pc);

static inline Op *code_jump(Wave *wave, Op *op, uint64_t pc)
{
    return op->target && op->target->pc == pc ? op->target : code_jump_anew(wave, op, pc);
}
