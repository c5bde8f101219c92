/* What RDNA's opcode tables are written in. */
#pragma once

#include "softgpu/isa/encoding/encoding.h"
#include "softgpu/isa/op.h"
#include "softgpu/isa/operations.h"
#include "softgpu/isa/rdna/rdna.h"

/* Traits that concern only the encoding. */
enum {
    FROM_RELATIVE = OWN_TRAIT * RELATIVE_SOURCE,
    TO_RELATIVE = OWN_TRAIT * RELATIVE_DESTINATION,
    APART = OWN_TRAIT * RELATIVE_APART,
    OF_L0 = OWN_TRAIT << 3, /* an operation on the cache of one compute unit */
};

/* hardware_registers.c */
extern const Operation rdna_get_register, rdna_set_register, rdna_send_message, rdna_ask_32,
    rdna_ask_64;

extern const OpcodeTable rdna_scalar_opcodes, rdna_scalar_float_opcodes, rdna_control_opcodes,
    rdna_scalar_memory_opcodes, rdna_transfer_opcodes, rdna_atomic_opcodes, rdna_graphics_opcodes,
    rdna_integer_opcodes, rdna_bit_opcodes, rdna_single_opcodes, rdna_double_opcodes,
    rdna_half_opcodes, rdna_division_opcodes, rdna_conversion_opcodes, rdna_comparison_opcodes,
    rdna_dot_opcodes, rdna_cross_lane_opcodes, rdna_lds_opcodes, rdna_dual_opcodes,
    rdna_small_float_opcodes, rdna_matrix_opcodes, rdna_sparse_matrix_opcodes;
