/* Runs a lane function: fetches its sources, and writes the active lanes. */
#pragma once

#include "softgpu/isa/vector/fill.h"
#include "softgpu/isa/vector/row.h"

#define execute_lanes ON_PATH(execute_lanes)
#define execute_refreshing ON_PATH(execute_refreshing)
#define execute_filling ON_PATH(execute_filling)
#define execute_in_some_lanes ON_PATH(execute_in_some_lanes)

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
    if (UNLIKELY(op->traits & WRITES_EXEC))
        wave_set_mask(wave, SGPR_EXEC, mask);
}

/* What execute_plainly leaves to others, so that it needs no room on the stack. */
Execute execute_filling;
Execute execute_refreshing;
Op *execute_in_some_lanes(Wave *wave, Op *op, const Row *a, const Row *b, const Row *c);

static ALWAYS_INLINE bool is_stale(const Wave *wave, const Source *source, Type type)
{
    return type > TYPE_MASK && !source_is_fresh(wave, source, type_words(type));
}

static ALWAYS_INLINE const Row *plain_rows(const Wave *wave, const Op *op, unsigned slot, Type type)
{
    const RowPlace *place = &op->vector.places[slot];
    return type > TYPE_MASK ? pointer_to(place->offset + (address_of(wave) & place->in_wave))
                            : NULL;
}

typedef struct {
    Type result, a, b, c;
} LaneTypes;

/* An operation's `plain`. Each has a copy, in which the arguments after `op` are constants.
 * `uncarried` is NULL unless it has a carry. */
static ALWAYS_INLINE Op *execute_plainly(Wave *wave, Op *op, LaneFunction *function,
                                         LaneFunction *uncarried, LaneTypes types)
{
    const Type result = types.result;
    bool has_mode = type_has_mode(result) || type_has_mode(types.a) || type_has_mode(types.b) ||
                    type_has_mode(types.c);
    if (UNLIKELY(wave->ramps & op->ramps.others)) {
        if (UNLIKELY(wave->ramps & op->ramps.kept || !wave_is_whole(wave)))
            return execute_filling(wave, op);
        wave->ramps &= ~op->ramps.others;
    }
    if (UNLIKELY(has_mode && op->vector.slow_reasons & wave->slow_reasons & ~SLOW_MODIFIED))
        return execute_lanes(wave, op);
    if (UNLIKELY(op->vector.has_scalars) && UNLIKELY(is_stale(wave, &op->sources[0], types.a) ||
                                                     is_stale(wave, &op->sources[1], types.b) ||
                                                     is_stale(wave, &op->sources[2], types.c)))
        return execute_refreshing(wave, op);

    const Row *a = plain_rows(wave, op, 0, types.a);
    const Row *b = plain_rows(wave, op, 1, types.b);
    const Row *c = plain_rows(wave, op, 2, types.c);
    const uint64_t lanes = wave_exec(wave);
    if (result != TYPE_MASK && UNLIKELY(lanes != wave->lanes))
        return execute_in_some_lanes(wave, op, a, b, c);
    Row *destination = &wave->vector[op->destination];
    const uint64_t extra = lanes_extra(wave, op, types.c);
    if (uncarried && !op->vector.gives_mask) {
        uncarried(destination, a, b, c, extra, lanes_reach(lanes));
        return op + 1;
    }
    uint64_t mask = function(destination, a, b, c, extra, lanes_reach(lanes));
    if (uncarried || result == TYPE_MASK)
        commit_mask(wave, op, mask & lanes);
    return op + 1;
}
