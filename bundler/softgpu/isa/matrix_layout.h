/* Where a matrix instruction's elements are in a wave's registers.
 *
 * A lane holds some k of one row of A, or of one column of B. The lanes run through that row or
 * column first, then the block, then the rest of k. A lane of C or D holds some rows of one column.
 * RDNA 3 wants all of A and B in each 16 lanes, and computes those lanes of D from that copy. */
#pragma once

#include "softgpu/isa/op.h"

static inline unsigned element_bits(Element element)
{
    static const uint8_t bits[] = {
        [OF_FP8] = 8,      [OF_BF8] = 8,      [OF_FP6] = 6,  [OF_BF6] = 6,   [OF_FP4] = 4,
        [OF_FP8_FNUZ] = 8, [OF_BF8_FNUZ] = 8, [OF_F16] = 16, [OF_BF16] = 16, [OF_XF32] = 32,
        [OF_F32] = 32,     [OF_F64] = 64,     [OF_U2] = 2,   [OF_I4] = 4,    [OF_U4] = 4,
        [OF_I8] = 8,       [OF_U8] = 8,       [OF_I32] = 32};
    return bits[element];
}

/* gfx942's encoding of fp8 or bf8. Any other element is the same there. */
static inline Element element_as_fnuz(Element element)
{
    return element == OF_FP8 ? OF_FP8_FNUZ : element == OF_BF8 ? OF_BF8_FNUZ : element;
}

/* Every size here is a power of two, and this is far quicker than dividing. */
static inline unsigned over(unsigned dividend, unsigned power_of_two)
{
    return dividend >> __builtin_ctz(power_of_two);
}

/* Of A or B. The k of a sparse A count only the elements that it holds. */
typedef struct {
    unsigned span;   /* the lanes that hold the same k */
    unsigned groups; /* of so many lanes */
    unsigned items;  /* in each lane */
    unsigned run;    /* of consecutive k in a lane, after which the next group has its turn */
} FactorLayout;

static inline FactorLayout factor_layout(const Op *op, unsigned slot)
{
    const MatrixShape *shape = &op->matrix.shape;
    unsigned bits = element_bits(shape->factors[slot]);
    unsigned depth = shape->sparse && slot == 0 ? shape->depth / 2U : shape->depth;
    unsigned lanes = op->allotment.lanes;
    unsigned span = shape->layout == LAYOUT_RDNA3 ? lanes : (unsigned)shape->side * shape->blocks;
    /* Rather than fill half of a register, a factor leaves half of the lanes out. */
    unsigned groups = over(lanes, span) * 32 > depth * bits ? depth * bits / 32 : over(lanes, span);
    unsigned items = over(depth, groups);
    bool has_two_runs = shape->layout == LAYOUT_CDNA && items * bits == 256;
    return (FactorLayout){span, groups, items, has_two_runs ? items / 2 : items};
}

/* How many sets of a sparse A's indices fit in their register. */
static inline unsigned index_sets(const Op *op)
{
    return over(32 / element_bits(OF_U2), factor_layout(op, 0).items);
}

/* In a wave of 64, RDNA 4 gives the second half of each lane's share to the lane 32 above it. */
static inline unsigned turn_of_group(MatrixLayout layout, unsigned group, unsigned groups)
{
    return layout == LAYOUT_RDNA4 && groups == 4 ? group % 2 * 2 + group / 2 : group;
}

/* BLGP: which 16 lanes stand in for the `quarter`th 16 of B. They are as they are; either half
 * twice; turned by 16; or any quarter four times. */
static inline unsigned quarter_of_b(unsigned pattern, unsigned quarter)
{
    if (pattern == 1 || pattern == 2)
        return quarter % 2 + 2 * (pattern - 1);
    return pattern >= 4 ? pattern - 4 : (quarter + (pattern == 3)) % 4;
}

/* How many elements of C or D a lane has. */
static inline unsigned sum_items(const Op *op)
{
    const MatrixShape *shape = &op->matrix.shape;
    return over((unsigned)shape->side * shape->side * shape->blocks, op->allotment.lanes);
}

/* The lanes, in the first group, of a row of A and a column of B. */
typedef struct {
    unsigned a;
    unsigned b;
} Crossing;

/* Those that give the `item`th element of D in a lane. */
static inline Crossing crossing_at(const Op *op, unsigned item, unsigned lane)
{
    const MatrixFields *matrix = &op->matrix;
    unsigned side = matrix->shape.side;
    unsigned group = over(lane, side);
    unsigned groups = over(op->allotment.lanes, side);
    unsigned column = lane & (side - 1);
    if (matrix->shape.layout == LAYOUT_RDNA3)
        return (Crossing){side * group + groups * item + group, lane};
    if (matrix->shape.layout == LAYOUT_RDNA4)
        return (Crossing){turn_of_group(LAYOUT_RDNA4, group, groups) * over(side, groups) + item,
                          column};

    /* Counted through all blocks. Rows come in fours, but those of f64 one by one. */
    unsigned row = matrix->shape.sum != OF_F64 ? 4 * (item / 4 * groups + group) + item % 4
                   : side == 4                 ? group % 4 * 4 + group / 4
                                               : item * groups + group;
    unsigned shared = (((1U << matrix->broadcast_size) - 1) & (matrix->shape.blocks - 1U)) * side;
    return (Crossing){(row & ~shared) | (matrix->broadcast_block * side & shared),
                      (row & ~(side - 1)) + column};
}

/* Makes a vector op that its family has decoded a matrix op with these fields, whose `words` it
 * works out. False if its operands are not valid. */
bool matrix_op_make(Op *op, MatrixFields fields);

typedef struct {
    uint64_t a_lanes; /* of each register of A, of its scale, and of a sparse A's indices */
    uint64_t b_lanes; /* of each register of B, and of its scale */
} MatrixInputs;

/* What one lane of one of D's registers is computed from, besides the same place in C. */
MatrixInputs matrix_inputs(const Op *op, unsigned word, unsigned lane);
