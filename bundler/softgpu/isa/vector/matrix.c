/* Dense matrix multiply-add: D = A B + C, for one or more blocks of square D.
 *
 * A lane holds a few consecutive k of one row of A, or of one column of B. The lanes run through
 * that row or column number first, then the block, then the rest of k. A lane of D holds one
 * column, and four consecutive rows in consecutive registers (one, for f64). EXEC has no say. */
#include "softgpu/isa/vector/lanewise.h"

#include <float.h>

enum { ITEM_LIMIT = 16, RESULT_WORDS_LIMIT = 32 };

/* One element for each lane. */
typedef union {
    _Alignas(64) float f32[WAVE_SIZE];
    uint32_t i32[WAVE_SIZE];
    double f64[WAVE_SIZE];
} Item;

typedef struct {
    MatrixShape shape;
    MatrixFields fields;
    unsigned items; /* of A or B in a lane */
    Item a[ITEM_LIMIT];
    Item b[ITEM_LIMIT];
} Product;

static void unpack(Item *item, const Row *rows, unsigned index, Element element, bool flush)
{
    unsigned shift = 16 * (index % 2);
    switch (element) {
    case OF_F32:
    case OF_XF32:
        EACH_LANE(lane)
            item->i32[lane] = rows[index].lane[lane] & (element == OF_F32 ? ~0U : ~0U << 13);
        break;
    case OF_F16:
        EACH_LANE(lane) {
            uint32_t pair = rows[index / 2].lane[lane];
            item->f32[lane] = f16_of((flush ? f16_flush_pair(pair) : pair) >> shift);
        }
        return;
    case OF_BF16:
        EACH_LANE(lane)
            item->f32[lane] = bf16_of(rows[index / 2].lane[lane] >> shift);
        break;
    case OF_I8:
        EACH_LANE(lane)
            item->i32[lane] =
                (uint32_t)sign_extend(rows[index / 4].lane[lane] >> 8 * (index % 4), 8);
        return;
    case OF_F64:
        EACH_LANE(lane)
            item->f64[lane] = get_F64(&rows[2 * index], lane);
        return;
    }
    for (unsigned lane = 0; flush && lane < WAVE_SIZE; lane++)
        item->f32[lane] = f32_flush(item->f32[lane]);
}

/* BLGP: B's lanes as they are; either half twice; turned by 16; or any quarter four times. */
static void rearrange(Item *item, unsigned pattern)
{
    Item old = *item;
    EACH_LANE(lane) {
        unsigned from =
            pattern < 3 ? lane % 32 + 32 * (pattern - 1) : lane % 16 + 16 * (pattern - 4);
        item->i32[lane] = old.i32[pattern == 3 ? (lane + 16) % WAVE_SIZE : from];
    }
}

typedef struct {
    unsigned block;
    unsigned row;
} Place;

/* What one of D's values is in the `group`th run of `side` lanes. */
static inline Place place_of(const MatrixShape *shape, unsigned side, unsigned value,
                             unsigned group)
{
    if (shape->element == OF_F64)
        return side == 4 ? (Place){group % 4, group / 4} : (Place){0, 4 * value + group};
    unsigned run = value / 4 * (WAVE_SIZE / side) + group;
    return (Place){run / (side / 4), 4 * (run % (side / 4)) + value % 4};
}

/* Adds the products to one of D's values in every lane, in the order of k. `side` is a constant
 * wherever this is inlined, so that the innermost loops become whole vectors. */
__attribute__((always_inline)) static inline void accumulate(const Product *product, unsigned side,
                                                             unsigned value, Item *restrict sums)
{
    const MatrixShape *shape = &product->shape;
    unsigned shared = (1U << product->fields.broadcast_size) - 1;
    for (unsigned first = 0; first < WAVE_SIZE; first += side) {
        Place place = place_of(shape, side, value, first / side);
        unsigned a_block = (place.block & ~shared) | (product->fields.broadcast_block & shared);
        for (unsigned part = 0; part < WAVE_SIZE; part += side * shape->blocks) {
            size_t a_lane = part + side * (a_block & (shape->blocks - 1U)) + place.row;
            size_t b_lane = part + side * place.block;
            for (unsigned item = 0; item < product->items; item++) {
                const Item *a = &product->a[item];
                const Item *b = &product->b[item];
                if (shape->element == OF_F64) {
                    for (size_t j = 0; j < side; j++)
                        sums->f64[first + j] =
                            fma(a->f64[a_lane], b->f64[b_lane + j], sums->f64[first + j]);
                } else if (shape->element == OF_I8) {
                    for (size_t j = 0; j < side; j++)
                        sums->i32[first + j] += a->i32[a_lane] * b->i32[b_lane + j];
                } else {
                    for (size_t j = 0; j < side; j++)
                        sums->f32[first + j] =
                            fmaf(a->f32[a_lane], b->f32[b_lane + j], sums->f32[first + j]);
                }
            }
        }
    }
}

static void accumulate_value(const Product *product, unsigned value, Item *sums)
{
    if (product->shape.side == 32)
        accumulate(product, 32, value, sums);
    else if (product->shape.side == 16)
        accumulate(product, 16, value, sums);
    else
        accumulate(product, 4, value, sums);
}

/* gfx90a flushes what goes into and comes out of its 16-bit products. */
static bool flushes_all(const Wave *wave, Element element)
{
    return (element == OF_F16 || element == OF_BF16) && wave_processor(wave) == ARCHITECTURE_GFX90A;
}

static void prepare(Product *product, const Wave *wave, const Op *op)
{
    MatrixShape shape = *op->operation->matrix;
    bool flush = shape.element == OF_F32 ? !(wave->mode >> MODE_DENORMAL_SINGLE & DENORMAL_INPUTS)
                                         : flushes_all(wave, shape.element);
    product->shape = shape;
    product->fields = shape.element == OF_F64 ? (MatrixFields){0} : op->matrix;
    product->items = (unsigned)shape.side * shape.depth * shape.blocks / WAVE_SIZE;
    for (unsigned i = 0; i < product->items; i++) {
        unpack(&product->a[i], &wave->vector[op->sources[0].index], i, shape.element, flush);
        unpack(&product->b[i], &wave->vector[op->sources[1].index], i, shape.element, flush);
        if (product->fields.b_pattern)
            rearrange(&product->b[i], product->fields.b_pattern);
    }
}

/* From gfx942 on, an f64 product takes BLGP as the signs of A, B and C. */
static void multiply_f64(Product *product, const Wave *wave, const Op *op, Row *result)
{
    unsigned negated = wave_processor(wave) == ARCHITECTURE_GFX90A ? 0 : op->matrix.b_pattern;
    for (unsigned lane = 0; (negated ^ negated >> 1) & 1 && lane < WAVE_SIZE; lane++)
        product->a[0].f64[lane] = -product->a[0].f64[lane];
    for (unsigned word = 0; word < product->shape.words; word += 2) {
        Item sums;
        EACH_LANE(lane)
            sums.f64[lane] = (negated & 4 ? -1 : 1) * get_F64(&result[word], lane);
        accumulate_value(product, word / 2, &sums);
        EACH_LANE(lane)
            put_F64(&result[word], lane, sums.f64[lane]);
    }
}

static void multiply_32(const Product *product, bool flush, Row *result)
{
    for (unsigned word = 0; word < product->shape.words; word++) {
        Item sums;
        memcpy(&sums, &result[word], sizeof(Row));
        accumulate_value(product, word, &sums);
        if (product->shape.element == OF_I8) {
            memcpy(&result[word], &sums, sizeof(Row));
            continue;
        }
        EACH_LANE(lane)
            put_F32(&result[word], lane, flush ? f32_flush(sums.f32[lane]) : sums.f32[lane]);
    }
}

/* Sums that leave the range of i32 stop at its ends. No sum of products alone does. */
static void multiply_saturating_i32(const Product *product, Row *result)
{
    for (unsigned word = 0; word < product->shape.words; word++) {
        Item sums = {0};
        accumulate_value(product, word, &sums);
        EACH_LANE(lane)
            put_I32(&result[word], lane,
                    saturate_i32((int64_t)get_I32(&result[word], lane) + (int32_t)sums.i32[lane]));
    }
}

/* A sum that overflows becomes the largest f32, but one with an infinite term stays infinite. Times
 * zero, only such a term gives NaN, so the product of the inputs times zero tells them apart. */
static void multiply_saturating_f32(const Product *product, bool flush, Row *result)
{
    Product zeroed = *product;
    for (unsigned i = 0; i < product->items; i++) {
        EACH_LANE(lane)
            zeroed.a[i].f32[lane] *= 0, zeroed.b[i].f32[lane] *= 0;
    }
    Row probe[RESULT_WORDS_LIMIT];
    for (unsigned word = 0; word < product->shape.words; word++) {
        EACH_LANE(lane)
            put_F32(&probe[word], lane, get_F32(&result[word], lane) * 0);
    }
    multiply_32(&zeroed, false, probe);
    multiply_32(product, flush, result);
    for (unsigned word = 0; word < product->shape.words; word++) {
        EACH_LANE(lane) {
            float sum = get_F32(&result[word], lane);
            if (isinf(sum) && get_F32(&probe[word], lane) == 0)
                put_F32(&result[word], lane, copysignf(FLT_MAX, sum));
        }
    }
}

static Op *multiply(Wave *wave, Op *op)
{
    Product product;
    prepare(&product, wave, op);

    /* A and B have been copied, so D may now take their registers. */
    const Source *c = &op->sources[2];
    Row *d = &wave->vector[op->destination];
    if (c->kind != SOURCE_VECTOR) {
        for (unsigned word = 0; word < product.shape.words; word += type_words(c->type))
            source_rows(wave, c, &d[word]);
    } else if (c->index != op->destination) {
        memmove(d, &wave->vector[c->index], product.shape.words * sizeof(Row));
    }

    if (product.shape.element == OF_F64)
        multiply_f64(&product, wave, op, d);
    else if (!(wave->mode & MODE_F16_SATURATES))
        multiply_32(&product, flushes_all(wave, product.shape.element), d);
    else if (product.shape.element == OF_I8)
        multiply_saturating_i32(&product, d);
    else
        multiply_saturating_f32(&product, flushes_all(wave, product.shape.element), d);
    return op + 1;
}

#define SIZE_OF(element)                                                                           \
    ((element) == OF_F64 ? 8 : (element) <= OF_XF32 ? 4 : (element) == OF_I8 ? 1 : 2)
#define SHAPED(Result, side, depth, blocks, element)                                               \
    (&(const Operation){multiply,                                                                  \
                        Result,                                                                    \
                        {TYPE_U32, TYPE_U32, Result},                                              \
                        .matrix = &(const MatrixShape){                                            \
                            side, depth, blocks,                                                   \
                            (side) * (side) * (blocks) / ((Result) == TYPE_F64 ? 32 : 64),         \
                            (side) * (depth) * (blocks) * SIZE_OF(element) / 256, element}})
#define TO_F32(side, depth, blocks, element) SHAPED(TYPE_F32, side, depth, blocks, element)
#define TO_I32(side, depth, blocks) SHAPED(TYPE_I32, side, depth, blocks, OF_I8)
#define TO_F64(side, depth, blocks) SHAPED(TYPE_F64, side, depth, blocks, OF_F64)

static const Instruction rows[] = {
    {"v_mfma_f32_32x32x1f32", VOP3P, 64, TO_F32(32, 1, 2, OF_F32), .only = GFX90A},
    {"v_mfma_f32_16x16x1f32", VOP3P, 65, TO_F32(16, 1, 4, OF_F32), .only = GFX90A},
    {"v_mfma_f32_4x4x1f32", VOP3P, 66, TO_F32(4, 1, 16, OF_F32), .only = GFX90A},
    {"v_mfma_f32_32x32x2f32", VOP3P, 68, TO_F32(32, 2, 1, OF_F32), .only = GFX90A},
    {"v_mfma_f32_16x16x4f32", VOP3P, 69, TO_F32(16, 4, 1, OF_F32), .only = GFX90A},
    {"v_mfma_f32_32x32x4f16", VOP3P, 72, TO_F32(32, 4, 2, OF_F16), .only = GFX90A},
    {"v_mfma_f32_16x16x4f16", VOP3P, 73, TO_F32(16, 4, 4, OF_F16), .only = GFX90A},
    {"v_mfma_f32_4x4x4f16", VOP3P, 74, TO_F32(4, 4, 16, OF_F16), .only = GFX90A},
    {"v_mfma_f32_32x32x8f16", VOP3P, 76, TO_F32(32, 8, 1, OF_F16), .only = GFX90A},
    {"v_mfma_f32_16x16x16f16", VOP3P, 77, TO_F32(16, 16, 1, OF_F16), .only = GFX90A},
    {"v_mfma_i32_32x32x4i8", VOP3P, 80, TO_I32(32, 4, 2), .only = GFX90A},
    {"v_mfma_i32_16x16x4i8", VOP3P, 81, TO_I32(16, 4, 4), .only = GFX90A},
    {"v_mfma_i32_4x4x4i8", VOP3P, 82, TO_I32(4, 4, 16), .only = GFX90A},
    {"v_mfma_i32_32x32x8i8", VOP3P, 84, TO_I32(32, 8, 1), .only = GFX90A},
    {"v_mfma_i32_16x16x16i8", VOP3P, 85, TO_I32(16, 16, 1), .only = GFX90A},
    {"v_mfma_f32_32x32x4bf16_1k", VOP3P, 99, TO_F32(32, 4, 2, OF_BF16), .only = GFX90A},
    {"v_mfma_f32_16x16x4bf16_1k", VOP3P, 100, TO_F32(16, 4, 4, OF_BF16), .only = GFX90A},
    {"v_mfma_f32_4x4x4bf16_1k", VOP3P, 101, TO_F32(4, 4, 16, OF_BF16), .only = GFX90A},
    {"v_mfma_f32_32x32x8bf16_1k", VOP3P, 102, TO_F32(32, 8, 1, OF_BF16), .only = GFX90A},
    {"v_mfma_f32_16x16x16bf16_1k", VOP3P, 103, TO_F32(16, 16, 1, OF_BF16), .only = GFX90A},
    {"v_mfma_f32_32x32x2bf16", VOP3P, 104, TO_F32(32, 2, 2, OF_BF16), .only = GFX90A},
    {"v_mfma_f32_16x16x2bf16", VOP3P, 105, TO_F32(16, 2, 4, OF_BF16), .only = GFX90A},
    {"v_mfma_f32_4x4x2bf16", VOP3P, 107, TO_F32(4, 2, 16, OF_BF16), .only = GFX90A},
    {"v_mfma_f32_32x32x4bf16", VOP3P, 108, TO_F32(32, 4, 1, OF_BF16), .only = GFX90A},
    {"v_mfma_f32_16x16x8bf16", VOP3P, 109, TO_F32(16, 8, 1, OF_BF16), .only = GFX90A},
    {"v_mfma_f64_16x16x4f64", VOP3P, 110, TO_F64(16, 4, 1), .only = GFX90A},
    {"v_mfma_f64_4x4x4f64", VOP3P, 111, TO_F64(4, 4, 4), .only = GFX90A},

    {"v_mfma_f32_16x16x8_xf32", VOP3P, 62, TO_F32(16, 8, 1, OF_XF32), .only = GFX942},
    {"v_mfma_f32_32x32x4_xf32", VOP3P, 63, TO_F32(32, 4, 1, OF_XF32), .only = GFX942},
    {"v_mfma_f32_32x32x1_2b_f32", VOP3P, 64, TO_F32(32, 1, 2, OF_F32), .only = FROM_GFX942},
    {"v_mfma_f32_16x16x1_4b_f32", VOP3P, 65, TO_F32(16, 1, 4, OF_F32), .only = FROM_GFX942},
    {"v_mfma_f32_4x4x1_16b_f32", VOP3P, 66, TO_F32(4, 1, 16, OF_F32), .only = FROM_GFX942},
    {"v_mfma_f32_32x32x2_f32", VOP3P, 68, TO_F32(32, 2, 1, OF_F32), .only = FROM_GFX942},
    {"v_mfma_f32_16x16x4_f32", VOP3P, 69, TO_F32(16, 4, 1, OF_F32), .only = FROM_GFX942},
    {"v_mfma_f32_32x32x4_2b_f16", VOP3P, 72, TO_F32(32, 4, 2, OF_F16), .only = FROM_GFX942},
    {"v_mfma_f32_16x16x4_4b_f16", VOP3P, 73, TO_F32(16, 4, 4, OF_F16), .only = FROM_GFX942},
    {"v_mfma_f32_4x4x4_16b_f16", VOP3P, 74, TO_F32(4, 4, 16, OF_F16), .only = FROM_GFX942},
    {"v_mfma_f32_32x32x8_f16", VOP3P, 76, TO_F32(32, 8, 1, OF_F16), .only = FROM_GFX942},
    {"v_mfma_f32_16x16x16_f16", VOP3P, 77, TO_F32(16, 16, 1, OF_F16), .only = FROM_GFX942},
    {"v_mfma_i32_32x32x4_2b_i8", VOP3P, 80, TO_I32(32, 4, 2), .only = FROM_GFX942},
    {"v_mfma_i32_16x16x4_4b_i8", VOP3P, 81, TO_I32(16, 4, 4), .only = FROM_GFX942},
    {"v_mfma_i32_4x4x4_16b_i8", VOP3P, 82, TO_I32(4, 4, 16), .only = FROM_GFX942},
    {"v_mfma_i32_32x32x16_i8", VOP3P, 86, TO_I32(32, 16, 1), .only = FROM_GFX942},
    {"v_mfma_i32_16x16x32_i8", VOP3P, 87, TO_I32(16, 32, 1), .only = FROM_GFX942},
    {"v_mfma_f32_32x32x4_2b_bf16", VOP3P, 93, TO_F32(32, 4, 2, OF_BF16), .only = FROM_GFX942},
    {"v_mfma_f32_16x16x4_4b_bf16", VOP3P, 94, TO_F32(16, 4, 4, OF_BF16), .only = FROM_GFX942},
    {"v_mfma_f32_4x4x4_16b_bf16", VOP3P, 95, TO_F32(4, 4, 16, OF_BF16), .only = FROM_GFX942},
    {"v_mfma_f32_32x32x8_bf16", VOP3P, 96, TO_F32(32, 8, 1, OF_BF16), .only = FROM_GFX942},
    {"v_mfma_f32_16x16x16_bf16", VOP3P, 97, TO_F32(16, 16, 1, OF_BF16), .only = FROM_GFX942},
    {"v_mfma_f64_16x16x4_f64", VOP3P, 110, TO_F64(16, 4, 1), .only = FROM_GFX942},
    {"v_mfma_f64_4x4x4_4b_f64", VOP3P, 111, TO_F64(4, 4, 4), .only = FROM_GFX942},

    {"v_mfma_f32_16x16x32_bf16", VOP3P, 53, TO_F32(16, 32, 1, OF_BF16), .only = GFX950},
    {"v_mfma_i32_16x16x64_i8", VOP3P, 54, TO_I32(16, 64, 1), .only = GFX950},
    {"v_mfma_f32_32x32x16_bf16", VOP3P, 55, TO_F32(32, 16, 1, OF_BF16), .only = GFX950},
    {"v_mfma_i32_32x32x32_i8", VOP3P, 56, TO_I32(32, 32, 1), .only = GFX950},
    {"v_mfma_f32_16x16x32_f16", VOP3P, 84, TO_F32(16, 32, 1, OF_F16), .only = GFX950},
    {"v_mfma_f32_32x32x16_f16", VOP3P, 85, TO_F32(32, 16, 1, OF_F16), .only = GFX950},
};

const Family ON_PATH(matrix_family) = FAMILY("dense matrices", rows);
