/* What a GEMM kernel computes, and how its tensors lie in memory:
 *
 *     E = alpha scale[i] scaleA scaleB op(A) op(B) + beta scaleC C + bias[i]
 *     D = scaleD activation(E) */
#pragma once

#include "base/error.h"
#include "manifest/check.h"

enum { GEMM_ELEMENTS_LIMIT = 1 << 26 }; /* of each matrix, with its whole batch */

typedef enum {
    GEMM_STORES, /* the kernel writes D */
    GEMM_ADDS,   /* it adds its product to beta C, which D holds at the start */
    GEMM_SPLITS, /* it writes several copies of D, whose sum is op(A) op(B) */
} GemmResult;

/* What scaleA and scaleB are. */
typedef enum {
    SCALES_NONE,
    SCALES_SINGLE,
    SCALES_VECTORS, /* one for each row of op(A), and for each column of op(B) */
} FactorScales;

/* Kernels of one form take the same inputs and give the same answer. */
typedef struct {
    const ElementType *a;
    const ElementType *b;
    const ElementType *input; /* that A and B are multiplied in */
    const ElementType *c;
    const ElementType *d;
    const ElementType *compute; /* of the sums, of alpha and beta, and of the scale */
    const ElementType *bias;    /* NULL without a bias */
    const ElementType *e;       /* NULL if E is not stored */
    uint32_t packing;           /* so many neighbours along k count as one element: 1 or 4 */
    GemmResult result;
    FactorScales factor_scales;
    bool scales_c_and_d;
    bool scaled;       /* by the alpha vector */
    bool rectified;    /* the activation is ReLU, and else there is none */
    bool padded;       /* there are gaps between columns, so that a stride cannot be guessed */
    bool has_offsets;  /* and before the first */
    bool in_workspace; /* D has neither */
} GemmForm;

bool gemm_forms_equal(const GemmForm *one, const GemmForm *other);

typedef enum {
    TENSOR_A,
    TENSOR_B,
    TENSOR_C,
    TENSOR_D,
    TENSOR_E,
    TENSOR_BIAS,
    TENSOR_SCALE,
    TENSOR_SCALE_A,
    TENSOR_SCALE_B,
    TENSOR_SCALE_C,
    TENSOR_SCALE_D,
    TENSOR_COUNT,
} Tensor;

const char *tensor_name(Tensor tensor);

/* How a tensor is stored: by columns, and counted in elements. */
typedef struct {
    const ElementType *type; /* NULL if the form has no such tensor */
    uint32_t packing;
    uint32_t rows;
    uint32_t columns;
    uint32_t batch;
    uint32_t offset;
    uint32_t column_stride;
    uint32_t batch_stride;
} Layout;

/* These need sizes that are within the limits. */
Layout gemm_layout(const GemmCheck *gemm, const GemmForm *form, Tensor tensor);
/* In elements, from the first of one matrix to its last. */
uint64_t layout_span(Layout layout);
/* In bytes: of the whole buffer, which ends with the last element, and up to one column. */
uint64_t layout_size(Layout layout);
uint64_t layout_column(Layout layout, uint32_t batch, uint32_t column);

MUST_CHECK bool gemm_within_limits(const GemmCheck *gemm, Error *error);

/* The layout of the answer: that of the output, except that split sums are totalled in f64. */
Layout gemm_answer_layout(const GemmCheck *gemm, const GemmForm *form, Tensor tensor);
