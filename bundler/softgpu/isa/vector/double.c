/* f64 arithmetic. The hardware's reciprocal and roots are only first guesses; these are closer. */
#include "softgpu/isa/vector/lanewise.h"

/* The 1,201 bits after the point that the hardware holds. */
static const uint64_t two_over_pi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000,
};

static uint64_t word_of_two_over_pi(unsigned index)
{
    return index < COUNT_OF(two_over_pi) ? two_over_pi[index] : 0;
}

/* 53 bits of 2/pi for reducing `angle`. The first segment starts where its bits begin to matter. */
static double segment_of_two_over_pi(double angle, uint32_t segment)
{
    int32_t exponent = f64_exponent(angle);
    unsigned skipped = 53 * (segment & 31) + (unsigned)GREATER(exponent - 1077, 0);
    unsigned shift = skipped % 64;
    uint64_t bits = word_of_two_over_pi(skipped / 64) << shift |
                    word_of_two_over_pi(skipped / 64 + 1) >> 1 >> (63 - shift);
    return ldexp((double)(bits >> 11), (exponent >= 1968 ? 128 : 0) - 53 - (int)skipped);
}

BINARY(add, F64, F64, F64, a + b);
BINARY(multiply, F64, F64, F64, (a * b));
TERNARY(fused, F64, F64, F64, F64, fma(a, b, c));
BINARY(min, F64, F64, F64, f64_min(a, b));
BINARY(max, F64, F64, F64, f64_max(a, b));

UNARY(toward_zero, F64, F64, trunc(a));
UNARY(upward, F64, F64, -f64_floor(-a));
UNARY(downward, F64, F64, f64_floor(a));
UNARY(nearest, F64, F64, roundeven(a));
UNARY(fraction, F64, F64, LESSER(0x1.fffffffffffffp-1, a - f64_floor(a)));
UNARY(significand_of, F64, F64, f64_significand(a));
UNARY(exponent_of, I32, F64, f64_scale(a));
BINARY(scale, F64, F64, I32, ldexp(a, b));

UNARY(reciprocal, F64, F64, 1 / a);
UNARY(root, F64, F64, sqrt(a));
UNARY(reciprocal_root, F64, F64, 1 / sqrt(a));
BINARY(reduction_segment, F64, F64, U32, segment_of_two_over_pi(a, b));

static const Instruction rows[] = {
    {"v_add_f64", VOP3, 640, &add},
    {"v_mul_f64", VOP3, 641, &multiply},
    {"v_fma_f64", VOP3, 460, &fused},
    {"v_fmac_f64", VOP2, 4, &fused, ACCUMULATES},
    {"v_min_f64", VOP3, 642, &min, SELECTS},
    {"v_max_f64", VOP3, 643, &max, SELECTS},

    {"v_trunc_f64", VOP1, 23, &toward_zero},
    {"v_ceil_f64", VOP1, 24, &upward},
    {"v_rndne_f64", VOP1, 25, &nearest},
    {"v_floor_f64", VOP1, 26, &downward},
    {"v_fract_f64", VOP1, 50, &fraction},
    {"v_frexp_exp_i32_f64", VOP1, 48, &exponent_of},
    {"v_frexp_mant_f64", VOP1, 49, &significand_of},
    {"v_ldexp_f64", VOP3, 644, &scale},

    {"v_rcp_f64", VOP1, 37, &reciprocal},
    {"v_rsq_f64", VOP1, 38, &reciprocal_root},
    {"v_sqrt_f64", VOP1, 40, &root},
    {"v_trig_preop_f64", VOP3, 658, &reduction_segment},
};

const Family ON_PATH(double_family) = FAMILY("f64", rows);
