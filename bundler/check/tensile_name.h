/* What a Tensile kernel's name says about it, such as
 * Cijk_Ailk_Bjlk_SB_MT64x192x16_MI32x32x2x1_AF0EM4_GSU1_WG64_4_1_WGM15: its layout, its type, and
 * then each parameter as the capitals of its name, followed by its value. */
#pragma once

#include "manifest/check.h"

/* Whether the kernel is a GEMM of the check's transpose. */
bool tensile_name_has_layout(const char *name, const GemmCheck *gemm);

typedef struct {
    uint32_t tile[2];    /* rows and columns of D for each workgroup */
    uint32_t work_items; /* of a workgroup */
    uint32_t mapping;    /* columns of tiles that are walked together */
} Tiling;

typedef enum {
    TENSILE_FITS,
    TENSILE_OTHER_SIZES, /* one that we can launch, whose assertions these sizes break */
    TENSILE_OTHER_KIND,  /* f32, but it takes more than one launch with one A, B, C and D */
    TENSILE_OTHER_TYPE,
} TensileFit;

/* For a name that has the layout. Fills `tiling` if it fits, and else `why`, which reads
 * "needs m to be a multiple of 4 (AF0EM4)". */
TensileFit tensile_name_fit(Arena *arena, const char *name, const GemmCheck *gemm, Tiling *tiling,
                            const char **why);
