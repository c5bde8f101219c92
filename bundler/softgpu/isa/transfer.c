/* The vector loads and stores. Finding their addresses and moving the data is in vector/. */
#include "softgpu/isa/access.h"
#include "softgpu/isa/set.h"

const Operation load_8 = {.access = ACCESS_READ, .size = 1};
const Operation load_16 = {.access = ACCESS_READ, .size = 2};
const Operation load_32 = {.access = ACCESS_READ, .size = 4};
const Operation load_64 = {.access = ACCESS_READ, .size = 8};
const Operation load_96 = {.access = ACCESS_READ, .size = 12};
const Operation load_128 = {.access = ACCESS_READ, .size = 16};
const Operation store_8 = {.access = ACCESS_WRITE, .size = 1, .data_count = 1};
const Operation store_16 = {.access = ACCESS_WRITE, .size = 2, .data_count = 1};
const Operation store_32 = {.access = ACCESS_WRITE, .size = 4, .data_count = 1};
const Operation store_64 = {.access = ACCESS_WRITE, .size = 8, .data_count = 1};
const Operation store_96 = {.access = ACCESS_WRITE, .size = 12, .data_count = 1};
const Operation store_128 = {.access = ACCESS_WRITE, .size = 16, .data_count = 1};

/* There are no caches to write back or invalidate, but the host may still reorder. */
static Op *order_memory(Wave *wave, Op *op)
{
    (void)wave;
    atomic_thread_fence(memory_order_seq_cst);
    return op + 1;
}

const Operation fence = {order_memory};

enum { ANY = FLAT | GLOBAL | SCRATCH | MUBUF };

static const Instruction rows[] = {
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

    {"*_load_lds_ubyte", GLOBAL | SCRATCH, 38, &load_8, TO_LDS, FROM_GFX942},
    {"*_load_lds_sbyte", GLOBAL | SCRATCH, 39, &load_8, TO_LDS | SIGNED, FROM_GFX942},
    {"*_load_lds_ushort", GLOBAL | SCRATCH, 40, &load_16, TO_LDS, FROM_GFX942},
    {"*_load_lds_sshort", GLOBAL | SCRATCH, 41, &load_16, TO_LDS | SIGNED, FROM_GFX942},
    {"*_load_lds_dword", GLOBAL | SCRATCH, 42, &load_32, TO_LDS, FROM_GFX942},
    {"global_load_lds_dwordx4", GLOBAL, 125, &load_128, TO_LDS, GFX950},
    {"global_load_lds_dwordx3", GLOBAL, 126, &load_96, TO_LDS, GFX950},
    {"buffer_store_lds_dword", MUBUF, 61, NULL, .only = GFX90A},

    {"buffer_wbl2", MUBUF, 40, &fence},
    {"buffer_invl2", MUBUF, 41, &fence, .only = GFX90A},
    {"buffer_inv", MUBUF, 41, &fence, .only = FROM_GFX942},
    {"buffer_wbinvl1", MUBUF, 62, &fence, .only = GFX90A},
    {"buffer_wbinvl1_vol", MUBUF, 63, &fence, .only = GFX90A},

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

const Family transfer_family = FAMILY("loads and stores", rows);
