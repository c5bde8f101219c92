/* Two forms that compilers give `u ? a : b`, in which an undefined `u` makes the result undefined
 * and is no use of its own, as with v_cndmask: a branch by EXEC whose sides only compute and load
 * until they join, and a load of one or another of a work-item's own variables. */
#pragma once

#include "softgpu/sanitizer/register_shadow.h"

/* The branch that a wave is in. Start it as `{0}`. */
typedef struct {
    uint64_t lanes; /* whose side is undefined; none outside a selection */
    unsigned depth; /* of the branches that have yet to join */
    Origin origin;
    RegisterSet written; /* on any path through it */
} Selection;

/* Notes that `op` is about to switch those lanes on or off by an undefined value. False if what
 * follows is more than a selection. */
MUST_CHECK bool selection_enter(Selection *selection, const Wave *wave, const Op *op,
                                uint64_t lanes, const Origin *origin);

/* Call it for each later op while it has lanes, once the op's results have their shadows. */
void selection_follow(Selection *selection, RegisterShadow *shadow, const Wave *wave, const Op *op);

/* The lanes in which `op` loads from scratch, at an address that an undefined value only chose. */
uint64_t selection_by_address(const RegisterShadow *shadow, const Wave *wave, const Op *op);
