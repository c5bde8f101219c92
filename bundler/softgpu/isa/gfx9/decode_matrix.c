#include "softgpu/isa/gfx9/decode_matrix.h"

#include "softgpu/isa/gfx9/gfx9.h"

static void move_to_agpr(Source *source)
{
    if (source->kind == SOURCE_VECTOR)
        source->index += UNBOUND_AGPR;
}

void gfx9_refine_matrix(Decoder *decoder)
{
    static const uint8_t sizes[] = {[OF_F32] = 4, [OF_XF32] = 4, [OF_F16] = 2, [OF_BF16] = 2,
                                    [OF_I8] = 1,  [OF_F64] = 8,  [OF_I32] = 4};
    Op *op = decoder->op;
    op->kind = OP_MATRIX;
    for (uint8_t i = 0; i < 3; i++) {
        op->sources[i].slot = i;
        op->sources[i].modifiers = 0;
    }
    for (unsigned i = 0; i < 2; i++) {
        op->scales[i] = (Source){0};
        decoder->illegal |= op->sources[i].kind != SOURCE_VECTOR;
        if (flag(decoder, 59 + i))
            move_to_agpr(&op->sources[i]);
    }
    if (flag(decoder, 15)) {
        op->destination += UNBOUND_AGPR;
        move_to_agpr(&op->sources[2]);
    }

    MatrixShape shape = op->instruction->matrix;
    unsigned lanes = (unsigned)shape.side * shape.blocks;
    uint8_t factor = (uint8_t)(lanes * shape.depth * sizes[shape.factors[0]] / sizeof(Row));
    uint8_t sum = (uint8_t)(lanes * shape.side * sizes[shape.sum] / sizeof(Row));
    MatrixFields *matrix = &op->matrix;
    *matrix = (MatrixFields){shape, {factor, factor, sum, sum}};
    if (shape.sum != OF_F64) {
        matrix->broadcast_size = (uint8_t)field(decoder, 8, 3);
        matrix->broadcast_block = (uint8_t)field(decoder, 11, 4);
        matrix->b_pattern = (uint8_t)field(decoder, 61, 3);
    } else if (has_feature(decoder, FROM_CDNA3)) {
        matrix->negated = (uint8_t)field(decoder, 61, 3);
    }
}
