/* Which registers an op uses, and whether its wave has them. */
#pragma once

#include "softgpu/isa/wave.h"

/* Until an op is bound, this is added to the number of an AGPR in any of its fields. */
enum { UNBOUND_AGPR = 1024 };

/* The last step of decoding: turns each AGPR into the VGPR that it names, and lists the operands.
 * If one is beyond the op's allotment, the op becomes one that stops the wave. */
void registers_bind(Op *op);

/* Whether M0 moves the op's vector operands: while indexing is on, or in a relative move. */
static inline bool registers_are_indexed(const Wave *wave, const Op *op)
{
    return (op->kind == OP_VECTOR && op->vector.relative) ||
           (wave->mode & MODE_INDEXED && (op->kind == OP_VECTOR || op->kind == OP_MATRIX));
}

/* Moves them so, and checks them anew. Give it a copy. */
void registers_index(Op *op, uint32_t m0);

bool registers_are_allotted(const Op *op);
/* What an op executes if they are not. */
Execute registers_stop_unallotted;

/* Stops the wave, since `op` uses `count` registers from the one of that number. */
Op *registers_fault(Wave *wave, const Op *op, RegisterFile file, uint64_t first, unsigned count);
