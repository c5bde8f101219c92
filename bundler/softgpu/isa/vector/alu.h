/* Runs a lane function: fetches its sources, and writes the active lanes. */
#pragma once

#include "softgpu/isa/vector/path.h"
#include "softgpu/isa/vector/row.h"

#define execute_lanes ON_PATH(execute_lanes)

/* For any op with a lane function. It applies the modifiers and modes on both sides of that. */
Execute execute_lanes;

/* What a lane function gets as `extra`. */
static ALWAYS_INLINE uint64_t lanes_extra(const Wave *wave, const Op *op, Type third)
{
    if (third == TYPE_MASK)
        return wave_read(wave, &op->sources[2], 2);
    return op->traits & READS_VCC ? wave_pair(wave, SGPR_VCC) : (uint64_t)op->immediate;
}

static inline void commit_mask(Wave *wave, const Op *op, uint64_t mask)
{
    wave_set_mask(wave, op->vector.mask_destination, mask);
    if (op->traits & WRITES_EXEC)
        wave_set_mask(wave, SGPR_EXEC, mask);
}

/* As execute_lanes, which it leaves all but the usual case to. Each operation has a copy, in which
 * the arguments after `op` are constants. */
static ALWAYS_INLINE Op *execute_plainly(Wave *wave, Op *op, LaneFunction *function, Type result,
                                         Type second, Type third, unsigned first_words,
                                         bool carries)
{
    if ((op->vector.slow_reasons & wave->slow_reasons) | (op->traits & PACKED))
        return execute_lanes(wave, op);
    const uint64_t lanes = wave_exec(wave);
    const unsigned count = lanes_reach(lanes);
    const Source *sources = op->sources;
    Row spare[4][2];
    const Row *a = source_rows_below(wave, &sources[0], first_words, spare[0], count);
    const Row *b = second == TYPE_NONE
                       ? NULL
                       : source_rows_below(wave, &sources[1], type_words(second), spare[1], count);
    const Row *c = third <= TYPE_MASK
                       ? NULL
                       : source_rows_below(wave, &sources[2], type_words(third), spare[2], count);

    const bool in_place = result == TYPE_MASK || lanes == first_lanes(count);
    Row *destination = &wave->vector[op->destination];
    uint64_t mask =
        function(in_place ? destination : spare[3], a, b, c, lanes_extra(wave, op, third), count);
    if (!in_place)
        rows_write(destination, spare[3], type_words(result), lanes);
    if (carries || result == TYPE_MASK)
        commit_mask(wave, op, mask & lanes);
    return op + 1;
}
