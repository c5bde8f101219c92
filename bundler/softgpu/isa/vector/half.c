/* f16 arithmetic, alone and packed. */
#include "softgpu/isa/vector/lanewise.h"

/* Rounds a result that an f32 could not hold closely enough to be rounded again. */
static inline float rounded(double value)
{
    return f16_of(f16_bits(value));
}

static inline float flushed(float value)
{
    return f16_of(f16_flush_pair(f16_bits(value)));
}

BINARY(add, F16, F16, F16, a + b);
BINARY(subtract, F16, F16, F16, a - b);
BINARY(subtract_from, F16, F16, F16, b - a);
BINARY(multiply, F16, F16, F16, (a * b));
TERNARY(fused, F16, F16, F16, F16, rounded((double)a *b + c));
TERNARY(unfused, F16, F16, F16, F16, flushed(flushed(flushed(a) * flushed(b)) + flushed(c)));
TERNARY(fused_in_f32, F16, F32, F32, F32, fmaf(a, b, c));

BINARY(min, F16, F16, F16, f32_min(a, b));
BINARY(max, F16, F16, F16, f32_max(a, b));
TERNARY(min3, F16, F16, F16, F16, f32_min(f32_min(a, b), c));
TERNARY(max3, F16, F16, F16, F16, f32_max(f32_max(a, b), c));
TERNARY(median, F16, F16, F16, F16, f32_median(a, b, c));
TERNARY(minimum3, F16, F16, F16, F16, f32_minimum(a, b, c));
TERNARY(maximum3, F16, F16, F16, F16, -f32_minimum(-a, -b, -c));

UNARY(toward_zero, F16, F16, truncf(a));
UNARY(upward, F16, F16, -f32_floor(-a));
UNARY(downward, F16, F16, f32_floor(a));
UNARY(nearest, F16, F16, roundevenf(a));
UNARY(fraction, F16, F16, LESSER(0x1.ffcp-1F, a - f32_floor(a)));
UNARY(significand_of, F16, F16, f64_significand(a));
UNARY(exponent_of, I16, F16, f64_scale(a));
BINARY(scale, F16, F16, I16, (a * power_of_two(clamp_i32(b, -64, 64))));

UNARY(reciprocal, F16, F16, 1 / a);
UNARY(root, F16, F16, sqrtf(a));
UNARY(reciprocal_root, F16, F16, rounded(1 / sqrt((double)a)));
UNARY(exponential, F16, F16, rounded(exp2((double)a)));
UNARY(logarithm, F16, F16, rounded(log2((double)a)));
UNARY(sine, F16, F16, rounded(sine_of_turns(a)));
UNARY(cosine, F16, F16, rounded(cosine_of_turns(a)));

static const Instruction rows[] = {
    {"v_add_f16", VOP2, 31, &add},
    {"v_sub_f16", VOP2, 32, &subtract},
    {"v_subrev_f16", VOP2, 33, &subtract_from},
    {"v_mul_f16", VOP2, 34, &multiply},
    {"v_fma_f16", VOP3, 518, &fused, KEEPS_HALF},
    {"v_fma_legacy_f16", VOP3, 494, &fused},
    {"v_fma_mixlo_f16", VOP3P, 33, &fused_in_f32, MIXED | KEEPS_HALF},
    {"v_fma_mixhi_f16", VOP3P, 34, &fused_in_f32, MIXED | HIGH_HALF},
    {"v_mad_f16", VOP3, 515, &unfused, KEEPS_HALF},
    {"v_mad_legacy_f16", VOP3, 490, &unfused},
    {"v_mac_f16", VOP2, 35, &unfused, KEEPS_HALF | ACCUMULATES},
    {"v_madmk_f16", VOP2, 36, &unfused, KEEPS_HALF | LITERAL_B},
    {"v_madak_f16", VOP2, 37, &unfused, KEEPS_HALF | LITERAL_C},

    {"v_max_f16", VOP2, 45, &max, SELECTS},
    {"v_min_f16", VOP2, 46, &min, SELECTS},
    {"v_min3_f16", VOP3, 500, &min3, KEEPS_HALF | SELECTS},
    {"v_max3_f16", VOP3, 503, &max3, KEEPS_HALF | SELECTS},
    {"v_med3_f16", VOP3, 506, &median, KEEPS_HALF | SELECTS},

    {"v_floor_f16", VOP1, 68, &downward},
    {"v_ceil_f16", VOP1, 69, &upward},
    {"v_trunc_f16", VOP1, 70, &toward_zero},
    {"v_rndne_f16", VOP1, 71, &nearest},
    {"v_fract_f16", VOP1, 72, &fraction},
    {"v_frexp_mant_f16", VOP1, 66, &significand_of},
    {"v_frexp_exp_i16_f16", VOP1, 67, &exponent_of},
    {"v_ldexp_f16", VOP2, 51, &scale},

    {"v_rcp_f16", VOP1, 61, &reciprocal},
    {"v_sqrt_f16", VOP1, 62, &root},
    {"v_rsq_f16", VOP1, 63, &reciprocal_root},
    {"v_log_f16", VOP1, 64, &logarithm},
    {"v_exp_f16", VOP1, 65, &exponential},
    {"v_sin_f16", VOP1, 73, &sine},
    {"v_cos_f16", VOP1, 74, &cosine},

    {"v_pk_fma_f16", VOP3P, 14, &fused, PACKED},
    {"v_pk_fmac_f16", VOP2, 60, &fused, PACKED | ACCUMULATES},
    {"v_pk_add_f16", VOP3P, 15, &add, PACKED},
    {"v_pk_mul_f16", VOP3P, 16, &multiply, PACKED},
    {"v_pk_min_f16", VOP3P, 17, &min, PACKED | SELECTS},
    {"v_pk_max_f16", VOP3P, 18, &max, PACKED | SELECTS},
    {"v_pk_minimum3_f16", VOP3P, 27, &minimum3, PACKED, GFX950},
    {"v_pk_maximum3_f16", VOP3P, 28, &maximum3, PACKED, GFX950},
};

const Family ON_PATH(half_family) = FAMILY("f16", rows);
