/* Turns ramps into rows, for an op that needs those. */
#pragma once

#include "softgpu/isa/vector/path.h"
#include "softgpu/isa/wave.h"

#define ramps_fill ON_PATH(ramps_fill)

/* Makes rows of those of the registers that are ramps. */
void ramps_fill(Wave *wave, uint64_t registers);

/* Readies the op's registers, but for those that it takes as ramps, to be used as rows. */
static inline void ramps_give_way(Wave *wave, const Op *op)
{
    const RampFields *ramps = &op->ramps;
    const uint64_t needed = wave_is_whole(wave) ? ramps->kept : ramps->others;
    if (wave->ramps & needed)
        ramps_fill(wave, needed);
    wave->ramps &= ~ramps->others;
}

/* The same for all of its registers. */
static inline void ramps_give_up(Wave *wave, const Op *op)
{
    if (wave->ramps & op->ramps.taken)
        ramps_fill(wave, op->ramps.taken);
    if (wave->ramps & op->ramps.others)
        ramps_give_way(wave, op);
}
