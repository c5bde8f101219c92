/* Conversions of fp8, fp6 and fp4, and stochastic rounding. */
#include "softgpu/isa/decoder.h"
#include "softgpu/isa/gfx9/opcodes.h"
#include "softgpu/isa/small_floats.h"

static void refine_fp8(Decoder *decoder)
{
    decoder->op->immediate = has_feature(decoder, FROM_CDNA4) ? 0 : CONVERTS_FNUZ;
}

/* The lower two bits of OP_SEL. */
static void refine_from_byte(Decoder *decoder)
{
    decoder->op->sources[0].part = (Part)(PART_BYTE_0 + field(decoder, 11, 2));
}

static void refine_to_byte(Decoder *decoder)
{
    refine_fp8(decoder);
    small_floats_write_byte(decoder->op, field(decoder, 13, 2));
}

static void refine_wide(Decoder *decoder)
{
    const Op *op = decoder->op;
    for (unsigned i = 0; i < 3; i++)
        decoder->illegal |= op->operation->runs[i] && op->sources[i].kind != SOURCE_VECTOR;
}

static const Instruction rows[] = {
    {"v_cvt_f32_fp8", VOP1, 84, &small_f32_from_fp8, .needs = FROM_CDNA3, .refine = refine_fp8},
    {"v_cvt_f32_bf8", VOP1, 85, &small_f32_from_bf8, .needs = FROM_CDNA3, .refine = refine_fp8},
    {"v_cvt_pk_f32_fp8", VOP1, 86, &small_2_f32_from_fp8, .needs = FROM_CDNA3,
     .refine = refine_fp8},
    {"v_cvt_pk_f32_bf8", VOP1, 87, &small_2_f32_from_bf8, .needs = FROM_CDNA3,
     .refine = refine_fp8},
    {"v_cvt_pk_fp8_f32", VOP3, 674, &small_2_fp8_from_f32, KEEPS_HALF, .needs = FROM_CDNA3,
     .refine = refine_fp8},
    {"v_cvt_pk_bf8_f32", VOP3, 675, &small_2_bf8_from_f32, KEEPS_HALF, .needs = FROM_CDNA3,
     .refine = refine_fp8},
    {"v_cvt_sr_fp8_f32", VOP3, 676, &small_sr_fp8_from_f32, .needs = FROM_CDNA3,
     .refine = refine_to_byte},
    {"v_cvt_sr_bf8_f32", VOP3, 677, &small_sr_bf8_from_f32, .needs = FROM_CDNA3,
     .refine = refine_to_byte},
    {"v_cvt_scalef32_pk_fp8_f32", VOP3, 565, &scaled_2_fp8_from_f32, KEEPS_HALF,
     .needs = FROM_CDNA4},
    {"v_cvt_scalef32_pk_bf8_f32", VOP3, 566, &scaled_2_bf8_from_f32, KEEPS_HALF,
     .needs = FROM_CDNA4},
    {"v_cvt_scalef32_sr_fp8_f32", VOP3, 567, &scaled_sr_fp8_from_f32, .needs = FROM_CDNA4,
     .refine = refine_to_byte},
    {"v_cvt_scalef32_sr_bf8_f32", VOP3, 568, &scaled_sr_bf8_from_f32, .needs = FROM_CDNA4,
     .refine = refine_to_byte},
    {"v_cvt_scalef32_pk_f32_fp8", VOP3, 569, &scaled_2_f32_from_fp8, .needs = FROM_CDNA4},
    {"v_cvt_scalef32_pk_f32_bf8", VOP3, 570, &scaled_2_f32_from_bf8, .needs = FROM_CDNA4},
    {"v_cvt_scalef32_f32_fp8", VOP3, 571, &scaled_f32_from_fp8, .needs = FROM_CDNA4,
     .refine = refine_from_byte},
    {"v_cvt_scalef32_f32_bf8", VOP3, 572, &scaled_f32_from_bf8, .needs = FROM_CDNA4,
     .refine = refine_from_byte},
    {"v_cvt_scalef32_pk_fp4_f32", VOP3, 573, &scaled_2_fp4_from_f32, .needs = FROM_CDNA4,
     .refine = refine_to_byte},
    {"v_cvt_scalef32_sr_pk_fp4_f32", VOP3, 574, &scaled_sr_2_fp4_from_f32, .needs = FROM_CDNA4,
     .refine = refine_to_byte},
    {"v_cvt_scalef32_pk_f32_fp4", VOP3, 575, &scaled_2_f32_from_fp4, .needs = FROM_CDNA4,
     .refine = refine_from_byte},
    {"v_cvt_scalef32_pk_fp8_f16", VOP3, 576, &scaled_2_fp8_from_f16, KEEPS_HALF,
     .needs = FROM_CDNA4},
    {"v_cvt_scalef32_pk_bf8_f16", VOP3, 577, &scaled_2_bf8_from_f16, KEEPS_HALF,
     .needs = FROM_CDNA4},
    {"v_cvt_scalef32_sr_fp8_f16", VOP3, 578, &scaled_sr_fp8_from_f16, .needs = FROM_CDNA4,
     .refine = refine_to_byte},
    {"v_cvt_scalef32_sr_bf8_f16", VOP3, 579, &scaled_sr_bf8_from_f16, .needs = FROM_CDNA4,
     .refine = refine_to_byte},
    {"v_cvt_scalef32_pk_fp8_bf16", VOP3, 580, &scaled_2_fp8_from_bf16, KEEPS_HALF,
     .needs = FROM_CDNA4},
    {"v_cvt_scalef32_pk_bf8_bf16", VOP3, 581, &scaled_2_bf8_from_bf16, KEEPS_HALF,
     .needs = FROM_CDNA4},
    {"v_cvt_scalef32_sr_fp8_bf16", VOP3, 582, &scaled_sr_fp8_from_bf16, .needs = FROM_CDNA4,
     .refine = refine_to_byte},
    {"v_cvt_scalef32_sr_bf8_bf16", VOP3, 583, &scaled_sr_bf8_from_bf16, .needs = FROM_CDNA4,
     .refine = refine_to_byte},
    {"v_cvt_scalef32_pk_f16_fp8", VOP3, 584, &scaled_2_f16_from_fp8, .needs = FROM_CDNA4},
    {"v_cvt_scalef32_pk_f16_bf8", VOP3, 585, &scaled_2_f16_from_bf8, .needs = FROM_CDNA4},
    {"v_cvt_scalef32_f16_fp8", VOP3, 586, &scaled_f16_from_fp8, KEEPS_HALF, .needs = FROM_CDNA4,
     .refine = refine_from_byte},
    {"v_cvt_scalef32_f16_bf8", VOP3, 587, &scaled_f16_from_bf8, KEEPS_HALF, .needs = FROM_CDNA4,
     .refine = refine_from_byte},
    {"v_cvt_scalef32_pk_fp4_f16", VOP3, 588, &scaled_2_fp4_from_f16, .needs = FROM_CDNA4,
     .refine = refine_to_byte},
    {"v_cvt_scalef32_pk_fp4_bf16", VOP3, 589, &scaled_2_fp4_from_bf16, .needs = FROM_CDNA4,
     .refine = refine_to_byte},
    {"v_cvt_scalef32_sr_pk_fp4_f16", VOP3, 590, &scaled_sr_2_fp4_from_f16, .needs = FROM_CDNA4,
     .refine = refine_to_byte},
    {"v_cvt_scalef32_sr_pk_fp4_bf16", VOP3, 591, &scaled_sr_2_fp4_from_bf16, .needs = FROM_CDNA4,
     .refine = refine_to_byte},
    {"v_cvt_scalef32_pk_f16_fp4", VOP3, 592, &scaled_2_f16_from_fp4, .needs = FROM_CDNA4,
     .refine = refine_from_byte},
    {"v_cvt_scalef32_pk_bf16_fp4", VOP3, 593, &scaled_2_bf16_from_fp4, .needs = FROM_CDNA4,
     .refine = refine_from_byte},
    {"v_cvt_scalef32_2xpk16_fp6_f32", VOP3, 594, &scaled_32_fp6_from_f32, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_2xpk16_bf6_f32", VOP3, 595, &scaled_32_bf6_from_f32, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_sr_pk32_fp6_f32", VOP3, 596, &scaled_sr_32_fp6_from_f32, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_sr_pk32_bf6_f32", VOP3, 597, &scaled_sr_32_bf6_from_f32, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_pk32_f32_fp6", VOP3, 598, &scaled_32_f32_from_fp6, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_pk32_f32_bf6", VOP3, 599, &scaled_32_f32_from_bf6, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_pk32_fp6_f16", VOP3, 600, &scaled_32_fp6_from_f16, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_pk32_fp6_bf16", VOP3, 601, &scaled_32_fp6_from_bf16, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_pk32_bf6_f16", VOP3, 602, &scaled_32_bf6_from_f16, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_pk32_bf6_bf16", VOP3, 603, &scaled_32_bf6_from_bf16, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_sr_pk32_fp6_f16", VOP3, 604, &scaled_sr_32_fp6_from_f16, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_sr_pk32_fp6_bf16", VOP3, 605, &scaled_sr_32_fp6_from_bf16, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_sr_pk32_bf6_f16", VOP3, 606, &scaled_sr_32_bf6_from_f16, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_sr_pk32_bf6_bf16", VOP3, 607, &scaled_sr_32_bf6_from_bf16, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_pk32_f16_fp6", VOP3, 608, &scaled_32_f16_from_fp6, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_pk32_bf16_fp6", VOP3, 609, &scaled_32_bf16_from_fp6, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_pk32_f16_bf6", VOP3, 610, &scaled_32_f16_from_bf6, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_pk32_bf16_bf6", VOP3, 611, &scaled_32_bf16_from_bf6, .needs = FROM_CDNA4,
     .refine = refine_wide},
    {"v_cvt_scalef32_pk_bf16_fp8", VOP3, 617, &scaled_2_bf16_from_fp8, .needs = FROM_CDNA4},
    {"v_cvt_scalef32_pk_bf16_bf8", VOP3, 618, &scaled_2_bf16_from_bf8, .needs = FROM_CDNA4},
    {"v_cvt_sr_f16_f32", VOP3, 678, &small_sr_f16_from_f32, KEEPS_HALF, .needs = FROM_CDNA4},
    {"v_cvt_sr_bf16_f32", VOP3, 679, &small_sr_bf16_from_f32, KEEPS_HALF, .needs = FROM_CDNA4},
};

const OpcodeTable gfx9_small_float_opcodes =
    OPCODE_TABLE("fp8, fp6, fp4 and stochastic rounding", rows);
