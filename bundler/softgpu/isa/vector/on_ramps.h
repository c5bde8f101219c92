/* Runs a lane function on the ends of ramps alone. */
#pragma once

#include "softgpu/isa/vector/ends.h"
#include "softgpu/isa/vector/execute.h"

#define execute_on_rows ON_PATH(execute_on_rows)

/* Says that an operation above it makes a ramp of ramps, where `condition` holds. That is an
 * expression of the Ends of the low words of `a`, `b`, `c` and `result`. It must ensure that the
 * result's low word rises by small steps, but for wrapping around; and that a high word, a carry or
 * a comparison that is the same at both ends is so between them. High words of sources are level,
 * and a mask is the same in all lanes. */
#define KEEPS_RAMPS(name, condition)                                                               \
    static ALWAYS_INLINE bool name##_holds(const Ends *low_words)                                  \
    {                                                                                              \
        const Ends a = low_words[0], b = low_words[1], c = low_words[2], result = low_words[3];    \
        (void)a, (void)b, (void)c, (void)result;                                                   \
        return condition;                                                                          \
    }                                                                                              \
    static Op *name##_with_ramps(Wave *wave, Op *op)                                               \
    {                                                                                              \
        return execute_on_ramps(wave, op, &ON_PATH_OPERATION(name), name##_function,               \
                                name##_holds);                                                     \
    }                                                                                              \
    static Execute *const name##_on_ramps = name##_with_ramps

/* What execute_on_ramps does instead, if a source or the result is no ramp. */
Execute execute_on_rows;

/* The ends fill half a row, again and again. A compiler sees that, and computes them once. */
static ALWAYS_INLINE void repeat_ends(Row *row, Ends ends)
{
#ifdef __AVX512F__
    const __m512i block = _mm512_broadcast_i32x8((__m256i)ends);
#else
    const Ends block = ends;
#endif
#pragma GCC unroll 4
    for (size_t i = 0; i < HALF_ROW; i += sizeof block / 4)
        memcpy(&row->lane[i], &block, sizeof block);
}

static ALWAYS_INLINE Ends ends_in(const Row *row)
{
    Ends ends;
    memcpy(&ends, row, sizeof ends);
    return ends;
}

/* False if it has a high word that is not level. */
static ALWAYS_INLINE bool fetch_ends(const Wave *wave, const Op *op, unsigned slot, Type type,
                                     Row rows[2])
{
    const Source *source = &op->sources[slot];
    const Ends *ramps = (const Ends *)((const char *)wave->ends + op->ramps.sources[slot]);
    Ends words[2] = {0};
    for (size_t i = 0; type > TYPE_MASK && i < type_words(type); i++)
        words[i] =
            ramps[i] | (wave->scalar[source->scalar + i] | (uint32_t)(source->constant >> 32 * i));
    repeat_ends(&rows[0], words[0]);
    repeat_ends(&rows[1], words[1]);
    return type < TYPE_U64 || is_level(words[1]);
}

/* Each operation has a copy, in which the arguments after `op` are constants. */
static ALWAYS_INLINE Op *execute_on_ramps(Wave *wave, Op *op, const Operation *operation,
                                          LaneFunction *function, bool holds(const Ends *))
{
    const uint64_t lanes = wave->lanes;
    const uint64_t extra = operation->sources[2] == TYPE_MASK
                               ? wave_read(wave, &op->sources[2], 2) & lanes
                               : (uint64_t)op->immediate;
    if (UNLIKELY(op->ramps.taken & ~wave->ramps || !wave_is_whole(wave) ||
                 (operation->sources[2] == TYPE_MASK && extra && extra != lanes)))
        return execute_on_rows(wave, op);

    Row a[2];
    Row b[2];
    Row c[2];
    Row result[2];
    if (UNLIKELY(!fetch_ends(wave, op, 0, operation->sources[0], a) ||
                 !fetch_ends(wave, op, 1, operation->sources[1], b) ||
                 !fetch_ends(wave, op, 2, operation->sources[2], c)))
        return execute_on_rows(wave, op);
    const uint64_t mask = operation->sources[2] != TYPE_MASK
                              ? function(result, a, b, c, extra, HALF_ROW)
                          : extra ? function(result, a, b, c, ALL_LANES, HALF_ROW)
                                  : function(result, a, b, c, 0, HALF_ROW);
    const bool has_mask = operation->carries || operation->result == TYPE_MASK;
    const bool has_low = operation->result != TYPE_MASK;
    const bool has_high = operation->result >= TYPE_U64;
    const Ends low = has_low ? ends_in(&result[0]) : (Ends){0};
    const Ends high = has_high ? ends_in(&result[1]) : (Ends){0};
    if (UNLIKELY(!holds((const Ends[]){ends_in(a), ends_in(b), ends_in(c), low}) ||
                 (has_low && !is_gentle(low)) || (has_high && !is_level(high))))
        return execute_on_rows(wave, op);
    /* These are branches, so that the next op need not wait for the mask. */
    if (has_mask && op->vector.gives_mask) {
        if (mask == 0)
            commit_mask(wave, op, 0);
        else if (mask == UINT32_MAX)
            commit_mask(wave, op, lanes);
        else
            return execute_on_rows(wave, op);
    }

    if (has_low)
        wave->ends[op->destination] = low;
    if (has_high)
        wave->ends[op->destination + 1] = high;
    wave->ramps |= op->ramps.others;
    op->ramps.credit++;
    return op + 1;
}
