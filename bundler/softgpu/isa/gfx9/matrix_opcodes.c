/* The dense matrix instructions. */
#include "softgpu/isa/gfx9/decode_matrix.h"
#include "softgpu/isa/gfx9/opcodes.h"
#include "softgpu/isa/matrix_operations.h"

#define MFMA(side, depth, blocks, element, sum)                                                    \
    .refine = gfx9_refine_matrix, .matrix = {side, depth, blocks, {element, element}, sum}
#define TO_F32(side, depth, blocks, element)                                                       \
    &matrix_to_f32, MFMA(side, depth, blocks, element, OF_F32)
#define TO_I32(side, depth, blocks) &matrix_to_i32, MFMA(side, depth, blocks, OF_I8, OF_I32)
#define TO_F64(side, depth, blocks) &matrix_to_f64, MFMA(side, depth, blocks, OF_F64, OF_F64)

static const Instruction matrix_rows[] = {
    {"v_mfma_f32_32x32x1f32", VOP3P, 64, TO_F32(32, 1, 2, OF_F32), .needs = CDNA2_ONLY},
    {"v_mfma_f32_16x16x1f32", VOP3P, 65, TO_F32(16, 1, 4, OF_F32), .needs = CDNA2_ONLY},
    {"v_mfma_f32_4x4x1f32", VOP3P, 66, TO_F32(4, 1, 16, OF_F32), .needs = CDNA2_ONLY},
    {"v_mfma_f32_32x32x2f32", VOP3P, 68, TO_F32(32, 2, 1, OF_F32), .needs = CDNA2_ONLY},
    {"v_mfma_f32_16x16x4f32", VOP3P, 69, TO_F32(16, 4, 1, OF_F32), .needs = CDNA2_ONLY},
    {"v_mfma_f32_32x32x4f16", VOP3P, 72, TO_F32(32, 4, 2, OF_F16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f32_16x16x4f16", VOP3P, 73, TO_F32(16, 4, 4, OF_F16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f32_4x4x4f16", VOP3P, 74, TO_F32(4, 4, 16, OF_F16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f32_32x32x8f16", VOP3P, 76, TO_F32(32, 8, 1, OF_F16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f32_16x16x16f16", VOP3P, 77, TO_F32(16, 16, 1, OF_F16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_i32_32x32x4i8", VOP3P, 80, TO_I32(32, 4, 2), .needs = CDNA2_ONLY},
    {"v_mfma_i32_16x16x4i8", VOP3P, 81, TO_I32(16, 4, 4), .needs = CDNA2_ONLY},
    {"v_mfma_i32_4x4x4i8", VOP3P, 82, TO_I32(4, 4, 16), .needs = CDNA2_ONLY},
    {"v_mfma_i32_32x32x8i8", VOP3P, 84, TO_I32(32, 8, 1), .needs = CDNA2_ONLY},
    {"v_mfma_i32_16x16x16i8", VOP3P, 85, TO_I32(16, 16, 1), .needs = CDNA2_ONLY},
    {"v_mfma_f32_32x32x4bf16_1k", VOP3P, 99, TO_F32(32, 4, 2, OF_BF16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f32_16x16x4bf16_1k", VOP3P, 100, TO_F32(16, 4, 4, OF_BF16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f32_4x4x4bf16_1k", VOP3P, 101, TO_F32(4, 4, 16, OF_BF16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f32_32x32x8bf16_1k", VOP3P, 102, TO_F32(32, 8, 1, OF_BF16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f32_16x16x16bf16_1k", VOP3P, 103, TO_F32(16, 16, 1, OF_BF16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f32_32x32x2bf16", VOP3P, 104, TO_F32(32, 2, 2, OF_BF16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f32_16x16x2bf16", VOP3P, 105, TO_F32(16, 2, 4, OF_BF16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f32_4x4x2bf16", VOP3P, 107, TO_F32(4, 2, 16, OF_BF16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f32_32x32x4bf16", VOP3P, 108, TO_F32(32, 4, 1, OF_BF16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f32_16x16x8bf16", VOP3P, 109, TO_F32(16, 8, 1, OF_BF16), .traits = FLUSHES,
     .needs = CDNA2_ONLY},
    {"v_mfma_f64_16x16x4f64", VOP3P, 110, TO_F64(16, 4, 1), .needs = CDNA2_ONLY},
    {"v_mfma_f64_4x4x4f64", VOP3P, 111, TO_F64(4, 4, 4), .needs = CDNA2_ONLY},

    {"v_mfma_f32_16x16x8_xf32", VOP3P, 62, TO_F32(16, 8, 1, OF_XF32), .needs = XF32},
    {"v_mfma_f32_32x32x4_xf32", VOP3P, 63, TO_F32(32, 4, 1, OF_XF32), .needs = XF32},
    {"v_mfma_f32_32x32x1_2b_f32", VOP3P, 64, TO_F32(32, 1, 2, OF_F32), .needs = FROM_CDNA3},
    {"v_mfma_f32_16x16x1_4b_f32", VOP3P, 65, TO_F32(16, 1, 4, OF_F32), .needs = FROM_CDNA3},
    {"v_mfma_f32_4x4x1_16b_f32", VOP3P, 66, TO_F32(4, 1, 16, OF_F32), .needs = FROM_CDNA3},
    {"v_mfma_f32_32x32x2_f32", VOP3P, 68, TO_F32(32, 2, 1, OF_F32), .needs = FROM_CDNA3},
    {"v_mfma_f32_16x16x4_f32", VOP3P, 69, TO_F32(16, 4, 1, OF_F32), .needs = FROM_CDNA3},
    {"v_mfma_f32_32x32x4_2b_f16", VOP3P, 72, TO_F32(32, 4, 2, OF_F16), .needs = FROM_CDNA3},
    {"v_mfma_f32_16x16x4_4b_f16", VOP3P, 73, TO_F32(16, 4, 4, OF_F16), .needs = FROM_CDNA3},
    {"v_mfma_f32_4x4x4_16b_f16", VOP3P, 74, TO_F32(4, 4, 16, OF_F16), .needs = FROM_CDNA3},
    {"v_mfma_f32_32x32x8_f16", VOP3P, 76, TO_F32(32, 8, 1, OF_F16), .needs = FROM_CDNA3},
    {"v_mfma_f32_16x16x16_f16", VOP3P, 77, TO_F32(16, 16, 1, OF_F16), .needs = FROM_CDNA3},
    {"v_mfma_i32_32x32x4_2b_i8", VOP3P, 80, TO_I32(32, 4, 2), .needs = FROM_CDNA3},
    {"v_mfma_i32_16x16x4_4b_i8", VOP3P, 81, TO_I32(16, 4, 4), .needs = FROM_CDNA3},
    {"v_mfma_i32_4x4x4_16b_i8", VOP3P, 82, TO_I32(4, 4, 16), .needs = FROM_CDNA3},
    {"v_mfma_i32_32x32x16_i8", VOP3P, 86, TO_I32(32, 16, 1), .needs = FROM_CDNA3},
    {"v_mfma_i32_16x16x32_i8", VOP3P, 87, TO_I32(16, 32, 1), .needs = FROM_CDNA3},
    {"v_mfma_f32_32x32x4_2b_bf16", VOP3P, 93, TO_F32(32, 4, 2, OF_BF16), .needs = FROM_CDNA3},
    {"v_mfma_f32_16x16x4_4b_bf16", VOP3P, 94, TO_F32(16, 4, 4, OF_BF16), .needs = FROM_CDNA3},
    {"v_mfma_f32_4x4x4_16b_bf16", VOP3P, 95, TO_F32(4, 4, 16, OF_BF16), .needs = FROM_CDNA3},
    {"v_mfma_f32_32x32x8_bf16", VOP3P, 96, TO_F32(32, 8, 1, OF_BF16), .needs = FROM_CDNA3},
    {"v_mfma_f32_16x16x16_bf16", VOP3P, 97, TO_F32(16, 16, 1, OF_BF16), .needs = FROM_CDNA3},
    {"v_mfma_f64_16x16x4_f64", VOP3P, 110, TO_F64(16, 4, 1), .needs = FROM_CDNA3},
    {"v_mfma_f64_4x4x4_4b_f64", VOP3P, 111, TO_F64(4, 4, 4), .needs = FROM_CDNA3},

    {"v_mfma_f32_16x16x32_bf16", VOP3P, 53, TO_F32(16, 32, 1, OF_BF16), .needs = FROM_CDNA4},
    {"v_mfma_i32_16x16x64_i8", VOP3P, 54, TO_I32(16, 64, 1), .needs = FROM_CDNA4},
    {"v_mfma_f32_32x32x16_bf16", VOP3P, 55, TO_F32(32, 16, 1, OF_BF16), .needs = FROM_CDNA4},
    {"v_mfma_i32_32x32x32_i8", VOP3P, 56, TO_I32(32, 32, 1), .needs = FROM_CDNA4},
    {"v_mfma_f32_16x16x32_f16", VOP3P, 84, TO_F32(16, 32, 1, OF_F16), .needs = FROM_CDNA4},
    {"v_mfma_f32_32x32x16_f16", VOP3P, 85, TO_F32(32, 16, 1, OF_F16), .needs = FROM_CDNA4},
};

const OpcodeTable gfx9_matrix_opcodes = OPCODE_TABLE("dense matrices", matrix_rows);
