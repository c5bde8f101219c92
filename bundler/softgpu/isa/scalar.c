/* The scalar ALU. */
#include "softgpu/isa/number.h"
#include "softgpu/isa/registers.h"
#include "softgpu/isa/set.h"

typedef uint32_t ScalarNONE, ScalarU32;
typedef int32_t ScalarI32;
typedef uint64_t ScalarU64;
typedef int64_t ScalarI64;

/* Defines an operation by two expressions of `a`, `b` and `scc`: its result, and then the new SCC,
 * which may also use `result`. In SOP1, `b` is the destination's old value. */
#define SCALAR(name, Result, A, B, value, condition)                                               \
    static Op *name##_execute(Wave *wave, Op *op)                                                  \
    {                                                                                              \
        Scalar##A a = (Scalar##A)wave_read(wave, &op->sources[0], type_words(TYPE_##A));           \
        Scalar##B b = (Scalar##B)wave_read(wave, &op->sources[1], type_words(TYPE_##B));           \
        bool scc = wave->scc;                                                                      \
        (void)a, (void)b, (void)scc;                                                               \
        Scalar##Result result = (Scalar##Result)(value);                                           \
        if (TYPE_##Result != TYPE_NONE)                                                            \
            wave_write(wave, op->destination, type_words(TYPE_##Result), (uint64_t)result);        \
        wave->scc = (condition);                                                                   \
        return op + 1;                                                                             \
    }                                                                                              \
    static const Operation name = {name##_execute, TYPE_##Result, {TYPE_##A, TYPE_##B}}

/* SCC says whether the result has any bit set. */
#define LOGICAL(name, Result, A, B, value) SCALAR(name, Result, A, B, value, result != 0)
#define COMPARE(name, A, B, condition) SCALAR(name, NONE, A, B, 0, condition)
/* EXEC becomes an expression of `a` and `exec`, and the result is its old value. */
#define SAVE_EXEC(name, value)                                                                     \
    SCALAR(name, U64, U64, NONE, exchange_exec(wave, value), wave_exec(wave) != 0)
#define EXEC wave_exec(wave)

static uint64_t exchange_exec(Wave *wave, uint64_t lanes)
{
    uint64_t old = wave_exec(wave);
    wave_set_pair(wave, SGPR_EXEC, lanes);
    return old;
}

static uint64_t set_exec(Wave *wave, uint64_t lanes)
{
    wave_set_pair(wave, SGPR_EXEC, lanes);
    return lanes;
}

static uint64_t ones(uint32_t width)
{
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

/* A field's width is in bits 16 to 22 of `control`. */
static uint64_t unsigned_field(uint64_t shifted, uint32_t control)
{
    return shifted & ones(control >> 16 & 0x7f);
}

static int64_t signed_field(int64_t shifted, uint32_t control)
{
    uint32_t width = LESSER(control >> 16 & 0x7f, 64);
    return width ? (int64_t)((uint64_t)shifted << (64 - width)) >> (64 - width) : 0;
}

static int lowest_one(uint64_t value)
{
    return value ? __builtin_ctzll(value) : -1;
}

static int leading_zeros(uint64_t value, int width)
{
    return value ? __builtin_clzll(value) - (64 - width) : -1;
}

/* Each group of four bits becomes `group` if it has a one, and takes `stride` bits. */
static uint64_t by_quads(uint64_t value, uint64_t group, unsigned stride)
{
    uint64_t result = 0;
    for (unsigned quad = 0; quad < 16; quad++)
        result |= value >> 4 * quad & 15 ? group << stride * quad : 0;
    return result;
}

static uint64_t double_each_bit(uint32_t value)
{
    uint64_t result = 0;
    for (unsigned bit = 0; bit < 32; bit++)
        result |= value >> bit & 1 ? UINT64_C(3) << 2 * bit : 0;
    return result;
}

static uint32_t magnitude(uint32_t value)
{
    return value >> 31 ? -value : value;
}

SCALAR(add_u32, U32, U32, U32, a + b, result < a);
SCALAR(sub_u32, U32, U32, U32, a - b, b > a);
SCALAR(add_i32, U32, U32, U32, a + b, (~(a ^ b) & (a ^ result)) >> 31);
SCALAR(sub_i32, U32, U32, U32, a - b, ((a ^ b) & (a ^ result)) >> 31);
SCALAR(addc_u32, U32, U32, U32, a + b + scc, ((uint64_t)a + b + scc) >> 32);
SCALAR(subb_u32, U32, U32, U32, a - b - scc, (uint64_t)b + scc > a);
SCALAR(min_i32, I32, I32, I32, LESSER(a, b), a < b);
SCALAR(min_u32, U32, U32, U32, LESSER(a, b), a < b);
SCALAR(max_i32, I32, I32, I32, GREATER(a, b), a > b);
SCALAR(max_u32, U32, U32, U32, GREATER(a, b), a > b);
SCALAR(mul_32, U32, U32, U32, (a * b), scc);
SCALAR(mul_hi_u32, U32, U32, U32, ((uint64_t)a * b) >> 32, scc);
SCALAR(mul_hi_i32, I32, I32, I32, ((int64_t)a * b) >> 32, scc);
SCALAR(shift_1_add, U32, U32, U32, (a << 1) + b, (((uint64_t)a << 1) + b) >> 32);
SCALAR(shift_2_add, U32, U32, U32, (a << 2) + b, (((uint64_t)a << 2) + b) >> 32);
SCALAR(shift_3_add, U32, U32, U32, (a << 3) + b, (((uint64_t)a << 3) + b) >> 32);
SCALAR(shift_4_add, U32, U32, U32, (a << 4) + b, (((uint64_t)a << 4) + b) >> 32);
LOGICAL(abs_i32, U32, U32, NONE, magnitude(a));
LOGICAL(absdiff_i32, U32, U32, U32, magnitude(a - b));

SCALAR(move_32, U32, U32, NONE, a, scc);
SCALAR(move_64, U64, U64, NONE, a, scc);
SCALAR(select_32, U32, U32, U32, scc ? a : b, scc);
SCALAR(select_64, U64, U64, U64, scc ? a : b, scc);
SCALAR(select_second, U32, U32, U32, scc ? b : a, scc);
SCALAR(extend_8, I32, U32, NONE, sign_extend(a, 8), scc);
SCALAR(extend_16, I32, U32, NONE, sign_extend(a, 16), scc);
SCALAR(pack_low_low, U32, U32, U32, (a & 0xffff) | b << 16, scc);
SCALAR(pack_low_high, U32, U32, U32, (a & 0xffff) | (b & 0xffff0000), scc);
SCALAR(pack_high_high, U32, U32, U32, a >> 16 | (b & 0xffff0000), scc);

LOGICAL(not_32, U32, U32, NONE, ~a);
LOGICAL(not_64, U64, U64, NONE, ~a);
LOGICAL(and_32, U32, U32, U32, (a & b));
LOGICAL(and_64, U64, U64, U64, (a & b));
LOGICAL(or_32, U32, U32, U32, a | b);
LOGICAL(or_64, U64, U64, U64, a | b);
LOGICAL(xor_32, U32, U32, U32, a ^ b);
LOGICAL(xor_64, U64, U64, U64, a ^ b);
LOGICAL(and_not_32, U32, U32, U32, a & ~b);
LOGICAL(and_not_64, U64, U64, U64, a & ~b);
LOGICAL(or_not_32, U32, U32, U32, a | ~b);
LOGICAL(or_not_64, U64, U64, U64, a | ~b);
LOGICAL(nand_32, U32, U32, U32, ~(a &b));
LOGICAL(nand_64, U64, U64, U64, ~(a &b));
LOGICAL(nor_32, U32, U32, U32, ~(a | b));
LOGICAL(nor_64, U64, U64, U64, ~(a | b));
LOGICAL(xnor_32, U32, U32, U32, ~(a ^ b));
LOGICAL(xnor_64, U64, U64, U64, ~(a ^ b));
LOGICAL(left_32, U32, U32, U32, a << (b & 31));
LOGICAL(left_64, U64, U64, U32, a << (b & 63));
LOGICAL(right_u32, U32, U32, U32, a >> (b & 31));
LOGICAL(right_u64, U64, U64, U32, a >> (b & 63));
LOGICAL(right_i32, I32, I32, U32, a >> (b & 31));
LOGICAL(right_i64, I64, I64, U32, a >> (b & 63));

LOGICAL(field_u32, U32, U32, U32, unsigned_field(a >> (b & 31), b));
LOGICAL(field_u64, U64, U64, U32, unsigned_field(a >> (b & 63), b));
LOGICAL(field_i32, I32, I32, U32, signed_field(a >> (b & 31), b));
LOGICAL(field_i64, I64, I64, U32, signed_field(a >> (b & 63), b));
SCALAR(mask_32, U32, U32, U32, ones(a & 31) << (b & 31), scc);
SCALAR(mask_64, U64, U32, U32, ones(a & 63) << (b & 63), scc);
SCALAR(clear_bit_32, U32, U32, U32, b & ~(1U << (a & 31)), scc);
SCALAR(clear_bit_64, U64, U32, U64, b & ~(UINT64_C(1) << (a & 63)), scc);
SCALAR(set_bit_32, U32, U32, U32, b | 1U << (a & 31), scc);
SCALAR(set_bit_64, U64, U32, U64, b | UINT64_C(1) << (a & 63), scc);
SCALAR(reverse_32, U32, U32, NONE, reverse_bits(a), scc);
SCALAR(reverse_64, U64, U64, NONE,
       (uint64_t)reverse_bits((uint32_t)a) << 32 | reverse_bits((uint32_t)(a >> 32)), scc);
SCALAR(replicate, U64, U32, NONE, double_each_bit(a), scc);
LOGICAL(zeros_32, I32, U32, NONE, __builtin_popcount(~a));
LOGICAL(zeros_64, I32, U64, NONE, __builtin_popcountll(~a));
LOGICAL(ones_32, I32, U32, NONE, __builtin_popcount(a));
LOGICAL(ones_64, I32, U64, NONE, __builtin_popcountll(a));
SCALAR(first_zero_32, I32, U32, NONE, lowest_one(~a), scc);
SCALAR(first_zero_64, I32, U64, NONE, lowest_one(~a), scc);
SCALAR(first_one_32, I32, U32, NONE, lowest_one(a), scc);
SCALAR(first_one_64, I32, U64, NONE, lowest_one(a), scc);
SCALAR(leading_32, I32, U32, NONE, leading_zeros(a, 32), scc);
SCALAR(leading_64, I32, U64, NONE, leading_zeros(a, 64), scc);
SCALAR(leading_signs_32, I32, I32, NONE, leading_zeros((uint32_t)(a ^ a >> 31), 32), scc);
SCALAR(leading_signs_64, I32, I64, NONE, leading_zeros((uint64_t)(a ^ a >> 63), 64), scc);
LOGICAL(whole_quads_32, U32, U32, NONE, by_quads(a, 15, 4));
LOGICAL(whole_quads_64, U64, U64, NONE, by_quads(a, 15, 4));
LOGICAL(quad_mask_32, U32, U32, NONE, by_quads(a, 1, 1));
LOGICAL(quad_mask_64, U64, U64, NONE, by_quads(a, 1, 1));

COMPARE(equal_32, U32, U32, a == b);
COMPARE(unequal_32, U32, U32, a != b);
COMPARE(equal_64, U64, U64, a == b);
COMPARE(unequal_64, U64, U64, a != b);
COMPARE(above_i32, I32, I32, a > b);
COMPARE(at_least_i32, I32, I32, a >= b);
COMPARE(below_i32, I32, I32, a < b);
COMPARE(at_most_i32, I32, I32, a <= b);
COMPARE(above_u32, U32, U32, a > b);
COMPARE(at_least_u32, U32, U32, a >= b);
COMPARE(below_u32, U32, U32, a < b);
COMPARE(at_most_u32, U32, U32, a <= b);
COMPARE(bit_clear_32, U32, U32, !(a >> (b & 31) & 1));
COMPARE(bit_set_32, U32, U32, a >> (b & 31) & 1);
COMPARE(bit_clear_64, U64, U32, !(a >> (b & 63) & 1));
COMPARE(bit_set_64, U64, U32, a >> (b & 63) & 1);

SAVE_EXEC(and_exec, (a & EXEC));
SAVE_EXEC(or_exec, a | EXEC);
SAVE_EXEC(xor_exec, a ^ EXEC);
SAVE_EXEC(and_not_exec, a & ~EXEC);
SAVE_EXEC(or_not_exec, a | ~EXEC);
SAVE_EXEC(nand_exec, ~(a &EXEC));
SAVE_EXEC(nor_exec, ~(a | EXEC));
SAVE_EXEC(xnor_exec, ~(a ^ EXEC));
SAVE_EXEC(not_and_exec, (~a & EXEC));
SAVE_EXEC(not_or_exec, ~a | EXEC);
LOGICAL(write_not_and_exec, U64, U64, NONE, set_exec(wave, ~a &EXEC));
LOGICAL(write_and_not_exec, U64, U64, NONE, set_exec(wave, a & ~EXEC));

/* Moves `index` on by M0. False if that has stopped the wave. */
static bool find_relative(Wave *wave, const Op *op, uint16_t *index)
{
    unsigned words = type_words(op->operation->result);
    uint64_t moved = (uint64_t)*index + wave->scalar[SGPR_M0];
    if (moved != *index && moved + words > op->allotment.sgprs) {
        registers_fault(wave, op, FILE_SGPR, moved, words);
        return false;
    }
    *index = (uint16_t)moved;
    return true;
}

static Op *move_between(Wave *wave, Op *op, const Source *source, unsigned destination)
{
    unsigned words = type_words(op->operation->result);
    wave_write(wave, destination, words, wave_read(wave, source, words));
    return op + 1;
}

static Op *move_from_relative(Wave *wave, Op *op)
{
    Source source = op->sources[0];
    return find_relative(wave, op, &source.index) ? move_between(wave, op, &source, op->destination)
                                                  : NULL;
}

static Op *move_to_relative(Wave *wave, Op *op)
{
    uint16_t destination = op->destination;
    return find_relative(wave, op, &destination) ? move_between(wave, op, op->sources, destination)
                                                 : NULL;
}

static const Operation from_relative_32 = {move_from_relative, TYPE_U32, {TYPE_U32}};
static const Operation from_relative_64 = {move_from_relative, TYPE_U64, {TYPE_U64}};
static const Operation to_relative_32 = {move_to_relative, TYPE_U32, {TYPE_U32}};
static const Operation to_relative_64 = {move_to_relative, TYPE_U64, {TYPE_U64}};

static const Instruction rows[] = {
    {"s_add_u32", SOP2, 0, &add_u32},
    {"s_sub_u32", SOP2, 1, &sub_u32},
    {"s_add_i32", SOP2, 2, &add_i32},
    {"s_sub_i32", SOP2, 3, &sub_i32},
    {"s_addc_u32", SOP2, 4, &addc_u32},
    {"s_subb_u32", SOP2, 5, &subb_u32},
    {"s_min_i32", SOP2, 6, &min_i32},
    {"s_min_u32", SOP2, 7, &min_u32},
    {"s_max_i32", SOP2, 8, &max_i32},
    {"s_max_u32", SOP2, 9, &max_u32},
    {"s_cselect_b32", SOP2, 10, &select_32},
    {"s_cselect_b64", SOP2, 11, &select_64},
    {"s_and_b32", SOP2, 12, &and_32},
    {"s_and_b64", SOP2, 13, &and_64},
    {"s_or_b32", SOP2, 14, &or_32},
    {"s_or_b64", SOP2, 15, &or_64},
    {"s_xor_b32", SOP2, 16, &xor_32},
    {"s_xor_b64", SOP2, 17, &xor_64},
    {"s_andn2_b32", SOP2, 18, &and_not_32},
    {"s_andn2_b64", SOP2, 19, &and_not_64},
    {"s_orn2_b32", SOP2, 20, &or_not_32},
    {"s_orn2_b64", SOP2, 21, &or_not_64},
    {"s_nand_b32", SOP2, 22, &nand_32},
    {"s_nand_b64", SOP2, 23, &nand_64},
    {"s_nor_b32", SOP2, 24, &nor_32},
    {"s_nor_b64", SOP2, 25, &nor_64},
    {"s_xnor_b32", SOP2, 26, &xnor_32},
    {"s_xnor_b64", SOP2, 27, &xnor_64},
    {"s_lshl_b32", SOP2, 28, &left_32},
    {"s_lshl_b64", SOP2, 29, &left_64},
    {"s_lshr_b32", SOP2, 30, &right_u32},
    {"s_lshr_b64", SOP2, 31, &right_u64},
    {"s_ashr_i32", SOP2, 32, &right_i32},
    {"s_ashr_i64", SOP2, 33, &right_i64},
    {"s_bfm_b32", SOP2, 34, &mask_32},
    {"s_bfm_b64", SOP2, 35, &mask_64},
    {"s_mul_i32", SOP2, 36, &mul_32},
    {"s_bfe_u32", SOP2, 37, &field_u32},
    {"s_bfe_i32", SOP2, 38, &field_i32},
    {"s_bfe_u64", SOP2, 39, &field_u64},
    {"s_bfe_i64", SOP2, 40, &field_i64},
    {"s_absdiff_i32", SOP2, 42, &absdiff_i32},
    {"s_mul_hi_u32", SOP2, 44, &mul_hi_u32},
    {"s_mul_hi_i32", SOP2, 45, &mul_hi_i32},
    {"s_lshl1_add_u32", SOP2, 46, &shift_1_add},
    {"s_lshl2_add_u32", SOP2, 47, &shift_2_add},
    {"s_lshl3_add_u32", SOP2, 48, &shift_3_add},
    {"s_lshl4_add_u32", SOP2, 49, &shift_4_add},
    {"s_pack_ll_b32_b16", SOP2, 50, &pack_low_low},
    {"s_pack_lh_b32_b16", SOP2, 51, &pack_low_high},
    {"s_pack_hh_b32_b16", SOP2, 52, &pack_high_high},

    {"s_movk_i32", SOPK, 0, &move_32, SIGNED},
    {"s_cmovk_i32", SOPK, 1, &select_second, SIGNED},
    {"s_cmpk_eq_i32", SOPK, 2, &equal_32, SIGNED},
    {"s_cmpk_lg_i32", SOPK, 3, &unequal_32, SIGNED},
    {"s_cmpk_gt_i32", SOPK, 4, &above_i32, SIGNED},
    {"s_cmpk_ge_i32", SOPK, 5, &at_least_i32, SIGNED},
    {"s_cmpk_lt_i32", SOPK, 6, &below_i32, SIGNED},
    {"s_cmpk_le_i32", SOPK, 7, &at_most_i32, SIGNED},
    {"s_cmpk_eq_u32", SOPK, 8, &equal_32},
    {"s_cmpk_lg_u32", SOPK, 9, &unequal_32},
    {"s_cmpk_gt_u32", SOPK, 10, &above_u32},
    {"s_cmpk_ge_u32", SOPK, 11, &at_least_u32},
    {"s_cmpk_lt_u32", SOPK, 12, &below_u32},
    {"s_cmpk_le_u32", SOPK, 13, &at_most_u32},
    {"s_addk_i32", SOPK, 14, &add_i32, SIGNED},
    {"s_mulk_i32", SOPK, 15, &mul_32, SIGNED},

    {"s_mov_b32", SOP1, 0, &move_32},
    {"s_mov_b64", SOP1, 1, &move_64},
    {"s_cmov_b32", SOP1, 2, &select_32},
    {"s_cmov_b64", SOP1, 3, &select_64},
    {"s_not_b32", SOP1, 4, &not_32},
    {"s_not_b64", SOP1, 5, &not_64},
    {"s_wqm_b32", SOP1, 6, &whole_quads_32},
    {"s_wqm_b64", SOP1, 7, &whole_quads_64},
    {"s_brev_b32", SOP1, 8, &reverse_32},
    {"s_brev_b64", SOP1, 9, &reverse_64},
    {"s_bcnt0_i32_b32", SOP1, 10, &zeros_32},
    {"s_bcnt0_i32_b64", SOP1, 11, &zeros_64},
    {"s_bcnt1_i32_b32", SOP1, 12, &ones_32},
    {"s_bcnt1_i32_b64", SOP1, 13, &ones_64},
    {"s_ff0_i32_b32", SOP1, 14, &first_zero_32},
    {"s_ff0_i32_b64", SOP1, 15, &first_zero_64},
    {"s_ff1_i32_b32", SOP1, 16, &first_one_32},
    {"s_ff1_i32_b64", SOP1, 17, &first_one_64},
    {"s_flbit_i32_b32", SOP1, 18, &leading_32},
    {"s_flbit_i32_b64", SOP1, 19, &leading_64},
    {"s_flbit_i32", SOP1, 20, &leading_signs_32},
    {"s_flbit_i32_i64", SOP1, 21, &leading_signs_64},
    {"s_sext_i32_i8", SOP1, 22, &extend_8},
    {"s_sext_i32_i16", SOP1, 23, &extend_16},
    {"s_bitset0_b32", SOP1, 24, &clear_bit_32},
    {"s_bitset0_b64", SOP1, 25, &clear_bit_64},
    {"s_bitset1_b32", SOP1, 26, &set_bit_32},
    {"s_bitset1_b64", SOP1, 27, &set_bit_64},
    {"s_and_saveexec_b64", SOP1, 32, &and_exec},
    {"s_or_saveexec_b64", SOP1, 33, &or_exec},
    {"s_xor_saveexec_b64", SOP1, 34, &xor_exec},
    {"s_andn2_saveexec_b64", SOP1, 35, &and_not_exec},
    {"s_orn2_saveexec_b64", SOP1, 36, &or_not_exec},
    {"s_nand_saveexec_b64", SOP1, 37, &nand_exec},
    {"s_nor_saveexec_b64", SOP1, 38, &nor_exec},
    {"s_xnor_saveexec_b64", SOP1, 39, &xnor_exec},
    {"s_quadmask_b32", SOP1, 40, &quad_mask_32},
    {"s_quadmask_b64", SOP1, 41, &quad_mask_64},
    {"s_movrels_b32", SOP1, 42, &from_relative_32},
    {"s_movrels_b64", SOP1, 43, &from_relative_64},
    {"s_movreld_b32", SOP1, 44, &to_relative_32},
    {"s_movreld_b64", SOP1, 45, &to_relative_64},
    {"s_abs_i32", SOP1, 48, &abs_i32},
    {"s_andn1_saveexec_b64", SOP1, 51, &not_and_exec},
    {"s_orn1_saveexec_b64", SOP1, 52, &not_or_exec},
    {"s_andn1_wrexec_b64", SOP1, 53, &write_not_and_exec},
    {"s_andn2_wrexec_b64", SOP1, 54, &write_and_not_exec},
    {"s_bitreplicate_b64_b32", SOP1, 55, &replicate},

    {"s_cmp_eq_i32", SOPC, 0, &equal_32},
    {"s_cmp_lg_i32", SOPC, 1, &unequal_32},
    {"s_cmp_gt_i32", SOPC, 2, &above_i32},
    {"s_cmp_ge_i32", SOPC, 3, &at_least_i32},
    {"s_cmp_lt_i32", SOPC, 4, &below_i32},
    {"s_cmp_le_i32", SOPC, 5, &at_most_i32},
    {"s_cmp_eq_u32", SOPC, 6, &equal_32},
    {"s_cmp_lg_u32", SOPC, 7, &unequal_32},
    {"s_cmp_gt_u32", SOPC, 8, &above_u32},
    {"s_cmp_ge_u32", SOPC, 9, &at_least_u32},
    {"s_cmp_lt_u32", SOPC, 10, &below_u32},
    {"s_cmp_le_u32", SOPC, 11, &at_most_u32},
    {"s_bitcmp0_b32", SOPC, 12, &bit_clear_32},
    {"s_bitcmp1_b32", SOPC, 13, &bit_set_32},
    {"s_bitcmp0_b64", SOPC, 14, &bit_clear_64},
    {"s_bitcmp1_b64", SOPC, 15, &bit_set_64},
    {"s_cmp_eq_u64", SOPC, 18, &equal_64},
    {"s_cmp_lg_u64", SOPC, 19, &unequal_64},
};

const Family scalar_family = FAMILY("scalar arithmetic", rows);
