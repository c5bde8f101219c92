/* The inputs of a `gemm` check, and the host's answer.
 *
 * Every element is a small integer. Each partial sum is exact in the kernel's arithmetic and the
 * result in its output's type, so the answer is the same bit for bit in any order of summation.
 * Only an output of fp8, which has too few integers, is that exact result rounded to the nearest.
 */
#pragma once

#include "check/gemm/form.h"

enum { GEMM_ALPHA = 2, GEMM_BETA = -3 };

/* The largest k at which sums are exact. */
uint32_t gemm_depth_limit(const GemmForm *form);

/* Each byte of an output before the kernel runs: NaN, or an integer that is no result. */
uint8_t gemm_unwritten(const ElementType *type);

/* Start it as `{0}`. */
typedef struct {
    uint8_t *tensors[TENSOR_COUNT]; /* the inputs, and the answers for D and E */
    uint8_t *start;                 /* of D, for GEMM_ADDS */
} GemmProblem;
void GemmProblem_cleanup(GemmProblem *problem);

/* It fails for want of memory, or if we are interrupted. */
MUST_CHECK bool gemm_problem_make(GemmProblem *problem, const GemmCheck *gemm, const GemmForm *form,
                                  Error *error);
