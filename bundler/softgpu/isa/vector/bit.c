/* Moves, logic, shifts and bit fields. */
#include "softgpu/isa/vector/lanewise.h"

static inline int32_t leading_zeros(uint32_t value)
{
    return value ? __builtin_clz(value) : -1;
}

static inline int32_t signed_field(int32_t value, uint32_t offset, uint32_t width)
{
    return width ? sign_extend((uint32_t)(value >> offset), width) : 0;
}

/* Selectors 0 to 7 name a byte, 8 to 11 the sign of a 16-bit part, 12 zeros and the rest ones. */
static inline uint32_t permute_bytes(uint64_t bytes, uint32_t selectors)
{
    uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        uint32_t selector = selectors >> shift & 0xff;
        uint32_t byte = (uint32_t)(bytes >> 8 * (selector & 7));
        uint32_t sign = (uint32_t)(bytes >> (16 * (selector & 3) + 15)) & 1;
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

UNARY(move_32, U32, U32, a);
UNARY(move_64, U64, U64, a);
TERNARY(choose, U32, U32, U32, MASK, c ? b : a);

UNARY(not_32, U32, U32, ~a);
BINARY(and_32, U32, U32, U32, (a & b));
BINARY(or_32, U32, U32, U32, a | b);
BINARY(xor_32, U32, U32, U32, a ^ b);
BINARY(xnor_32, U32, U32, U32, ~(a ^ b));
TERNARY(and_or, U32, U32, U32, U32, (a & b) | c);
TERNARY(or3, U32, U32, U32, U32, a | b | c);
TERNARY(insert, U32, U32, U32, U32, (a & b) | (~a & c));
TERNARY(any_logic_32, U32, U32, U32, U32, look_up(extra, a, b, c));
TERNARY(any_logic_16, U16, U16, U16, U16, look_up(extra, a, b, c));

BINARY(left_16, U16, U16, U16, b << (a & 15));
BINARY(right_u16, U16, U16, U16, b >> (a & 15));
BINARY(right_i16, I16, U16, I16, b >> (a & 15));
BINARY(left_32, U32, U32, U32, b << (a & 31));
BINARY(right_u32, U32, U32, U32, b >> (a & 31));
BINARY(right_i32, I32, U32, I32, b >> (a & 31));
BINARY(left_64, U64, U32, U64, b << (a & 63));
BINARY(right_u64, U64, U32, U64, b >> (a & 63));
BINARY(right_i64, I64, U32, I64, b >> (a & 63));
TERNARY(left_or, U32, U32, U32, U32, a << (b & 31) | c);
TERNARY(align_bits, U32, U32, U32, U32, ((uint64_t)a << 32 | b) >> (c & 31));
TERNARY(align_bytes, U32, U32, U32, U32, ((uint64_t)a << 32 | b) >> 8 * (c & 3));
TERNARY(permute, U32, U32, U32, U32, permute_bytes((uint64_t)a << 32 | b, c));

TERNARY(field_u32, U32, U32, U32, U32, low_bits(a >> (b & 31), c & 31));
TERNARY(field_i32, I32, I32, U32, U32, signed_field(a, b & 31, c & 31));
BINARY(field_mask, U32, U32, U32, low_bits(UINT32_MAX, a & 31) << (b & 31));
UNARY(reverse, U32, U32, reverse_bits(a));
UNARY(leading, I32, U32, leading_zeros(a));
UNARY(leading_signs, I32, I32, leading_zeros((uint32_t)(a ^ a >> 31)));
UNARY(trailing, I32, U32, a ? __builtin_ctz(a) : -1);
BINARY(count, U32, U32, U32, count_ones(a) + b);
BINARY(count_below_low, U32, U32, U32, count_ones(lane < 32 ? low_bits(a, lane) : a) + b);
BINARY(count_below_high, U32, U32, U32, count_ones(lane < 32 ? 0 : low_bits(a, lane - 32)) + b);
UNARY(shift_with_feedback, U32, U32, a << 1 ^ (a >> 31 ? 197 : 0));

static const Instruction rows[] = {
    {"v_mov_b32", VOP1, 1, &move_32},
    {"v_mov_b64", VOP1, 56, &move_64, .only = FROM_GFX942},
    {"v_pk_mov_b32", VOP3P, 51, &move_32, PACKED | GATHERS_PAIR},
    {"v_accvgpr_read_b32", VOP3P, 88, &move_32, FROM_AGPR},
    {"v_accvgpr_write_b32", VOP3P, 89, &move_32, TO_AGPR},
    {"v_accvgpr_mov_b32", VOP1, 82, &move_32, FROM_AGPR | TO_AGPR | NO_VOP3},
    {"v_cndmask_b32", VOP2, 0, &choose},

    {"v_not_b32", VOP1, 43, &not_32},
    {"v_and_b32", VOP2, 19, &and_32},
    {"v_or_b32", VOP2, 20, &or_32},
    {"v_xor_b32", VOP2, 21, &xor_32},
    {"v_xnor_b32", VOP2, 61, &xnor_32},
    {"v_and_or_b32", VOP3, 513, &and_or},
    {"v_or3_b32", VOP3, 514, &or3},
    {"v_bfi_b32", VOP3, 458, &insert},
    {"v_bitop3_b16", VOP3, 563, &any_logic_16, TRUTH_TABLE | KEEPS_HALF, GFX950},
    {"v_bitop3_b32", VOP3, 564, &any_logic_32, TRUTH_TABLE, GFX950},

    {"v_lshlrev_b16", VOP2, 42, &left_16},
    {"v_lshrrev_b16", VOP2, 43, &right_u16},
    {"v_ashrrev_i16", VOP2, 44, &right_i16},
    {"v_pk_lshlrev_b16", VOP3P, 4, &left_16, PACKED},
    {"v_pk_lshrrev_b16", VOP3P, 5, &right_u16, PACKED},
    {"v_pk_ashrrev_i16", VOP3P, 6, &right_i16, PACKED},
    {"v_lshrrev_b32", VOP2, 16, &right_u32},
    {"v_ashrrev_i32", VOP2, 17, &right_i32},
    {"v_lshlrev_b32", VOP2, 18, &left_32},
    {"v_lshlrev_b64", VOP3, 655, &left_64},
    {"v_lshrrev_b64", VOP3, 656, &right_u64},
    {"v_ashrrev_i64", VOP3, 657, &right_i64},
    {"v_lshl_or_b32", VOP3, 512, &left_or},
    {"v_alignbit_b32", VOP3, 462, &align_bits},
    {"v_alignbyte_b32", VOP3, 463, &align_bytes},
    {"v_perm_b32", VOP3, 493, &permute},

    {"v_bfe_u32", VOP3, 456, &field_u32},
    {"v_bfe_i32", VOP3, 457, &field_i32},
    {"v_bfm_b32", VOP3, 659, &field_mask},
    {"v_bfrev_b32", VOP1, 44, &reverse},
    {"v_ffbh_u32", VOP1, 45, &leading},
    {"v_ffbl_b32", VOP1, 46, &trailing},
    {"v_ffbh_i32", VOP1, 47, &leading_signs},
    {"v_bcnt_u32_b32", VOP3, 651, &count},
    {"v_mbcnt_lo_u32_b32", VOP3, 652, &count_below_low},
    {"v_mbcnt_hi_u32_b32", VOP3, 653, &count_below_high},
    {"v_prng_b32", VOP1, 88, &shift_with_feedback, .only = GFX950},
};

const Family ON_PATH(bit_family) = FAMILY("moves, logic and shifts", rows);
