/* f64 arithmetic. The hardware's reciprocal and roots are only first guesses; these are closer. */
#include "softgpu/isa/vector/wide.h"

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

WIDE(vector_add_f64, F64, F64, F64, NONE, a + b);
WIDE(vector_subtract_f64, F64, F64, F64, NONE, a - b);
WIDE(vector_multiply_f64, F64, F64, F64, NONE, (a * b));
WIDE(vector_fused_f64, F64, F64, F64, F64, wide_fma(a, b, c));
WIDE(vector_less_product_f64, F64, F64, F64, F64, wide_fma(-a, b, c));
WIDE(vector_product_less_f64, F64, F64, F64, F64, wide_fma(a, b, -c));
BINARY(vector_min_f64, F64, F64, F64, f64_min(a, b));
BINARY(vector_max_f64, F64, F64, F64, f64_max(a, b));

UNARY(vector_toward_zero_f64, F64, F64, trunc(a));
UNARY(vector_upward_f64, F64, F64, -f64_floor(-a));
UNARY(vector_downward_f64, F64, F64, f64_floor(a));
UNARY(vector_nearest_f64, F64, F64, f64_nearest(a));
UNARY(vector_fraction_f64, F64, F64, LESSER(0x1.fffffffffffffp-1, a - f64_floor(a)));
UNARY(vector_significand_of_f64, F64, F64, f64_significand(a));
UNARY(vector_exponent_of_f64, I32, F64, f64_scale(a));
BINARY(vector_scale_f64, F64, F64, I32, f64_scaled(a, b));

WIDE(vector_reciprocal_f64, F64, F64, NONE, NONE, 1 / a);
UNARY(vector_root_f64, F64, F64, sqrt(a));
UNARY(vector_reciprocal_root_f64, F64, F64, 1 / sqrt(a));
BINARY(vector_reduction_segment_f64, F64, F64, U32, segment_of_two_over_pi(a, b));
