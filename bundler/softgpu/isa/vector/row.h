/* What a compiler does not vectorise well by itself: going between rows and sets of lanes, and
 * gathering. This is the only code that differs from one host path to another. */
#pragma once

#include "softgpu/isa/wave.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares its argument */
#define EACH_LANE(lane) for (unsigned lane = 0; (lane) < WAVE_SIZE_LIMIT; (lane)++)

static inline void row_fill(Row *row, uint32_t value)
{
    EACH_LANE(lane)
        row->lane[lane] = value;
}

/* The lanes whose top bit is set. */
static inline uint64_t row_signs(const Row *row);
/* Copies those lanes alone. */
static inline void row_merge(Row *to, const Row *from, uint64_t lanes);
/* Reads `words` words in a row for every lane, at its offset from `base`. All offsets from 0 to
 * `last` may be read so, and the lanes' are among them. */
static inline void row_gather(Row *to, unsigned words, const uint8_t *base, const Row *offsets,
                              uint32_t last);

#if defined __AVX512F__

static inline uint64_t row_signs(const Row *row)
{
    uint64_t lanes = 0;
    for (unsigned i = 0; i < WAVE_SIZE_LIMIT; i += 16)
        lanes |= (uint64_t)_mm512_movepi32_mask(_mm512_load_si512(&row->lane[i])) << i;
    return lanes;
}

static inline void row_merge(Row *to, const Row *from, uint64_t lanes)
{
    for (unsigned i = 0; i < WAVE_SIZE_LIMIT; i += 16)
        _mm512_store_si512(&to->lane[i],
                           _mm512_mask_load_epi32(_mm512_load_si512(&to->lane[i]),
                                                  (__mmask16)(lanes >> i), &from->lane[i]));
}

/* Neighbouring lanes mostly read neighbouring words, which one load and a shuffle can serve. */
static inline void row_gather(Row *to, unsigned words, const uint8_t *base, const Row *offsets,
                              uint32_t last)
{
    for (unsigned i = 0; i < WAVE_SIZE_LIMIT; i += 16) {
        uint32_t first = offsets->lane[i];
        __m512i places = _mm512_load_si512(&offsets->lane[i]);
        __m512i steps = _mm512_sub_epi32(places, _mm512_set1_epi32((int)first));
        bool near = first + 60 <= last && !_mm512_test_epi32_mask(steps, _mm512_set1_epi32(~60));
        for (size_t word = 0; word < words; word++) {
            const uint8_t *from = base + 4 * word;
            _mm512_store_si512(&to[word].lane[i],
                               near ? _mm512_permutexvar_epi32(_mm512_srli_epi32(steps, 2),
                                                               _mm512_loadu_si512(from + first))
                                    : _mm512_i32gather_epi32(places, from, 1));
        }
    }
}

#elif defined __AVX2__

static inline __m256i load_8_words(const void *from)
{
    return _mm256_loadu_si256(from);
}

static inline void store_8_words(void *to, __m256i words)
{
    _mm256_storeu_si256(to, words);
}

static inline uint64_t row_signs(const Row *row)
{
    uint64_t lanes = 0;
    for (unsigned i = 0; i < WAVE_SIZE_LIMIT; i += 8)
        lanes |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(load_8_words(&row->lane[i])))
                 << i;
    return lanes;
}

static inline void row_merge(Row *to, const Row *from, uint64_t lanes)
{
    const __m256i bits = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    for (unsigned i = 0; i < WAVE_SIZE_LIMIT; i += 8) {
        __m256i own = _mm256_and_si256(_mm256_set1_epi32((uint8_t)(lanes >> i)), bits);
        store_8_words(&to->lane[i],
                      _mm256_blendv_epi8(load_8_words(&to->lane[i]), load_8_words(&from->lane[i]),
                                         _mm256_cmpeq_epi32(own, bits)));
    }
}

static inline void row_gather(Row *to, unsigned words, const uint8_t *base, const Row *offsets,
                              uint32_t last)
{
    for (unsigned i = 0; i < WAVE_SIZE_LIMIT; i += 8) {
        uint32_t first = offsets->lane[i];
        __m256i places = load_8_words(&offsets->lane[i]);
        __m256i steps = _mm256_sub_epi32(places, _mm256_set1_epi32((int)first));
        bool near = first + 28 <= last && _mm256_testz_si256(steps, _mm256_set1_epi32(~28));
        for (size_t word = 0; word < words; word++) {
            const void *from = base + 4 * word;
            store_8_words(&to[word].lane[i],
                          near ? _mm256_permutevar8x32_epi32(load_8_words(base + 4 * word + first),
                                                             _mm256_srli_epi32(steps, 2))
                               : _mm256_i32gather_epi32(from, places, 1));
        }
    }
}

#else

static inline uint64_t row_signs(const Row *row)
{
    uint64_t lanes = 0;
    EACH_LANE(lane)
        lanes |= (uint64_t)(row->lane[lane] >> 31) << lane;
    return lanes;
}

static inline void row_merge(Row *to, const Row *from, uint64_t lanes)
{
    if (lanes == ALL_LANES) {
        *to = *from;
        return;
    }
    for (; lanes; lanes &= lanes - 1)
        to->lane[first_lane(lanes)] = from->lane[first_lane(lanes)];
}

static inline void row_gather(Row *to, unsigned words, const uint8_t *base, const Row *offsets,
                              uint32_t last)
{
    (void)last;
    for (size_t word = 0; word < words; word++) {
        EACH_LANE(lane)
            memcpy(&to[word].lane[lane], base + offsets->lane[lane] + 4 * word, 4);
    }
}

#endif

/* Writes those lanes of `count` rows. */
static inline void rows_write(Row *to, const Row *from, unsigned count, uint64_t lanes)
{
    for (unsigned i = 0; i < count; i++)
        row_merge(&to[i], &from[i], lanes);
}

/* All ones in those lanes, and zero in the others. */
static inline void row_from_lanes(Row *row, uint64_t lanes)
{
    Row ones;
    row_fill(&ones, UINT32_MAX);
    row_fill(row, 0);
    row_merge(row, &ones, lanes);
}

/* The rows of a source: its own registers, or `spare` filled with its value. */
static inline const Row *source_rows(const Wave *wave, const Source *source, Row spare[2])
{
    if (source->kind <= SOURCE_VECTOR)
        return &wave->vector[source->index];
    unsigned words = type_words(source->type);
    uint64_t value = wave_read(wave, source, words);
    if (source->type == TYPE_MASK) {
        row_from_lanes(spare, value);
        return spare;
    }
    row_fill(&spare[0], (uint32_t)value);
    if (words == 2)
        row_fill(&spare[1], (uint32_t)(value >> 32));
    return spare;
}
