/* WMMA and SWMMAC, and the loads that transpose their factors. */
#include "softgpu/isa/decoder.h"
#include "softgpu/isa/matrix_layout.h"
#include "softgpu/isa/matrix_operations.h"
#include "softgpu/isa/rdna/opcodes.h"
#include "softgpu/isa/transpose.h"

/* Where VOP3P's fields start. */
enum { NEG_HI = 8, OP_SEL = 11, CLAMP = 15, NEG = 61 };

static void refine(Decoder *decoder)
{
    Op *op = decoder->op;
    MatrixFields fields = {op->instruction->matrix};
    MatrixShape *shape = &fields.shape;
    shape->layout = has_feature(decoder, FROM_RDNA4) ? LAYOUT_RDNA4 : LAYOUT_RDNA3;
    if (shape->sum == OF_I32) {
        /* NEG says which factors are signed. */
        for (unsigned i = 0; i < 2; i++) {
            if (flag(decoder, NEG + i))
                shape->factors[i] = shape->factors[i] == OF_U4 ? OF_I4 : OF_I8;
        }
        fields.clamp = flag(decoder, CLAMP);
    } else {
        unsigned signs = (element_bits(shape->factors[0]) == 16 ? 3U : 0) | (shape->sparse ? 0 : 4);
        fields.negated = (uint8_t)(field(decoder, NEG, 3) & signs);
        fields.negated_high = (uint8_t)(field(decoder, NEG_HI, 3) & signs);
        fields.high_half = op->traits & KEEPS_HALF && flag(decoder, OP_SEL + 2);
    }
    decoder->illegal |= op->vector.dpp.enabled;
    decoder->illegal |= !matrix_op_make(op, fields);
    if (shape->sparse)
        op->matrix.index_set = (uint8_t)(field(decoder, OP_SEL, 2) % index_sets(op));
}

static void refine_load(Decoder *decoder)
{
    Op *op = decoder->op;
    if (op->allotment.lanes == WAVE_SIZE_LIMIT)
        op->operation = op->operation == &transposed_global_8 ? &transposed_global_8_of_64
                                                              : &transposed_global_16_of_64;
}

#define PRODUCT(sum, SUM, depth, a, b, is_sparse)                                                  \
    &matrix_to_##sum, .refine = refine,                                                            \
        .matrix = {16, depth, 1, {OF_##a, OF_##b}, OF_##SUM, .sparse = (is_sparse)}
#define DENSE(sum, SUM, depth, a, b) PRODUCT(sum, SUM, depth, a, b, false)
#define SPARSE(sum, SUM, depth, a, b) PRODUCT(sum, SUM, depth, a, b, true), .needs = FROM_RDNA4

static const Instruction dense_rows[] = {
    {"v_wmma_f32_16x16x16_f16", VOP3P, 64, DENSE(f32, F32, 16, F16, F16)},
    {"v_wmma_f32_16x16x16_bf16", VOP3P, 65, DENSE(f32, F32, 16, BF16, BF16)},
    {"v_wmma_f16_16x16x16_f16", VOP3P, 66, DENSE(f16, F16, 16, F16, F16), .traits = KEEPS_HALF,
     .needs = RDNA3_ONLY},
    {"v_wmma_bf16_16x16x16_bf16", VOP3P, 67, DENSE(bf16, BF16, 16, BF16, BF16),
     .traits = KEEPS_HALF, .needs = RDNA3_ONLY},
    {"v_wmma_f16_16x16x16_f16", VOP3P, 66, DENSE(f16, F16, 16, F16, F16), .needs = FROM_RDNA4},
    {"v_wmma_bf16_16x16x16_bf16", VOP3P, 67, DENSE(bf16, BF16, 16, BF16, BF16),
     .needs = FROM_RDNA4},
    {"v_wmma_i32_16x16x16_iu8", VOP3P, 68, DENSE(i32, I32, 16, U8, U8)},
    {"v_wmma_i32_16x16x16_iu4", VOP3P, 69, DENSE(i32, I32, 16, U4, U4)},
    {"v_wmma_f32_16x16x16_fp8_fp8", VOP3P, 70, DENSE(f32, F32, 16, FP8, FP8), .needs = FROM_RDNA4},
    {"v_wmma_f32_16x16x16_fp8_bf8", VOP3P, 71, DENSE(f32, F32, 16, FP8, BF8), .needs = FROM_RDNA4},
    {"v_wmma_f32_16x16x16_bf8_fp8", VOP3P, 72, DENSE(f32, F32, 16, BF8, FP8), .needs = FROM_RDNA4},
    {"v_wmma_f32_16x16x16_bf8_bf8", VOP3P, 73, DENSE(f32, F32, 16, BF8, BF8), .needs = FROM_RDNA4},
    {"v_wmma_i32_16x16x32_iu4", VOP3P, 74, DENSE(i32, I32, 32, U4, U4), .needs = FROM_RDNA4},
    {"global_load_tr_b128", GLOBAL, 87, &transposed_global_16, .needs = FROM_RDNA4,
     .refine = refine_load},
    {"global_load_tr_b64", GLOBAL, 88, &transposed_global_8, .needs = FROM_RDNA4,
     .refine = refine_load},
};

static const Instruction sparse_rows[] = {
    {"v_swmmac_f32_16x16x32_f16", VOP3P, 80, SPARSE(f32, F32, 32, F16, F16)},
    {"v_swmmac_f32_16x16x32_bf16", VOP3P, 81, SPARSE(f32, F32, 32, BF16, BF16)},
    {"v_swmmac_f16_16x16x32_f16", VOP3P, 82, SPARSE(f16, F16, 32, F16, F16)},
    {"v_swmmac_bf16_16x16x32_bf16", VOP3P, 83, SPARSE(bf16, BF16, 32, BF16, BF16)},
    {"v_swmmac_i32_16x16x32_iu8", VOP3P, 84, SPARSE(i32, I32, 32, U8, U8)},
    {"v_swmmac_i32_16x16x32_iu4", VOP3P, 85, SPARSE(i32, I32, 32, U4, U4)},
    {"v_swmmac_i32_16x16x64_iu4", VOP3P, 86, SPARSE(i32, I32, 64, U4, U4)},
    {"v_swmmac_f32_16x16x32_fp8_fp8", VOP3P, 87, SPARSE(f32, F32, 32, FP8, FP8)},
    {"v_swmmac_f32_16x16x32_fp8_bf8", VOP3P, 88, SPARSE(f32, F32, 32, FP8, BF8)},
    {"v_swmmac_f32_16x16x32_bf8_fp8", VOP3P, 89, SPARSE(f32, F32, 32, BF8, FP8)},
    {"v_swmmac_f32_16x16x32_bf8_bf8", VOP3P, 90, SPARSE(f32, F32, 32, BF8, BF8)},
};

const OpcodeTable rdna_matrix_opcodes = OPCODE_TABLE("dense matrices", dense_rows);
const OpcodeTable rdna_sparse_matrix_opcodes = OPCODE_TABLE("sparse matrices", sparse_rows);
