#include "softgpu/isa/gfx9/gfx9.h"

#include "softgpu/isa/gfx9/decode.h"
#include "softgpu/isa/gfx9/start.h"

static const OpcodeTable *const tables[] = {
    &gfx9_scalar_opcodes,        &gfx9_control_opcodes,  &gfx9_scalar_memory_opcodes,
    &gfx9_transfer_opcodes,      &gfx9_atomic_opcodes,   &gfx9_small_float_opcodes,
    &gfx9_sparse_matrix_opcodes, &gfx9_graphics_opcodes, &gfx9_integer_opcodes,
    &gfx9_bit_opcodes,           &gfx9_single_opcodes,   &gfx9_double_opcodes,
    &gfx9_half_opcodes,          &gfx9_division_opcodes, &gfx9_conversion_opcodes,
    &gfx9_comparison_opcodes,    &gfx9_dot_opcodes,      &gfx9_cross_lane_opcodes,
    &gfx9_lds_opcodes,           &gfx9_matrix_opcodes,   NULL,
};

static Buffer read_buffer(const uint32_t words[4])
{
    return (Buffer){
        .base = words[0] | (uint64_t)(words[1] & 0xffff) << 32,
        .stride = words[1] >> 16 & 0x3fff,
        .swizzled = words[1] >> 31,
        .records = words[2],
        .index_stride = 8U << (words[3] >> 21 & 3),
        .element_size = 4,
        .adds_lane = words[3] >> 23 & 1,
    };
}

const Family gfx9_family = {
    .tables = tables,
    .encoding_name = encoding_name,
    .decode = gfx9_decode,
    .read_buffer = read_buffer,
    .counter_capacities = {[VM_CNT] = 63, [EXP_CNT] = 7, [LGKM_CNT] = 15},
    .lds_counter = LGKM_CNT,
    .start_grid = gfx9_start_grid,
    .start_wave = gfx9_start_wave,
};
