/* Integer arithmetic. A name that ends in "sat" is what the clamp bit makes of an instruction. */
#include "softgpu/isa/vector/lanewise.h"

static inline uint32_t u24(uint32_t value)
{
    return value & 0xffffff;
}

static inline int64_t i24(uint32_t value)
{
    return sign_extend(value, 24);
}

#define MEDIAN(a, b, c) GREATER(LESSER(a, b), LESSER(GREATER(a, b), c))

BINARY(add_32, U32, U32, U32, a + b);
BINARY(sub_32, U32, U32, U32, a - b);
BINARY(subrev_32, U32, U32, U32, b - a);
BINARY(add_u32_sat, U32, U32, U32, a + LESSER(b, ~a));
BINARY(sub_u32_sat, U32, U32, U32, a - LESSER(a, b));
BINARY(subrev_u32_sat, U32, U32, U32, b - LESSER(a, b));
BINARY(add_i32_sat, I32, I32, I32, saturate_i32((int64_t)a + b));
BINARY(sub_i32_sat, I32, I32, I32, saturate_i32((int64_t)a - b));
TERNARY(add3, U32, U32, U32, U32, a + b + c);
TERNARY(xor_add, U32, U32, U32, U32, (a ^ b) + c);
TERNARY(shift_add, U32, U32, U32, U32, (a << (b & 31)) + c);
TERNARY(add_shift, U32, U32, U32, U32, (a + b) << (c & 31));
TERNARY(shift_add_64, U64, U64, U32, U64, (a << (b & 7)) + c);

CARRYING(add_co, U32, U32, U32, NONE, a + b, result < a);
CARRYING(sub_co, U32, U32, U32, NONE, a - b, b > a);
CARRYING(subrev_co, U32, U32, U32, NONE, b - a, a > b);
CARRYING(add_co_sat, U32, U32, U32, NONE, a + LESSER(b, ~a), b > ~a);
CARRYING(sub_co_sat, U32, U32, U32, NONE, a - LESSER(a, b), b > a);
CARRYING(subrev_co_sat, U32, U32, U32, NONE, b - LESSER(a, b), a > b);
CARRYING(addc, U32, U32, U32, MASK, a + b + c, (result < a) | (c & (result == a)));
CARRYING(subb, U32, U32, U32, MASK, a - b - c, (b > a) | (c & (a == b)));
CARRYING(subbrev, U32, U32, U32, MASK, b - a - c, (a > b) | (c & (a == b)));

BINARY(mul_32, U32, U32, U32, (a * b));
BINARY(mul_hi_u32, U32, U32, U32, ((uint64_t)a * b) >> 32);
BINARY(mul_hi_i32, I32, I32, I32, ((int64_t)a * b) >> 32);
BINARY(mul_u24, U32, U32, U32, u24(a) * u24(b));
BINARY(mul_i24, U32, U32, U32, i24(a) * i24(b));
BINARY(mul_u24_sat, U32, U32, U32, saturate_u32((uint64_t)u24(a) * u24(b)));
BINARY(mul_i24_sat, I32, U32, U32, saturate_i32(i24(a) * i24(b)));
BINARY(mul_hi_u24, U32, U32, U32, ((uint64_t)u24(a) * u24(b)) >> 32);
BINARY(mul_hi_i24, U32, U32, U32, (i24(a) * i24(b)) >> 32);
TERNARY(mad_u24, U32, U32, U32, U32, u24(a) * u24(b) + c);
TERNARY(mad_i24, U32, U32, U32, I32, i24(a) * i24(b) + c);
TERNARY(mad_u24_sat, U32, U32, U32, U32, saturate_u32((uint64_t)u24(a) * u24(b) + c));
TERNARY(mad_i24_sat, I32, U32, U32, I32, saturate_i32(i24(a) * i24(b) + c));
TERNARY(mad_u32_u16, U32, U16, U16, U32, (a * b) + c);
TERNARY(mad_i32_i16, U32, I16, I16, U32, (uint32_t)(a * b) + c);
TERNARY(mad_u32_u16_sat, U32, U16, U16, U32, saturate_u32((uint64_t)a *b + c));
TERNARY(mad_i32_i16_sat, I32, I16, I16, I32, saturate_i32((int64_t)a *b + c));
CARRYING(mad_u64, U64, U32, U32, U64, ((uint64_t)a * b) + c, result < c);
/* The carry is bit 64 of the signed sum. */
CARRYING(mad_i64, U64, I32, I32, I64, (uint64_t)((int64_t)a * b) + (uint64_t)c,
         c < -((int64_t)a * b));

BINARY(min_i32, I32, I32, I32, LESSER(a, b));
BINARY(max_i32, I32, I32, I32, GREATER(a, b));
BINARY(min_u32, U32, U32, U32, LESSER(a, b));
BINARY(max_u32, U32, U32, U32, GREATER(a, b));
TERNARY(min3_i32, I32, I32, I32, I32, LESSER(LESSER(a, b), c));
TERNARY(max3_i32, I32, I32, I32, I32, GREATER(GREATER(a, b), c));
TERNARY(med3_i32, I32, I32, I32, I32, MEDIAN(a, b, c));
TERNARY(min3_u32, U32, U32, U32, U32, LESSER(LESSER(a, b), c));
TERNARY(max3_u32, U32, U32, U32, U32, GREATER(GREATER(a, b), c));
TERNARY(med3_u32, U32, U32, U32, U32, MEDIAN(a, b, c));

BINARY(add_16, U16, U16, U16, a + b);
BINARY(sub_16, U16, U16, U16, a - b);
BINARY(subrev_16, U16, U16, U16, b - a);
BINARY(mul_16, U16, U16, U16, (a * b));
TERNARY(mad_16, U16, U16, U16, U16, (a * b) + c);
BINARY(add_u16_sat, U16, U16, U16, LESSER(a + b, UINT16_MAX));
BINARY(sub_u16_sat, U16, U16, U16, a - LESSER(a, b));
BINARY(subrev_u16_sat, U16, U16, U16, b - LESSER(a, b));
TERNARY(mad_u16_sat, U16, U16, U16, U16, LESSER(a *b + c, UINT16_MAX));
BINARY(add_i16_sat, I16, I16, I16, clamp_i32(a + b, INT16_MIN, INT16_MAX));
BINARY(sub_i16_sat, I16, I16, I16, clamp_i32(a - b, INT16_MIN, INT16_MAX));
TERNARY(mad_i16_sat, I16, I16, I16, I16, clamp_i32(a *b + c, INT16_MIN, INT16_MAX));
BINARY(min_i16, I16, I16, I16, LESSER(a, b));
BINARY(max_i16, I16, I16, I16, GREATER(a, b));
BINARY(min_u16, U16, U16, U16, LESSER(a, b));
BINARY(max_u16, U16, U16, U16, GREATER(a, b));
TERNARY(min3_i16, I16, I16, I16, I16, LESSER(LESSER(a, b), c));
TERNARY(max3_i16, I16, I16, I16, I16, GREATER(GREATER(a, b), c));
TERNARY(med3_i16, I16, I16, I16, I16, MEDIAN(a, b, c));
TERNARY(min3_u16, U16, U16, U16, U16, LESSER(LESSER(a, b), c));
TERNARY(max3_u16, U16, U16, U16, U16, GREATER(GREATER(a, b), c));
TERNARY(med3_u16, U16, U16, U16, U16, MEDIAN(a, b, c));

static const Instruction rows[] = {
    {"v_add_u32", VOP2, 52, &add_32, .saturating = &add_u32_sat},
    {"v_sub_u32", VOP2, 53, &sub_32, .saturating = &sub_u32_sat},
    {"v_subrev_u32", VOP2, 54, &subrev_32, .saturating = &subrev_u32_sat},
    {"v_add_i32", VOP3, 668, &add_32, .saturating = &add_i32_sat},
    {"v_sub_i32", VOP3, 669, &sub_32, .saturating = &sub_i32_sat},
    {"v_add3_u32", VOP3, 511, &add3},
    {"v_xad_u32", VOP3, 499, &xor_add},
    {"v_lshl_add_u32", VOP3, 509, &shift_add},
    {"v_add_lshl_u32", VOP3, 510, &add_shift},
    {"v_lshl_add_u64", VOP3, 520, &shift_add_64, .only = FROM_GFX942},
    {"v_add_co_u32", VOP2, 25, &add_co, .saturating = &add_co_sat},
    {"v_sub_co_u32", VOP2, 26, &sub_co, .saturating = &sub_co_sat},
    {"v_subrev_co_u32", VOP2, 27, &subrev_co, .saturating = &subrev_co_sat},
    {"v_addc_co_u32", VOP2, 28, &addc},
    {"v_subb_co_u32", VOP2, 29, &subb},
    {"v_subbrev_co_u32", VOP2, 30, &subbrev},

    {"v_mul_lo_u32", VOP3, 645, &mul_32},
    {"v_mul_hi_u32", VOP3, 646, &mul_hi_u32},
    {"v_mul_hi_i32", VOP3, 647, &mul_hi_i32},
    {"v_mul_i32_i24", VOP2, 6, &mul_i24, .saturating = &mul_i24_sat},
    {"v_mul_hi_i32_i24", VOP2, 7, &mul_hi_i24},
    {"v_mul_u32_u24", VOP2, 8, &mul_u24, .saturating = &mul_u24_sat},
    {"v_mul_hi_u32_u24", VOP2, 9, &mul_hi_u24},
    {"v_mad_i32_i24", VOP3, 450, &mad_i24, .saturating = &mad_i24_sat},
    {"v_mad_u32_u24", VOP3, 451, &mad_u24, .saturating = &mad_u24_sat},
    {"v_mad_u32_u16", VOP3, 497, &mad_u32_u16, .saturating = &mad_u32_u16_sat},
    {"v_mad_i32_i16", VOP3, 498, &mad_i32_i16, .saturating = &mad_i32_i16_sat},
    {"v_mad_u64_u32", VOP3, 488, &mad_u64},
    {"v_mad_i64_i32", VOP3, 489, &mad_i64},

    {"v_min_i32", VOP2, 12, &min_i32},
    {"v_max_i32", VOP2, 13, &max_i32},
    {"v_min_u32", VOP2, 14, &min_u32},
    {"v_max_u32", VOP2, 15, &max_u32},
    {"v_min3_i32", VOP3, 465, &min3_i32},
    {"v_min3_u32", VOP3, 466, &min3_u32},
    {"v_max3_i32", VOP3, 468, &max3_i32},
    {"v_max3_u32", VOP3, 469, &max3_u32},
    {"v_med3_i32", VOP3, 471, &med3_i32},
    {"v_med3_u32", VOP3, 472, &med3_u32},

    {"v_add_u16", VOP2, 38, &add_16, .saturating = &add_u16_sat},
    {"v_sub_u16", VOP2, 39, &sub_16, .saturating = &sub_u16_sat},
    {"v_subrev_u16", VOP2, 40, &subrev_16, .saturating = &subrev_u16_sat},
    {"v_add_i16", VOP3, 670, &add_16, KEEPS_HALF, .saturating = &add_i16_sat},
    {"v_sub_i16", VOP3, 671, &sub_16, KEEPS_HALF, .saturating = &sub_i16_sat},
    {"v_mul_lo_u16", VOP2, 41, &mul_16},
    {"v_mad_legacy_u16", VOP3, 491, &mad_16, .saturating = &mad_u16_sat},
    {"v_mad_legacy_i16", VOP3, 492, &mad_16, .saturating = &mad_i16_sat},
    {"v_mad_u16", VOP3, 516, &mad_16, KEEPS_HALF, .saturating = &mad_u16_sat},
    {"v_mad_i16", VOP3, 517, &mad_16, KEEPS_HALF, .saturating = &mad_i16_sat},
    {"v_max_u16", VOP2, 47, &max_u16},
    {"v_max_i16", VOP2, 48, &max_i16},
    {"v_min_u16", VOP2, 49, &min_u16},
    {"v_min_i16", VOP2, 50, &min_i16},
    {"v_min3_i16", VOP3, 501, &min3_i16, KEEPS_HALF},
    {"v_min3_u16", VOP3, 502, &min3_u16, KEEPS_HALF},
    {"v_max3_i16", VOP3, 504, &max3_i16, KEEPS_HALF},
    {"v_max3_u16", VOP3, 505, &max3_u16, KEEPS_HALF},
    {"v_med3_i16", VOP3, 507, &med3_i16, KEEPS_HALF},
    {"v_med3_u16", VOP3, 508, &med3_u16, KEEPS_HALF},

    {"v_pk_mad_i16", VOP3P, 0, &mad_16, PACKED, .saturating = &mad_i16_sat},
    {"v_pk_mul_lo_u16", VOP3P, 1, &mul_16, PACKED},
    {"v_pk_add_i16", VOP3P, 2, &add_16, PACKED, .saturating = &add_i16_sat},
    {"v_pk_sub_i16", VOP3P, 3, &sub_16, PACKED, .saturating = &sub_i16_sat},
    {"v_pk_max_i16", VOP3P, 7, &max_i16, PACKED},
    {"v_pk_min_i16", VOP3P, 8, &min_i16, PACKED},
    {"v_pk_mad_u16", VOP3P, 9, &mad_16, PACKED, .saturating = &mad_u16_sat},
    {"v_pk_add_u16", VOP3P, 10, &add_16, PACKED, .saturating = &add_u16_sat},
    {"v_pk_sub_u16", VOP3P, 11, &sub_16, PACKED, .saturating = &sub_u16_sat},
    {"v_pk_max_u16", VOP3P, 12, &max_u16, PACKED},
    {"v_pk_min_u16", VOP3P, 13, &min_u16, PACKED},
};

const Family ON_PATH(integer_family) = FAMILY("integer arithmetic", rows);
