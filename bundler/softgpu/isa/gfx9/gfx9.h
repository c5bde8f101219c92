/* The gfx9 family, from gfx90a on: CDNA 2, 3 and 4. */
#pragma once

#include "softgpu/isa/family.h"

/* Features. */
enum {
    CDNA2_ONLY = 1 << 0, /* the instructions that CDNA 3 dropped, renamed or changed */
    FROM_CDNA3 = 1 << 1, /* its instructions, and a base of scratch that the hardware sets */
    FROM_CDNA4 = 1 << 2,
    XF32 = 1 << 3,
};

/* Counters of outstanding operations. */
enum { VM_CNT, EXP_CNT, LGKM_CNT };

extern const Family gfx9_family;
