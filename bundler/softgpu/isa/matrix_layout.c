#include "softgpu/isa/matrix_layout.h"

/* RDNA 3 gives a 16-bit sum a whole register. */
static unsigned sum_bits(const MatrixShape *shape)
{
    return shape->layout == LAYOUT_RDNA3 ? 32 : element_bits(shape->sum);
}

bool matrix_op_make(Op *op, MatrixFields fields)
{
    op->kind = OP_MATRIX;
    op->matrix = fields;
    for (uint8_t slot = 0; slot < 3; slot++) {
        op->sources[slot].slot = slot;
        op->sources[slot].part = PART_WHOLE;
        op->sources[slot].modifiers = 0;
    }
    uint8_t *words = op->matrix.words;
    for (unsigned slot = 0; slot < 2; slot++) {
        op->scales[slot] = (Source){0};
        unsigned bits = element_bits(fields.shape.factors[slot]);
        words[slot] = (uint8_t)(factor_layout(op, slot).items * bits / 32);
    }
    words[SLOT_DESTINATION] = (uint8_t)(sum_items(op) * sum_bits(&fields.shape) / 32);
    words[2] = fields.shape.sparse ? 1 : words[SLOT_DESTINATION];
    return op->sources[0].kind == SOURCE_VECTOR && op->sources[1].kind == SOURCE_VECTOR &&
           (op->sources[2].kind == SOURCE_VECTOR || !fields.shape.sparse);
}

static uint64_t lanes_along_k(FactorLayout layout, unsigned first, unsigned pattern)
{
    uint64_t lanes = 0;
    for (unsigned lane = first; lane < layout.span * layout.groups; lane += layout.span)
        lanes |= UINT64_C(1) << (16 * quarter_of_b(pattern, lane / 16) + lane % 16);
    return lanes;
}

MatrixInputs matrix_inputs(const Op *op, unsigned word, unsigned lane)
{
    unsigned bits = sum_bits(&op->matrix.shape);
    MatrixInputs inputs = {0};
    for (unsigned item = 32 * word / bits; item * bits < 32 * (word + 1); item++) {
        Crossing crossing = crossing_at(op, item, lane);
        inputs.a_lanes |= lanes_along_k(factor_layout(op, 0), crossing.a, 0);
        inputs.b_lanes |= lanes_along_k(factor_layout(op, 1), crossing.b, op->matrix.b_pattern);
    }
    return inputs;
}
