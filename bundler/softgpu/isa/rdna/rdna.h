/* RDNA 3, 3.5 and 4: gfx11 and gfx12. */
#pragma once

#include "softgpu/isa/family.h"

/* Features. */
enum {
    RDNA3_ONLY = 1 << 0,    /* the instructions that RDNA 4 dropped, renamed or changed */
    SCALAR_FLOATS = 1 << 1, /* from RDNA 3.5 on */
    FROM_RDNA4 = 1 << 2,
};

/* Counters of outstanding operations. RDNA 3 calls the first three vmcnt, vscnt and lgkmcnt, and
 * counts in the third what RDNA 4 counts in the fourth. */
enum { LOAD_CNT, STORE_CNT, DS_CNT, KM_CNT, EXPORT_CNT, SAMPLE_CNT, BVH_CNT };

extern const Family rdna_family;
