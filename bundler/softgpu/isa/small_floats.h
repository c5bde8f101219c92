/* The operations on floats of eight bits and fewer, and stochastic rounding. */
#pragma once

#include "softgpu/isa/op.h"

/* Bits of a conversion's `immediate`. */
enum {
    CONVERTS_FNUZ = 1 << 0,  /* fp8 and bf8 are gfx942's, and not OCP's */
    KEEPS_INFINITY = 1 << 1, /* MODE.FP16_OVFL makes only a finite value saturate */
};

/* vector/small_float.c. A number is how many values it converts, and "sr" rounds stochastically. */
extern const Operation small_f32_from_fp8, small_f32_from_bf8, small_2_f32_from_fp8,
    small_2_f32_from_bf8, small_2_fp8_from_f32, small_2_bf8_from_f32, small_sr_fp8_from_f32,
    small_sr_bf8_from_f32, scaled_2_fp8_from_f32, scaled_2_bf8_from_f32, scaled_sr_fp8_from_f32,
    scaled_sr_bf8_from_f32, scaled_2_f32_from_fp8, scaled_2_f32_from_bf8, scaled_f32_from_fp8,
    scaled_f32_from_bf8, scaled_2_fp4_from_f32, scaled_sr_2_fp4_from_f32, scaled_2_f32_from_fp4,
    scaled_2_fp8_from_f16, scaled_2_bf8_from_f16, scaled_sr_fp8_from_f16, scaled_sr_bf8_from_f16,
    scaled_2_fp8_from_bf16, scaled_2_bf8_from_bf16, scaled_sr_fp8_from_bf16,
    scaled_sr_bf8_from_bf16, scaled_2_f16_from_fp8, scaled_2_f16_from_bf8, scaled_f16_from_fp8,
    scaled_f16_from_bf8, scaled_2_fp4_from_f16, scaled_2_fp4_from_bf16, scaled_sr_2_fp4_from_f16,
    scaled_sr_2_fp4_from_bf16, scaled_2_f16_from_fp4, scaled_2_bf16_from_fp4,
    scaled_32_fp6_from_f32, scaled_32_bf6_from_f32, scaled_sr_32_fp6_from_f32,
    scaled_sr_32_bf6_from_f32, scaled_32_f32_from_fp6, scaled_32_f32_from_bf6,
    scaled_32_fp6_from_f16, scaled_32_fp6_from_bf16, scaled_32_bf6_from_f16,
    scaled_32_bf6_from_bf16, scaled_sr_32_fp6_from_f16, scaled_sr_32_fp6_from_bf16,
    scaled_sr_32_bf6_from_f16, scaled_sr_32_bf6_from_bf16, scaled_32_f16_from_fp6,
    scaled_32_bf16_from_fp6, scaled_32_f16_from_bf6, scaled_32_bf16_from_bf6,
    scaled_2_bf16_from_fp8, scaled_2_bf16_from_bf8, small_sr_f16_from_f32, small_sr_bf16_from_f32;

extern const Operation small_dot_fp8_fp8, small_dot_fp8_bf8, small_dot_bf8_fp8, small_dot_bf8_bf8;

/* Has a conversion write that byte of its destination, and keep the others. */
static inline void small_floats_write_byte(Op *op, unsigned byte)
{
    op->vector.part = (Part)(PART_BYTE_0 + byte);
    op->vector.rest = REST_KEPT;
}
