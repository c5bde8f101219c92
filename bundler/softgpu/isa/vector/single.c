/* f32 arithmetic. Where the hardware approximates to an ulp, the result here is the nearest f32. */
#include "softgpu/isa/vector/elementary.h"
#include "softgpu/isa/vector/lanewise.h"

/* Zero times anything is zero. */
static inline float legacy_product(float a, float b)
{
    return either(a == 0, b == 0) ? 0 : a * b;
}

/* The unfused multiply-add and the approximations take and give no denormals, in any mode. */
static inline float add_flushed(float product, float c)
{
    return f32_flush(f32_flush(product) + f32_flush(c));
}

#define APPROXIMATION(name, expression) UNARY(name, F32, F32, f32_flush((float)(expression)))

BINARY(vector_add_f32, F32, F32, F32, a + b);
BINARY(vector_subtract_f32, F32, F32, F32, a - b);
BINARY(vector_subtract_from_f32, F32, F32, F32, b - a);
BINARY(vector_multiply_f32, F32, F32, F32, (a * b));
BINARY(vector_multiply_legacy_f32, F32, F32, F32, legacy_product(a, b));
TERNARY(vector_fused_f32, F32, F32, F32, F32, fmaf(a, b, c));
TERNARY(vector_less_product_f32, F32, F32, F32, F32, fmaf(-a, b, c));
TERNARY(vector_product_less_f32, F32, F32, F32, F32, fmaf(a, b, -c));
TERNARY(vector_fused_legacy_f32, F32, F32, F32, F32, either(a == 0, b == 0) ? c : fmaf(a, b, c));
TERNARY(vector_unfused_f32, F32, F32, F32, F32, add_flushed(f32_flush(a) * f32_flush(b), c));
TERNARY(vector_unfused_legacy_f32, F32, F32, F32, F32,
        add_flushed(legacy_product(f32_flush(a), f32_flush(b)), c));

BINARY(vector_min_f32, F32, F32, F32, f32_min(a, b));
BINARY(vector_max_f32, F32, F32, F32, f32_max(a, b));
TERNARY(vector_min3_f32, F32, F32, F32, F32, f32_min(f32_min(a, b), c));
TERNARY(vector_max3_f32, F32, F32, F32, F32, f32_max(f32_max(a, b), c));
TERNARY(vector_median_f32, F32, F32, F32, F32, f32_median(a, b, c));
TERNARY(vector_minimum3_f32, F32, F32, F32, F32, f32_minimum(a, b, c));
TERNARY(vector_maximum3_f32, F32, F32, F32, F32, -f32_minimum(-a, -b, -c));

UNARY(vector_toward_zero_f32, F32, F32, truncf(a));
UNARY(vector_upward_f32, F32, F32, -f32_floor(-a));
UNARY(vector_downward_f32, F32, F32, f32_floor(a));
UNARY(vector_nearest_f32, F32, F32, f32_nearest(a));
UNARY(vector_fraction_f32, F32, F32, LESSER(0x1.fffffep-1F, a - f32_floor(a)));
UNARY(vector_significand_of_f32, F32, F32, f64_significand(a));
UNARY(vector_exponent_of_f32, I32, F32, f64_scale(a));
BINARY(vector_scale_f32, F32, F32, I32, (a * power_of_two(clamp_i32(b, -400, 400))));

APPROXIMATION(vector_reciprocal_f32, 1 / f32_flush(a));
APPROXIMATION(vector_root_f32, sqrtf(f32_flush(a)));
APPROXIMATION(vector_reciprocal_root_f32, 1 / sqrt((double)f32_flush(a)));
APPROXIMATION(vector_exponential_f32, binary_exponential(a));
APPROXIMATION(vector_logarithm_f32, binary_logarithm(f32_flush(a)));
UNARY(vector_sine_f32, F32, F32, sine_of_turns(a));
UNARY(vector_cosine_f32, F32, F32, cosine_of_turns(a));
