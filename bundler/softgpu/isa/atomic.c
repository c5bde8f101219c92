/* The atomic operations, in all the encodings that have them. */
#include "softgpu/isa/number.h"
#include "softgpu/isa/operations.h"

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
    const Operation name = {.access = ACCESS_ATOMIC,                                               \
                            .size = sizeof(Value),                                                 \
                            .data_count = (count),                                                 \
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

ATOMIC(atomic_swap_32, uint32_t, a);
ATOMIC_2(atomic_compare_swap_32, uint32_t, old == b ? a : old);
ATOMIC_2(atomic_compare_store_32, uint32_t, old == a ? b : old);
ATOMIC(atomic_add_32, uint32_t, old + a);
ATOMIC(atomic_subtract_32, uint32_t, old - a);
ATOMIC(atomic_subtract_from_32, uint32_t, a - old);
ATOMIC(atomic_increment_32, uint32_t, old >= a ? 0 : old + 1);
ATOMIC(atomic_decrement_32, uint32_t, old == 0 || old > a ? a : old - 1);
ATOMIC_2(atomic_wrap_32, uint32_t, old >= a ? old - a : old + b);
ATOMIC(atomic_min_i32, int32_t, LESSER(old, a));
ATOMIC(atomic_max_i32, int32_t, GREATER(old, a));
ATOMIC(atomic_min_u32, uint32_t, LESSER(old, a));
ATOMIC(atomic_max_u32, uint32_t, GREATER(old, a));
ATOMIC(atomic_and_32, uint32_t, (old & a));
ATOMIC(atomic_or_32, uint32_t, old | a);
ATOMIC(atomic_xor_32, uint32_t, old ^ a);
ATOMIC_2(atomic_mask_or_32, uint32_t, (old & ~a) | b);

ATOMIC(atomic_swap_64, uint64_t, a);
ATOMIC_2(atomic_compare_swap_64, uint64_t, old == b ? a : old);
ATOMIC_2(atomic_compare_store_64, uint64_t, old == a ? b : old);
ATOMIC(atomic_add_64, uint64_t, old + a);
ATOMIC(atomic_subtract_64, uint64_t, old - a);
ATOMIC(atomic_subtract_from_64, uint64_t, a - old);
ATOMIC(atomic_increment_64, uint64_t, old >= a ? 0 : old + 1);
ATOMIC(atomic_decrement_64, uint64_t, old == 0 || old > a ? a : old - 1);
ATOMIC(atomic_min_i64, int64_t, LESSER(old, a));
ATOMIC(atomic_max_i64, int64_t, GREATER(old, a));
ATOMIC(atomic_min_u64, uint64_t, LESSER(old, a));
ATOMIC(atomic_max_u64, uint64_t, GREATER(old, a));
ATOMIC(atomic_and_64, uint64_t, (old & a));
ATOMIC(atomic_or_64, uint64_t, old | a);
ATOMIC(atomic_xor_64, uint64_t, old ^ a);
ATOMIC_2(atomic_mask_or_64, uint64_t, (old & ~a) | b);

ATOMIC(atomic_add_f32, float, add_floats(old, a, denormals));
ATOMIC(atomic_min_f32, float, f32_min(old, a));
ATOMIC(atomic_max_f32, float, f32_max(old, a));
ATOMIC_2(atomic_compare_store_f32, float,
         f32_input(f32_input(old, denormals) == f32_input(a, denormals) ? b : old, denormals));
ATOMIC(atomic_add_f64, double, old + a);
ATOMIC(atomic_min_f64, double, f64_min(old, a));
ATOMIC(atomic_max_f64, double, f64_max(old, a));
ATOMIC_2(atomic_compare_store_f64, double,
         f64_input(f64_input(old, denormals) == f64_input(a, denormals) ? b : old, denormals));
ATOMIC(atomic_add_f16x2, uint32_t, add_f16_pairs(old, a));
ATOMIC(atomic_add_bf16x2, uint32_t, add_bf16_pairs(old, a));
