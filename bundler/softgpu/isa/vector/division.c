/* The steps around a division's Newton iteration: scaling the operands so that no step of it meets
 * a denormal, the last multiply-add, which scales back, and the special cases. */
#include "softgpu/isa/vector/lanewise.h"

#include <float.h>

typedef struct {
    double least_normal;
    double step;          /* the factor by which operands are scaled */
    double huge_ratio;    /* of the operands' leading powers of two */
    double tiny_dividend; /* below it, the remainder could be denormal */
} Format;

static const Format single_format = {FLT_MIN, 0x1p64, 0x1p96, 0x1p-103};
static const Format double_format = {DBL_MIN, 0x1p128, 0x1p768, 0x1p-969};

static inline double leading_power(double value, const Format *format)
{
    return GREATER(f64_of(f64_bits(value) & 0x7ff0000000000000), format->least_normal / 2);
}

static inline bool quotient_is_huge(double divisor, double dividend, const Format *format)
{
    return leading_power(dividend, format) >= leading_power(divisor, format) * format->huge_ratio;
}

static inline bool quotient_is_denormal(double divisor, double dividend, const Format *format)
{
    return fabs(dividend) / format->least_normal < fabs(divisor);
}

/* Whether only one operand is scaled, so that the quotient has to be scaled back. */
static inline bool scales_quotient(double divisor, double dividend, const Format *format)
{
    return (divisor != 0) & (dividend != 0) &
           either(quotient_is_huge(divisor, dividend, format),
                  quotient_is_denormal(divisor, dividend, format));
}

/* `operand` is the divisor or the dividend. */
static inline double scaled(double operand, double divisor, double dividend, const Format *format)
{
    double up = operand * format->step;
    double down = operand / format->step;
    bool reciprocal_is_denormal = fabs(divisor) > 1 / format->least_normal;
    if (divisor == 0 || dividend == 0)
        return NAN;
    if (quotient_is_huge(divisor, dividend, format))
        return operand == divisor ? up : operand;
    if (quotient_is_denormal(divisor, dividend, format)) {
        if (reciprocal_is_denormal)
            return operand == divisor ? down : operand;
        return operand == dividend ? up : operand;
    }
    if (reciprocal_is_denormal)
        return down;
    return fabs(divisor) < format->least_normal || fabs(dividend) < format->tiny_dividend ? up
                                                                                          : operand;
}

/* (a * b + c) * factor, rounded once even where it is denormal. The sum is rounded to odd, which
 * keeps all that the rounding to f32 needs. */
static inline float scaled_sum_f32(float a, float b, float c, double factor)
{
    double product = (double)a * b;
    double sum = product + c;
    double from_c = sum - product;
    double error = (product - (sum - from_c)) + (c - from_c);
    uint64_t bits = f64_bits(sum);
    uint64_t odd = (bits - ((error < 0) != (sum < 0))) | 1;
    return (float)(f64_of(fabs(error) > 0 ? odd : bits) * factor);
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

/* `estimate` is of the scaled quotient, which is far from 1 on the side that it was moved from. */
static inline double scale_back(bool was_scaled, double estimate, const Format *format)
{
    if (!was_scaled)
        return 1;
    return fabs(estimate) >= 1 ? format->step : 1 / format->step;
}

/* An iteration that met an infinity gives NaN, where the quotient is beyond either end. */
static inline double fixed_up(double quotient, double divisor, double dividend)
{
    double size = fabs(quotient);
    if (isnan(quotient))
        size = fabs(dividend) > fabs(divisor) ? INFINITY : 0;
    if (divisor == 0 || dividend == 0 || !isfinite(divisor) || !isfinite(dividend))
        return dividend / divisor;
    return (divisor < 0) != (dividend < 0) ? -size : size;
}

CARRYING(vector_division_scale_f32, F32, F32, F32, F32, scaled(a, b, c, &single_format),
         scales_quotient(b, c, &single_format));
CARRYING(vector_division_scale_f64, F64, F64, F64, F64, scaled(a, b, c, &double_format),
         scales_quotient(b, c, &double_format));
TERNARY(vector_division_last_step_f32, F32, F32, F32, F32,
        scaled_sum_f32(a, b, c, scale_back(has_lane(extra, lane), c, &single_format)));
TERNARY(vector_division_last_step_f64, F64, F64, F64, F64,
        scaled_sum_f64(a, b, c, scale_back(has_lane(extra, lane), c, &double_format)));
TERNARY(vector_division_fix_f16, F16, F16, F16, F16, fixed_up(a, b, c));
TERNARY(vector_division_fix_f32, F32, F32, F32, F32, fixed_up(a, b, c));
TERNARY(vector_division_fix_f64, F64, F64, F64, F64, fixed_up(a, b, c));
