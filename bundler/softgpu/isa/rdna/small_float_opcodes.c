/* RDNA 4's conversions and dot products of fp8. */
#include "softgpu/isa/decoder.h"
#include "softgpu/isa/rdna/opcodes.h"
#include "softgpu/isa/small_floats.h"

/* Only VOP3 can select a byte, and it has the higher bit of its number first. */
static void refine_from_byte(Decoder *decoder)
{
    if (flag(decoder, 31))
        decoder->op->sources[0].part =
            (Part)(PART_BYTE_0 + 2 * flag(decoder, 11) + flag(decoder, 12));
}

static void refine_to_fp8(Decoder *decoder)
{
    decoder->op->immediate = KEEPS_INFINITY;
}

static void refine_to_byte(Decoder *decoder)
{
    refine_to_fp8(decoder);
    small_floats_write_byte(decoder->op, field(decoder, 13, 2));
}

static const Instruction rows[] = {
    {"v_cvt_f32_fp8", VOP1, 108, &small_f32_from_fp8, .needs = FROM_RDNA4,
     .refine = refine_from_byte},
    {"v_cvt_f32_bf8", VOP1, 109, &small_f32_from_bf8, .needs = FROM_RDNA4,
     .refine = refine_from_byte},
    {"v_cvt_pk_f32_fp8", VOP1, 110, &small_2_f32_from_fp8, .needs = FROM_RDNA4},
    {"v_cvt_pk_f32_bf8", VOP1, 111, &small_2_f32_from_bf8, .needs = FROM_RDNA4},
    {"v_cvt_pk_fp8_f32", VOP3, 873, &small_2_fp8_from_f32, .needs = FROM_RDNA4,
     .refine = refine_to_fp8},
    {"v_cvt_pk_bf8_f32", VOP3, 874, &small_2_bf8_from_f32, .needs = FROM_RDNA4,
     .refine = refine_to_fp8},
    {"v_cvt_sr_fp8_f32", VOP3, 875, &small_sr_fp8_from_f32, .needs = FROM_RDNA4,
     .refine = refine_to_byte},
    {"v_cvt_sr_bf8_f32", VOP3, 876, &small_sr_bf8_from_f32, .needs = FROM_RDNA4,
     .refine = refine_to_byte},
    {"v_dot4_f32_fp8_bf8", VOP3P, 36, &small_dot_fp8_bf8, .needs = FROM_RDNA4},
    {"v_dot4_f32_bf8_fp8", VOP3P, 37, &small_dot_bf8_fp8, .needs = FROM_RDNA4},
    {"v_dot4_f32_fp8_fp8", VOP3P, 38, &small_dot_fp8_fp8, .needs = FROM_RDNA4},
    {"v_dot4_f32_bf8_bf8", VOP3P, 39, &small_dot_bf8_bf8, .needs = FROM_RDNA4},
};

const OpcodeTable rdna_small_float_opcodes =
    OPCODE_TABLE("fp8, fp6, fp4 and stochastic rounding", rows);
