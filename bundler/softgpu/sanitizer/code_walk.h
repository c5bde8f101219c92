/* Reads a wave's code without running it. */
#pragma once

#include "softgpu/isa/wave.h"

/* These give NULL where the code ends. */
const Op *op_at(const Wave *wave, uint64_t pc);
const Op *op_after(const Wave *wave, const Op *op);

/* Where a branch goes, or 0 if the op is none. */
uint64_t op_branch_target(const Op *op);

bool op_calls(const Op *op);
bool op_is_barrier(const Op *op);

/* Whether it uses that register of the wave's `vector` or `scalar` in one of these ways. */
bool op_uses(const Op *op, unsigned use, bool is_vector, unsigned index);

/* Whether it is sure that no path from the vector load reads what it loaded. */
bool load_is_dead(const Wave *wave, const Op *load);

/* The select through which alone a load's value is used, and the source that it comes by. A
 * compiler makes one of a conditional read that cannot fault, which it then does in every lane. */
typedef struct {
    const Op *select; /* NULL if there is none. The wave gets there without a branch or a barrier */
    unsigned source;
} Selection;

Selection load_selection(const Wave *wave, const Op *load);
