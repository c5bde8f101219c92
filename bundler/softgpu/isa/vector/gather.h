/* Between rows and memory, with each lane at an offset of its own. A lane's 4, 8 or 16 bytes are
 * one access of the host's, which another thread cannot see half done. */
#pragma once

#include "softgpu/isa/vector/row.h"

/* A compiler is free to split a memcpy, and does. */
typedef volatile uint64_t __attribute__((may_alias, aligned(1))) WholePair;
typedef uint32_t __attribute__((vector_size(16))) Four;
typedef volatile Four __attribute__((may_alias, aligned(1))) WholeFour;

/* `size` is a constant wherever these are inlined. */

static ALWAYS_INLINE void gather_one(Row *to, uint32_t size, const uint8_t *base,
                                     const Row *offsets, size_t lane)
{
    const void *place = base + offsets->lane[lane];
    Four words = {0};
    if (size == 16) {
        words = *(const WholeFour *)place;
    } else if (size == 8) {
        const uint64_t pair = *(const WholePair *)place;
        words = (Four){(uint32_t)pair, (uint32_t)(pair >> 32)};
    } else {
        uint32_t few[4] = {0};
        memcpy(few, place, size);
        words = (Four){few[0], few[1], few[2]};
    }
    for (unsigned i = 0; 4 * i < size; i++)
        to[i].lane[lane] = words[i];
}

static ALWAYS_INLINE void gather_each(Row *to, uint32_t size, const uint8_t *base,
                                      const Row *offsets, uint64_t lanes)
{
    for (; lanes; lanes &= lanes - 1)
        gather_one(to, size, base, offsets, (size_t)__builtin_ctzll(lanes));
}

static ALWAYS_INLINE void gather_all(Row *to, uint32_t size, const uint8_t *base,
                                     const Row *offsets, size_t first)
{
    for (size_t i = 0; i < 16; i++)
        gather_one(to, size, base, offsets, first + i);
}

static ALWAYS_INLINE void scatter_each(uint8_t *base, const Row *offsets, uint32_t size,
                                       const Row *from, uint64_t lanes)
{
    for (; lanes; lanes &= lanes - 1) {
        unsigned lane = (unsigned)__builtin_ctzll(lanes);
        void *place = base + offsets->lane[lane];
        uint32_t words[4] = {0};
        for (unsigned i = 0; 4 * i < size; i++)
            words[i] = from[i].lane[lane];
        if (size == 16)
            *(WholeFour *)place = (Four){words[0], words[1], words[2], words[3]};
        else if (size == 8)
            *(WholePair *)place = words[0] | (uint64_t)words[1] << 32;
        else
            memcpy(place, words, size);
    }
}

/* These do so for 8 or 16 lanes from `first`, with a constant `size` again. All offsets from 0 to
 * `last` may be read. */

#ifdef __AVX2__

static inline __m256 word_everywhere(const void *from)
{
    return _mm256_castsi256_ps(_mm256_broadcastd_epi32(_mm_loadu_si32(from)));
}

static inline __m256 pair_everywhere(const void *from)
{
    return _mm256_castsi256_ps(_mm256_broadcastq_epi64(_mm_loadu_si64(from)));
}

static inline __m256 load_8_floats(const Row *row, size_t first)
{
    return _mm256_castsi256_ps(load_8_words(&row->lane[first]));
}

/* Transposes the low halves of four vectors, and their high halves. */
static inline void transpose_fours(__m256 vectors[4])
{
    __m256 low[] = {_mm256_unpacklo_ps(vectors[0], vectors[1]),
                    _mm256_unpacklo_ps(vectors[2], vectors[3])};
    __m256 high[] = {_mm256_unpackhi_ps(vectors[0], vectors[1]),
                     _mm256_unpackhi_ps(vectors[2], vectors[3])};
    vectors[0] = _mm256_shuffle_ps(low[0], low[1], 0x44);
    vectors[1] = _mm256_shuffle_ps(low[0], low[1], 0xee);
    vectors[2] = _mm256_shuffle_ps(high[0], high[1], 0x44);
    vectors[3] = _mm256_shuffle_ps(high[0], high[1], 0xee);
}

/* Neighbouring lanes mostly read neighbouring words, which one load and a shuffle can serve. For
 * the rest, single loads are as fast as the host's gather, and on some hosts much faster. */
static inline __m256 gather_8_words(const uint8_t *base, const uint32_t *at, uint32_t last)
{
    __m256i steps = _mm256_sub_epi32(load_8_words(at), _mm256_set1_epi32((int)at[0]));
    if (_mm256_testz_si256(steps, _mm256_set1_epi32(~28)) && at[0] + 28 <= last)
        return _mm256_permutevar8x32_ps(_mm256_castsi256_ps(load_8_words(base + at[0])),
                                        _mm256_srli_epi32(steps, 2));
    __m256 pairs[4];
    for (size_t i = 0; i < 4; i++)
        pairs[i] = _mm256_blend_ps(word_everywhere(base + at[2 * i]),
                                   word_everywhere(base + at[2 * i + 1]), 0xaa);
    return _mm256_blend_ps(_mm256_blend_ps(pairs[0], pairs[1], 0xcc),
                           _mm256_blend_ps(pairs[2], pairs[3], 0xcc), 0xf0);
}

/* The pairs of words of the lanes 0, 1, 4 and 5. */
static inline __m256 gather_4_pairs(const uint8_t *base, const uint32_t *at)
{
    return _mm256_blend_ps(
        _mm256_blend_ps(pair_everywhere(base + at[0]), pair_everywhere(base + at[1]), 0xcc),
        _mm256_blend_ps(pair_everywhere(base + at[4]), pair_everywhere(base + at[5]), 0xcc), 0xf0);
}

static ALWAYS_INLINE void gather_8(__m256 words[4], uint32_t size, const uint8_t *base,
                                   const uint32_t *at, uint32_t last)
{
    if (size == 4) {
        words[0] = gather_8_words(base, at, last);
    } else if (size == 8) {
        __m256 some = gather_4_pairs(base, at);
        __m256 others = gather_4_pairs(base, at + 2);
        words[0] = _mm256_shuffle_ps(some, others, 0x88);
        words[1] = _mm256_shuffle_ps(some, others, 0xdd);
    } else {
        for (size_t i = 0; i < 4; i++)
            words[i] =
                _mm256_loadu2_m128((const void *)(base + at[i + 4]), (const void *)(base + at[i]));
        transpose_fours(words);
    }
}

static ALWAYS_INLINE void gather_16(Row *to, uint32_t size, const uint8_t *base, const Row *offsets,
                                    uint32_t last, size_t first)
{
    if (size != 4 && size != 8 && size != 16) {
        gather_all(to, size, base, offsets, first);
        return;
    }
    __m256 words[2][4];
    gather_8(words[0], size, base, &offsets->lane[first], last);
    gather_8(words[1], size, base, &offsets->lane[first + 8], last);
    for (size_t i = 0; i < size / 4; i++)
        store_16_floats(&to[i].lane[first], words[0][i], words[1][i]);
}

static ALWAYS_INLINE void scatter_8(uint8_t *base, const Row *offsets, uint32_t size,
                                    const Row *from, size_t first)
{
    const uint32_t *at = &offsets->lane[first];
    __m256i gaps = _mm256_sub_epi32(_mm256_sub_epi32(load_8_words(at), _mm256_set1_epi32((int)*at)),
                                    _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    if (size == 4 && _mm256_testz_si256(gaps, gaps)) {
        store_8_words(base + at[0], load_8_words(&from->lane[first]));
    } else if (size == 16) {
        __m256 vectors[4];
        for (size_t i = 0; i < 4; i++)
            vectors[i] = load_8_floats(&from[i], first);
        transpose_fours(vectors);
        for (size_t i = 0; i < 4; i++)
            _mm_storeu_ps((void *)(base + at[i]), _mm256_castps256_ps128(vectors[i]));
        for (size_t i = 0; i < 4; i++)
            _mm_storeu_ps((void *)(base + at[i + 4]), _mm256_extractf128_ps(vectors[i], 1));
    } else {
        scatter_each(base, offsets, size, from, UINT64_C(0xff) << first);
    }
}

#else

static ALWAYS_INLINE void gather_16(Row *to, uint32_t size, const uint8_t *base, const Row *offsets,
                                    uint32_t last, size_t first)
{
    (void)last;
    gather_all(to, size, base, offsets, first);
}

static ALWAYS_INLINE void scatter_8(uint8_t *base, const Row *offsets, uint32_t size,
                                    const Row *from, size_t first)
{
    scatter_each(base, offsets, size, from, UINT64_C(0xff) << first);
}

#endif

/* These go through the lanes in order. `to` may be where the offsets are. */

static ALWAYS_INLINE void row_gather(Row *to, uint32_t size, const uint8_t *base,
                                     const Row *offsets, uint32_t last, uint64_t lanes)
{
    for (size_t first = 0; lanes; lanes >>= 16, first += 16) {
        if ((uint16_t)lanes == UINT16_MAX)
            gather_16(to, size, base, offsets, last, first);
        else
            gather_each(to, size, base, offsets, (lanes & UINT16_MAX) << first);
    }
}

static ALWAYS_INLINE void row_scatter(uint8_t *base, const Row *offsets, uint32_t size,
                                      const Row *from, uint64_t lanes)
{
    for (size_t first = 0; lanes; lanes >>= 8, first += 8) {
        if ((uint8_t)lanes == UINT8_MAX)
            scatter_8(base, offsets, size, from, first);
        else
            scatter_each(base, offsets, size, from, (lanes & UINT8_MAX) << first);
    }
}

/* And these with 16 lanes side by side. */

typedef uint8_t __attribute__((vector_size(HOST_WORDS), may_alias, aligned(1))) HostBytes;
typedef uint16_t __attribute__((vector_size(2 * HOST_WORDS), may_alias, aligned(1))) HostHalves;

static ALWAYS_INLINE void load_narrow(uint32_t *to, uint32_t size, const uint8_t *from)
{
    for (size_t lane = 0; lane < 16; lane += HOST_WORDS) {
        const void *place = from + size * lane;
        const Words words = size == 4   ? words_at(place)
                            : size == 2 ? __builtin_convertvector(*(const HostHalves *)place, Words)
                                        : __builtin_convertvector(*(const HostBytes *)place, Words);
        words_put(&to[lane], words);
    }
}

static ALWAYS_INLINE void store_narrow(uint8_t *to, uint32_t size, const uint32_t *from)
{
    for (size_t lane = 0; lane < 16; lane += HOST_WORDS) {
        void *place = to + size * lane;
        const Words words = words_at(&from[lane]);
        if (size == 4)
            words_put(place, words);
        else if (size == 2)
            *(HostHalves *)place = __builtin_convertvector(words, HostHalves);
        else
            *(HostBytes *)place = __builtin_convertvector(words, HostBytes);
    }
}

/* It is for plain loads, since it may take a lane's words one by one. */
static ALWAYS_INLINE void load_wide(Row *to, size_t first, uint32_t size, const uint8_t *from)
{
    INDEPENDENT
#pragma GCC unroll 1
    for (size_t lane = 0; lane < 16; lane++) {
        for (size_t i = 0; i < size / 4; i++)
            memcpy(&to[i].lane[first + lane], from + size * lane + 4 * i, 4);
    }
}

static ALWAYS_INLINE void store_wide(uint8_t *to, uint32_t size, const Row *from, size_t first)
{
    union {
        uint32_t words[16 * 4];
        Four fours[16];
    } zipped;
#pragma GCC unroll 1
    for (size_t lane = 0; lane < 16; lane++) {
        for (size_t i = 0; i < size / 4; i++)
            zipped.words[size / 4 * lane + i] = from[i].lane[first + lane];
    }
    for (size_t i = 0; i < size; i++)
        ((WholeFour *)to)[i] = zipped.fours[i];
}

static ALWAYS_INLINE void spread_word(uint32_t *to, const uint8_t *from)
{
    uint32_t word;
    memcpy(&word, from, sizeof word);
    for (size_t lane = 0; lane < 16; lane += HOST_WORDS)
        words_put(&to[lane], (Words){0} + word);
}

/* Gives each lane the word of another row that is at its offset, in bytes. */
static inline void row_permute(Row *to, const Row *from, const Row *offsets, unsigned count)
{
#ifdef __AVX512F__
    const __m512i *words = (const __m512i *)from;
    for (size_t first = 0; first < count; first += 16) {
        const __m512i lanes = (__m512i)(words_at(&offsets->lane[first]) >> 2);
        const __mmask16 are_high = _mm512_test_epi32_mask(lanes, _mm512_set1_epi32(HALF_ROW));
        const __m512i low = _mm512_permutex2var_epi32(words[0], lanes, words[1]);
        const __m512i high = _mm512_permutex2var_epi32(words[2], lanes, words[3]);
        words_put(&to->lane[first], (Words)_mm512_mask_blend_epi32(are_high, low, high));
    }
#else
    for (size_t first = 0; first < count; first += 16)
        gather_16(to, 4, (const uint8_t *)from, offsets, sizeof *from - 4, first);
#endif
}
