/* f32 arithmetic. Where the hardware approximates to an ulp, the result here is the nearest f32. */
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

BINARY(add, F32, F32, F32, a + b);
BINARY(subtract, F32, F32, F32, a - b);
BINARY(subtract_from, F32, F32, F32, b - a);
BINARY(multiply, F32, F32, F32, (a * b));
BINARY(multiply_legacy, F32, F32, F32, legacy_product(a, b));
TERNARY(fused, F32, F32, F32, F32, fmaf(a, b, c));
TERNARY(unfused, F32, F32, F32, F32, add_flushed(f32_flush(a) * f32_flush(b), c));
TERNARY(unfused_legacy, F32, F32, F32, F32,
        add_flushed(legacy_product(f32_flush(a), f32_flush(b)), c));

BINARY(min, F32, F32, F32, f32_min(a, b));
BINARY(max, F32, F32, F32, f32_max(a, b));
TERNARY(min3, F32, F32, F32, F32, f32_min(f32_min(a, b), c));
TERNARY(max3, F32, F32, F32, F32, f32_max(f32_max(a, b), c));
TERNARY(median, F32, F32, F32, F32, f32_median(a, b, c));
TERNARY(minimum3, F32, F32, F32, F32, f32_minimum(a, b, c));
TERNARY(maximum3, F32, F32, F32, F32, -f32_minimum(-a, -b, -c));

UNARY(toward_zero, F32, F32, truncf(a));
UNARY(upward, F32, F32, -f32_floor(-a));
UNARY(downward, F32, F32, f32_floor(a));
UNARY(nearest, F32, F32, roundevenf(a));
UNARY(fraction, F32, F32, LESSER(0x1.fffffep-1F, a - f32_floor(a)));
UNARY(significand_of, F32, F32, f64_significand(a));
UNARY(exponent_of, I32, F32, f64_scale(a));
BINARY(scale, F32, F32, I32, (a * power_of_two(clamp_i32(b, -400, 400))));

APPROXIMATION(reciprocal, 1 / f32_flush(a));
APPROXIMATION(root, sqrtf(f32_flush(a)));
APPROXIMATION(reciprocal_root, 1 / sqrt((double)f32_flush(a)));
APPROXIMATION(exponential, exp2((double)a));
APPROXIMATION(logarithm, log2((double)f32_flush(a)));
UNARY(sine, F32, F32, sine_of_turns(a));
UNARY(cosine, F32, F32, cosine_of_turns(a));

static const Instruction rows[] = {
    {"v_add_f32", VOP2, 1, &add},
    {"v_sub_f32", VOP2, 2, &subtract},
    {"v_subrev_f32", VOP2, 3, &subtract_from},
    {"v_mul_f32", VOP2, 5, &multiply},
    {"v_mul_legacy_f32", VOP3, 673, &multiply_legacy},
    {"v_fma_f32", VOP3, 459, &fused},
    {"v_fmac_f32", VOP2, 59, &fused, ACCUMULATES},
    {"v_fmamk_f32", VOP2, 23, &fused, LITERAL_B, FROM_GFX942},
    {"v_fmaak_f32", VOP2, 24, &fused, LITERAL_C, FROM_GFX942},
    {"v_fma_mix_f32", VOP3P, 32, &fused, MIXED},
    {"v_mad_f32", VOP3, 449, &unfused, .only = GFX90A},
    {"v_mac_f32", VOP2, 22, &unfused, ACCUMULATES, GFX90A},
    {"v_madmk_f32", VOP2, 23, &unfused, LITERAL_B, GFX90A},
    {"v_madak_f32", VOP2, 24, &unfused, LITERAL_C, GFX90A},
    {"v_mad_legacy_f32", VOP3, 448, &unfused_legacy, .only = GFX90A},
    {"v_pk_fma_f32", VOP3P, 48, &fused, PACKED},
    {"v_pk_mul_f32", VOP3P, 49, &multiply, PACKED},
    {"v_pk_add_f32", VOP3P, 50, &add, PACKED},

    {"v_min_f32", VOP2, 10, &min, SELECTS},
    {"v_max_f32", VOP2, 11, &max, SELECTS},
    {"v_min3_f32", VOP3, 464, &min3, SELECTS},
    {"v_max3_f32", VOP3, 467, &max3, SELECTS},
    {"v_med3_f32", VOP3, 470, &median, SELECTS},
    {"v_minimum3_f32", VOP3, 680, &minimum3, .only = GFX950},
    {"v_maximum3_f32", VOP3, 681, &maximum3, .only = GFX950},

    {"v_fract_f32", VOP1, 27, &fraction},
    {"v_trunc_f32", VOP1, 28, &toward_zero},
    {"v_ceil_f32", VOP1, 29, &upward},
    {"v_rndne_f32", VOP1, 30, &nearest},
    {"v_floor_f32", VOP1, 31, &downward},
    {"v_frexp_exp_i32_f32", VOP1, 51, &exponent_of},
    {"v_frexp_mant_f32", VOP1, 52, &significand_of},
    {"v_ldexp_f32", VOP3, 648, &scale},

    {"v_exp_f32", VOP1, 32, &exponential},
    {"v_log_f32", VOP1, 33, &logarithm},
    {"v_exp_legacy_f32", VOP1, 75, &exponential},
    {"v_log_legacy_f32", VOP1, 76, &logarithm},
    {"v_rcp_f32", VOP1, 34, &reciprocal},
    {"v_rcp_iflag_f32", VOP1, 35, &reciprocal},
    {"v_rsq_f32", VOP1, 36, &reciprocal_root},
    {"v_sqrt_f32", VOP1, 39, &root},
    {"v_sin_f32", VOP1, 41, &sine},
    {"v_cos_f32", VOP1, 42, &cosine},
};

const Family ON_PATH(single_family) = FAMILY("f32", rows);
