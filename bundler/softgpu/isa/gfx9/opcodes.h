/* What gfx9's opcode tables are written in. */
#pragma once

#include "softgpu/isa/gfx9/gfx9.h"
#include "softgpu/isa/operations.h"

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
} Encoding;

/* Traits that concern only the encoding. */
enum {
    LITERAL_B = FAMILY_TRAIT << 0,   /* the second source follows the instruction */
    LITERAL_C = FAMILY_TRAIT << 1,   /* the third does */
    TRUTH_TABLE = FAMILY_TRAIT << 2, /* the modifier fields are the lane function's `extra` */
    MIXED = FAMILY_TRAIT << 3,       /* each source is an f32 or either f16 half */
    FROM_AGPR = FAMILY_TRAIT << 4,
    TO_AGPR = FAMILY_TRAIT << 5,
    NO_VOP3 = FAMILY_TRAIT << 6,   /* nor SDWA or DPP */
    GRID_WIDE = FAMILY_TRAIT << 7, /* the only DS instructions that have the GDS bit */
    OF_L2 = FAMILY_TRAIT << 8,     /* a cache operation that in CDNA 2 has the system's scope */
    WAITS = FAMILY_TRAIT << 9,     /* the constant holds a limit for each counter */
    SENDS = FAMILY_TRAIT << 10,    /* a message, which LGKM_CNT counts */
};

extern const Operation gfx9_get_register, gfx9_set_register;

extern const OpcodeTable gfx9_scalar_opcodes, gfx9_control_opcodes, gfx9_scalar_memory_opcodes,
    gfx9_transfer_opcodes, gfx9_atomic_opcodes, gfx9_small_float_opcodes,
    gfx9_sparse_matrix_opcodes, gfx9_graphics_opcodes, gfx9_integer_opcodes, gfx9_bit_opcodes,
    gfx9_single_opcodes, gfx9_double_opcodes, gfx9_half_opcodes, gfx9_division_opcodes,
    gfx9_conversion_opcodes, gfx9_comparison_opcodes, gfx9_dot_opcodes, gfx9_cross_lane_opcodes,
    gfx9_lds_opcodes, gfx9_matrix_opcodes;
