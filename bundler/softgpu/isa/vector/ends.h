/* Arithmetic on the ends of ramps, and going between those and rows. */
#pragma once

#include "softgpu/isa/vector/row.h"

/* Goes through the first lane of each RAMP_LANES below `count`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define EACH_RUN(first, count)                                                                     \
    EACH_HALF(first##_half, count)                                                                 \
        for (size_t first = first##_half; first < first##_half + HALF_ROW; first += RAMP_LANES)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Multiplying by this undoes a multiplication by 15, the steps from one end to the other. */
#define ONE_FIFTEENTH 0xeeeeeeefU

static ALWAYS_INLINE Ends ends_spread(const void *word)
{
#ifdef __AVX2__
    return (Ends)_mm256_broadcast_ss(word);
#else
    uint32_t value;
    memcpy(&value, word, sizeof value);
    return (Ends){0} + value;
#endif
}

static ALWAYS_INLINE Ends other_ends(Ends ends)
{
    return (Ends){ends[1], ends[0], ends[3], ends[2], ends[5], ends[4], ends[7], ends[6]};
}

static ALWAYS_INLINE bool ends_are_zero(Ends ends)
{
#ifdef __AVX2__
    return _mm256_testz_si256((__m256i)ends, (__m256i)ends);
#else
    return !(ends[0] | ends[1] | ends[2] | ends[3] | ends[4] | ends[5] | ends[6] | ends[7]);
#endif
}

static ALWAYS_INLINE Ends changed_bits(Ends ends)
{
    return ends ^ other_ends(ends);
}

static ALWAYS_INLINE Ends steep_bits(Ends ends)
{
    return changed_bits(ends) >> RAMP_BITS;
}

/* Whether a value that rises by small steps, but for wrapping around, may be kept as a ramp. */
static ALWAYS_INLINE bool is_gentle(Ends ends)
{
    return ends_are_zero(steep_bits(ends));
}

/* These are for the conditions of KEEPS_RAMPS. Each speaks of every 16 lanes on their own. */

static ALWAYS_INLINE bool is_level(Ends ramp)
{
    return ends_are_zero(changed_bits(ramp));
}

/* A product may wrap around between its ends, and still have them close together. */
static ALWAYS_INLINE bool has_small_steps(Ends product)
{
    const Ends steps = (other_ends(product) - product) * ONE_FIFTEENTH;
    return ends_are_zero((steps ^ steps << 1) >> RAMP_BITS);
}

static ALWAYS_INLINE bool is_either(Ends ramp, Ends one, Ends other)
{
    return ends_are_zero(ramp ^ one) || ends_are_zero(ramp ^ other);
}

/* Whether one stays below the other, above it or equal to it. */
static ALWAYS_INLINE bool keep_their_order(Ends one, Ends other)
{
    return ends_are_zero((changed_bits(one - other) | changed_bits(other - one)) >> 31);
}

/* Whether `mask` is level, and treats alike the bits up to the highest that changes in `ramp`. */
static ALWAYS_INLINE bool spares(Ends mask, Ends ramp)
{
    const Ends unlike_lowest = mask ^ -(mask & 1);
    return ends_are_zero(changed_bits(mask) |
                         (changed_bits(ramp) & (unlike_lowest | -unlike_lowest)));
}

/* Whether logic between the two only adds a constant to one, negates it or levels it. */
static ALWAYS_INLINE bool mix_evenly(Ends one, Ends other)
{
    return spares(one, other) || spares(other, one);
}

static ALWAYS_INLINE Words words_rising(uint32_t first, uint32_t step)
{
    Words numbers;
    for (unsigned lane = 0; lane < HOST_WORDS; lane++)
        numbers[lane] = lane;
    return first + step * numbers;
}

/* The first `count` lanes. */
static ALWAYS_INLINE void row_of_ramp(Row *row, const Ends *ramp, unsigned count)
{
    EACH_RUN(first, count) {
        const uint32_t start = (*ramp)[first / 8];
        const uint32_t step = ((*ramp)[first / 8 + 1] - start) * ONE_FIFTEENTH;
        Words words = words_rising(start, step);
        for (size_t i = 0; i < RAMP_LANES; i += HOST_WORDS, words += step * HOST_WORDS)
            words_put(&row->lane[first + i], words);
    }
}

/* Whether all runs in the first `count` lanes have one step. It gives their ends, gentle or not. */
static ALWAYS_INLINE bool rises_evenly(const Row *row, unsigned count, Ends *ends)
{
    const uint32_t *low = row->lane;
    const uint32_t *high = &row->lane[count - HALF_ROW];
    const uint32_t step = low[1] - low[0];
    if (low[15] - low[0] != 15 * step)
        return false;
    const Words rises = words_rising(0, step);
    Words differences = {0};
    EACH_HALF(start, count) {
#pragma GCC unroll 8
        for (size_t i = 0; i < HALF_ROW; i += HOST_WORDS) {
            const uint32_t within = i % RAMP_LANES;
            differences |=
                (words_at(&low[start + i]) - (rises + step * within)) ^ low[start + i - within];
        }
    }
    *ends = (Ends){low[0], low[15], low[16], low[31], high[0], high[15], high[16], high[31]};
    return words_are_zero(differences);
}
