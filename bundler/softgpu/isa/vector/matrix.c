/* Dense matrix multiply-add: D = A B + C, for one or more blocks of square D.
 *
 * A lane holds a few consecutive k of one row of A, or of one column of B. The lanes run through
 * that row or column number first, then the block, then the rest of k. A lane of D holds one
 * column, and four consecutive rows in consecutive registers (one, for f64). EXEC has no say. */
#include "softgpu/isa/matrix_operations.h"
#include "softgpu/isa/vector/lanewise.h"

#include <float.h>

enum { ITEM_LIMIT = 16, RESULT_WORDS_LIMIT = 32 };

/* One element for each lane. */
typedef union {
    _Alignas(64) float f32[WAVE_SIZE_LIMIT];
    uint32_t i32[WAVE_SIZE_LIMIT];
    double f64[WAVE_SIZE_LIMIT];
} Item;

typedef struct {
    MatrixShape shape;
    MatrixFields fields;
    unsigned items; /* of A or B in a lane */
    unsigned words; /* of C or D */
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
    default:
        EACH_LANE(lane)
            item->f64[lane] = get_F64(&rows[2 * index], lane);
        return;
    }
    for (unsigned lane = 0; flush && lane < WAVE_SIZE_LIMIT; lane++)
        item->f32[lane] = f32_flush(item->f32[lane]);
}

/* BLGP: B's lanes as they are; either half twice; turned by 16; or any quarter four times. */
static void rearrange(Item *item, unsigned pattern)
{
    Item old = *item;
    EACH_LANE(lane) {
        unsigned from =
            pattern < 3 ? lane % 32 + 32 * (pattern - 1) : lane % 16 + 16 * (pattern - 4);
        item->i32[lane] = old.i32[pattern == 3 ? (lane + 16) % WAVE_SIZE_LIMIT : from];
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
    if (shape->factors[0] == OF_F64)
        return side == 4 ? (Place){group % 4, group / 4} : (Place){0, 4 * value + group};
    unsigned run = value / 4 * (WAVE_SIZE_LIMIT / side) + group;
    return (Place){run / (side / 4), 4 * (run % (side / 4)) + value % 4};
}

/* Adds the products to one of D's values in every lane, in the order of k. `side` is a constant
 * wherever this is inlined, so that the innermost loops become whole vectors. */
__attribute__((always_inline)) static inline void accumulate(const Product *product, unsigned side,
                                                             unsigned value, Item *restrict sums)
{
    const MatrixShape *shape = &product->shape;
    unsigned shared = (1U << product->fields.broadcast_size) - 1;
    for (unsigned first = 0; first < WAVE_SIZE_LIMIT; first += side) {
        Place place = place_of(shape, side, value, first / side);
        unsigned a_block = (place.block & ~shared) | (product->fields.broadcast_block & shared);
        for (unsigned part = 0; part < WAVE_SIZE_LIMIT; part += side * shape->blocks) {
            size_t a_lane = part + side * (a_block & (shape->blocks - 1U)) + place.row;
            size_t b_lane = part + side * place.block;
            for (unsigned item = 0; item < product->items; item++) {
                const Item *a = &product->a[item];
                const Item *b = &product->b[item];
                if (shape->factors[0] == OF_F64) {
                    for (size_t j = 0; j < side; j++)
                        sums->f64[first + j] =
                            fma(a->f64[a_lane], b->f64[b_lane + j], sums->f64[first + j]);
                } else if (shape->factors[0] == OF_I8) {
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

static void prepare(Product *product, const Wave *wave, const Op *op)
{
    MatrixShape shape = op->matrix.shape;
    bool flush = shape.factors[0] == OF_F32
                     ? !(wave->mode >> MODE_DENORMAL_SINGLE & DENORMAL_INPUTS)
                     : op->traits & FLUSHES;
    product->shape = shape;
    product->fields = op->matrix;
    product->words = op->matrix.words[SLOT_DESTINATION];
    product->items = (unsigned)shape.side * shape.depth * shape.blocks / WAVE_SIZE_LIMIT;
    for (unsigned i = 0; i < product->items; i++) {
        unpack(&product->a[i], &wave->vector[op->sources[0].index], i, shape.factors[0], flush);
        unpack(&product->b[i], &wave->vector[op->sources[1].index], i, shape.factors[0], flush);
        if (product->fields.b_pattern)
            rearrange(&product->b[i], product->fields.b_pattern);
    }
}

static void multiply_f64(Product *product, Row *result)
{
    unsigned negated = product->fields.negated;
    for (unsigned lane = 0; (negated ^ negated >> 1) & 1 && lane < WAVE_SIZE_LIMIT; lane++)
        product->a[0].f64[lane] = -product->a[0].f64[lane];
    for (unsigned word = 0; word < product->words; word += 2) {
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
    for (unsigned word = 0; word < product->words; word++) {
        Item sums;
        memcpy(&sums, &result[word], sizeof(Row));
        accumulate_value(product, word, &sums);
        if (product->shape.factors[0] == OF_I8) {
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
    for (unsigned word = 0; word < product->words; word++) {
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
    for (unsigned word = 0; word < product->words; word++) {
        EACH_LANE(lane)
            put_F32(&probe[word], lane, get_F32(&result[word], lane) * 0);
    }
    multiply_32(&zeroed, false, probe);
    multiply_32(product, flush, result);
    for (unsigned word = 0; word < product->words; word++) {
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
        for (unsigned word = 0; word < product.words; word += type_words(c->type))
            source_rows(wave, c, &d[word]);
    } else if (c->index != op->destination) {
        memmove(d, &wave->vector[c->index], product.words * sizeof(Row));
    }

    if (product.shape.factors[0] == OF_F64)
        multiply_f64(&product, d);
    else if (!(wave->mode & MODE_F16_SATURATES))
        multiply_32(&product, op->traits & FLUSHES, d);
    else if (product.shape.factors[0] == OF_I8)
        multiply_saturating_i32(&product, d);
    else
        multiply_saturating_f32(&product, op->traits & FLUSHES, d);
    return op + 1;
}

OPERATION(matrix_to_f32, multiply, TYPE_F32, {TYPE_U32, TYPE_U32, TYPE_F32});
OPERATION(matrix_to_i32, multiply, TYPE_I32, {TYPE_U32, TYPE_U32, TYPE_I32});
OPERATION(matrix_to_f64, multiply, TYPE_F64, {TYPE_U32, TYPE_U32, TYPE_F64});
