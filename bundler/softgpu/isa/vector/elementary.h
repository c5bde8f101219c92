/* The elementary functions of an f32 or an f16, as series that become vector code. Each is within a
 * few ulps of an f64, and exact where the answer is, so it rounds as the true value would. Unlike
 * the host's library, they give the same bits everywhere. */
#pragma once

#include "softgpu/isa/number.h"

/* The coefficients stand from the highest power down. */
#define POLYNOMIAL(x, ...)                                                                         \
    polynomial(x, (const double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__} / sizeof(double))

static inline double polynomial(double x, const double *coefficients, size_t count)
{
    double sum = coefficients[0];
#pragma GCC unroll 16
    for (size_t i = 1; i < count; i++)
        sum = fma(sum, x, coefficients[i]);
    return sum;
}

/* 2^x, from the series of e^y. */
static inline double binary_exponential(float x)
{
    float bounded = LESSER(GREATER(x, -200), 200);
    float whole = floorf(bounded + 0.5F);
    double power = POLYNOMIAL((double)(bounded - whole) * M_LN2, 1 / 6227020800., 1 / 479001600.,
                              1 / 39916800., 1 / 3628800., 1 / 362880., 1 / 40320., 1 / 5040.,
                              1 / 720., 1 / 120., 1 / 24., 1 / 6., 1 / 2., 1, 1) *
                   power_of_two((int32_t)whole);
    float beyond = x < 0 ? 0 : x;
    return fabsf(x) < INFINITY ? power : beyond;
}

/* Of a number that is not denormal, from the series of 2 atanh s, which is ln((1 + s) / (1 - s)).
 */
static inline double binary_logarithm(float x)
{
    int32_t whole = (int32_t)(f32_bits(x) - f32_bits((float)M_SQRT1_2)) >> 23;
    double near_one = f32_of(f32_bits(x) - ((uint32_t)whole << 23));
    double s = (near_one - 1) / (near_one + 1);
    double series = POLYNOMIAL(s * s, 1 / 19., 1 / 17., 1 / 15., 1 / 13., 1 / 11., 1 / 9., 1 / 7.,
                               1 / 5., 1 / 3., 1);
    float special = x == 1 ? 0 : x == 0 ? -INFINITY : x > 0 ? x : NAN;
    bool is_ordinary = (x > 0) & (x != 1) & (x < INFINITY);
    return is_ordinary ? fma(s * (2 * M_LOG2E), series, whole) : special;
}

/* Of at most a quarter of a turn, either way. */
static inline double sine_of_quarter(double turns)
{
    double angle = 2 * M_PI * turns;
    double sine =
        angle * POLYNOMIAL(angle * angle, 1 / 51090942171709440000., -1 / 121645100408832000.,
                           1 / 355687428096000., -1 / 1307674368000., 1 / 6227020800.,
                           -1 / 39916800., 1 / 362880., -1 / 5040., 1 / 120., -1 / 6., 1);
    return fabs(turns) > 0.25 - 0x1p-30 ? copysign(1, turns) : sine;
}

/* The angle is reduced exactly, so that these are zero where they should be. */

static inline double sine_of_turns(double turns)
{
    double angle = turns == 0 ? turns : turns - f64_nearest(turns);
    return sine_of_quarter(fabs(angle) > 0.25 ? copysign(0.5, angle) - angle : angle);
}

static inline double cosine_of_turns(double turns)
{
    return sine_of_quarter(0.25 - fabs(turns - f64_nearest(turns)));
}
