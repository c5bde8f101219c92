/* Whole rows, and going between them and sets of lanes, which a compiler does not vectorise well by
 * itself. Only the headers in this folder have code that differs from one host path to another.
 *
 * Rows are worked on by halves, so that a wave of 32 pays for one. A `count` of lanes is 32 or 64.
 */
#pragma once

#include "softgpu/isa/number.h"
#include "softgpu/isa/wave.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

enum { HALF_ROW = WAVE_SIZE_LIMIT / 2 };

#if defined __AVX512F__
enum { HOST_WORDS = 16 };
#elif defined __AVX2__
enum { HOST_WORDS = 8 };
#else
enum { HOST_WORDS = 4 };
#endif

#define HOST_VECTOR __attribute__((vector_size(4 * HOST_WORDS)))
typedef uint32_t HOST_VECTOR Words;

/* Says that no lane of the next loop reads what another writes, even where its rows are the same.
 */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): they declare their argument */
#define EACH_LANE(lane) for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++)
#define EACH_HALF(start, count)                                                                    \
    _Pragma("GCC unroll 2") for (size_t start = 0,                                                 \
                                 start##_end = (count) > HALF_ROW ? WAVE_SIZE_LIMIT : HALF_ROW;    \
                                 start < start##_end; start += HALF_ROW)
#define EACH_LANE_FROM(lane, start)                                                                \
    INDEPENDENT for (size_t lane##_step = 0, lane = start; lane##_step < HALF_ROW;                 \
                     lane##_step++, lane++)
#define EACH_LANE_BELOW(lane, count)                                                               \
    EACH_HALF(lane##_start, count)                                                                 \
        EACH_LANE_FROM(lane, lane##_start)
/* NOLINTEND(bugprone-macro-parentheses) */

#define ALWAYS_INLINE __attribute__((always_inline)) inline

/* The count that takes in all of these lanes. */
static inline unsigned lanes_reach(uint64_t lanes)
{
    return lanes >> HALF_ROW ? WAVE_SIZE_LIMIT : HALF_ROW;
}

/* The words whose top bit is set. */
static inline uint32_t half_signs(const uint32_t half[HALF_ROW]);
/* Copies those words alone. */
static inline void half_merge(uint32_t to[HALF_ROW], const uint32_t from[HALF_ROW], uint32_t words);

#ifdef __AVX2__

static inline __m256i load_8_words(const void *from)
{
    return _mm256_loadu_si256(from);
}

static inline void store_8_words(void *to, __m256i words)
{
    _mm256_storeu_si256(to, words);
}

/* As wide a store as the load that will follow it, which would otherwise stall. */
static inline void store_16_floats(uint32_t *to, __m256 first, __m256 second)
{
#ifdef __AVX512F__
    _mm512_storeu_ps(to, _mm512_insertf32x8(_mm512_castps256_ps512(first), second, 1));
#else
    store_8_words(to, _mm256_castps_si256(first));
    store_8_words(to + 8, _mm256_castps_si256(second));
#endif
}

#endif
#if defined __AVX512F__

static inline uint32_t half_signs(const uint32_t half[HALF_ROW])
{
    return _mm512_movepi32_mask(_mm512_loadu_si512(half)) |
           (uint32_t)_mm512_movepi32_mask(_mm512_loadu_si512(half + 16)) << 16;
}

static inline void half_merge(uint32_t to[HALF_ROW], const uint32_t from[HALF_ROW], uint32_t words)
{
    for (unsigned i = 0; i < HALF_ROW; i += 16)
        _mm512_storeu_si512(&to[i], _mm512_mask_loadu_epi32(_mm512_loadu_si512(&to[i]),
                                                            (__mmask16)(words >> i), &from[i]));
}

#elif defined __AVX2__

static inline uint32_t half_signs(const uint32_t half[HALF_ROW])
{
    /* Packing with saturation keeps each sign, but shuffles the groups of four. */
    __m256i bytes =
        _mm256_packs_epi16(_mm256_packs_epi32(load_8_words(half), load_8_words(half + 8)),
                           _mm256_packs_epi32(load_8_words(half + 16), load_8_words(half + 24)));
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

static inline void half_merge(uint32_t to[HALF_ROW], const uint32_t from[HALF_ROW], uint32_t words)
{
    __m256i signs =
        _mm256_sllv_epi32(_mm256_set1_epi32((int)words), _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
    for (int i = 0; i < HALF_ROW; i += 8) {
        __m256 merged = _mm256_blendv_ps(_mm256_castsi256_ps(load_8_words(&to[i])),
                                         _mm256_castsi256_ps(load_8_words(&from[i])),
                                         _mm256_castsi256_ps(_mm256_slli_epi32(signs, 24 - i)));
        store_8_words(&to[i], _mm256_castps_si256(merged));
    }
}

#else

static inline uint32_t half_signs(const uint32_t half[HALF_ROW])
{
    uint32_t signs = 0;
    for (unsigned i = 0; i < HALF_ROW; i++)
        signs |= half[i] >> 31 << i;
    return signs;
}

static inline void half_merge(uint32_t to[HALF_ROW], const uint32_t from[HALF_ROW], uint32_t words)
{
    if (words == UINT32_MAX) {
        memmove(to, from, HALF_ROW * sizeof *to);
        return;
    }
    for (; words; words &= words - 1)
        to[first_lane(words)] = from[first_lane(words)];
}

#endif

static inline Words words_at(const void *from)
{
    Words words;
    memcpy(&words, from, sizeof words);
    return words;
}

static inline void words_put(void *to, Words words)
{
    memcpy(to, &words, sizeof words);
}

static inline bool words_are_zero(Words words)
{
#if defined __AVX512F__
    return !_mm512_test_epi32_mask((__m512i)words, (__m512i)words);
#elif defined __AVX2__
    return _mm256_testz_si256((__m256i)words, (__m256i)words);
#else
    return !(words[0] | words[1] | words[2] | words[3]);
#endif
}

/* Which NaN a host's arithmetic gives depends on the order that its compiler chose for the
 * operands. So that every path agrees, an f32 result is only ever the one quiet NaN. */
static ALWAYS_INLINE void half_unify_nans(uint32_t half[HALF_ROW])
{
#if defined __AVX2__ && !defined __AVX512F__
    const __m256 *floats = (const __m256 *)half;
    if (!UNLIKELY(
            _mm256_movemask_ps(_mm256_or_ps(_mm256_cmp_ps(floats[0], floats[1], _CMP_UNORD_Q),
                                            _mm256_cmp_ps(floats[2], floats[3], _CMP_UNORD_Q)))))
        return;
#endif
    EACH_LANE_FROM(lane, 0)
        half[lane] = isnan(f32_of(half[lane])) ? f32_bits(NAN) : half[lane];
}

/* The lanes whose top bit is set, among the first `count`. */
static inline uint64_t row_signs_below(const Row *row, unsigned count)
{
    uint64_t lanes = half_signs(row->lane);
    return count > HALF_ROW ? lanes | (uint64_t)half_signs(&row->lane[HALF_ROW]) << 32 : lanes;
}

static inline uint64_t row_signs(const Row *row)
{
    return row_signs_below(row, WAVE_SIZE_LIMIT);
}

/* Of the first `count` lanes. `last` is below 2^31. */
static inline bool row_is_at_most(const Row *row, uint32_t last, unsigned count)
{
    Words signs = {0};
    EACH_HALF(start, count) {
#pragma GCC unroll 8
        for (size_t i = 0; i < HALF_ROW; i += HOST_WORDS) {
            const Words words = words_at(&row->lane[start + i]);
            signs |= words | (last - words);
        }
    }
    return words_are_zero(signs >> 31);
}

static inline void row_fill(Row *row, uint32_t value)
{
    EACH_LANE(lane)
        row->lane[lane] = value;
}

static inline void row_copy(Row *to, const Row *from, unsigned count)
{
    EACH_LANE_BELOW(lane, count)
        to->lane[lane] = from->lane[lane];
}

/* The f16 at bit `shift` of each lane, as an f32. A NaN may become quiet. */
static inline void row_widen_f16(Row *to, const Row *from, unsigned shift, unsigned count)
{
#ifdef __F16C__
    const __m256i low = _mm256_set1_epi32(0xffff);
    for (size_t i = 0; i < count; i += 16) {
        __m256i both[2];
        for (size_t half = 0; half < 2; half++)
            both[half] =
                _mm256_srli_epi32(load_8_words(&from->lane[i + 8 * half]), (int)shift) & low;
        __m256i packed = _mm256_permute4x64_epi64(_mm256_packus_epi32(both[0], both[1]), 0xd8);
        store_16_floats(&to->lane[i], _mm256_cvtph_ps(_mm256_castsi256_si128(packed)),
                        _mm256_cvtph_ps(_mm256_extracti128_si256(packed, 1)));
    }
#else
    EACH_LANE_BELOW(lane, count)
        to->lane[lane] = f32_bits(f16_of(from->lane[lane] >> shift));
#endif
}

/* Copies those lanes alone. */
static inline void row_merge(Row *to, const Row *from, uint64_t lanes)
{
    half_merge(to->lane, from->lane, (uint32_t)lanes);
    if (lanes >> 32)
        half_merge(&to->lane[HALF_ROW], &from->lane[HALF_ROW], (uint32_t)(lanes >> 32));
}

/* Writes those lanes of `count` rows. */
static inline void rows_write(Row *to, const Row *from, unsigned count, uint64_t lanes)
{
    for (unsigned i = 0; i < count; i++)
        row_merge(&to[i], &from[i], lanes);
}

/* Whether the `rows` of a source that has them are up to date. */
static ALWAYS_INLINE bool source_is_fresh(const Wave *wave, const Source *source, unsigned words)
{
    const uint32_t *value = &wave->scalar[source->scalar];
    return source->kind != SOURCE_SCALAR || (source->rows[0].lane[0] == value[0] &&
                                             (words == 1 || source->rows[1].lane[0] == value[1]));
}

/* The rows of a source: its own registers, or some with its value, which may be `spare`. */
static ALWAYS_INLINE const Row *source_rows(const Wave *wave, const Source *source, Row spare[2])
{
    if (source->kind <= SOURCE_VECTOR)
        return &wave->vector[source->index];
    unsigned words = type_words(source->type);
    if (source->rows && source_is_fresh(wave, source, words))
        return source->rows;
    Row *rows = source->rows ? source->rows : spare;
    uint64_t value = wave_read(wave, source, words);
    row_fill(&rows[0], (uint32_t)value);
    if (words == 2)
        row_fill(&rows[1], (uint32_t)(value >> 32));
    return rows;
}
