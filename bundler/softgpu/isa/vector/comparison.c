/* Comparisons. A predicate's place in its run of opcodes has a bit for each relation that it
 * accepts, so one function serves a whole type. */
#include "softgpu/isa/vector/wide.h"

enum { LESS = 1, EQUAL = 2, MORE = 4, UNORDERED = 8 };

/* It looks for the relations that the predicate accepts, or for those that it does not. */
#define COMPARISON(FUNCTION, name, Type)                                                           \
    FUNCTION(false, name##_less, MASK, Type, Type, NONE, a < b, result)                            \
    FUNCTION(false, name##_equal, MASK, Type, Type, NONE, a == b, result)                          \
    static ALWAYS_INLINE uint64_t name##_function(Row *result, const Row *a, const Row *b,         \
                                                  const Row *c, uint64_t accepted, unsigned count) \
    {                                                                                              \
        bool inverts = accepted & (type_is_float(TYPE_##Type) ? UNORDERED : accepted - 1);         \
        uint64_t sought = inverts ? ~accepted : accepted;                                          \
        uint64_t found = (sought & LESS ? name##_less(result, a, b, c, 0, count) : 0) |            \
                         (sought & EQUAL ? name##_equal(result, a, b, c, 0, count) : 0) |          \
                         (sought & MORE ? name##_less(result, b, a, c, 0, count) : 0);             \
        return inverts ? found ^ first_lanes(count) : found;                                       \
    }                                                                                              \
    LANE_OPERATION(false, name, name##_function, MASK, Type, Type, NONE)

COMPARISON(LANE_FUNCTION, vector_compare_f16, F16);
COMPARISON(LANE_FUNCTION, vector_compare_f32, F32);
COMPARISON(WIDE_FUNCTION, vector_compare_f64, F64);
COMPARISON(LANE_FUNCTION, vector_compare_i16, I16);
COMPARISON(LANE_FUNCTION, vector_compare_u16, U16);
COMPARISON(LANE_FUNCTION, vector_compare_i32, I32);
COMPARISON(LANE_FUNCTION, vector_compare_u32, U32);
COMPARISON(WIDE_FUNCTION, vector_compare_i64, I64);
COMPARISON(WIDE_FUNCTION, vector_compare_u64, U64);

KEEPS_RAMPS(vector_compare_i32, keep_their_order(a, b));
KEEPS_RAMPS(vector_compare_u32, keep_their_order(a, b));
KEEPS_RAMPS(vector_compare_i64, keep_their_order(a, b));
KEEPS_RAMPS(vector_compare_u64, keep_their_order(a, b));

/* The classes are numbered: signalling NaN, quiet NaN, then from -infinity up through normal,
 * denormal and zero to +infinity. `bits` has its sign at the top; `normal` is the least such. */
static inline int32_t class_of(uint32_t bits, int32_t normal)
{
    int32_t magnitude = (int32_t)(bits & INT32_MAX);
    int32_t infinity = INT32_MAX - normal + 1;
    int32_t rank = (magnitude > 0) + (magnitude >= normal) + (magnitude == infinity);
    int32_t of_nan = magnitude >= infinity + normal / 2;
    return magnitude > infinity ? of_nan : 6 + (rank ^ (int32_t)bits >> 31);
}

BINARY(vector_class_f16, MASK, F16_BITS, U16, b >> class_of(a << 16, 1 << 26) & 1);
BINARY(vector_class_f32, MASK, U32, U32, b >> class_of(a, 1 << 23) & 1);
BINARY(vector_class_f64, MASK, U64, U32,
       b >> class_of((uint32_t)(a >> 32) | ((uint32_t)a != 0), 1 << 20) & 1);
