/* Loads, stores and cache operations. */
#include "softgpu/isa/gfx9/opcodes.h"
#include "softgpu/isa/transpose.h"

static const char *const widths[] = {"dword", "dwordx2", "dwordx4", NULL};

static const Instruction scalar_memory_rows[] = {
    {"s_load_dword", SMEM, 0, &load_32},
    {"s_load_dwordx2", SMEM, 1, &load_64},
    {"s_load_dwordx4", SMEM, 2, &load_128},
    {"s_load_dwordx8", SMEM, 3, &load_256},
    {"s_load_dwordx16", SMEM, 4, &load_512},
    {"s_buffer_load_dword", SMEM, 8, &load_32, BUFFERED},
    {"s_buffer_load_dwordx2", SMEM, 9, &load_64, BUFFERED},
    {"s_buffer_load_dwordx4", SMEM, 10, &load_128, BUFFERED},
    {"s_buffer_load_dwordx8", SMEM, 11, &load_256, BUFFERED},
    {"s_buffer_load_dwordx16", SMEM, 12, &load_512, BUFFERED},
    {"s_store_dword", SMEM, 16, &store_32},
    {"s_store_dwordx2", SMEM, 17, &store_64},
    {"s_store_dwordx4", SMEM, 18, &store_128},
    {"s_buffer_store_dword", SMEM, 24, &store_32, BUFFERED},
    {"s_buffer_store_dwordx2", SMEM, 25, &store_64, BUFFERED},
    {"s_buffer_store_dwordx4", SMEM, 26, &store_128, BUFFERED},
    {"s_scratch_load_*", SMEM, 5, NULL, .variants = widths},
    {"s_scratch_store_*", SMEM, 21, NULL, .variants = widths},
    {"s_dcache_inv", SMEM, 32, &cache_invalidate},
    {"s_dcache_wb", SMEM, 33, &cache_write_back},
    {"s_dcache_inv_vol", SMEM, 34, &cache_invalidate},
    {"s_dcache_wb_vol", SMEM, 35, &cache_write_back},
    {"s_memtime", SMEM, 36, &shader_clock, NO_ADDRESS},
    {"s_memrealtime", SMEM, 37, &wall_clock, NO_ADDRESS},
    {"s_atc_probe", SMEM, 38, &nothing},
    {"s_atc_probe_buffer", SMEM, 39, &nothing},
    {"s_dcache_discard", SMEM, 40, &nothing},
    {"s_dcache_discard_x2", SMEM, 41, &nothing},
};

const OpcodeTable gfx9_scalar_memory_opcodes = OPCODE_TABLE("scalar memory", scalar_memory_rows);

enum { ANY = FLAT | GLOBAL | SCRATCH | MUBUF };

static const Instruction transfer_rows[] = {
    {"*_load_ubyte", ANY, 16, &load_8},
    {"*_load_sbyte", ANY, 17, &load_8, SIGNED},
    {"*_load_ushort", ANY, 18, &load_16},
    {"*_load_sshort", ANY, 19, &load_16, SIGNED},
    {"*_load_dword", ANY, 20, &load_32},
    {"*_load_dwordx2", ANY, 21, &load_64},
    {"*_load_dwordx3", ANY, 22, &load_96},
    {"*_load_dwordx4", ANY, 23, &load_128},
    {"*_store_byte", ANY, 24, &store_8},
    {"*_store_byte_d16_hi", ANY, 25, &store_8, HIGH_HALF},
    {"*_store_short", ANY, 26, &store_16},
    {"*_store_short_d16_hi", ANY, 27, &store_16, HIGH_HALF},
    {"*_store_dword", ANY, 28, &store_32},
    {"*_store_dwordx2", ANY, 29, &store_64},
    {"*_store_dwordx3", ANY, 30, &store_96},
    {"*_store_dwordx4", ANY, 31, &store_128},
    {"*_load_ubyte_d16", ANY, 32, &load_8, LOW_HALF},
    {"*_load_ubyte_d16_hi", ANY, 33, &load_8, HIGH_HALF},
    {"*_load_sbyte_d16", ANY, 34, &load_8, SIGNED | LOW_HALF},
    {"*_load_sbyte_d16_hi", ANY, 35, &load_8, SIGNED | HIGH_HALF},
    {"*_load_short_d16", ANY, 36, &load_16, LOW_HALF},
    {"*_load_short_d16_hi", ANY, 37, &load_16, HIGH_HALF},

    {"*_load_lds_ubyte", GLOBAL | SCRATCH, 38, &load_8, TO_LDS, FROM_CDNA3},
    {"*_load_lds_sbyte", GLOBAL | SCRATCH, 39, &load_8, TO_LDS | SIGNED, FROM_CDNA3},
    {"*_load_lds_ushort", GLOBAL | SCRATCH, 40, &load_16, TO_LDS, FROM_CDNA3},
    {"*_load_lds_sshort", GLOBAL | SCRATCH, 41, &load_16, TO_LDS | SIGNED, FROM_CDNA3},
    {"*_load_lds_dword", GLOBAL | SCRATCH, 42, &load_32, TO_LDS, FROM_CDNA3},
    {"global_load_lds_dwordx4", GLOBAL, 125, &load_128, TO_LDS, FROM_CDNA4},
    {"global_load_lds_dwordx3", GLOBAL, 126, &load_96, TO_LDS, FROM_CDNA4},
    {"buffer_store_lds_dword", MUBUF, 61, NULL, .needs = CDNA2_ONLY},

    {"buffer_wbl2", MUBUF, 40, &cache_write_back, OF_L2},
    {"buffer_invl2", MUBUF, 41, &cache_invalidate, OF_L2, CDNA2_ONLY},
    {"buffer_inv", MUBUF, 41, &cache_invalidate, .needs = FROM_CDNA3},
    {"buffer_wbinvl1", MUBUF, 62, &cache_invalidate, .needs = CDNA2_ONLY},
    {"buffer_wbinvl1_vol", MUBUF, 63, &cache_invalidate, .needs = CDNA2_ONLY},

    {"ds_write_b8", DS, 30, &store_8},
    {"ds_write_b8_d16_hi", DS, 84, &store_8, HIGH_HALF},
    {"ds_write_b16", DS, 31, &store_16},
    {"ds_write_b16_d16_hi", DS, 85, &store_16, HIGH_HALF},
    {"ds_write_b32", DS, 13, &store_32},
    {"ds_write2_b32", DS, 14, &store_32, TWICE},
    {"ds_write2st64_b32", DS, 15, &store_32, TWICE | TIMES_64},
    {"ds_write_b64", DS, 77, &store_64},
    {"ds_write2_b64", DS, 78, &store_64, TWICE},
    {"ds_write2st64_b64", DS, 79, &store_64, TWICE | TIMES_64},
    {"ds_write_b96", DS, 222, &store_96},
    {"ds_write_b128", DS, 223, &store_128},
    {"ds_read_i8", DS, 57, &load_8, SIGNED},
    {"ds_read_u8", DS, 58, &load_8},
    {"ds_read_i16", DS, 59, &load_16, SIGNED},
    {"ds_read_u16", DS, 60, &load_16},
    {"ds_read_u8_d16", DS, 86, &load_8, LOW_HALF},
    {"ds_read_u8_d16_hi", DS, 87, &load_8, HIGH_HALF},
    {"ds_read_i8_d16", DS, 88, &load_8, SIGNED | LOW_HALF},
    {"ds_read_i8_d16_hi", DS, 89, &load_8, SIGNED | HIGH_HALF},
    {"ds_read_u16_d16", DS, 90, &load_16, LOW_HALF},
    {"ds_read_u16_d16_hi", DS, 91, &load_16, HIGH_HALF},
    {"ds_read_b32", DS, 54, &load_32},
    {"ds_read2_b32", DS, 55, &load_32, TWICE},
    {"ds_read2st64_b32", DS, 56, &load_32, TWICE | TIMES_64},
    {"ds_read_b64", DS, 118, &load_64},
    {"ds_read2_b64", DS, 119, &load_64, TWICE},
    {"ds_read2st64_b64", DS, 120, &load_64, TWICE | TIMES_64},
    {"ds_read_b96", DS, 254, &load_96},
    {"ds_read_b128", DS, 255, &load_128},
};

const OpcodeTable gfx9_transfer_opcodes = OPCODE_TABLE("loads and stores", transfer_rows);

static const Instruction lds_rows[] = {
    {"ds_write_addtid_b32", DS, 29, &lds_write_by_lane, NO_ADDRESS},
    {"ds_read_addtid_b32", DS, 182, &lds_read_by_lane, NO_ADDRESS},
    {"ds_consume", DS, 189, &lds_consume, RETURNS | NO_ADDRESS},
    {"ds_append", DS, 190, &lds_append, RETURNS | NO_ADDRESS},
    {"ds_read_b64_tr_b4", DS, 224, &transposed_lds_4, .needs = FROM_CDNA4},
    {"ds_read_b96_tr_b6", DS, 225, &transposed_lds_6, .needs = FROM_CDNA4},
    {"ds_read_b64_tr_b8", DS, 226, &transposed_lds_8, .needs = FROM_CDNA4},
    {"ds_read_b64_tr_b16", DS, 227, &transposed_lds_16, .needs = FROM_CDNA4},
};

const OpcodeTable gfx9_lds_opcodes = OPCODE_TABLE("LDS counters and transposes", lds_rows);
