/* The atomic operations, in all the encodings that have them. */
#include "softgpu/isa/number.h"
#include "softgpu/isa/operations.h"

#include <stdatomic.h>

static inline uint64_t lane_bits(const Row *rows, size_t size, unsigned lane)
{
    return rows[0].lane[lane] | (size == 8 ? (uint64_t)rows[1].lane[lane] << 32 : 0);
}

typedef uint64_t NewValue(uint64_t old, uint64_t first, uint64_t second, unsigned denormals);

/* Defines exchange_BITS, which gives the old value. A poll stores nothing, so it cannot undo what
 * the host stores meanwhile. */
#define EXCHANGE(bits)                                                                             \
    __attribute__((always_inline)) static inline uint64_t exchange_##bits(                         \
        _Atomic uint##bits##_t *place, bool shared, NewValue *new_value, uint64_t first,           \
        uint64_t second, unsigned denormals)                                                       \
    {                                                                                              \
        uint##bits##_t old = atomic_load_explicit(place, memory_order_relaxed);                    \
        uint##bits##_t value;                                                                      \
        do                                                                                         \
            value = (uint##bits##_t)new_value(old, first, second, denormals);                      \
        while (shared && !atomic_compare_exchange_weak(place, &old, value));                       \
        if (!shared && value != old)                                                               \
            atomic_store_explicit(place, value, memory_order_relaxed);                             \
        return old;                                                                                \
    }

EXCHANGE(32)
EXCHANGE(64)

__attribute__((always_inline)) static inline void combine_each(Atomics atomics, bool shared,
                                                               size_t size, NewValue *new_value)
{
    for (uint64_t lanes = atomics.lanes; lanes; lanes &= lanes - 1) {
        unsigned lane = (unsigned)__builtin_ctzll(lanes);
        void *place = atomics.base + atomics.offsets->lane[lane];
        uint64_t first = lane_bits(atomics.data[0], size, lane);
        uint64_t second = lane_bits(atomics.data[1], size, lane);
        uint64_t old =
            size == 8 ? exchange_64(place, shared, new_value, first, second, atomics.denormals)
                      : exchange_32(place, shared, new_value, first, second, atomics.denormals);
        atomics.old[0].lane[lane] = (uint32_t)old;
        if (size == 8)
            atomics.old[1].lane[lane] = (uint32_t)(old >> 32);
    }
}

/* Defines an operation whose new value is an expression of `old` and `count` operands, `a` and `b`.
 * It may also use `denormals`. */
#define ATOMIC_OF(count, name, Value, expression)                                                  \
    static inline uint64_t name##_value(uint64_t old_bits, uint64_t first, uint64_t second,        \
                                        unsigned denormals)                                        \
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
    static void name##_combine(const Atomics *atomics)                                             \
    {                                                                                              \
        if (atomics->shared)                                                                       \
            combine_each(*atomics, true, sizeof(Value), name##_value);                             \
        else                                                                                       \
            combine_each(*atomics, false, sizeof(Value), name##_value);                            \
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
ATOMIC(atomic_subtract_clamped_32, uint32_t, old - LESSER(old, a));
ATOMIC(atomic_subtract_if_able_32, uint32_t, old >= a ? old - a : old);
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

ATOMIC(atomic_min_number_f32, float, isnan(a) ? old : isnan(old) ? a : f32_min(old, a));
ATOMIC(atomic_max_number_f32, float, isnan(a) ? old : isnan(old) ? a : f32_max(old, a));
ATOMIC(atomic_min_number_f64, double, isnan(a) ? old : isnan(old) ? a : f64_min(old, a));
ATOMIC(atomic_max_number_f64, double, isnan(a) ? old : isnan(old) ? a : f64_max(old, a));
ATOMIC_2(atomic_compare_swap_f32, float,
         f32_input(f32_input(old, denormals) == f32_input(b, denormals) ? a : old, denormals));
ATOMIC_2(atomic_compare_swap_f64, double,
         f64_input(f64_input(old, denormals) == f64_input(b, denormals) ? a : old, denormals));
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
