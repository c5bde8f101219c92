/* Matrix multiply-add: D = A B + C, dense, sparse or scaled. EXEC has no say.
 *
 * All but f64 are multiplied as f32, with one fused multiply-add for each k. That is exact for
 * integers too, as no sum of their products reaches 2^24. */
#include "softgpu/isa/matrix_operations.h"
#include "softgpu/isa/vector/host_floats.h"
#include "softgpu/isa/vector/lanewise.h"
#include "softgpu/isa/vector/packing.h"

#include <float.h>
#include <stdlib.h>

enum {
    FACTOR_LIMIT = 2048, /* elements */
    SUM_ITEM_LIMIT = 32,
    QUARTER = 16,   /* lanes, which are moved and summed as one vector */
    TILE_ROWS = 4,  /* of D, which share their loads of B */
    SCALED_RUN = 32 /* so many k share a scale */
};

/* For each k in turn, the element of each lane of a group. */
typedef struct {
    _Alignas(64) float at[FACTOR_LIMIT];
} Factor;

typedef struct {
    const Op *op;
    unsigned lanes;
    unsigned items; /* of C or D in a lane */
    unsigned span;
    unsigned depth; /* of A */
    Factor a;
    Factor b;
    Factor indices; /* of a sparse A's elements, each among its four k */
} Product;

/* What becomes of a source's elements on their way in. */
typedef struct {
    Element element;
    unsigned first;     /* of those in a lane */
    unsigned pattern;   /* BLGP */
    bool negated[2];    /* the even ones, and the odd */
    float least_normal; /* a smaller one is flushed to zero */
} Intake;

static void flush_below(Floats *values, float least)
{
    EACH_LANE(lane) {
        float value = values->lane[lane];
        values->lane[lane] = fabsf(value) < least ? copysignf(0, value) : value;
    }
}

static void negate(Floats *values)
{
    EACH_LANE(lane)
        values->lane[lane] = -values->lane[lane];
}

static void gather(Factor *factor, const Op *op, const Row *rows, FactorLayout layout,
                   Intake intake)
{
    unsigned quarters = layout.span * layout.groups / QUARTER;
    unsigned from[WAVE_SIZE_LIMIT / QUARTER];
    unsigned to[WAVE_SIZE_LIMIT / QUARTER];
    for (unsigned i = 0; i < quarters; i++) {
        unsigned group = over(QUARTER * i, layout.span);
        unsigned turn = turn_of_group(op->matrix.shape.layout, group, layout.groups);
        from[i] = QUARTER * quarter_of_b(intake.pattern, i);
        to[i] = turn * layout.run * layout.span + (QUARTER * i & (layout.span - 1));
    }
    Floats values = {0};
    for (unsigned item = 0; item < layout.items; item++) {
        unpack_element(&values, rows, intake.first + item, intake.element, op->allotment.lanes);
        if (intake.least_normal > 0)
            flush_below(&values, intake.least_normal);
        if (intake.negated[item % 2])
            negate(&values);
        unsigned k = item < layout.run ? item : item + layout.run * (layout.groups - 1);
        for (unsigned i = 0; i < quarters; i++) {
            for (size_t j = 0; j < QUARTER; j += HOST_WORDS)
                host_floats_put(&factor->at[k * layout.span + to[i] + j],
                                host_floats_at(&values.lane[from[i] + j]));
        }
    }
}

static void gather_factors(Product *product, const Wave *wave, const Op *op)
{
    const MatrixFields *matrix = &op->matrix;
    product->op = op;
    product->lanes = op->allotment.lanes;
    product->items = sum_items(op);
    for (unsigned slot = 0; slot < 2; slot++) {
        Element element = matrix->shape.factors[slot];
        bool flushes = element == OF_F32 ? !(wave->mode >> MODE_DENORMAL_SINGLE & DENORMAL_INPUTS)
                                         : op->traits & FLUSHES;
        Intake intake = {
            element,
            .pattern = slot == 1 ? matrix->b_pattern : 0,
            .negated = {matrix->negated >> slot & 1, matrix->negated_high >> slot & 1},
            .least_normal = !flushes            ? 0
                            : element == OF_F16 ? 0x1p-14F
                                                : FLT_MIN,
        };
        gather(slot == 0 ? &product->a : &product->b, op, &wave->vector[op->sources[slot].index],
               factor_layout(op, slot), intake);
    }
    FactorLayout layout = factor_layout(op, 0);
    product->span = layout.span;
    product->depth = layout.items * layout.groups;
    if (matrix->shape.sparse)
        gather(&product->indices, op, &wave->vector[op->sources[2].index], layout,
               (Intake){OF_U2, matrix->index_set * layout.items});
}

/* Some k of the product. */
typedef struct {
    unsigned first;
    unsigned end;
} Depths;

/* What is added to, and where that goes: to the same place, or to one apart from it. */
typedef struct {
    const Row *from;
    Row *to;
} Sums;

static Sums sums_in_place(Floats *sums)
{
    return (Sums){(const Row *)sums, (Row *)sums};
}

/* Adds to a quarter of the lanes of some sums, whose rows of A are `step` apart. `sparse` is a
 * constant wherever this is inlined. */
static ALWAYS_INLINE void accumulate_tile(const Product *product, Depths depths, Crossing crossing,
                                          size_t step, bool sparse, Sums sums, size_t lane)
{
    enum { PARTS = QUARTER / HOST_WORDS };
    size_t span = product->span;
    HostFloats tile[TILE_ROWS][PARTS];
    for (size_t row = 0; row < TILE_ROWS; row++) {
        for (size_t j = 0; j < PARTS; j++)
            tile[row][j] = host_floats_at(&sums.from[row].lane[lane + j * HOST_WORDS]);
    }
    for (size_t k = depths.first; k < depths.end; k++) {
        for (size_t row = 0; row < TILE_ROWS; row++) {
            size_t at = k * span + crossing.a + row * step;
            size_t b_k = sparse ? k / 2 * 4 + (unsigned)product->indices.at[at] : k;
            const float *b = &product->b.at[b_k * span + crossing.b];
            for (size_t j = 0; j < PARTS; j++)
                tile[row][j] = host_floats_fused(product->a.at[at],
                                                 host_floats_at(&b[j * HOST_WORDS]), tile[row][j]);
        }
    }
    for (size_t row = 0; row < TILE_ROWS; row++) {
        for (size_t j = 0; j < PARTS; j++)
            host_floats_put(&sums.to[row].lane[lane + j * HOST_WORDS], tile[row][j]);
    }
}

/* Each four lanes are a block of their own. */
static void accumulate_4x4(const Product *product, Floats *sums)
{
    for (unsigned row = 0; row < 4; row++) {
        unsigned a_lanes[WAVE_SIZE_LIMIT / 4];
        for (unsigned block = 0; block < COUNT_OF(a_lanes); block++)
            a_lanes[block] = crossing_at(product->op, row, 4 * block).a;
        for (size_t at = 0; at < (size_t)product->depth * WAVE_SIZE_LIMIT; at += WAVE_SIZE_LIMIT) {
            Floats a;
            EACH_LANE(lane)
                a.lane[lane] = product->a.at[at + a_lanes[lane / 4]];
            EACH_LANE_BELOW(lane, product->lanes)
                sums[row].lane[lane] =
                    fmaf(a.lane[lane], product->b.at[at + lane], sums[row].lane[lane]);
        }
    }
}

static void accumulate(const Product *product, Depths depths, Sums sums)
{
    const Op *op = product->op;
    size_t step = crossing_at(op, 1, 0).a - crossing_at(op, 0, 0).a;
    for (unsigned item = 0; item < product->items; item += TILE_ROWS) {
        const Sums tile = {&sums.from[item], &sums.to[item]};
        for (unsigned lane = 0; lane < product->lanes; lane += QUARTER) {
            Crossing crossing = crossing_at(op, item, lane);
            if (op->matrix.shape.sparse)
                accumulate_tile(product, depths, crossing, step, true, tile, lane);
            else
                accumulate_tile(product, depths, crossing, step, false, tile, lane);
        }
    }
}

/* A scale is an exponent of eight bits: a byte of a vector register, and otherwise an f32's. */
static void read_scales(const Wave *wave, const Source *source, double scales[WAVE_SIZE_LIMIT])
{
    Row spare[2];
    const Row *row = source_rows(wave, source, spare);
    unsigned shift = source->kind == SOURCE_VECTOR ? 8U * (source->part - PART_BYTE_0) : 23;
    EACH_LANE(lane) {
        int32_t biased = (int32_t)(row->lane[lane] >> shift & 0xff);
        scales[lane] = biased == 0xff ? (double)NAN : power_of_two(biased - 127);
    }
}

/* Each run of k is summed and then scaled, by the lanes of one group. */
static void accumulate_scaled(const Product *product, const Wave *wave, Floats *sums)
{
    double scales[2][WAVE_SIZE_LIMIT];
    for (unsigned slot = 0; slot < 2; slot++)
        read_scales(wave, &product->op->scales[slot], scales[slot]);
    for (unsigned k = 0; k < product->depth; k += SCALED_RUN) {
        Floats parts[SUM_ITEM_LIMIT];
        memset(parts, 0, product->items * sizeof *parts);
        accumulate(product, (Depths){k, k + SCALED_RUN}, sums_in_place(parts));
        unsigned group = k / SCALED_RUN * product->span;
        for (unsigned item = 0; item < product->items; item++) {
            for (unsigned lane = 0; lane < product->lanes; lane += QUARTER) {
                Crossing crossing = crossing_at(product->op, item, lane);
                double a = scales[0][group + crossing.a];
                const double *b = &scales[1][group + crossing.b];
                float *sum = &sums[item].lane[lane];
                const float *part = &parts[item].lane[lane];
                for (size_t j = 0; j < QUARTER; j++)
                    sum[j] = (float)(sum[j] + a * b[j] * part[j]);
            }
        }
    }
}

static void add_product(const Product *product, const Wave *wave, Floats *sums)
{
    if (product->op->matrix.shape.side < QUARTER)
        accumulate_4x4(product, sums);
    else if (product->op->scales[0].kind == SOURCE_NONE)
        accumulate(product, (Depths){0, product->depth}, sums_in_place(sums));
    else
        accumulate_scaled(product, wave, sums);
}

/* C's registers; or NULL for a constant, which `spare` then holds. */
static const Row *addend_rows(const Wave *wave, const Op *op, Row spare[2])
{
    if (op->matrix.shape.sparse)
        return &wave->vector[op->destination];
    const Row *rows = source_rows(wave, &op->sources[2], spare);
    return op->sources[2].kind <= SOURCE_VECTOR ? rows : NULL;
}

static unsigned index_of_sum(const Op *op, unsigned item)
{
    const MatrixShape *shape = &op->matrix.shape;
    bool has_gaps = shape->layout == LAYOUT_RDNA3 && shape->sum != OF_F32;
    return has_gaps ? 2 * item + op->matrix.high_half : item;
}

static void read_addends(const Wave *wave, const Op *op, unsigned items, Floats *sums)
{
    const MatrixFields *matrix = &op->matrix;
    Row constant[2];
    const Row *rows = addend_rows(wave, op, constant);
    for (unsigned item = 0; item < items; item++) {
        unpack_element(&sums[item], rows ? rows : constant, rows ? index_of_sum(op, item) : 0,
                       matrix->shape.sum, WAVE_SIZE_LIMIT);
        for (unsigned lane = 0; matrix->negated_high & 4 && lane < WAVE_SIZE_LIMIT; lane++)
            sums[item].lane[lane] = fabsf(sums[item].lane[lane]);
        if (matrix->negated & 4)
            negate(&sums[item]);
    }
}

static bool has_infinity(const Floats *sums, unsigned items)
{
    unsigned count = 0;
    for (unsigned item = 0; item < items; item++) {
        EACH_LANE(lane)
            count += fabsf(sums[item].lane[lane]) == INFINITY;
    }
    return count > 0;
}

/* A sum that overflowed becomes the largest f32, but one with an infinite term stays infinite.
 * Times zero, only such a term gives NaN, so the product of the inputs times zero tells them apart.
 */
static void saturate_sums(Product *product, const Wave *wave, Floats *sums)
{
    unsigned count = product->depth * product->span;
    for (unsigned i = 0; i < count; i++)
        product->a.at[i] *= 0;
    Floats probes[SUM_ITEM_LIMIT];
    read_addends(wave, product->op, product->items, probes);
    for (unsigned item = 0; item < product->items; item++) {
        EACH_LANE(lane)
            probes[item].lane[lane] *= 0;
    }
    add_product(product, wave, probes);
    for (unsigned item = 0; item < product->items; item++) {
        EACH_LANE(lane) {
            float *sum = &sums[item].lane[lane];
            *sum = isinf(*sum) && probes[item].lane[lane] == 0 ? copysignf(FLT_MAX, *sum) : *sum;
        }
    }
}

/* On CDNA, MODE.FP16_OVFL makes sums of 32 bits saturate. */
static bool saturates_32_bits(const Wave *wave, const Op *op)
{
    return op->matrix.shape.layout == LAYOUT_CDNA ? wave->mode & MODE_F16_SATURATES
                                                  : op->matrix.clamp;
}

/* Whether f32 sums can go from C's registers to D's with nothing done to them but the additions. */
static bool sums_are_plain(const Wave *wave, const Op *op, unsigned items)
{
    const MatrixFields *matrix = &op->matrix;
    const Source *c = &op->sources[2];
    const unsigned distance = (unsigned)abs(c->index - op->destination);
    return matrix->shape.sum == OF_F32 && matrix->shape.side >= QUARTER && !matrix->shape.sparse &&
           c->kind == SOURCE_VECTOR && (distance == 0 || distance >= items) &&
           !((matrix->negated | matrix->negated_high) & 4) && !(op->traits & FLUSHES) &&
           op->scales[0].kind == SOURCE_NONE && !saturates_32_bits(wave, op);
}

static Op *multiply_floats(Wave *wave, Op *op)
{
    Product product;
    gather_factors(&product, wave, op);
    Row *d = &wave->vector[op->destination];
    if (sums_are_plain(wave, op, product.items)) {
        accumulate(&product, (Depths){0, product.depth},
                   (Sums){&wave->vector[op->sources[2].index], d});
        for (unsigned item = 0; item < product.items; item++) {
            EACH_HALF(start, product.lanes)
                half_unify_nans(&d[item].lane[start]);
        }
        return op + 1;
    }

    Floats sums[SUM_ITEM_LIMIT];
    read_addends(wave, op, product.items, sums);
    add_product(&product, wave, sums);
    if (saturates_32_bits(wave, op) && has_infinity(sums, product.items))
        saturate_sums(&product, wave, sums);

    for (unsigned item = 0; item < product.items; item++) {
        if (op->traits & FLUSHES)
            flush_below(&sums[item], FLT_MIN);
        if (op->matrix.shape.sum == OF_F32) {
            EACH_LANE_BELOW(lane, product.lanes)
                put_F32(&d[item], lane, sums[item].lane[lane]);
        } else {
            pack_element(d, index_of_sum(op, item), op->matrix.shape.sum, &sums[item],
                         (Packing){wave->mode & MODE_F16_SATURATES}, product.lanes);
        }
    }
    return op + 1;
}

static Op *multiply_integers(Wave *wave, Op *op)
{
    Product product;
    Floats sums[SUM_ITEM_LIMIT];
    gather_factors(&product, wave, op);
    memset(sums, 0, product.items * sizeof *sums);
    add_product(&product, wave, sums);

    Row constant[2];
    Row result[SUM_ITEM_LIMIT];
    const Row *addends = addend_rows(wave, op, constant);
    int32_t saturates = saturates_32_bits(wave, op) ? -1 : 0;
    for (unsigned item = 0; item < product.items; item++) {
        const Row *addend = addends ? &addends[item] : constant;
        EACH_LANE(lane) {
            int32_t c = get_I32(addend, lane);
            int32_t sum = (int32_t)sums[item].lane[lane];
            int32_t wrapped = (int32_t)((uint32_t)c + (uint32_t)sum);
            bool overflows = ((c ^ wrapped) & (sum ^ wrapped) & saturates) < 0;
            put_I32(&result[item], lane, overflows ? INT32_MAX ^ c >> 31 : wrapped);
        }
    }
    memcpy(&wave->vector[op->destination], result, product.items * sizeof *result);
    return op + 1;
}

/* Of four columns. Each lane has one element of A and of B, and each 16 lanes one k. */
static inline void accumulate_f64(double *restrict sums, const double *a, const double *b)
{
#pragma GCC unroll 1
    for (size_t j = 0; j < 4; j++) {
        for (size_t group = 0; group < WAVE_SIZE_LIMIT; group += QUARTER)
            sums[j] = fma(a[group], b[group + j], sums[j]);
    }
}

static Op *multiply_f64(Wave *wave, Op *op)
{
    enum { ITEM_LIMIT = 4 };
    size_t side = op->matrix.shape.side;
    unsigned negated = op->matrix.negated;
    double a[WAVE_SIZE_LIMIT];
    double b[WAVE_SIZE_LIMIT];
    EACH_LANE(lane) {
        a[lane] = (negated & 1 ? -1 : 1) * get_F64(&wave->vector[op->sources[0].index], lane);
        b[lane] = (negated & 2 ? -1 : 1) * get_F64(&wave->vector[op->sources[1].index], lane);
    }

    Row constant[2];
    const Row *addends = addend_rows(wave, op, constant);
    unsigned items = sum_items(op);
    double sums[ITEM_LIMIT][WAVE_SIZE_LIMIT];
    for (unsigned item = 0; item < items; item++) {
        double *sum = sums[item];
        EACH_LANE(lane)
            sum[lane] =
                (negated & 4 ? -1 : 1) * get_F64(addends ? &addends[2 * item] : constant, lane);
        for (size_t lane = 0; lane < WAVE_SIZE_LIMIT; lane += side) {
            Crossing crossing = crossing_at(op, item, (unsigned)lane);
            for (size_t j = 0; j < side; j += 4)
                accumulate_f64(&sum[lane + j], &a[crossing.a], &b[crossing.b + j]);
        }
    }
    for (unsigned item = 0; item < items; item++) {
        EACH_LANE(lane)
            put_F64(&wave->vector[op->destination + 2 * item], lane, sums[item][lane]);
    }
    return op + 1;
}

OPERATION(matrix_to_f16, multiply_floats, TYPE_F16, {TYPE_U32, TYPE_U32, TYPE_F16});
OPERATION(matrix_to_bf16, multiply_floats, TYPE_BF16, {TYPE_U32, TYPE_U32, TYPE_BF16});
OPERATION(matrix_to_f32, multiply_floats, TYPE_F32, {TYPE_U32, TYPE_U32, TYPE_F32});
OPERATION(matrix_to_i32, multiply_integers, TYPE_I32, {TYPE_U32, TYPE_U32, TYPE_I32});
OPERATION(matrix_to_f64, multiply_f64, TYPE_F64, {TYPE_U32, TYPE_U32, TYPE_F64});
