/* What a Tensile kernel's name says about it. Cijk_Ailk_Bjlk_HHS_BH_Bias_MT64x192x16_GSU1_WG64_4_1
 * has a layout, types (input, output, sums), features, and from the tile on its parameters. */
#pragma once

#include "check/gemm/form.h"

typedef struct {
    const char *name;
    GemmForm form; /* its types and result; the rest follows from the kernel's arguments */
    const ElementType *bias_type; /* if it takes a bias */
    const ElementType *e_type;    /* if it stores E */
    uint32_t tile[2];             /* rows and columns of D for each workgroup */
    uint32_t depth;               /* of k, in one round of its loop */
    uint32_t work_items;          /* of a workgroup; 0 if the name leaves that to the metadata */
    uint32_t splits;              /* workgroups that share the sums of one tile */
    bool takes_arrays;            /* it gets an address for each matrix of the batch */
    bool needs_axes;              /* its grid cannot be flat; see code.h */
    bool in_place;                /* C must be D, and beta 1 */
} GemmKernel;

/* Whether the kernel is a GEMM of the check's transpose. The others below need that. */
bool gemm_kernel_has_layout(const char *name, const GemmCheck *gemm);
/* `type` is that of a tensile fixture: the input's letters and the output's, such as "HS",
 * and "_HPA" if the sums must be wider than the input. */
bool gemm_kernel_has_type(const char *name, const char *type);

/* NULL, or why the check cannot run such a kernel: "computes a gradient". */
const char *gemm_kernel_read(Arena *arena, const char *name, const char *processor,
                             GemmKernel *kernel);
