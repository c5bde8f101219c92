/* Moves whose index takes their source beyond the wave's allotment.
 *
 * Compilers make `i < n ? v[i] : 0` by reading first and selecting afterwards, and on a GPU such a
 * read gives register 0 and does no harm. So here too, but the value is followed from register to
 * register, and the move is a fault once the value is stored or used as an address. */
#pragma once

#include "softgpu/isa/wave.h"

/* Notes that the move `op` has filled `count` registers from `index` on, in place of reading those
 * from `number` on. `op` must outlive the wave. */
void stray_note(Wave *wave, const Op *op, RegisterFile file, unsigned index, unsigned count,
                uint64_t number);

/* Call it before each op while `wave->stray_count` is not 0. False if it has stopped the wave. */
MUST_CHECK bool stray_follow(Wave *wave, const Op *op);
