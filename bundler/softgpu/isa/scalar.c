/* The scalar ALU. */
#include "softgpu/isa/number.h"
#include "softgpu/isa/operations.h"
#include "softgpu/isa/registers.h"
#include "softgpu/isa/stray.h"

typedef uint32_t ScalarNONE, ScalarU32;
typedef int32_t ScalarI32;
typedef uint64_t ScalarU64;
typedef int64_t ScalarI64;

/* Defines an operation by two expressions of `a`, `b` and `scc`: its result, and then the new SCC,
 * which may also use `result`. In SOP1, `b` is the destination's old value. */
#define SCALAR_USING(read, written, name, Result, A, B, value, condition)                          \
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
    const Operation name = {                                                                       \
        name##_execute, TYPE_##Result, {TYPE_##A, TYPE_##B}, .reads = (read), .writes = (written)}

#define SCALAR(...) SCALAR_USING(0, IMPLICIT_SCC, __VA_ARGS__)
#define WITH_CARRY(...) SCALAR_USING(IMPLICIT_SCC, IMPLICIT_SCC, __VA_ARGS__)
/* These leave SCC as it is. */
#define PLAIN(...) SCALAR_USING(0, 0, __VA_ARGS__, scc)
#define SELECT(...) SCALAR_USING(IMPLICIT_SCC, 0, __VA_ARGS__, scc)

/* SCC says whether the result has any bit set. */
#define LOGICAL(name, Result, A, B, value) SCALAR(name, Result, A, B, value, result != 0)
#define COMPARE(name, A, B, condition) SCALAR(name, NONE, A, B, 0, condition)
/* EXEC, or its low half, becomes an expression of `a` and `exec`. The result is its old value if
 * `saves`, and otherwise the new one. */
#define ON_EXEC_OF(Type, saves, name, value)                                                       \
    static inline uint64_t name##_apply(Wave *wave, uint64_t a)                                    \
    {                                                                                              \
        uint64_t exec = read_exec(wave, TYPE_##Type);                                              \
        wave_write(wave, SGPR_EXEC, type_words(TYPE_##Type), value);                               \
        return (saves) ? exec : read_exec(wave, TYPE_##Type);                                      \
    }                                                                                              \
    SCALAR_USING(IMPLICIT_EXEC, IMPLICIT_EXEC | IMPLICIT_SCC, name, Type, Type, NONE,              \
                 name##_apply(wave, a), read_exec(wave, TYPE_##Type) != 0)
#define ON_EXEC(saves, name, value)                                                                \
    ON_EXEC_OF(U32, saves, name##_32, value);                                                      \
    ON_EXEC_OF(U64, saves, name##_64, value)
#define SAVE_EXEC(name, value) ON_EXEC(true, name, value)
#define WRITE_EXEC(name, value) ON_EXEC(false, name, value)

static inline uint64_t read_exec(const Wave *wave, Type type)
{
    return type == TYPE_U64 ? wave_pair(wave, SGPR_EXEC) : wave->scalar[SGPR_EXEC];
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

SCALAR(scalar_add_u32, U32, U32, U32, a + b, result < a);
SCALAR(scalar_sub_u32, U32, U32, U32, a - b, b > a);
SCALAR(scalar_add_i32, U32, U32, U32, a + b, (~(a ^ b) & (a ^ result)) >> 31);
SCALAR(scalar_sub_i32, U32, U32, U32, a - b, ((a ^ b) & (a ^ result)) >> 31);
WITH_CARRY(scalar_addc_u32, U32, U32, U32, a + b + scc, ((uint64_t)a + b + scc) >> 32);
WITH_CARRY(scalar_subb_u32, U32, U32, U32, a - b - scc, (uint64_t)b + scc > a);
SCALAR(scalar_min_i32, I32, I32, I32, LESSER(a, b), a < b);
SCALAR(scalar_min_u32, U32, U32, U32, LESSER(a, b), a < b);
SCALAR(scalar_max_i32, I32, I32, I32, GREATER(a, b), a > b);
SCALAR(scalar_max_u32, U32, U32, U32, GREATER(a, b), a > b);
SCALAR(scalar_max_or_equal_i32, I32, I32, I32, GREATER(a, b), a >= b);
SCALAR(scalar_max_or_equal_u32, U32, U32, U32, GREATER(a, b), a >= b);
PLAIN(scalar_add_64, U64, U64, U64, a + b);
PLAIN(scalar_sub_64, U64, U64, U64, a - b);
PLAIN(scalar_mul_64, U64, U64, U64, (a * b));
PLAIN(scalar_mul_32, U32, U32, U32, (a * b));
PLAIN(scalar_mul_hi_u32, U32, U32, U32, ((uint64_t)a * b) >> 32);
PLAIN(scalar_mul_hi_i32, I32, I32, I32, ((int64_t)a * b) >> 32);
SCALAR(scalar_shift_1_add, U32, U32, U32, (a << 1) + b, (((uint64_t)a << 1) + b) >> 32);
SCALAR(scalar_shift_2_add, U32, U32, U32, (a << 2) + b, (((uint64_t)a << 2) + b) >> 32);
SCALAR(scalar_shift_3_add, U32, U32, U32, (a << 3) + b, (((uint64_t)a << 3) + b) >> 32);
SCALAR(scalar_shift_4_add, U32, U32, U32, (a << 4) + b, (((uint64_t)a << 4) + b) >> 32);
LOGICAL(scalar_abs_i32, U32, U32, NONE, magnitude(a));
LOGICAL(scalar_absdiff_i32, U32, U32, U32, magnitude(a - b));

PLAIN(scalar_move_32, U32, U32, NONE, a);
PLAIN(scalar_move_64, U64, U64, NONE, a);
SELECT(scalar_select_32, U32, U32, U32, scc ? a : b);
SELECT(scalar_select_64, U64, U64, U64, scc ? a : b);
SELECT(scalar_select_second, U32, U32, U32, scc ? b : a);
PLAIN(scalar_extend_8, I32, U32, NONE, sign_extend(a, 8));
PLAIN(scalar_extend_16, I32, U32, NONE, sign_extend(a, 16));
PLAIN(scalar_pack_low_low, U32, U32, U32, (a & 0xffff) | b << 16);
PLAIN(scalar_pack_low_high, U32, U32, U32, (a & 0xffff) | (b & 0xffff0000));
PLAIN(scalar_pack_high_low, U32, U32, U32, a >> 16 | b << 16);
PLAIN(scalar_pack_high_high, U32, U32, U32, a >> 16 | (b & 0xffff0000));

LOGICAL(scalar_not_32, U32, U32, NONE, ~a);
LOGICAL(scalar_not_64, U64, U64, NONE, ~a);
LOGICAL(scalar_and_32, U32, U32, U32, (a & b));
LOGICAL(scalar_and_64, U64, U64, U64, (a & b));
LOGICAL(scalar_or_32, U32, U32, U32, a | b);
LOGICAL(scalar_or_64, U64, U64, U64, a | b);
LOGICAL(scalar_xor_32, U32, U32, U32, a ^ b);
LOGICAL(scalar_xor_64, U64, U64, U64, a ^ b);
LOGICAL(scalar_and_not_32, U32, U32, U32, a & ~b);
LOGICAL(scalar_and_not_64, U64, U64, U64, a & ~b);
LOGICAL(scalar_or_not_32, U32, U32, U32, a | ~b);
LOGICAL(scalar_or_not_64, U64, U64, U64, a | ~b);
LOGICAL(scalar_nand_32, U32, U32, U32, ~(a &b));
LOGICAL(scalar_nand_64, U64, U64, U64, ~(a &b));
LOGICAL(scalar_nor_32, U32, U32, U32, ~(a | b));
LOGICAL(scalar_nor_64, U64, U64, U64, ~(a | b));
LOGICAL(scalar_xnor_32, U32, U32, U32, ~(a ^ b));
LOGICAL(scalar_xnor_64, U64, U64, U64, ~(a ^ b));
LOGICAL(scalar_left_32, U32, U32, U32, a << (b & 31));
LOGICAL(scalar_left_64, U64, U64, U32, a << (b & 63));
LOGICAL(scalar_right_u32, U32, U32, U32, a >> (b & 31));
LOGICAL(scalar_right_u64, U64, U64, U32, a >> (b & 63));
LOGICAL(scalar_right_i32, I32, I32, U32, a >> (b & 31));
LOGICAL(scalar_right_i64, I64, I64, U32, a >> (b & 63));

LOGICAL(scalar_field_u32, U32, U32, U32, unsigned_field(a >> (b & 31), b));
LOGICAL(scalar_field_u64, U64, U64, U32, unsigned_field(a >> (b & 63), b));
LOGICAL(scalar_field_i32, I32, I32, U32, signed_field(a >> (b & 31), b));
LOGICAL(scalar_field_i64, I64, I64, U32, signed_field(a >> (b & 63), b));
PLAIN(scalar_mask_32, U32, U32, U32, ones(a & 31) << (b & 31));
PLAIN(scalar_mask_64, U64, U32, U32, ones(a & 63) << (b & 63));
PLAIN(scalar_clear_bit_32, U32, U32, U32, b & ~(1U << (a & 31)));
PLAIN(scalar_clear_bit_64, U64, U32, U64, b & ~(UINT64_C(1) << (a & 63)));
PLAIN(scalar_set_bit_32, U32, U32, U32, b | 1U << (a & 31));
PLAIN(scalar_set_bit_64, U64, U32, U64, b | UINT64_C(1) << (a & 63));
PLAIN(scalar_reverse_32, U32, U32, NONE, reverse_bits(a));
PLAIN(scalar_reverse_64, U64, U64, NONE,
      (uint64_t)reverse_bits((uint32_t)a) << 32 | reverse_bits((uint32_t)(a >> 32)));
PLAIN(scalar_replicate, U64, U32, NONE, double_each_bit(a));
LOGICAL(scalar_zeros_32, I32, U32, NONE, __builtin_popcount(~a));
LOGICAL(scalar_zeros_64, I32, U64, NONE, __builtin_popcountll(~a));
LOGICAL(scalar_ones_32, I32, U32, NONE, __builtin_popcount(a));
LOGICAL(scalar_ones_64, I32, U64, NONE, __builtin_popcountll(a));
PLAIN(scalar_first_zero_32, I32, U32, NONE, lowest_one(~a));
PLAIN(scalar_first_zero_64, I32, U64, NONE, lowest_one(~a));
PLAIN(scalar_first_one_32, I32, U32, NONE, lowest_one(a));
PLAIN(scalar_first_one_64, I32, U64, NONE, lowest_one(a));
PLAIN(scalar_leading_32, I32, U32, NONE, leading_zeros(a, 32));
PLAIN(scalar_leading_64, I32, U64, NONE, leading_zeros(a, 64));
PLAIN(scalar_leading_signs_32, I32, I32, NONE, leading_zeros((uint32_t)(a ^ a >> 31), 32));
PLAIN(scalar_leading_signs_64, I32, I64, NONE, leading_zeros((uint64_t)(a ^ a >> 63), 64));
LOGICAL(scalar_whole_quads_32, U32, U32, NONE, by_quads(a, 15, 4));
LOGICAL(scalar_whole_quads_64, U64, U64, NONE, by_quads(a, 15, 4));
LOGICAL(scalar_quad_mask_32, U32, U32, NONE, by_quads(a, 1, 1));
LOGICAL(scalar_quad_mask_64, U64, U64, NONE, by_quads(a, 1, 1));

COMPARE(scalar_equal_32, U32, U32, a == b);
COMPARE(scalar_unequal_32, U32, U32, a != b);
COMPARE(scalar_equal_64, U64, U64, a == b);
COMPARE(scalar_unequal_64, U64, U64, a != b);
COMPARE(scalar_above_i32, I32, I32, a > b);
COMPARE(scalar_at_least_i32, I32, I32, a >= b);
COMPARE(scalar_below_i32, I32, I32, a < b);
COMPARE(scalar_at_most_i32, I32, I32, a <= b);
COMPARE(scalar_above_u32, U32, U32, a > b);
COMPARE(scalar_at_least_u32, U32, U32, a >= b);
COMPARE(scalar_below_u32, U32, U32, a < b);
COMPARE(scalar_at_most_u32, U32, U32, a <= b);
COMPARE(scalar_bit_clear_32, U32, U32, !(a >> (b & 31) & 1));
COMPARE(scalar_bit_set_32, U32, U32, a >> (b & 31) & 1);
COMPARE(scalar_bit_clear_64, U64, U32, !(a >> (b & 63) & 1));
COMPARE(scalar_bit_set_64, U64, U32, a >> (b & 63) & 1);

SAVE_EXEC(scalar_and_exec, (a & exec));
SAVE_EXEC(scalar_or_exec, a | exec);
SAVE_EXEC(scalar_xor_exec, a ^ exec);
SAVE_EXEC(scalar_and_not_exec, a & ~exec);
SAVE_EXEC(scalar_or_not_exec, a | ~exec);
SAVE_EXEC(scalar_nand_exec, ~(a &exec));
SAVE_EXEC(scalar_nor_exec, ~(a | exec));
SAVE_EXEC(scalar_xnor_exec, ~(a ^ exec));
SAVE_EXEC(scalar_not_and_exec, (~a & exec));
SAVE_EXEC(scalar_not_or_exec, ~a | exec);
WRITE_EXEC(scalar_write_not_and_exec, (~a & exec));
WRITE_EXEC(scalar_write_and_not_exec, a & ~exec);

/* The register that M0 moves `index` on to. False if the wave does not have it. */
static bool find_relative(const Wave *wave, const Op *op, unsigned index, uint64_t *moved)
{
    *moved = (uint64_t)index + wave->scalar[SGPR_M0];
    return *moved == index || *moved + type_words(op->operation->result) <= op->allotment.sgprs;
}

static Op *move_from_relative(Wave *wave, Op *op)
{
    Source source = op->sources[0];
    unsigned words = type_words(source.type);
    uint64_t moved;
    bool found = find_relative(wave, op, source.index, &moved);
    source.scalar = found ? (uint8_t)moved : 0;
    wave_write(wave, op->destination, words, wave_read(wave, &source, words));
    if (found)
        return op + 1;
    stray_note(wave, op, FILE_SGPR, op->destination, words, moved);
    return wave_pause(wave, op, WAVE_READY);
}

static Op *move_to_relative(Wave *wave, Op *op)
{
    unsigned words = type_words(op->sources[0].type);
    uint64_t moved;
    if (!find_relative(wave, op, op->destination, &moved))
        return registers_fault(wave, op, FILE_SGPR, moved, words);
    wave_write(wave, (unsigned)moved, words, wave_read(wave, &op->sources[0], words));
    return op + 1;
}

/* Each half of M0 holds an index, the source's first. */
static Op *move_both_relative(Wave *wave, Op *op)
{
    uint32_t from = op->sources[0].index + (wave->scalar[SGPR_M0] & 0x3ff);
    uint32_t to = op->destination + (wave->scalar[SGPR_M0] >> 16 & 0x3ff);
    if (GREATER(from, to) >= op->allotment.sgprs)
        return registers_fault(wave, op, FILE_SGPR, GREATER(from, to), 1);
    wave->scalar[to] = wave->scalar[from];
    return op + 1;
}

const Operation scalar_both_relative = {
    move_both_relative, TYPE_U32, {TYPE_U32}, .reads = IMPLICIT_M0};
const Operation scalar_from_relative_32 = {
    move_from_relative, TYPE_U32, {TYPE_U32}, .reads = IMPLICIT_M0};
const Operation scalar_from_relative_64 = {
    move_from_relative, TYPE_U64, {TYPE_U64}, .reads = IMPLICIT_M0};
const Operation scalar_to_relative_32 = {
    move_to_relative, TYPE_U32, {TYPE_U32}, .reads = IMPLICIT_M0};
const Operation scalar_to_relative_64 = {
    move_to_relative, TYPE_U64, {TYPE_U64}, .reads = IMPLICIT_M0};
