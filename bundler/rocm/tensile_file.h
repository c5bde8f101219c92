/* What a Tensile library file's name says:
 *
 *   TensileLibrary_[FAMILY_]Type_TYPE_Contraction_l_LAYOUT_Cijk_Dijk[_CUn][_IDx[-y...]]_GFX.co
 *   TensileLibrary_GFX.co                                                  (all merged into one) */
#pragma once

#include "base/list.h"

#include <stdint.h>

typedef struct {
    const char *path;
    const char *processor;
    bool is_source; /* an .hsaco of kernels compiled from HIP, which stand in for tuned ones */
    /* These three are NULL for a merged file. */
    const char *family;         /* "SS_SS_HA_Bias_SAV_UA"; empty in rocBLAS */
    const char *type;           /* "SS", "BB_HPA" */
    const char *layout;         /* "Ailk_Bjlk" */
    uint32_t cu_count;          /* 0 if it serves any */
    LIST(uint32_t) chips;       /* empty if it serves any */
    const char *unknown_tokens; /* NULL, or device tokens that do not follow the grammar */
} TensileFile;

/* False for the name of any other file. */
MUST_CHECK bool tensile_file_parse(Arena *arena, const char *path, TensileFile *file);
