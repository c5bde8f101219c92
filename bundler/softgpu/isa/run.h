/* The loop that executes a wave's instructions. */
#pragma once

#include "softgpu/isa/wave.h"

/* Executes one op, with all that most waves never need: indexing, stray values and an observer. */
Execute wave_step;

/* Goes on from `next` while the wave is ready, for about `limit` instructions. Returns how many.
 * An instruction that turns indexing on, or reads a stray value, must pause, though the wave stays
 * ready. */
uint32_t wave_run(Wave *wave, uint32_t limit);
