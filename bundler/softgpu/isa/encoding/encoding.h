/* What the opcode tables of all families are written in. */
#pragma once

#include "softgpu/isa/operation.h"

/* Bits, since one row may serve several. VOP1, VOP2 and VOPC rows also serve as VOP3. */
typedef enum {
    SOP1 = 1 << 0,
    SOP2 = 1 << 1,
    SOPC = 1 << 2,
    SOPK = 1 << 3,
    SOPP = 1 << 4,
    SMEM = 1 << 5,
    VOP1 = 1 << 6,
    VOP2 = 1 << 7,
    VOPC = 1 << 8,
    VOP3 = 1 << 9,
    VOP3P = 1 << 10,
    DS = 1 << 11,
    FLAT = 1 << 12,
    GLOBAL = 1 << 13,
    SCRATCH = 1 << 14,
    MUBUF = 1 << 15,
    MTBUF = 1 << 16,
    MIMG = 1 << 17,
    VOPD = 1 << 18,
    VINTERP = 1 << 19,
    LDSDIR = 1 << 20,
    EXP = 1 << 21,
    VSAMPLE = 1 << 22,
} Encoding;

/* Traits that concern only the encoding. */
enum {
    LITERAL_B = FAMILY_TRAIT << 0, /* the second source follows the instruction */
    LITERAL_C = FAMILY_TRAIT << 1, /* the third does */
    MIXED = FAMILY_TRAIT << 2,     /* each source is an f32 or either f16 half */
    NO_VOP3 = FAMILY_TRAIT << 3,   /* nor SDWA or DPP */
    GRID_WIDE = FAMILY_TRAIT << 4, /* the only DS instructions that run with the GDS bit */
    OWN_TRAIT = FAMILY_TRAIT << 5, /* this bit and those above are for one family alone */
};

/* See Family. */
const char *encoding_name(unsigned encoding);
