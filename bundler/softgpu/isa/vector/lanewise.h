/* Defines an operation by what it does in one lane: an expression of the sources `a`, `b` and `c`,
 * each already of its type. It may also use `lane`, and `extra` as the row's traits say. */
#pragma once

#include "softgpu/isa/number.h"
#include "softgpu/isa/vector/on_ramps.h"

#define LANE_FUNCTION(carrying, name, Result, A, B, C, expression, carry)                          \
    static ALWAYS_INLINE uint64_t name(Row *rows, const Row *first, const Row *second,             \
                                       const Row *third, uint64_t extra, unsigned count)           \
    {                                                                                              \
        uint64_t mask = 0;                                                                         \
        EACH_HALF(start, count) {                                                                  \
            uint32_t given = (uint32_t)(extra >> start);                                           \
            _Alignas(Row) uint32_t signs[HALF_ROW];                                                \
            INDEPENDENT for (unsigned i = 0; i < HALF_ROW; i++)                                    \
            {                                                                                      \
                unsigned lane = (unsigned)start + i;                                               \
                Lane##A a = get_##A(first, start + i);                                             \
                Lane##B b = get_##B(second, start + i);                                            \
                Lane##C c = TYPE_##C == TYPE_MASK ? (Lane##C)((int32_t)(given << (31 - i)) < 0)    \
                                                  : get_##C(third, start + i);                     \
                (void)b, (void)c, (void)lane;                                                      \
                Lane##Result result = (Lane##Result)(expression);                                  \
                signs[i] = ((carrying) ? (bool)(carry) : (bool)result) ? UINT32_MAX : 0;           \
                if (TYPE_##Result == TYPE_F32)                                                     \
                    rows->lane[start + i] = f32_bits((float)result);                               \
                else if (TYPE_##Result != TYPE_MASK)                                               \
                    put_##Result(rows, start + i, result);                                         \
            }                                                                                      \
            if (TYPE_##Result == TYPE_F32)                                                         \
                half_unify_nans(&rows->lane[start]);                                               \
            if ((carrying) || TYPE_##Result == TYPE_MASK)                                          \
                mask |= (uint64_t)half_signs(signs) << start;                                      \
        }                                                                                          \
        return mask;                                                                               \
    }

/* Over `function`, which is inlined: in full, and without its carry. */
#define LANE_OPERATION(carrying, name, function, Result, A, B, C)                                  \
    static uint64_t name##_lanes(Row *rows, const Row *a, const Row *b, const Row *c,              \
                                 uint64_t extra, unsigned count)                                   \
    {                                                                                              \
        return function(rows, a, b, c, extra, count);                                              \
    }                                                                                              \
    static uint64_t name##_uncarried(Row *rows, const Row *a, const Row *b, const Row *c,          \
                                     uint64_t extra, unsigned count)                               \
    {                                                                                              \
        function(rows, a, b, c, extra, count);                                                     \
        return 0;                                                                                  \
    }                                                                                              \
    static Op *name##_plain(Wave *wave, Op *op)                                                    \
    {                                                                                              \
        return execute_plainly(wave, op, name##_lanes, (carrying) ? name##_uncarried : NULL,       \
                               (LaneTypes){TYPE_##Result, TYPE_##A, TYPE_##B, TYPE_##C});          \
    }                                                                                              \
    static Execute *const name##_on_ramps; /* NULL, unless KEEPS_RAMPS defines it */               \
    OPERATION(name, execute_lanes, TYPE_##Result, {TYPE_##A, TYPE_##B, TYPE_##C}, (carrying),      \
              name##_lanes, name##_plain, &name##_on_ramps)

#define CARRYING_IF(carrying, name, Result, A, B, C, expression, carry)                            \
    LANE_FUNCTION(carrying, name##_function, Result, A, B, C, expression, carry)                   \
    LANE_OPERATION(carrying, name, name##_function, Result, A, B, C)

/* `carry` may also use `result`. */
#define CARRYING(name, Result, A, B, C, expression, carry)                                         \
    CARRYING_IF(true, name, Result, A, B, C, expression, carry)
#define TERNARY(name, Result, A, B, C, expression)                                                 \
    CARRYING_IF(false, name, Result, A, B, C, expression, 0)
#define BINARY(name, Result, A, B, expression) TERNARY(name, Result, A, B, NONE, expression)
#define UNARY(name, Result, A, expression) TERNARY(name, Result, A, NONE, NONE, expression)

/* Narrow values are held in 32 bits, so that every loop has the same number of lanes to a vector.
 * An f16 is held as an f32, which is wide enough that +, *, / and sqrt may be rounded twice. */
typedef uint32_t LaneNONE, LaneMASK, LaneU16, LaneF16_BITS, LaneU32, LaneI16_PAIR, LaneF16_PAIR,
    LaneBF16_PAIR;
typedef int32_t LaneI16, LaneI32;
typedef float LaneF16, LaneBF16, LaneF32;
typedef uint64_t LaneU64;
typedef int64_t LaneI64;
typedef double LaneF64;

#define GETTER(Type, expression)                                                                   \
    static inline Lane##Type get_##Type(const Row *rows, size_t lane)                              \
    {                                                                                              \
        (void)rows, (void)lane;                                                                    \
        return (Lane##Type)(expression);                                                           \
    }

GETTER(NONE, 0)
GETTER(U32, rows->lane[lane])
GETTER(I32, rows->lane[lane])
GETTER(I16_PAIR, rows->lane[lane])
GETTER(F16_PAIR, rows->lane[lane])
GETTER(BF16_PAIR, rows->lane[lane])
GETTER(MASK, rows->lane[lane] & 1)
GETTER(U16, rows->lane[lane] & 0xffff)
GETTER(F16_BITS, rows->lane[lane] & 0xffff)
GETTER(I16, sign_extend(rows->lane[lane], 16))
GETTER(F16, f16_of(rows->lane[lane]))
GETTER(BF16, bf16_of(rows->lane[lane]))
GETTER(F32, f32_of(rows->lane[lane]))
GETTER(U64, rows[0].lane[lane] | (uint64_t)rows[1].lane[lane] << 32)
GETTER(I64, get_U64(rows, lane))
GETTER(F64, f64_of(get_U64(rows, lane)))

#define PUTTER(Type, words, expression)                                                            \
    static inline void put_##Type(Row *rows, size_t lane, Lane##Type value)                        \
    {                                                                                              \
        rows[0].lane[lane] = (uint32_t)(expression);                                               \
        if ((words) == 2)                                                                          \
            rows[1].lane[lane] = (uint32_t)((uint64_t)(expression) >> 32);                         \
    }

/* A result is only ever the one quiet NaN, for the reason at half_unify_nans. */
PUTTER(U32, 1, value)
PUTTER(I32, 1, value)
PUTTER(F16_PAIR, 1, value)
PUTTER(BF16_PAIR, 1, value)
PUTTER(MASK, 1, value ? UINT32_MAX : 0)
PUTTER(U16, 1, value & 0xffff)
PUTTER(F16_BITS, 1, value & 0xffff)
PUTTER(I16, 1, value & 0xffff)
PUTTER(F16, 1, f16_bits_of_f32(value))
PUTTER(F32, 1, f32_bits(isnan(value) ? NAN : value))
PUTTER(U64, 2, value)
PUTTER(I64, 2, value)
PUTTER(F64, 2, f64_bits(isnan(value) ? (double)NAN : value))
