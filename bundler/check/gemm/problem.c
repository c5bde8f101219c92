#include "check/gemm/problem.h"

#include "base/interrupt.h"
#include "base/text.h"
#include "check/elements.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    WIDEST_BITS = 24, /* so that an int32_t holds every sum */
    LARGEST_FACTOR = 16,
    LARGEST_ADDEND = 255,
    LARGEST_SCALE = 3,
    FEWEST_FREE_TERMS = 16,
    FP8_OUTPUT_RANGE = 128, /* times scaleD, a result still fits every kind of fp8 */
    SCALE_OF_A = 4,         /* and of B its inverse, so that only their signs change a sum */
    SCALE_OF_C = -1,
    SCALE_OF_D = 2,
    GAP_BYTE = 0x41, /* a finite number above 1 in every type */
    TILE = 2,        /* rows and columns that share their loads */
    BAND = 32,       /* rows that stay in the cache while the columns pass */
};

/* Every integer up to this is exact in the type. */
static uint32_t exact_range(const ElementType *type)
{
    if (type->class == ELEMENT_FLOAT)
        return 1U << MIN(type->precision, WIDEST_BITS);
    return (1U << MIN(8 * type->size - 1, WIDEST_BITS)) - 1;
}

static uint32_t output_range(const ElementType *type)
{
    return type->small ? FP8_OUTPUT_RANGE : exact_range(type);
}

/* The most by which a sum of products is multiplied. */
static uint32_t growth(const GemmForm *form)
{
    return GEMM_ALPHA * (form->scaled ? LARGEST_SCALE : 1);
}

uint32_t gemm_depth_limit(const GemmForm *form)
{
    return exact_range(form->compute) / growth(form);
}

uint8_t gemm_unwritten(const ElementType *type)
{
    return type->class == ELEMENT_FLOAT ? 0xFF : 0x80;
}

/* The product gets half of the output's range, and the addends a quarter. A narrow output holds
 * the sum of few products, so the others come in pairs that cancel. A pair's two positions are
 * far apart, at random, and a kernel that drops or repeats some of them is still found out. */
typedef struct {
    uint32_t factor;     /* no element of A or B is larger; a power of two */
    uint32_t addend;     /* nor one of C or the bias; odd */
    uint32_t free_terms; /* of the k in each sum */
} Bounds;

static Bounds bounds_of(const GemmCheck *gemm, const GemmForm *form)
{
    /* A kernel that stores E in bf16 makes D from a value that it has begun to round, which goes
     * wrong where the last place is odd. In half the range it never is. */
    const bool rounds_twice = form->e && string_equal(form->e->name, "bf16");
    const uint32_t range =
        MIN(output_range(form->c), output_range(form->e ? form->e : form->c) >> rounds_twice);
    const uint32_t room = range / 2 / growth(form);
    const uint32_t held =
        MIN(MIN(exact_range(form->a), exact_range(form->b)), exact_range(form->input));
    uint32_t factor = MIN(LARGEST_FACTOR, held);
    while (factor > 1 && (factor * factor * MIN(gemm->k, FEWEST_FREE_TERMS) > room ||
                          (uint64_t)factor * factor * gemm->k > gemm_depth_limit(form)))
        factor /= 2;
    const uint32_t terms = MIN(gemm->k, room / (factor * factor));
    return (Bounds){.factor = factor,
                    .addend = MIN(range / 16 - 1, LARGEST_ADDEND) | 1,
                    .free_terms = terms - (gemm->k - terms) % 2};
}

typedef struct {
    const GemmCheck *gemm;
    const GemmForm *form;
    GemmProblem *problem;
    Layout layouts[TENSOR_COUNT];
    Bounds bounds;
    uint64_t state;

    uint32_t batch;   /* the product at hand */
    int16_t *rows;    /* of its op(A), each with k elements */
    int16_t *columns; /* of its op(B), likewise */
    uint32_t *order;  /* of the k positions: the free ones, and then the pairs */
    int32_t *scales;  /* of each row: the alpha vector, times the sign of scaleA */
    int32_t *signs;   /* of scaleB, for each column */
    int32_t *biases;
} Maker;

static void Maker_cleanup(Maker *maker)
{
    free(maker->rows);
    free(maker->columns);
    free(maker->order);
    free(maker->scales);
    free(maker->signs);
    free(maker->biases);
}

void GemmProblem_cleanup(GemmProblem *problem)
{
    for (Tensor tensor = TENSOR_A; tensor < TENSOR_COUNT; tensor++)
        free(problem->tensors[tensor]);
    free(problem->start);
    *problem = (GemmProblem){0};
}

static uint8_t *new_tensor(Layout layout, uint8_t filler)
{
    uint8_t *const bytes = malloc(layout_size(layout));
    return bytes ? memset(bytes, filler, layout_size(layout)) : NULL;
}

static bool allocate(Maker *maker)
{
    const GemmCheck *const gemm = maker->gemm;
    GemmProblem *const problem = maker->problem;
    for (Tensor tensor = TENSOR_A; tensor < TENSOR_COUNT; tensor++) {
        const Layout layout = gemm_answer_layout(gemm, maker->form, tensor);
        const bool is_output = tensor == TENSOR_D || tensor == TENSOR_E;
        maker->layouts[tensor] = layout;
        if (!layout.type)
            continue;
        problem->tensors[tensor] =
            new_tensor(layout, is_output ? gemm_unwritten(layout.type) : GAP_BYTE);
        if (!problem->tensors[tensor])
            return false;
    }
    const bool adds = maker->form->result == GEMM_ADDS;
    if (adds)
        problem->start = new_tensor(maker->layouts[TENSOR_D], gemm_unwritten(maker->form->d));
    maker->rows = calloc((size_t)gemm->m * gemm->k, sizeof *maker->rows);
    maker->columns = calloc((size_t)gemm->n * gemm->k, sizeof *maker->columns);
    maker->order = calloc(gemm->k, sizeof *maker->order);
    maker->scales = calloc(gemm->m, sizeof *maker->scales);
    maker->signs = calloc(gemm->n, sizeof *maker->signs);
    maker->biases = calloc(gemm->m, sizeof *maker->biases);
    return (problem->start || !adds) && maker->rows && maker->columns && maker->order &&
           maker->scales && maker->signs && maker->biases;
}

/* `part` counts within a packed element. */
static void store_part(const Maker *maker, Tensor tensor, uint32_t row, uint32_t column,
                       uint32_t part, int32_t value)
{
    const Layout *const layout = &maker->layouts[tensor];
    if (layout->type)
        element_store(layout->type, value,
                      maker->problem->tensors[tensor] +
                          layout_column(*layout, maker->batch, column) +
                          ((size_t)row * layout->packing + part) * layout->type->size);
}

static void store(const Maker *maker, Tensor tensor, uint32_t row, uint32_t column, int32_t value)
{
    store_part(maker, tensor, row, column, 0, value);
}

/* From 1 to `most`, with either sign. */
static int32_t draw_nonzero(Maker *maker, uint32_t most)
{
    const uint64_t draw = splitmix64(&maker->state);
    const int32_t size = 1 + (int32_t)((uint64_t)(uint32_t)draw * most >> 32);
    return draw >> 63 ? -size : size;
}

/* No scale is 1 and no bias is 0. A bias is even, like alpha, while beta and C are odd: that keeps
 * E from zero, whose sign would depend on the order of summation. */
static void draw_vectors(Maker *maker)
{
    const GemmForm *const form = maker->form;
    for (uint32_t i = 0; i < maker->gemm->m; i++) {
        const int32_t scale = draw_nonzero(maker, LARGEST_SCALE);
        const int32_t bias = 2 * draw_nonzero(maker, maker->bounds.addend / 2);
        maker->scales[i] = !form->scaled ? 1 : scale == 1 ? -1 : scale;
        maker->biases[i] = form->bias ? bias : 0;
        store(maker, TENSOR_SCALE, i, 0, maker->scales[i]);
        store(maker, TENSOR_BIAS, i, 0, maker->biases[i]);
    }
}

/* Gives the sign. Two single scales have opposite ones, so that they cannot both be ignored. */
static int32_t draw_factor_scale(Maker *maker, Tensor tensor, uint32_t index)
{
    const FactorScales kind = maker->form->factor_scales;
    if (kind == SCALES_NONE)
        return 1;
    const bool is_a = tensor == TENSOR_SCALE_A;
    const int32_t sign = kind == SCALES_VECTORS ? draw_nonzero(maker, 1) : is_a ? -1 : 1;
    const float scale = (float)sign * (is_a ? (float)SCALE_OF_A : 1 / (float)SCALE_OF_A);
    memcpy(maker->problem->tensors[tensor] + (kind == SCALES_VECTORS ? index * sizeof scale : 0),
           &scale, sizeof scale);
    return sign;
}

static void draw_scales(Maker *maker)
{
    for (uint32_t i = 0; i < maker->gemm->m; i++)
        maker->scales[i] *= draw_factor_scale(maker, TENSOR_SCALE_A, i);
    for (uint32_t j = 0; j < maker->gemm->n; j++)
        maker->signs[j] = draw_factor_scale(maker, TENSOR_SCALE_B, j);
    store(maker, TENSOR_SCALE_C, 0, 0, SCALE_OF_C);
    store(maker, TENSOR_SCALE_D, 0, 0, SCALE_OF_D);
}

static void shuffle_positions(Maker *maker)
{
    for (uint32_t i = 0; i < maker->gemm->k; i++) {
        const uint32_t other = (uint32_t)(splitmix64(&maker->state) % (i + 1));
        maker->order[i] = maker->order[other];
        maker->order[other] = i;
    }
}

/* Draws the rows of op(A) or the columns of op(B). A's pairs are equal, and B's are opposite. */
static void draw_factors(Maker *maker, Tensor tensor)
{
    const bool is_a = tensor == TENSOR_A;
    const uint32_t k = maker->gemm->k;
    const uint32_t count = is_a ? maker->gemm->m : maker->gemm->n;
    int16_t *const vectors = is_a ? maker->rows : maker->columns;
    for (int16_t *vector = vectors; vector < vectors + (size_t)count * k; vector += k) {
        for (uint32_t l = 0; l < k; l++)
            vector[l] = (int16_t)draw_nonzero(maker, maker->bounds.factor);
        for (uint32_t l = maker->bounds.free_terms; l < k; l += 2)
            vector[maker->order[l + 1]] = (int16_t)((is_a ? 1 : -1) * vector[maker->order[l]]);
    }

    const bool along_columns = maker->gemm->transpose[!is_a] == (is_a ? 'T' : 'N');
    for (uint32_t first = 0; first < count; first += BAND) {
        for (uint32_t l = 0; l < k; l++) {
            const uint32_t depth = l / maker->form->packing;
            const uint32_t part = l % maker->form->packing;
            for (uint32_t i = first; i < MIN(first + BAND, count); i++)
                store_part(maker, tensor, along_columns ? depth : i, along_columns ? i : depth,
                           part, vectors[(size_t)i * k + l]);
        }
    }
}

static int32_t nearest_held(const ElementType *type, int32_t value)
{
    if (!type->small)
        return value;
    return (int32_t)small_float_value(
        *type->small, small_float_code(*type->small, (float)value, (SmallRounding){0}));
}

/* Draws C's element, and stores the results. ReLU hides all of a negative result but its sign, so
 * under it C is chosen to leave just one in seven negative. */
static void finish_element(Maker *maker, uint32_t row, uint32_t column, int32_t sum)
{
    const GemmForm *const form = maker->form;
    const int32_t rest =
        GEMM_ALPHA * maker->scales[row] * maker->signs[column] * sum + maker->biases[row];
    const int32_t half = draw_nonzero(maker, maker->bounds.addend / 2 + 1);
    int32_t c = 2 * half - (half > 0 ? 1 : -1); /* times scaleC */
    int32_t e = rest + GEMM_BETA * c;
    if (form->rectified && (e < 0) != ((row + column + maker->batch) % 7 == 1))
        c += 2 * (e / -GEMM_BETA + (e > 0 ? 1 : -1));
    c = nearest_held(form->c, c);
    e = rest + GEMM_BETA * c;
    const int32_t d = (form->scales_c_and_d ? SCALE_OF_D : 1) * (form->rectified ? MAX(e, 0) : e);
    store(maker, TENSOR_C, row, column, form->scales_c_and_d ? c / SCALE_OF_C : c);
    store(maker, TENSOR_D, row, column, form->result == GEMM_SPLITS ? sum : d);
    store(maker, TENSOR_E, row, column, e);
    if (form->result == GEMM_ADDS)
        element_store(form->d, GEMM_BETA * c,
                      maker->problem->start +
                          layout_column(maker->layouts[TENSOR_D], maker->batch, column) +
                          (size_t)row * form->d->size);
}

/* At an edge the last row or column stands in for the one past it. */
static void multiply_tile(Maker *maker, uint32_t row, uint32_t column)
{
    const GemmCheck *const gemm = maker->gemm;
    const size_t k = gemm->k;
    const int16_t *const a0 = maker->rows + row * k;
    const int16_t *const a1 = maker->rows + MIN(row + 1, gemm->m - 1) * k;
    const int16_t *const b0 = maker->columns + column * k;
    const int16_t *const b1 = maker->columns + MIN(column + 1, gemm->n - 1) * k;
    int32_t sums[TILE][TILE] = {0};
    for (size_t l = 0; l < k; l++) {
        sums[0][0] += a0[l] * b0[l];
        sums[0][1] += a0[l] * b1[l];
        sums[1][0] += a1[l] * b0[l];
        sums[1][1] += a1[l] * b1[l];
    }
    for (uint32_t i = 0; i < TILE && row + i < gemm->m; i++)
        for (uint32_t j = 0; j < TILE && column + j < gemm->n; j++)
            finish_element(maker, row + i, column + j, sums[i][j]);
}

static bool multiply(Maker *maker, Error *error)
{
    const GemmCheck *const gemm = maker->gemm;
    for (uint32_t band = 0; band < gemm->m; band += BAND) {
        if (!interrupt_check(error))
            return false;
        for (uint32_t column = 0; column < gemm->n; column += TILE)
            for (uint32_t row = band; row < MIN(band + BAND, gemm->m); row += TILE)
                multiply_tile(maker, row, column);
    }
    return true;
}

bool gemm_problem_make(GemmProblem *problem, const GemmCheck *gemm, const GemmForm *form,
                       Error *error)
{
    AUTO(Maker) maker = {gemm, form, problem, .bounds = bounds_of(gemm, form)};
    if (!allocate(&maker))
        return FAIL(error, STATUS_UNABLE, "there is too little memory for the matrices");
    draw_vectors(&maker);
    draw_scales(&maker);
    for (; maker.batch < gemm->batch; maker.batch++) {
        shuffle_positions(&maker);
        draw_factors(&maker, TENSOR_A);
        draw_factors(&maker, TENSOR_B);
        if (!multiply(&maker, error))
            return false;
    }
    return true;
}
