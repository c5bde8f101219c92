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

/* Gives the bits that change in its high word. */
static ALWAYS_INLINE Ends fetch_ends(const Wave *wave, const Op *op, unsigned slot, Type type,
                                     Row rows[2])
{
    const Source *source = &op->sources[slot];
    const Ends *ramps = (const Ends *)((const char *)wave->ends + op->ramps.sources[slot]);
    Ends words[2] = {0};
    for (size_t i = 0; type > TYPE_MASK && i < type_words(type); i++)
        words[i] = ramps[i] | (ends_spread(&wave->scalar[source->scalar + i]) |
                               ends_spread((const char *)&source->constant + 4 * i));
    repeat_ends(&rows[0], words[0]);
    repeat_ends(&rows[1], words[1]);
    return changed_bits(words[1]);
}

/* Each operation has its own copies of these two, in which its functions are inlined. */

static ALWAYS_INLINE Op *compute_ends(Wave *wave, Op *op, const Operation *operation,
                                      LaneFunction *function, bool holds(const Ends *),
                                      uint64_t extra, bool gives_mask)
{
    Row a[2];
    Row b[2];
    Row c[2];
    Row result[2];
    const Ends uneven = fetch_ends(wave, op, 0, operation->sources[0], a) |
                        fetch_ends(wave, op, 1, operation->sources[1], b) |
                        fetch_ends(wave, op, 2, operation->sources[2], c);
    const uint64_t mask = function(result, a, b, c, extra, HALF_ROW);
    const bool has_low = operation->result != TYPE_MASK;
    const bool has_high = operation->result >= TYPE_U64;
    const Ends low = has_low ? ends_in(&result[0]) : (Ends){0};
    const Ends high = has_high ? ends_in(&result[1]) : (Ends){0};
    if (UNLIKELY(!holds((const Ends[]){ends_in(a), ends_in(b), ends_in(c), low}) ||
                 !ends_are_zero(uneven | steep_bits(low) | changed_bits(high))))
        return execute_on_rows(wave, op);
    /* These are branches, so that the next op need not wait for the mask. */
    if (gives_mask) {
        if (mask == 0)
            commit_mask(wave, op, 0);
        else if (mask == UINT32_MAX)
            commit_mask(wave, op, wave->lanes);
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

static ALWAYS_INLINE Op *execute_on_ramps(Wave *wave, Op *op, const Operation *operation,
                                          LaneFunction *function, bool holds(const Ends *))
{
    if (UNLIKELY(op->ramps.taken & ~wave->ramps || !wave_is_whole(wave)))
        return execute_on_rows(wave, op);
    const bool takes_mask = operation->sources[2] == TYPE_MASK;
    const bool gives_mask =
        (operation->carries || operation->result == TYPE_MASK) && op->vector.gives_mask;
    const uint64_t given = takes_mask ? wave_read(wave, &op->sources[2], 2) & wave->lanes : 0;
    if (takes_mask && given == wave->lanes)
        return compute_ends(wave, op, operation, function, holds, ALL_LANES, gives_mask);
    if (given)
        return execute_on_rows(wave, op);
    const uint64_t extra = takes_mask ? 0 : (uint64_t)op->immediate;
    return compute_ends(wave, op, operation, function, holds, extra, gives_mask);
}
