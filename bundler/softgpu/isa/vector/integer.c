/* Integer arithmetic. A name that ends in "sat" is what the clamp bit makes of an instruction. */
#include "softgpu/isa/vector/wide.h"

static inline uint32_t u24(uint32_t value)
{
    return value & 0xffffff;
}

static inline int64_t i24(uint32_t value)
{
    return sign_extend(value, 24);
}

/* Of an addition or a subtraction that may have had a carry into it. */

static inline bool carries(uint32_t a, uint32_t b, uint32_t sum)
{
    return (int32_t)((a & b) | ((a | b) & ~sum)) < 0;
}

static inline bool borrows(uint32_t a, uint32_t b, uint32_t difference)
{
    return carries(~a, b, ~difference);
}

#define MEDIAN(a, b, c) GREATER(LESSER(a, b), LESSER(GREATER(a, b), c))

BINARY(vector_add_32, U32, U32, U32, a + b);
BINARY(vector_sub_32, U32, U32, U32, a - b);
BINARY(vector_subrev_32, U32, U32, U32, b - a);
BINARY(vector_add_u32_sat, U32, U32, U32, a + LESSER(b, ~a));
BINARY(vector_sub_u32_sat, U32, U32, U32, a - LESSER(a, b));
BINARY(vector_subrev_u32_sat, U32, U32, U32, b - LESSER(a, b));
BINARY(vector_add_i32_sat, I32, I32, I32, saturate_i32((int64_t)a + b));
BINARY(vector_sub_i32_sat, I32, I32, I32, saturate_i32((int64_t)a - b));
TERNARY(vector_add3, U32, U32, U32, U32, a + b + c);
TERNARY(vector_xor_add, U32, U32, U32, U32, (a ^ b) + c);
TERNARY(vector_shift_add, U32, U32, U32, U32, (a << (b & 31)) + c);
TERNARY(vector_add_shift, U32, U32, U32, U32, (a + b) << (c & 31));
WIDE(vector_shift_add_64, U64, U64, U32, U64, (a << (b & 7)) + c);

CARRYING(vector_add_co, U32, U32, U32, NONE, a + b, result < a);
CARRYING(vector_sub_co, U32, U32, U32, NONE, a - b, b > a);
CARRYING(vector_subrev_co, U32, U32, U32, NONE, b - a, a > b);
CARRYING(vector_add_co_sat, U32, U32, U32, NONE, a + LESSER(b, ~a), b > ~a);
CARRYING(vector_sub_co_sat, U32, U32, U32, NONE, a - LESSER(a, b), b > a);
CARRYING(vector_subrev_co_sat, U32, U32, U32, NONE, b - LESSER(a, b), a > b);
CARRYING(vector_addc, U32, U32, U32, MASK, a + b + c, carries(a, b, result));
CARRYING(vector_subb, U32, U32, U32, MASK, a - b - c, borrows(a, b, result));
CARRYING(vector_subbrev, U32, U32, U32, MASK, b - a - c, borrows(b, a, result));

BINARY(vector_mul_32, U32, U32, U32, (a * b));
WIDE(vector_mul_hi_u32, U32, U32, U32, NONE, wide_product(a, b) >> 32);
WIDE(vector_mul_hi_i32, I32, I32, I32, NONE, (WideU64)wide_signed_product(a, b) >> 32);
BINARY(vector_mul_u24, U32, U32, U32, u24(a) * u24(b));
BINARY(vector_mul_i24, U32, U32, U32, (uint32_t)i24(a) * (uint32_t)i24(b));
BINARY(vector_mul_u24_sat, U32, U32, U32, saturate_u32((uint64_t)u24(a) * u24(b)));
BINARY(vector_mul_i24_sat, I32, U32, U32, saturate_i32(i24(a) * i24(b)));
BINARY(vector_mul_hi_u24, U32, U32, U32, ((uint64_t)u24(a) * u24(b)) >> 32);
BINARY(vector_mul_hi_i24, U32, U32, U32, (i24(a) * i24(b)) >> 32);
TERNARY(vector_mad_u24, U32, U32, U32, U32, u24(a) * u24(b) + c);
TERNARY(vector_mad_i24, U32, U32, U32, I32, (uint32_t)i24(a) * (uint32_t)i24(b) + (uint32_t)c);
TERNARY(vector_mad_u24_sat, U32, U32, U32, U32, saturate_u32((uint64_t)u24(a) * u24(b) + c));
TERNARY(vector_mad_i24_sat, I32, U32, U32, I32, saturate_i32(i24(a) * i24(b) + c));
TERNARY(vector_mad_u32_u16, U32, U16, U16, U32, (a * b) + c);
TERNARY(vector_mad_i32_i16, U32, I16, I16, U32, (uint32_t)(a * b) + c);
TERNARY(vector_mad_u32_u16_sat, U32, U16, U16, U32, saturate_u32((uint64_t)a *b + c));
TERNARY(vector_mad_i32_i16_sat, I32, I16, I16, I32, saturate_i32((int64_t)a *b + c));
WIDE_CARRYING(vector_mad_u64, U64, U32, U32, U64, wide_product(a, b) + c, result < c);
/* The carry is bit 64 of the signed sum. */
WIDE_CARRYING(vector_mad_i64, U64, I32, I32, I64, (WideU64)wide_signed_product(a, b) + (WideU64)c,
              c < -wide_signed_product(a, b));

BINARY(vector_min_i32, I32, I32, I32, LESSER(a, b));
BINARY(vector_max_i32, I32, I32, I32, GREATER(a, b));
BINARY(vector_min_u32, U32, U32, U32, LESSER(a, b));
BINARY(vector_max_u32, U32, U32, U32, GREATER(a, b));
TERNARY(vector_min3_i32, I32, I32, I32, I32, LESSER(LESSER(a, b), c));
TERNARY(vector_max3_i32, I32, I32, I32, I32, GREATER(GREATER(a, b), c));
TERNARY(vector_med3_i32, I32, I32, I32, I32, MEDIAN(a, b, c));
TERNARY(vector_min3_u32, U32, U32, U32, U32, LESSER(LESSER(a, b), c));
TERNARY(vector_max3_u32, U32, U32, U32, U32, GREATER(GREATER(a, b), c));
TERNARY(vector_med3_u32, U32, U32, U32, U32, MEDIAN(a, b, c));

BINARY(vector_add_16, U16, U16, U16, a + b);
BINARY(vector_sub_16, U16, U16, U16, a - b);
BINARY(vector_subrev_16, U16, U16, U16, b - a);
BINARY(vector_mul_16, U16, U16, U16, (a * b));
TERNARY(vector_mad_16, U16, U16, U16, U16, (a * b) + c);
BINARY(vector_add_u16_sat, U16, U16, U16, LESSER(a + b, UINT16_MAX));
BINARY(vector_sub_u16_sat, U16, U16, U16, a - LESSER(a, b));
BINARY(vector_subrev_u16_sat, U16, U16, U16, b - LESSER(a, b));
TERNARY(vector_mad_u16_sat, U16, U16, U16, U16, LESSER(a *b + c, UINT16_MAX));
BINARY(vector_add_i16_sat, I16, I16, I16, clamp_i32(a + b, INT16_MIN, INT16_MAX));
BINARY(vector_sub_i16_sat, I16, I16, I16, clamp_i32(a - b, INT16_MIN, INT16_MAX));
TERNARY(vector_mad_i16_sat, I16, I16, I16, I16, clamp_i32(a *b + c, INT16_MIN, INT16_MAX));
BINARY(vector_min_i16, I16, I16, I16, LESSER(a, b));
BINARY(vector_max_i16, I16, I16, I16, GREATER(a, b));
BINARY(vector_min_u16, U16, U16, U16, LESSER(a, b));
BINARY(vector_max_u16, U16, U16, U16, GREATER(a, b));
TERNARY(vector_min3_i16, I16, I16, I16, I16, LESSER(LESSER(a, b), c));
TERNARY(vector_max3_i16, I16, I16, I16, I16, GREATER(GREATER(a, b), c));
TERNARY(vector_med3_i16, I16, I16, I16, I16, MEDIAN(a, b, c));
TERNARY(vector_min3_u16, U16, U16, U16, U16, LESSER(LESSER(a, b), c));
TERNARY(vector_max3_u16, U16, U16, U16, U16, GREATER(GREATER(a, b), c));
TERNARY(vector_med3_u16, U16, U16, U16, U16, MEDIAN(a, b, c));

/* A product of two slopes is a curve. */
#define IS_STRAIGHT ((is_level(a) || is_level(b)) && has_small_steps(result))
#define IS_LEVEL ((is_level(a) || is_level(b)) && is_level(result))

KEEPS_RAMPS(vector_add_32, true);
KEEPS_RAMPS(vector_sub_32, true);
KEEPS_RAMPS(vector_subrev_32, true);
KEEPS_RAMPS(vector_add3, true);
KEEPS_RAMPS(vector_shift_add, is_level(b) && has_small_steps(result));
KEEPS_RAMPS(vector_add_shift, is_level(c) && has_small_steps(result));
KEEPS_RAMPS(vector_shift_add_64, is_level(b) && has_small_steps(result));
KEEPS_RAMPS(vector_add_co, true);
KEEPS_RAMPS(vector_sub_co, true);
KEEPS_RAMPS(vector_addc, true);
KEEPS_RAMPS(vector_subb, true);
KEEPS_RAMPS(vector_mul_32, IS_STRAIGHT);
KEEPS_RAMPS(vector_mul_hi_u32, IS_LEVEL);
KEEPS_RAMPS(vector_mul_hi_i32, IS_LEVEL);
KEEPS_RAMPS(vector_mul_u24, IS_STRAIGHT);
KEEPS_RAMPS(vector_mul_i24, IS_STRAIGHT);
KEEPS_RAMPS(vector_mad_u24, IS_STRAIGHT);
KEEPS_RAMPS(vector_mad_i24, IS_STRAIGHT);
KEEPS_RAMPS(vector_mad_u64, IS_STRAIGHT);
KEEPS_RAMPS(vector_mad_i64, IS_STRAIGHT);
KEEPS_RAMPS(vector_min_i32, is_either(result, a, b));
KEEPS_RAMPS(vector_max_i32, is_either(result, a, b));
KEEPS_RAMPS(vector_min_u32, is_either(result, a, b));
KEEPS_RAMPS(vector_max_u32, is_either(result, a, b));
