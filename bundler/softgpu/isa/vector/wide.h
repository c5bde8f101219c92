/* As lanewise.h, for the operations on 64 bits that matter most. A value's two words are in two
 * rows, and a compiler joins them with many slow shuffles, to keep the lanes in order. The order
 * does not matter, so here the expression is of the host's vectors, in the order that is cheapest.
 * A source of 32 bits is extended to 64. */
#pragma once

#include "softgpu/isa/vector/host_floats.h"
#include "softgpu/isa/vector/lanewise.h"

/* Lists a pattern for each four words of a host's vector. */
#if defined __AVX512F__
#define EACH_FOUR(pattern) pattern(0), pattern(4), pattern(8), pattern(12)
#elif defined __AVX2__
#define EACH_FOUR(pattern) pattern(0), pattern(4)
#else
#define EACH_FOUR(pattern) pattern(0)
#endif

typedef uint64_t HOST_VECTOR WideU64;
typedef int64_t HOST_VECTOR WideI64;
typedef double HOST_VECTOR WideF64;
typedef WideU64 WideNONE, WideU32;
typedef WideI64 WideMASK, WideI32;

#ifdef __clang__
#define SHUFFLE(a, b, pattern) __builtin_shufflevector(a, b, EACH_FOUR(pattern))
#else
#define SHUFFLE(a, b, pattern) __builtin_shuffle(a, b, (Words){EACH_FOUR(pattern)})
#endif
#define FIRST_PAIRS(i) (i), HOST_WORDS + (i), (i) + 1, HOST_WORDS + (i) + 1
#define LAST_PAIRS(i) FIRST_PAIRS((i) + 2)
#define LOW_WORDS(i) (i), (i) + 2, HOST_WORDS + (i), HOST_WORDS + (i) + 2
#define HIGH_WORDS(i) LOW_WORDS((i) + 1)

/* One of the two vectors that HOST_WORDS lanes make. */
static ALWAYS_INLINE Words wide_get(const Row *rows, Type type, size_t first, unsigned which)
{
    if (type == TYPE_NONE)
        return (Words){0};
    const Words low = words_at(&rows[0].lane[first]);
    Words high = type == TYPE_I32 ? -(low >> 31) : (Words){0};
    if (type_words(type) == 2)
        high = words_at(&rows[1].lane[first]);
    return which == 0 ? SHUFFLE(low, high, FIRST_PAIRS) : SHUFFLE(low, high, LAST_PAIRS);
}

static ALWAYS_INLINE Words one_nan(Words bits)
{
    const WideF64 value = (WideF64)bits;
    const WideI64 is_nan = value != value; /* NOLINT(misc-redundant-expression) */
#if defined __AVX2__ && !defined __AVX512F__
    return (Words)_mm256_blendv_pd(value, _mm256_set1_pd(NAN), (__m256d)is_nan);
#else
    return (Words)(((WideI64)bits & ~is_nan) | (is_nan & (int64_t)f64_bits(NAN)));
#endif
}

/* The low words of the two vectors, or the high ones, back in the order of their lanes. x86 has
 * better shuffles for floats. */
static ALWAYS_INLINE void wide_put(uint32_t *to, const Words both[2], bool high)
{
    const HostFloats first = (HostFloats)both[0];
    const HostFloats second = (HostFloats)both[1];
    const HostFloats words =
        high ? SHUFFLE(first, second, HIGH_WORDS) : SHUFFLE(first, second, LOW_WORDS);
    memcpy(to, &words, sizeof words);
}

#define WIDE_FUNCTION(carrying, name, Result, A, B, C, expression, carry)                          \
    static ALWAYS_INLINE uint64_t name(Row *rows, const Row *first, const Row *second,             \
                                       const Row *third, uint64_t extra, unsigned count)           \
    {                                                                                              \
        (void)extra;                                                                               \
        uint64_t mask = 0;                                                                         \
        EACH_HALF(start, count) {                                                                  \
            _Alignas(Row) uint32_t signs[HALF_ROW];                                                \
            _Pragma("GCC unroll 4") for (size_t i = 0; i < HALF_ROW; i += HOST_WORDS)              \
            {                                                                                      \
                Words results[2];                                                                  \
                Words carries[2];                                                                  \
                _Pragma("GCC unroll 2") for (unsigned which = 0; which < 2; which++)               \
                {                                                                                  \
                    Wide##A a = (Wide##A)wide_get(first, TYPE_##A, start + i, which);              \
                    Wide##B b = (Wide##B)wide_get(second, TYPE_##B, start + i, which);             \
                    Wide##C c = (Wide##C)wide_get(third, TYPE_##C, start + i, which);              \
                    (void)b, (void)c;                                                              \
                    Wide##Result result = (Wide##Result)(expression);                              \
                    carries[which] = (Words)(carry);                                               \
                    results[which] =                                                               \
                        TYPE_##Result == TYPE_F64 ? one_nan((Words)result) : (Words)result;        \
                }                                                                                  \
                wide_put(&signs[i], carries, true);                                                \
                if (TYPE_##Result != TYPE_MASK)                                                    \
                    wide_put(&rows[0].lane[start + i], results, false);                            \
                if (TYPE_##Result >= TYPE_U64)                                                     \
                    wide_put(&rows[1].lane[start + i], results, true);                             \
            }                                                                                      \
            if ((carrying) || TYPE_##Result == TYPE_MASK)                                          \
                mask |= (uint64_t)half_signs(signs) << start;                                      \
        }                                                                                          \
        return mask;                                                                               \
    }

/* `carry` is a comparison, and may also use `result`. */
#define WIDE_CARRYING(name, Result, A, B, C, expression, carry)                                    \
    WIDE_FUNCTION(true, name##_function, Result, A, B, C, expression, carry)                       \
    LANE_OPERATION(true, name, name##_function, Result, A, B, C)
#define WIDE(name, Result, A, B, C, expression)                                                    \
    WIDE_FUNCTION(false, name##_function, Result, A, B, C, expression, result)                     \
    LANE_OPERATION(false, name, name##_function, Result, A, B, C)

/* The products are of values that were extended from 32 bits, which a compiler does not see. */

#if defined __AVX512F__
#define wide_product(a, b) ((WideU64)_mm512_mul_epu32((__m512i)(a), (__m512i)(b)))
#define wide_signed_product(a, b) ((WideI64)_mm512_mul_epi32((__m512i)(a), (__m512i)(b)))
#define wide_fma(a, b, c) _mm512_fmadd_pd(a, b, c)
#elif defined __AVX2__
#define wide_product(a, b) ((WideU64)_mm256_mul_epu32((__m256i)(a), (__m256i)(b)))
#define wide_signed_product(a, b) ((WideI64)_mm256_mul_epi32((__m256i)(a), (__m256i)(b)))
#define wide_fma(a, b, c) _mm256_fmadd_pd(a, b, c)
#else
#define wide_product(a, b) ((a) * (b))
#define wide_signed_product(a, b) ((a) * (b))
#define wide_fma(a, b, c) ((WideF64){fma((a)[0], (b)[0], (c)[0]), fma((a)[1], (b)[1], (c)[1])})
#endif
