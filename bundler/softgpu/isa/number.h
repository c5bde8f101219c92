/* The GPU's number formats and its rules for them. All of it is free of branches and calls where
 * that matters, so that a loop over the lanes becomes vector code. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

/* `||` without its branch, which would keep a loop over lanes from being vectorised. */
static inline bool either(bool a, bool b)
{
    return a | b;
}

static inline int32_t clamp_i32(int32_t value, int32_t least, int32_t most)
{
    return LESSER(GREATER(value, least), most);
}

static inline int32_t saturate_i32(int64_t value)
{
    return (int32_t)LESSER(GREATER(value, INT32_MIN), INT32_MAX);
}

static inline uint32_t saturate_u32(uint64_t value)
{
    return (uint32_t)LESSER(value, UINT32_MAX);
}

/* The low `width` bits, 0 to 31 of them. */
static inline uint32_t low_bits(uint32_t value, uint32_t width)
{
    return value & ((1U << width) - 1);
}

/* The low `width` bits, 1 to 32 of them, as a signed number. */
static inline int32_t sign_extend(uint32_t value, uint32_t width)
{
    return (int32_t)(value << (32 - width)) >> (32 - width);
}

static inline uint32_t reverse_bits(uint32_t value)
{
    value = (value >> 1 & 0x55555555) | (value & 0x55555555) << 1;
    value = (value >> 2 & 0x33333333) | (value & 0x33333333) << 2;
    value = (value >> 4 & 0x0f0f0f0f) | (value & 0x0f0f0f0f) << 4;
    return __builtin_bswap32(value);
}

static inline uint32_t count_ones(uint32_t value)
{
    value -= value >> 1 & 0x55555555;
    value = (value & 0x33333333) + (value >> 2 & 0x33333333);
    value = (value + (value >> 4)) & 0x0f0f0f0f;
    value += value >> 8;
    return (value + (value >> 16)) & 0x3f;
}

static inline float f32_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t f32_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double f64_of(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t f64_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Biased: 0 for zero and denormals. */
static inline int32_t f64_exponent(double value)
{
    return (int32_t)(f64_bits(value) >> 52 & 0x7ff);
}

/* 2^n, for n from -1022 to 1023. */
static inline double power_of_two(int32_t n)
{
    return f64_of((uint64_t)(uint32_t)(n + 1023) << 52);
}

/* A compiler's own floor and ceil give zero the wrong sign while the host rounds downward. */

static inline float f32_floor(float value)
{
    return copysignf(floorf(value), value);
}

static inline double f64_floor(double value)
{
    return copysign(floor(value), value);
}

/* Defines NAME_nearest, which is roundeven in a form that becomes vector code. */
#define NEAREST(name, Real, trunc, fabs, copysign)                                                 \
    static inline Real name##_nearest(Real value)                                                  \
    {                                                                                              \
        Real whole = trunc(value);                                                                 \
        Real rest = fabs(value - whole);                                                           \
        bool is_odd = trunc(whole / 2) * 2 != whole;                                               \
        return either(2 * rest > 1, (2 * rest == 1) & is_odd) ? whole + copysign(1, value)         \
                                                              : whole;                             \
    }

NEAREST(f32, float, truncf, fabsf, copysignf)
NEAREST(f64, double, trunc, fabs, copysign)

/* Defines NAME_sum_to_odd. An inexact sum gets its last bit set, which keeps all that a second
 * rounding needs, if that is to at least two bits fewer. */
#define SUM_TO_ODD(name, Real, Bits)                                                               \
    static inline Real name##_sum_to_odd(Real a, Real b)                                           \
    {                                                                                              \
        Real sum = a + b;                                                                          \
        Real from_b = sum - a;                                                                     \
        Real error = (a - (sum - from_b)) + (b - from_b);                                          \
        Bits bits = name##_bits(sum);                                                              \
        Bits odd = (bits - ((bits ^ name##_bits(error)) >> (8 * sizeof bits - 1))) | 1;            \
        return name##_of(islessgreater(error, (Real)0) ? odd : bits);                              \
    }

SUM_TO_ODD(f32, float, uint32_t)
SUM_TO_ODD(f64, double, uint64_t)

/* The two results of frexp. Infinities and NaN are their own significand, and have a scale of 0. */

static inline double f64_normalized(double value)
{
    return fabs(value) < 0x1p-1022 ? value * 0x1p64 : value;
}

static inline bool f64_has_scale(double value)
{
    return (value != 0) & (fabs(value) < INFINITY);
}

static inline double f64_significand(double value)
{
    uint64_t bits = (f64_bits(f64_normalized(value)) & 0x800fffffffffffff) | f64_bits(0.5);
    return f64_has_scale(value) ? f64_of(bits) : value;
}

static inline int32_t f64_scale(double value)
{
    int32_t scale = f64_exponent(f64_normalized(value)) - (fabs(value) < 0x1p-1022 ? 1086 : 1022);
    return f64_has_scale(value) ? scale : 0;
}

/* As ldexp. Only the last of the three products can be inexact without being out of range. */
static inline double f64_scaled(double value, int32_t scale)
{
    int32_t all = clamp_i32(scale, -2200, 2200);
    int32_t last = clamp_i32(all, -1022, 1023);
    int32_t second = clamp_i32(all - last, -1022, 1023);
    return value * power_of_two(all - last - second) * power_of_two(second) * power_of_two(last);
}

/* A denormal becomes a zero of its sign. */
static inline float f32_flush(float value)
{
    uint32_t bits = f32_bits(value);
    return f32_of(bits & 0x7f800000 ? bits : bits & 0x80000000);
}

static inline double f64_flush(double value)
{
    return f64_of(f64_exponent(value) ? f64_bits(value) : f64_bits(value) >> 63 << 63);
}

/* Of the low 16 bits. */
static inline float f16_of(uint32_t bits)
{
    uint32_t magnitude = bits & 0x7fff;
    uint32_t normal = (magnitude << 13) + ((magnitude >= 0x7c00 ? 224U : 112U) << 23);
    uint32_t denormal = f32_bits((float)(int32_t)magnitude * 0x1p-24F);
    return f32_of((magnitude < 0x400 ? denormal : normal) | (bits & 0x8000) << 16);
}

/* Rounds once, in the host's current direction. */
static inline uint32_t f16_bits(double value)
{
    /* Adding this pushes every bit that an f16 lacks off the end of the double. */
    double pusher =
        copysign(power_of_two(clamp_i32(f64_exponent(value) - 1023, -14, 16) + 42), value);
    double rounded = copysign((value + pusher) - pusher, value);
    /* Scaled so, it overflows as an f32 exactly where and how it would as an f16. */
    uint32_t scaled = f32_bits((float)(rounded * 0x1p112));
    uint32_t magnitude = scaled & 0x7fffffff;
    uint32_t normal = (magnitude >> 13) - (224 << 10);
    uint32_t denormal = f32_bits(f32_of(magnitude) * 0x1p-88F + 0x1p23F) & 0x3ff;
    uint32_t bits = (magnitude < 225U << 23 ? denormal : normal) | (scaled >> 16 & 0x8000);
    return magnitude > 0x7f800000 ? 0x7e00 : bits;
}

/* The same for an f32, in arithmetic that is half as wide. */
static inline uint32_t f16_bits_of_f32(float value)
{
    /* Scaled up, it overflows as an f32 exactly where and how it would as an f16. */
    float bounded = value * 0x1p112F * 0x1p-112F;
    int32_t least = 113 << 23;
    int32_t exponent = clamp_i32((int32_t)(f32_bits(bounded) & 0x7f800000), least, 144 << 23);
    uint32_t sign = f32_bits(value) & 0x80000000;
    /* Adding this pushes every bit that an f16 lacks off the end. */
    float pusher = f32_of((uint32_t)(exponent + (13 << 23)) | sign);
    uint32_t bits = (uint32_t)((exponent - least) >> 13) + (f32_bits(bounded + pusher) & 0xfff);
    return isnan(value) ? 0x7e00 : bits | sign >> 16;
}

/* Of both halves. */
static inline uint32_t f16_flush_pair(uint32_t bits)
{
    return bits & (bits & 0x7c00 ? ~0U : ~0x3ffU) & (bits & 0x7c000000 ? ~0U : ~0x3ff0000U);
}

static inline float bf16_of(uint32_t bits)
{
    return f32_of(bits << 16);
}

/* Rounds to nearest, ties to even. */
static inline uint32_t bf16_bits(float value)
{
    uint32_t bits = f32_bits(value);
    return isnan(value) ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

/* IEEE 754-2008's minNum and maxNum, with -0 below +0: a quiet NaN loses, a signalling one wins. */

static inline bool f32_is_quiet(float value)
{
    return (int32_t)(f32_bits(value) & INT32_MAX) >= 0x7fc00000;
}

static inline bool f64_is_quiet(double value)
{
    return (int64_t)(f64_bits(value) & INT64_MAX) >= 0x7ff8000000000000;
}

/* The two choices differ only between zeros, or where there is a NaN, whose bits then prevail. */
static inline float f32_min(float first, float second)
{
    float a = f32_is_quiet(first) ? second : first;
    float b = f32_is_quiet(second) ? a : second;
    float least = f32_of(f32_bits(LESSER(a, b)) | f32_bits(LESSER(b, a)));
    return isnan(least) ? NAN : least;
}

static inline float f32_max(float a, float b)
{
    return -f32_min(-a, -b);
}

static inline float f32_median(float a, float b, float c)
{
    float median = f32_max(f32_min(a, b), f32_min(f32_max(a, b), c));
    return either(isunordered(a, b), c != c) ? f32_min(f32_min(a, b), c) : median;
}

/* IEEE 754-2019's, in which any NaN wins. */
static inline float f32_minimum(float a, float b, float c)
{
    return either(isunordered(a, b), c != c) ? NAN : f32_min(f32_min(a, b), c);
}

static inline double f64_min(double first, double second)
{
    double a = f64_is_quiet(first) ? second : first;
    double b = f64_is_quiet(second) ? a : second;
    double least = f64_of(f64_bits(LESSER(a, b)) | f64_bits(LESSER(b, a)));
    return isnan(least) ? (double)NAN : least;
}

static inline double f64_max(double a, double b)
{
    return -f64_min(-a, -b);
}
