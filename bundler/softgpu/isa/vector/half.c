/* f16 arithmetic, alone and packed. */
#include "softgpu/isa/vector/elementary.h"
#include "softgpu/isa/vector/lanewise.h"

/* Rounds a result that an f32 could not hold closely enough to be rounded again. */
static inline float rounded(double value)
{
    return f16_of(f16_bits(value));
}

static inline float flushed(float value)
{
    return f16_of(f16_flush_pair(f16_bits_of_f32(value)));
}

BINARY(vector_add_f16, F16, F16, F16, a + b);
BINARY(vector_subtract_f16, F16, F16, F16, a - b);
BINARY(vector_subtract_from_f16, F16, F16, F16, b - a);
BINARY(vector_multiply_f16, F16, F16, F16, (a * b));
TERNARY(vector_fused_f16, F16, F16, F16, F16, f32_sum_to_odd(a *b, c));
TERNARY(vector_unfused_f16, F16, F16, F16, F16,
        flushed(flushed(flushed(a) * flushed(b)) + flushed(c)));
TERNARY(vector_fused_in_f32_f16, F16, F32, F32, F32, fmaf(a, b, c));

BINARY(vector_min_f16, F16, F16, F16, f32_min(a, b));
BINARY(vector_max_f16, F16, F16, F16, f32_max(a, b));
TERNARY(vector_min3_f16, F16, F16, F16, F16, f32_min(f32_min(a, b), c));
TERNARY(vector_max3_f16, F16, F16, F16, F16, f32_max(f32_max(a, b), c));
TERNARY(vector_median_f16, F16, F16, F16, F16, f32_median(a, b, c));
TERNARY(vector_minimum3_f16, F16, F16, F16, F16, f32_minimum(a, b, c));
TERNARY(vector_maximum3_f16, F16, F16, F16, F16, -f32_minimum(-a, -b, -c));

UNARY(vector_toward_zero_f16, F16, F16, truncf(a));
UNARY(vector_upward_f16, F16, F16, -f32_floor(-a));
UNARY(vector_downward_f16, F16, F16, f32_floor(a));
UNARY(vector_nearest_f16, F16, F16, f32_nearest(a));
UNARY(vector_fraction_f16, F16, F16, LESSER(0x1.ffcp-1F, a - f32_floor(a)));
UNARY(vector_significand_of_f16, F16, F16, f64_significand(a));
UNARY(vector_exponent_of_f16, I16, F16, f64_scale(a));
BINARY(vector_scale_f16, F16, F16, I16, (a * power_of_two(clamp_i32(b, -64, 64))));

UNARY(vector_reciprocal_f16, F16, F16, 1 / a);
UNARY(vector_root_f16, F16, F16, sqrtf(a));
UNARY(vector_reciprocal_root_f16, F16, F16, rounded(1 / sqrt((double)a)));
UNARY(vector_exponential_f16, F16, F16, rounded(binary_exponential(a)));
UNARY(vector_logarithm_f16, F16, F16, rounded(binary_logarithm(a)));
UNARY(vector_sine_f16, F16, F16, rounded(sine_of_turns(a)));
UNARY(vector_cosine_f16, F16, F16, rounded(cosine_of_turns(a)));
