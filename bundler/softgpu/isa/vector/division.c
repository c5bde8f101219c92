/* The steps around a division's Newton iteration: scaling the operands so that no step of it meets
 * a denormal, the last multiply-add, which scales back, and the special cases. */
#include "softgpu/isa/vector/lanewise.h"

#include <float.h>
#include <tgmath.h>

/* Defines the steps that are alike in f32 and f64, free of branches. `step` is the factor by which
 * operands are scaled, `huge` a ratio of their leading powers of two, and `tiny` the dividend below
 * which the remainder could be denormal. */
#define STEPS(name, Real, Bits, least_normal, step, huge, tiny)                                    \
    static inline bool name##_quotient_is_huge(Real divisor, Real dividend)                        \
    {                                                                                              \
        Bits exponent = (Bits)name##_bits(INFINITY);                                               \
        Bits lead = (Bits)(name##_bits(dividend) & name##_bits(INFINITY));                         \
        Bits ratio = lead - (Bits)(name##_bits(divisor) & name##_bits(INFINITY));                  \
        return either(lead == exponent, ratio >= (Bits)(name##_bits(huge) - name##_bits(1)));      \
    }                                                                                              \
                                                                                                   \
    static inline bool name##_quotient_is_denormal(Real divisor, Real dividend)                    \
    {                                                                                              \
        return fabs(dividend) * (1 / (least_normal)) < fabs(divisor);                              \
    }                                                                                              \
                                                                                                   \
    /* Whether only one operand is scaled, so that the quotient has to be scaled back. */          \
    static inline bool name##_scales_quotient(Real divisor, Real dividend)                         \
    {                                                                                              \
        return (divisor != 0) & (dividend != 0) &                                                  \
               either(name##_quotient_is_huge(divisor, dividend),                                  \
                      name##_quotient_is_denormal(divisor, dividend));                             \
    }                                                                                              \
                                                                                                   \
    /* `operand` is the divisor or the dividend. Each case overrules those before it. */           \
    static inline Real name##_operand_scaled(Real operand, Real divisor, Real dividend)            \
    {                                                                                              \
        bool reciprocal_is_denormal = fabs(divisor) > 1 / (least_normal);                          \
        Real factor =                                                                              \
            either(fabs(divisor) < (least_normal), fabs(dividend) < (tiny)) ? (step) : 1;          \
        factor = reciprocal_is_denormal ? 1 / (step) : factor;                                     \
        Real alone = operand == (reciprocal_is_denormal ? divisor : dividend)                      \
                         ? (reciprocal_is_denormal ? 1 / (step) : (step))                          \
                         : 1;                                                                      \
        factor = name##_quotient_is_denormal(divisor, dividend) ? alone : factor;                  \
        alone = operand == divisor ? (step) : 1;                                                   \
        factor = name##_quotient_is_huge(divisor, dividend) ? alone : factor;                      \
        return either(divisor == 0, dividend == 0) ? (Real)NAN : operand * factor;                 \
    }                                                                                              \
                                                                                                   \
    /* `estimate` is of the scaled quotient, which is far from 1 on the side that it came from. */ \
    static inline Real name##_scale_back(bool was_scaled, Real estimate)                           \
    {                                                                                              \
        Real factor = fabs(estimate) >= 1 ? (step) : 1 / (step);                                   \
        return was_scaled ? factor : 1;                                                            \
    }                                                                                              \
                                                                                                   \
    /* An iteration that met an infinity gives NaN, where the quotient is beyond either end. */    \
    static inline Real name##_fixed_up(Real quotient, Real divisor, Real dividend)                 \
    {                                                                                              \
        Real beyond = fabs(dividend) > fabs(divisor) ? INFINITY : 0;                               \
        Real size = isnan(quotient) ? beyond : fabs(quotient);                                     \
        Real exact = dividend / divisor;                                                           \
        bool ordinary = (divisor != 0) & (dividend != 0) & (fabs(divisor) < INFINITY) &            \
                        (fabs(dividend) < INFINITY);                                               \
        return ordinary ? copysign(size, exact) : exact;                                           \
    }

STEPS(f32, float, int32_t, FLT_MIN, 0x1p64F, 0x1p96F, 0x1p-103F)
STEPS(f64, double, int64_t, DBL_MIN, 0x1p128, 0x1p768, 0x1p-969)

/* (a * b + c) * factor, rounded once even where it is denormal. */
static inline float scaled_sum_f32(float a, float b, float c, float factor)
{
    return (float)(f64_sum_to_odd((double)a * b, c) * factor);
}

/* Likewise. Rounding twice only goes wrong when the first lands on a tie of the second. */
static double scaled_sum_f64(double a, double b, double c, double factor)
{
    double sum = fma(a, b, c);
    double result = sum * factor;
    if (factor >= 1 || fabs(result / factor - sum) != DBL_TRUE_MIN / factor / 2)
        return result;
    double error = fma(a, b, c - sum);
    return error == 0 ? result : nextafter(sum, copysign(INFINITY, error)) * factor;
}

/* Whether all of these are from 2^-32 to 2^32 in size, where `shift` is the place of the exponent
 * in their top words. No step of such a division needs scaling. */
static ALWAYS_INLINE bool are_moderate(const Row *divisors, const Row *dividends, unsigned shift,
                                       unsigned count)
{
    const uint32_t least = (1U << 30) - (33U << shift);
    Words excesses = {0};
    EACH_HALF(start, count) {
        for (size_t lane = start; lane < start + HALF_ROW; lane += HOST_WORDS)
            excesses |= (words_at(&divisors->lane[lane]) - least) |
                        (words_at(&dividends->lane[lane]) - least);
    }
    return words_are_zero(excesses << 1 >> (shift + 7));
}

#define FIRST_STEP(operation, name, Type, top_word, exponent_shift)                                \
    LANE_FUNCTION(true, name##_stepped, Type, Type, Type, Type, name##_operand_scaled(a, b, c),    \
                  name##_scales_quotient(b, c))                                                    \
    LANE_FUNCTION(false, name##_unscaled, Type, Type, NONE, NONE, a, 0)                            \
    static ALWAYS_INLINE uint64_t operation##_function(                                            \
        Row *result, const Row *a, const Row *b, const Row *c, uint64_t extra, unsigned count)     \
    {                                                                                              \
        if (are_moderate(&b[top_word], &c[top_word], exponent_shift, count))                       \
            return name##_unscaled(result, a, b, c, extra, count);                                 \
        return name##_stepped(result, a, b, c, extra, count);                                      \
    }                                                                                              \
    LANE_OPERATION(true, operation, operation##_function, Type, Type, Type, Type)

FIRST_STEP(vector_division_scale_f32, f32, F32, 0, FLT_MANT_DIG - 1);
FIRST_STEP(vector_division_scale_f64, f64, F64, 1, DBL_MANT_DIG - 33);

/* Mostly no lane was scaled, and it is a plain multiply-add. */
#define LAST_STEP(operation, name, Type, unscaled)                                                 \
    extern const Operation ON_PATH_OPERATION(unscaled);                                            \
    LANE_FUNCTION(false, name##_rescaled, Type, Type, Type, Type,                                  \
                  scaled_sum_##name(a, b, c, name##_scale_back(has_lane(extra, lane), c)), 0)      \
    static ALWAYS_INLINE uint64_t operation##_function(                                            \
        Row *result, const Row *a, const Row *b, const Row *c, uint64_t extra, unsigned count)     \
    {                                                                                              \
        if (extra & first_lanes(count))                                                            \
            return name##_rescaled(result, a, b, c, extra, count);                                 \
        return ON_PATH_OPERATION(unscaled).lanes(result, a, b, c, extra, count);                   \
    }                                                                                              \
    LANE_OPERATION(false, operation, operation##_function, Type, Type, Type, Type)

LAST_STEP(vector_division_last_step_f32, f32, F32, vector_fused_f32);
LAST_STEP(vector_division_last_step_f64, f64, F64, vector_fused_f64);

TERNARY(vector_division_fix_f16, F16, F16, F16, F16, f32_fixed_up(a, b, c));
TERNARY(vector_division_fix_f32, F32, F32, F32, F32, f32_fixed_up(a, b, c));
TERNARY(vector_division_fix_f64, F64, F64, F64, F64, f64_fixed_up(a, b, c));
