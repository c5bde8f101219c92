/* What gfx9's opcode tables are written in. */
#pragma once

#include "softgpu/isa/encoding/encoding.h"
#include "softgpu/isa/gfx9/gfx9.h"
#include "softgpu/isa/operations.h"

/* Traits that concern only the encoding. */
enum {
    TRUTH_TABLE = OWN_TRAIT << 0, /* the modifier fields are the lane function's `extra` */
    FROM_AGPR = OWN_TRAIT << 1,
    TO_AGPR = OWN_TRAIT << 2,
    OF_L2 = OWN_TRAIT << 3, /* a cache operation that in CDNA 2 has the system's scope */
};

extern const Operation gfx9_get_register, gfx9_set_register;

extern const OpcodeTable gfx9_scalar_opcodes, gfx9_control_opcodes, gfx9_scalar_memory_opcodes,
    gfx9_transfer_opcodes, gfx9_atomic_opcodes, gfx9_small_float_opcodes,
    gfx9_sparse_matrix_opcodes, gfx9_graphics_opcodes, gfx9_integer_opcodes, gfx9_bit_opcodes,
    gfx9_single_opcodes, gfx9_double_opcodes, gfx9_half_opcodes, gfx9_division_opcodes,
    gfx9_conversion_opcodes, gfx9_comparison_opcodes, gfx9_dot_opcodes, gfx9_cross_lane_opcodes,
    gfx9_lds_opcodes, gfx9_matrix_opcodes;
