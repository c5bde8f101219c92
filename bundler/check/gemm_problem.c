#include "check/gemm_problem.h"

#include "base/interrupt.h"
#include "check/elements.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    EXACT_LIMIT = 1 << 24, /* f32 holds every integer up to this */
    LARGEST_FACTOR = 16,
    LARGEST_ADDEND = 255,
    TILE = 2,  /* rows and columns that share their loads */
    BAND = 32, /* rows that stay in the cache while the columns pass */
};

Shape gemm_shape(const GemmCheck *gemm, Matrix matrix)
{
    if (matrix == MATRIX_A)
        return gemm->transpose[0] == 'T' ? (Shape){gemm->k, gemm->m} : (Shape){gemm->m, gemm->k};
    if (matrix == MATRIX_B)
        return gemm->transpose[1] == 'T' ? (Shape){gemm->n, gemm->k} : (Shape){gemm->k, gemm->n};
    return (Shape){gemm->m, gemm->n};
}

uint64_t shape_elements(Shape shape)
{
    return (uint64_t)shape.rows * shape.columns;
}

bool gemm_within_limits(const GemmCheck *gemm, Error *error)
{
    if (gemm->k > GEMM_DEPTH_LIMIT)
        return FAIL(error, STATUS_UNABLE, "k is %u, and sums are exact only up to %d", gemm->k,
                    GEMM_DEPTH_LIMIT);
    for (Matrix matrix = MATRIX_A; matrix < MATRIX_COUNT; matrix++) {
        const uint64_t elements = shape_elements(gemm_shape(gemm, matrix));
        if (elements > GEMM_ELEMENTS_LIMIT)
            return FAIL(error, STATUS_UNABLE,
                        "matrix %c would have %" PRIu64 " elements, and the limit is %d",
                        "ABCD"[matrix], elements, GEMM_ELEMENTS_LIMIT);
    }
    return true;
}

void GemmProblem_cleanup(GemmProblem *problem)
{
    for (Matrix matrix = MATRIX_A; matrix < MATRIX_COUNT; matrix++)
        free(problem->matrices[matrix]);
    free(problem->rows);
    free(problem->columns);
    *problem = (GemmProblem){0};
}

/* The largest power of two under which no sum of k products leaves the exact range. */
static unsigned factor_bound(uint32_t k)
{
    unsigned bound = LARGEST_FACTOR;
    while ((uint64_t)GEMM_ALPHA * k * bound * bound > EXACT_LIMIT + GEMM_BETA * LARGEST_ADDEND)
        bound /= 2;
    return bound;
}

/* Draws `count` vectors of k factors, and stores them in the matrix along its rows or columns. */
static void draw_factors(int16_t *vectors, float *matrix, size_t count, uint32_t k,
                         bool along_columns, uint64_t *state)
{
    const unsigned bound = factor_bound(k);
    for (size_t i = 0; i < count * k; i++) {
        const uint64_t draw = splitmix64(state);
        const int size = 1 + (int)(draw & (bound - 1));
        vectors[i] = (int16_t)(draw >> 63 ? -size : size);
    }
    for (size_t first = 0; first < count; first += BAND)
        for (size_t l = 0; l < k; l++)
            for (size_t i = first; i < MIN(first + BAND, count); i++)
                matrix[along_columns ? i * k + l : l * count + i] = vectors[i * k + l];
}

/* An odd C and beta with an even alpha keep D from zero, whose sign would depend on the order. */
static void draw_addends(float *matrix, size_t count, uint64_t *state)
{
    for (size_t i = 0; i < count; i++)
        matrix[i] = (float)(2 * (int)(splitmix64(state) & LARGEST_ADDEND) - LARGEST_ADDEND);
}

/* At an edge the last row or column stands in for the one past it. */
static void multiply_tile(const GemmProblem *problem, const GemmCheck *gemm, size_t row,
                          size_t column)
{
    const size_t rows[TILE] = {row, MIN(row + 1, gemm->m - 1)};
    const size_t columns[TILE] = {column, MIN(column + 1, gemm->n - 1)};
    const int16_t *const a0 = problem->rows + rows[0] * gemm->k;
    const int16_t *const a1 = problem->rows + rows[1] * gemm->k;
    const int16_t *const b0 = problem->columns + columns[0] * gemm->k;
    const int16_t *const b1 = problem->columns + columns[1] * gemm->k;
    int32_t sums[TILE][TILE] = {0};
    for (size_t l = 0; l < gemm->k; l++) {
        sums[0][0] += a0[l] * b0[l];
        sums[0][1] += a0[l] * b1[l];
        sums[1][0] += a1[l] * b0[l];
        sums[1][1] += a1[l] * b1[l];
    }
    for (size_t i = 0; i < TILE; i++) {
        for (size_t j = 0; j < TILE; j++) {
            const size_t index = columns[j] * gemm->m + rows[i];
            problem->matrices[MATRIX_D][index] =
                (float)(GEMM_ALPHA * sums[i][j]) +
                (float)GEMM_BETA * problem->matrices[MATRIX_C][index];
        }
    }
}

static bool multiply(const GemmProblem *problem, const GemmCheck *gemm, Error *error)
{
    for (size_t band = 0; band < gemm->m; band += BAND) {
        if (!interrupt_check(error))
            return false;
        for (size_t column = 0; column < gemm->n; column += TILE)
            for (size_t row = band; row < MIN(band + BAND, gemm->m); row += TILE)
                multiply_tile(problem, gemm, row, column);
    }
    return true;
}

bool gemm_problem_make(GemmProblem *problem, const GemmCheck *gemm, Error *error)
{
    problem->rows = calloc((size_t)gemm->m * gemm->k, sizeof *problem->rows);
    problem->columns = calloc((size_t)gemm->n * gemm->k, sizeof *problem->columns);
    bool has_memory = problem->rows && problem->columns;
    for (Matrix matrix = MATRIX_A; matrix < MATRIX_COUNT; matrix++) {
        problem->matrices[matrix] = calloc(shape_elements(gemm_shape(gemm, matrix)), sizeof(float));
        has_memory = has_memory && problem->matrices[matrix];
    }
    if (!has_memory)
        return FAIL(error, STATUS_UNABLE, "there is too little memory for the matrices");

    uint64_t state = 0;
    draw_factors(problem->rows, problem->matrices[MATRIX_A], gemm->m, gemm->k,
                 gemm->transpose[0] == 'T', &state);
    draw_factors(problem->columns, problem->matrices[MATRIX_B], gemm->n, gemm->k,
                 gemm->transpose[1] == 'N', &state);
    draw_addends(problem->matrices[MATRIX_C], (size_t)gemm->m * gemm->n, &state);
    return multiply(problem, gemm, error);
}

Bytes gemm_problem_bytes(const GemmProblem *problem, const GemmCheck *gemm, Matrix matrix)
{
    return (Bytes){(const uint8_t *)problem->matrices[matrix],
                   shape_elements(gemm_shape(gemm, matrix)) * sizeof(float)};
}
