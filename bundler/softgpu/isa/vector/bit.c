/* Moves, logic, shifts and bit fields. */
#include "softgpu/isa/vector/wide.h"

/* Of the highest one. A conversion finds it, once the bit below cannot round it up. */
static inline int32_t top_place(uint32_t value)
{
    int32_t exponent = (int32_t)(f32_bits((float)(int32_t)(value & ~(value >> 1))) >> 23) - 127;
    return (int32_t)value < 0 ? 31 : exponent;
}

static inline int32_t leading_zeros(uint32_t value)
{
    return value ? 31 - top_place(value) : -1;
}

static inline int32_t signed_field(int32_t value, uint32_t offset, uint32_t width)
{
    return width ? sign_extend((uint32_t)(value >> offset), width) : 0;
}

/* The low word of the pair, shifted right by 0 to 31. */
static inline uint32_t funnel(uint32_t high, uint32_t low, uint32_t shift)
{
    return low >> shift | high << 1 << (31 - shift);
}

/* Selectors 0 to 7 name a byte, 8 to 11 the sign of a 16-bit part, 12 zeros and the rest ones. */
static inline uint32_t permute_bytes(uint32_t high, uint32_t low, uint32_t selectors)
{
    uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        int32_t selector = (int32_t)(selectors >> shift & 0xff);
        uint32_t byte = (selector & 4 ? high : low) >> 8 * (selector & 3);
        uint32_t sign = (selector & 2 ? high : low) >> (16 * (selector & 1) + 15) & 1;
        uint32_t filler = selector < 12 ? sign : selector > 12;
        result |= ((selector < 8 ? byte : -filler) & 0xff) << shift;
    }
    return result;
}

/* Bit 4a + 2b + c of `table` is the result for those bits of the sources. */
static inline uint32_t look_up(uint64_t table, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t result = 0;
    for (unsigned row = 0; row < 8; row++) {
        uint32_t matches = (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
        result |= matches & -(uint32_t)(table >> row & 1);
    }
    return result;
}

UNARY(vector_move_16, U16, U16, a);
UNARY(vector_move_32, U32, U32, a);
WIDE(vector_move_64, U64, U64, NONE, NONE, a);
TERNARY(vector_choose_16, U16, U16, U16, MASK, c ? b : a);
TERNARY(vector_choose, U32, U32, U32, MASK, c ? b : a);

UNARY(vector_not_16, U16, U16, ~a);
BINARY(vector_and_16, U16, U16, U16, (a & b));
BINARY(vector_or_16, U16, U16, U16, a | b);
BINARY(vector_xor_16, U16, U16, U16, a ^ b);
UNARY(vector_not_32, U32, U32, ~a);
BINARY(vector_and_32, U32, U32, U32, (a & b));
BINARY(vector_or_32, U32, U32, U32, a | b);
BINARY(vector_xor_32, U32, U32, U32, a ^ b);
BINARY(vector_xnor_32, U32, U32, U32, ~(a ^ b));
TERNARY(vector_and_or, U32, U32, U32, U32, (a & b) | c);
TERNARY(vector_or3, U32, U32, U32, U32, a | b | c);
TERNARY(vector_xor3, U32, U32, U32, U32, a ^ b ^ c);
TERNARY(vector_insert, U32, U32, U32, U32, (a & b) | (~a & c));
TERNARY(vector_any_logic_32, U32, U32, U32, U32, look_up(extra, a, b, c));
TERNARY(vector_any_logic_16, U16, U16, U16, U16, look_up(extra, a, b, c));

BINARY(vector_left_16, U16, U16, U16, b << (a & 15));
BINARY(vector_right_u16, U16, U16, U16, b >> (a & 15));
BINARY(vector_right_i16, I16, U16, I16, b >> (a & 15));
BINARY(vector_left_32, U32, U32, U32, b << (a & 31));
BINARY(vector_right_u32, U32, U32, U32, b >> (a & 31));
BINARY(vector_right_i32, I32, U32, I32, b >> (a & 31));
WIDE(vector_left_64, U64, U32, U64, NONE, b << (a & 63));
WIDE(vector_right_u64, U64, U32, U64, NONE, b >> (a & 63));
WIDE(vector_right_i64, I64, U32, I64, NONE, b >> (WideI64)(a & 63));
TERNARY(vector_left_or, U32, U32, U32, U32, a << (b & 31) | c);
TERNARY(vector_align_bits, U32, U32, U32, U32, funnel(a, b, c & 31));
TERNARY(vector_align_bytes, U32, U32, U32, U32, funnel(a, b, 8 * (c & 3)));
TERNARY(vector_permute, U32, U32, U32, U32, permute_bytes(a, b, c));

TERNARY(vector_field_u32, U32, U32, U32, U32, low_bits(a >> (b & 31), c & 31));
TERNARY(vector_field_i32, I32, I32, U32, U32, signed_field(a, b & 31, c & 31));
BINARY(vector_field_mask, U32, U32, U32, low_bits(UINT32_MAX, a & 31) << (b & 31));
UNARY(vector_reverse, U32, U32, reverse_bits(a));
UNARY(vector_leading, I32, U32, leading_zeros(a));
UNARY(vector_leading_signs, I32, I32, leading_zeros((uint32_t)(a ^ a >> 31)));
UNARY(vector_trailing, I32, U32, a ? top_place(a & -a) : -1);
BINARY(vector_count, U32, U32, U32, count_ones(a) + b);
BINARY(vector_count_below_low, U32, U32, U32, count_ones(lane < 32 ? low_bits(a, lane) : a) + b);
BINARY(vector_count_below_high, U32, U32, U32,
       count_ones(lane < 32 ? 0 : low_bits(a, lane - 32)) + b);
UNARY(vector_shift_with_feedback, U32, U32, a << 1 ^ (a >> 31 ? 197 : 0));

KEEPS_RAMPS(vector_move_32, true);
KEEPS_RAMPS(vector_move_64, true);
KEEPS_RAMPS(vector_choose, true);
KEEPS_RAMPS(vector_not_32, true);
KEEPS_RAMPS(vector_and_32, mix_evenly(a, b));
KEEPS_RAMPS(vector_or_32, mix_evenly(a, b));
KEEPS_RAMPS(vector_xor_32, mix_evenly(a, b));
KEEPS_RAMPS(vector_left_32, is_level(a) && has_small_steps(result));
KEEPS_RAMPS(vector_right_u32, is_level(a) && is_level(result));
KEEPS_RAMPS(vector_right_i32, is_level(a) && is_level(result));
/* A shift below 32 loses no bit that changes. */
KEEPS_RAMPS(vector_left_64, ends_are_zero(changed_bits(a) | (a & 32)));
KEEPS_RAMPS(vector_left_or, is_level(b) && has_small_steps(a << (b & 31)) &&
                                is_gentle(a << (b & 31)) && mix_evenly(a << (b & 31), c));
KEEPS_RAMPS(vector_field_u32, is_level(b) && is_level(c) && is_level(a >> (b & 31)));
