/* The product that a `gemm` check asks for, D = alpha op(A) op(B) + beta C, and its answer.
 *
 * Every element is a small integer, so every partial sum is exact in f32 and the answer is the
 * same bit for bit in any order of summation. No element of A, B, C or D is zero. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "manifest/check.h"

enum {
    GEMM_ALPHA = 2,
    GEMM_BETA = -3,
    GEMM_DEPTH_LIMIT = 1 << 22,    /* of k */
    GEMM_ELEMENTS_LIMIT = 1 << 26, /* of each matrix */
};

typedef enum { MATRIX_A, MATRIX_B, MATRIX_C, MATRIX_D, MATRIX_COUNT } Matrix;

/* As a matrix is stored: column-major, with no gap between columns. */
typedef struct {
    uint32_t rows;
    uint32_t columns;
} Shape;

Shape gemm_shape(const GemmCheck *gemm, Matrix matrix);
uint64_t shape_elements(Shape shape);

/* Whether the sizes are within the limits above. */
MUST_CHECK bool gemm_within_limits(const GemmCheck *gemm, Error *error);

/* Start it as `{0}`. */
typedef struct {
    float *matrices[MATRIX_COUNT];
    int16_t *rows;    /* of op(A), each with k elements */
    int16_t *columns; /* of op(B), likewise */
} GemmProblem;
void GemmProblem_cleanup(GemmProblem *problem);

/* The sizes must be within the limits. It fails for want of memory, or if we are interrupted. */
MUST_CHECK bool gemm_problem_make(GemmProblem *problem, const GemmCheck *gemm, Error *error);
Bytes gemm_problem_bytes(const GemmProblem *problem, const GemmCheck *gemm, Matrix matrix);
