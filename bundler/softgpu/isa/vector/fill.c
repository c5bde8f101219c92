#include "softgpu/isa/vector/fill.h"

#include "softgpu/isa/vector/ends.h"

void ramps_fill(Wave *wave, uint64_t registers)
{
    for (uint64_t rest = wave->ramps & registers; rest; rest &= rest - 1) {
        const int index = __builtin_ctzll(rest);
        row_of_ramp(&wave->vector[index], &wave->ends[index], wave->size);
    }
    wave->ramps &= ~registers;
}

static Op *fill_first(Wave *wave, Op *op)
{
    if (UNLIKELY(wave->ramps & op->ramps.others))
        ramps_give_way(wave, op);
    return op->ramps.on_rows(wave, op);
}

OPERATION(ramps_to_rows, fill_first);
