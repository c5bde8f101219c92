/* The atomic operations, in all the encodings that have them. */
#include "softgpu/isa/number.h"
#include "softgpu/isa/set.h"

/* Defines an operation whose new value is an expression of `old` and `count` operands, `a` and `b`.
 * It may also use `denormals`. */
#define ATOMIC_OF(count, name, Value, expression)                                                  \
    static uint64_t name##_combine(uint64_t old_bits, uint64_t first, uint64_t second,             \
                                   unsigned denormals)                                             \
    {                                                                                              \
        Value old, a, b;                                                                           \
        memcpy(&old, &old_bits, sizeof old);                                                       \
        memcpy(&a, &first, sizeof a);                                                              \
        memcpy(&b, &second, sizeof b);                                                             \
        (void)denormals;                                                                           \
        Value result = (expression);                                                               \
        uint64_t bits = 0;                                                                         \
        memcpy(&bits, &result, sizeof result);                                                     \
        return bits;                                                                               \
    }                                                                                              \
    static const Operation name = {.access = ACCESS_ATOMIC,                                        \
                                   .size = sizeof(Value),                                          \
                                   .data_count = (count),                                          \
                                   .combine = name##_combine}

#define ATOMIC(name, Value, expression) ATOMIC_OF(1, name, Value, expression)
#define ATOMIC_2(name, Value, expression) ATOMIC_OF(2, name, Value, expression)

static float f32_input(float value, unsigned denormals)
{
    return denormals & DENORMAL_INPUTS ? value : f32_flush(value);
}

static double f64_input(double value, unsigned denormals)
{
    return denormals & DENORMAL_INPUTS ? value : f64_flush(value);
}

static float add_floats(float a, float b, unsigned denormals)
{
    float sum = f32_input(a, denormals) + f32_input(b, denormals);
    return denormals & DENORMAL_OUTPUTS ? sum : f32_flush(sum);
}

static uint32_t add_f16_pairs(uint32_t a, uint32_t b)
{
    return f16_bits((double)f16_of(a) + f16_of(b)) |
           f16_bits((double)f16_of(a >> 16) + f16_of(b >> 16)) << 16;
}

static uint32_t add_bf16_pairs(uint32_t a, uint32_t b)
{
    return bf16_bits(bf16_of(a) + bf16_of(b)) | bf16_bits(bf16_of(a >> 16) + bf16_of(b >> 16))
                                                    << 16;
}

ATOMIC(swap_32, uint32_t, a);
ATOMIC_2(compare_swap_32, uint32_t, old == b ? a : old);
ATOMIC_2(compare_store_32, uint32_t, old == a ? b : old);
ATOMIC(add_32, uint32_t, old + a);
ATOMIC(subtract_32, uint32_t, old - a);
ATOMIC(subtract_from_32, uint32_t, a - old);
ATOMIC(increment_32, uint32_t, old >= a ? 0 : old + 1);
ATOMIC(decrement_32, uint32_t, old == 0 || old > a ? a : old - 1);
ATOMIC_2(wrap_32, uint32_t, old >= a ? old - a : old + b);
ATOMIC(min_i32, int32_t, LESSER(old, a));
ATOMIC(max_i32, int32_t, GREATER(old, a));
ATOMIC(min_u32, uint32_t, LESSER(old, a));
ATOMIC(max_u32, uint32_t, GREATER(old, a));
ATOMIC(and_32, uint32_t, (old & a));
ATOMIC(or_32, uint32_t, old | a);
ATOMIC(xor_32, uint32_t, old ^ a);
ATOMIC_2(mask_or_32, uint32_t, (old & ~a) | b);

ATOMIC(swap_64, uint64_t, a);
ATOMIC_2(compare_swap_64, uint64_t, old == b ? a : old);
ATOMIC_2(compare_store_64, uint64_t, old == a ? b : old);
ATOMIC(add_64, uint64_t, old + a);
ATOMIC(subtract_64, uint64_t, old - a);
ATOMIC(subtract_from_64, uint64_t, a - old);
ATOMIC(increment_64, uint64_t, old >= a ? 0 : old + 1);
ATOMIC(decrement_64, uint64_t, old == 0 || old > a ? a : old - 1);
ATOMIC(min_i64, int64_t, LESSER(old, a));
ATOMIC(max_i64, int64_t, GREATER(old, a));
ATOMIC(min_u64, uint64_t, LESSER(old, a));
ATOMIC(max_u64, uint64_t, GREATER(old, a));
ATOMIC(and_64, uint64_t, (old & a));
ATOMIC(or_64, uint64_t, old | a);
ATOMIC(xor_64, uint64_t, old ^ a);
ATOMIC_2(mask_or_64, uint64_t, (old & ~a) | b);

ATOMIC(add_f32, float, add_floats(old, a, denormals));
ATOMIC(min_f32, float, f32_min(old, a));
ATOMIC(max_f32, float, f32_max(old, a));
ATOMIC_2(compare_store_f32, float,
         f32_input(f32_input(old, denormals) == f32_input(a, denormals) ? b : old, denormals));
ATOMIC(add_f64, double, old + a);
ATOMIC(min_f64, double, f64_min(old, a));
ATOMIC(max_f64, double, f64_max(old, a));
ATOMIC_2(compare_store_f64, double,
         f64_input(f64_input(old, denormals) == f64_input(a, denormals) ? b : old, denormals));
ATOMIC(add_f16x2, uint32_t, add_f16_pairs(old, a));
ATOMIC(add_bf16x2, uint32_t, add_bf16_pairs(old, a));

enum { ANY = FLAT | GLOBAL | MUBUF };

static const Instruction rows[] = {
    {"*_atomic_swap", ANY, 64, &swap_32},
    {"*_atomic_cmpswap", ANY, 65, &compare_swap_32},
    {"*_atomic_add", ANY, 66, &add_32},
    {"*_atomic_sub", ANY, 67, &subtract_32},
    {"*_atomic_smin", ANY, 68, &min_i32},
    {"*_atomic_umin", ANY, 69, &min_u32},
    {"*_atomic_smax", ANY, 70, &max_i32},
    {"*_atomic_umax", ANY, 71, &max_u32},
    {"*_atomic_and", ANY, 72, &and_32},
    {"*_atomic_or", ANY, 73, &or_32},
    {"*_atomic_xor", ANY, 74, &xor_32},
    {"*_atomic_inc", ANY, 75, &increment_32},
    {"*_atomic_dec", ANY, 76, &decrement_32},
    {"*_atomic_swap_x2", ANY, 96, &swap_64},
    {"*_atomic_cmpswap_x2", ANY, 97, &compare_swap_64},
    {"*_atomic_add_x2", ANY, 98, &add_64},
    {"*_atomic_sub_x2", ANY, 99, &subtract_64},
    {"*_atomic_smin_x2", ANY, 100, &min_i64},
    {"*_atomic_umin_x2", ANY, 101, &min_u64},
    {"*_atomic_smax_x2", ANY, 102, &max_i64},
    {"*_atomic_umax_x2", ANY, 103, &max_u64},
    {"*_atomic_and_x2", ANY, 104, &and_64},
    {"*_atomic_or_x2", ANY, 105, &or_64},
    {"*_atomic_xor_x2", ANY, 106, &xor_64},
    {"*_atomic_inc_x2", ANY, 107, &increment_64},
    {"*_atomic_dec_x2", ANY, 108, &decrement_64},
    {"*_atomic_add_f32", GLOBAL | MUBUF, 77, &add_f32, FLUSHES, GFX90A},
    {"*_atomic_add_f32", ANY, 77, &add_f32, .only = FROM_GFX942},
    {"*_atomic_pk_add_f16", GLOBAL | MUBUF, 78, &add_f16x2},
    {"flat_atomic_pk_add_f16", FLAT, 78, &add_f16x2, .only = FROM_GFX942},
    {"*_atomic_add_f64", ANY, 79, &add_f64},
    {"*_atomic_min_f64", ANY, 80, &min_f64},
    {"*_atomic_max_f64", ANY, 81, &max_f64},
    {"*_atomic_pk_add_bf16", FLAT | GLOBAL, 82, &add_bf16x2, .only = FROM_GFX942},
    {"buffer_atomic_pk_add_bf16", MUBUF, 82, &add_bf16x2, .only = GFX950},

    {"s_atomic_swap", SMEM, 128, &swap_32},
    {"s_atomic_cmpswap", SMEM, 129, &compare_swap_32},
    {"s_atomic_add", SMEM, 130, &add_32},
    {"s_atomic_sub", SMEM, 131, &subtract_32},
    {"s_atomic_smin", SMEM, 132, &min_i32},
    {"s_atomic_umin", SMEM, 133, &min_u32},
    {"s_atomic_smax", SMEM, 134, &max_i32},
    {"s_atomic_umax", SMEM, 135, &max_u32},
    {"s_atomic_and", SMEM, 136, &and_32},
    {"s_atomic_or", SMEM, 137, &or_32},
    {"s_atomic_xor", SMEM, 138, &xor_32},
    {"s_atomic_inc", SMEM, 139, &increment_32},
    {"s_atomic_dec", SMEM, 140, &decrement_32},
    {"s_atomic_swap_x2", SMEM, 160, &swap_64},
    {"s_atomic_cmpswap_x2", SMEM, 161, &compare_swap_64},
    {"s_atomic_add_x2", SMEM, 162, &add_64},
    {"s_atomic_sub_x2", SMEM, 163, &subtract_64},
    {"s_atomic_smin_x2", SMEM, 164, &min_i64},
    {"s_atomic_umin_x2", SMEM, 165, &min_u64},
    {"s_atomic_smax_x2", SMEM, 166, &max_i64},
    {"s_atomic_umax_x2", SMEM, 167, &max_u64},
    {"s_atomic_and_x2", SMEM, 168, &and_64},
    {"s_atomic_or_x2", SMEM, 169, &or_64},
    {"s_atomic_xor_x2", SMEM, 170, &xor_64},
    {"s_atomic_inc_x2", SMEM, 171, &increment_64},
    {"s_atomic_dec_x2", SMEM, 172, &decrement_64},
    {"s_buffer_atomic_swap", SMEM, 64, &swap_32, BUFFERED},
    {"s_buffer_atomic_cmpswap", SMEM, 65, &compare_swap_32, BUFFERED},
    {"s_buffer_atomic_add", SMEM, 66, &add_32, BUFFERED},
    {"s_buffer_atomic_sub", SMEM, 67, &subtract_32, BUFFERED},
    {"s_buffer_atomic_smin", SMEM, 68, &min_i32, BUFFERED},
    {"s_buffer_atomic_umin", SMEM, 69, &min_u32, BUFFERED},
    {"s_buffer_atomic_smax", SMEM, 70, &max_i32, BUFFERED},
    {"s_buffer_atomic_umax", SMEM, 71, &max_u32, BUFFERED},
    {"s_buffer_atomic_and", SMEM, 72, &and_32, BUFFERED},
    {"s_buffer_atomic_or", SMEM, 73, &or_32, BUFFERED},
    {"s_buffer_atomic_xor", SMEM, 74, &xor_32, BUFFERED},
    {"s_buffer_atomic_inc", SMEM, 75, &increment_32, BUFFERED},
    {"s_buffer_atomic_dec", SMEM, 76, &decrement_32, BUFFERED},
    {"s_buffer_atomic_swap_x2", SMEM, 96, &swap_64, BUFFERED},
    {"s_buffer_atomic_cmpswap_x2", SMEM, 97, &compare_swap_64, BUFFERED},
    {"s_buffer_atomic_add_x2", SMEM, 98, &add_64, BUFFERED},
    {"s_buffer_atomic_sub_x2", SMEM, 99, &subtract_64, BUFFERED},
    {"s_buffer_atomic_smin_x2", SMEM, 100, &min_i64, BUFFERED},
    {"s_buffer_atomic_umin_x2", SMEM, 101, &min_u64, BUFFERED},
    {"s_buffer_atomic_smax_x2", SMEM, 102, &max_i64, BUFFERED},
    {"s_buffer_atomic_umax_x2", SMEM, 103, &max_u64, BUFFERED},
    {"s_buffer_atomic_and_x2", SMEM, 104, &and_64, BUFFERED},
    {"s_buffer_atomic_or_x2", SMEM, 105, &or_64, BUFFERED},
    {"s_buffer_atomic_xor_x2", SMEM, 106, &xor_64, BUFFERED},
    {"s_buffer_atomic_inc_x2", SMEM, 107, &increment_64, BUFFERED},
    {"s_buffer_atomic_dec_x2", SMEM, 108, &decrement_64, BUFFERED},

    {"ds_add_u32", DS, 0, &add_32},
    {"ds_sub_u32", DS, 1, &subtract_32},
    {"ds_rsub_u32", DS, 2, &subtract_from_32},
    {"ds_inc_u32", DS, 3, &increment_32},
    {"ds_dec_u32", DS, 4, &decrement_32},
    {"ds_min_i32", DS, 5, &min_i32},
    {"ds_max_i32", DS, 6, &max_i32},
    {"ds_min_u32", DS, 7, &min_u32},
    {"ds_max_u32", DS, 8, &max_u32},
    {"ds_and_b32", DS, 9, &and_32},
    {"ds_or_b32", DS, 10, &or_32},
    {"ds_xor_b32", DS, 11, &xor_32},
    {"ds_mskor_b32", DS, 12, &mask_or_32},
    {"ds_cmpst_b32", DS, 16, &compare_store_32},
    {"ds_cmpst_f32", DS, 17, &compare_store_f32},
    {"ds_min_f32", DS, 18, &min_f32},
    {"ds_max_f32", DS, 19, &max_f32},
    {"ds_add_f32", DS, 21, &add_f32},
    {"ds_pk_add_f16", DS, 23, &add_f16x2, .only = FROM_GFX942},
    {"ds_pk_add_bf16", DS, 24, &add_bf16x2, .only = FROM_GFX942},
    {"ds_add_rtn_u32", DS, 32, &add_32, RETURNS},
    {"ds_sub_rtn_u32", DS, 33, &subtract_32, RETURNS},
    {"ds_rsub_rtn_u32", DS, 34, &subtract_from_32, RETURNS},
    {"ds_inc_rtn_u32", DS, 35, &increment_32, RETURNS},
    {"ds_dec_rtn_u32", DS, 36, &decrement_32, RETURNS},
    {"ds_min_rtn_i32", DS, 37, &min_i32, RETURNS},
    {"ds_max_rtn_i32", DS, 38, &max_i32, RETURNS},
    {"ds_min_rtn_u32", DS, 39, &min_u32, RETURNS},
    {"ds_max_rtn_u32", DS, 40, &max_u32, RETURNS},
    {"ds_and_rtn_b32", DS, 41, &and_32, RETURNS},
    {"ds_or_rtn_b32", DS, 42, &or_32, RETURNS},
    {"ds_xor_rtn_b32", DS, 43, &xor_32, RETURNS},
    {"ds_mskor_rtn_b32", DS, 44, &mask_or_32, RETURNS},
    {"ds_wrxchg_rtn_b32", DS, 45, &swap_32, RETURNS},
    {"ds_wrxchg2_rtn_b32", DS, 46, &swap_32, RETURNS | TWICE},
    {"ds_wrxchg2st64_rtn_b32", DS, 47, &swap_32, RETURNS | TWICE | TIMES_64},
    {"ds_cmpst_rtn_b32", DS, 48, &compare_store_32, RETURNS},
    {"ds_cmpst_rtn_f32", DS, 49, &compare_store_f32, RETURNS},
    {"ds_min_rtn_f32", DS, 50, &min_f32, RETURNS},
    {"ds_max_rtn_f32", DS, 51, &max_f32, RETURNS},
    {"ds_wrap_rtn_b32", DS, 52, &wrap_32, RETURNS},
    {"ds_add_rtn_f32", DS, 53, &add_f32, RETURNS},
    {"ds_add_u64", DS, 64, &add_64},
    {"ds_sub_u64", DS, 65, &subtract_64},
    {"ds_rsub_u64", DS, 66, &subtract_from_64},
    {"ds_inc_u64", DS, 67, &increment_64},
    {"ds_dec_u64", DS, 68, &decrement_64},
    {"ds_min_i64", DS, 69, &min_i64},
    {"ds_max_i64", DS, 70, &max_i64},
    {"ds_min_u64", DS, 71, &min_u64},
    {"ds_max_u64", DS, 72, &max_u64},
    {"ds_and_b64", DS, 73, &and_64},
    {"ds_or_b64", DS, 74, &or_64},
    {"ds_xor_b64", DS, 75, &xor_64},
    {"ds_mskor_b64", DS, 76, &mask_or_64},
    {"ds_cmpst_b64", DS, 80, &compare_store_64},
    {"ds_cmpst_f64", DS, 81, &compare_store_f64},
    {"ds_min_f64", DS, 82, &min_f64},
    {"ds_max_f64", DS, 83, &max_f64},
    {"ds_add_f64", DS, 92, &add_f64},
    {"ds_add_rtn_u64", DS, 96, &add_64, RETURNS},
    {"ds_sub_rtn_u64", DS, 97, &subtract_64, RETURNS},
    {"ds_rsub_rtn_u64", DS, 98, &subtract_from_64, RETURNS},
    {"ds_inc_rtn_u64", DS, 99, &increment_64, RETURNS},
    {"ds_dec_rtn_u64", DS, 100, &decrement_64, RETURNS},
    {"ds_min_rtn_i64", DS, 101, &min_i64, RETURNS},
    {"ds_max_rtn_i64", DS, 102, &max_i64, RETURNS},
    {"ds_min_rtn_u64", DS, 103, &min_u64, RETURNS},
    {"ds_max_rtn_u64", DS, 104, &max_u64, RETURNS},
    {"ds_and_rtn_b64", DS, 105, &and_64, RETURNS},
    {"ds_or_rtn_b64", DS, 106, &or_64, RETURNS},
    {"ds_xor_rtn_b64", DS, 107, &xor_64, RETURNS},
    {"ds_mskor_rtn_b64", DS, 108, &mask_or_64, RETURNS},
    {"ds_wrxchg_rtn_b64", DS, 109, &swap_64, RETURNS},
    {"ds_wrxchg2_rtn_b64", DS, 110, &swap_64, RETURNS | TWICE},
    {"ds_wrxchg2st64_rtn_b64", DS, 111, &swap_64, RETURNS | TWICE | TIMES_64},
    {"ds_cmpst_rtn_b64", DS, 112, &compare_store_64, RETURNS},
    {"ds_cmpst_rtn_f64", DS, 113, &compare_store_f64, RETURNS},
    {"ds_min_rtn_f64", DS, 114, &min_f64, RETURNS},
    {"ds_max_rtn_f64", DS, 115, &max_f64, RETURNS},
    {"ds_add_rtn_f64", DS, 124, &add_f64, RETURNS},
    {"ds_pk_add_rtn_f16", DS, 183, &add_f16x2, RETURNS, .only = FROM_GFX942},
    {"ds_pk_add_rtn_bf16", DS, 184, &add_bf16x2, RETURNS, .only = FROM_GFX942},
    {"ds_condxchg32_rtn_b64", DS, 126, NULL},
};

const Family atomic_family = FAMILY("atomics", rows);
