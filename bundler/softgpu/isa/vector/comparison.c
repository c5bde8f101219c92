/* Comparisons. A predicate's place in its run of opcodes has a bit for each relation that it
 * accepts, so one function serves a whole type. */
#include "softgpu/isa/vector/lanewise.h"

enum { LESS = 1, EQUAL = 2, MORE = 4, UNORDERED = 8 };

#define COMPARISON(name, Type)                                                                     \
    BINARY(name, MASK, Type, Type,                                                                 \
           (uint32_t)extra &(a < b    ? LESS                                                       \
                             : a > b  ? MORE                                                       \
                             : a == b ? EQUAL                                                      \
                                      : UNORDERED))

COMPARISON(vector_compare_f16, F16);
COMPARISON(vector_compare_f32, F32);
COMPARISON(vector_compare_f64, F64);
COMPARISON(vector_compare_i16, I16);
COMPARISON(vector_compare_u16, U16);
COMPARISON(vector_compare_i32, I32);
COMPARISON(vector_compare_u32, U32);
COMPARISON(vector_compare_i64, I64);
COMPARISON(vector_compare_u64, U64);

/* The classes are numbered: signalling NaN, quiet NaN, then from -infinity up through normal,
 * denormal and zero to +infinity. `bits` has its sign at the top; `normal` is the least such. */
static inline uint32_t class_of(uint32_t bits, uint32_t normal)
{
    uint32_t magnitude = bits & INT32_MAX;
    uint32_t infinity = 0x80000000 - normal;
    uint32_t rank = (uint32_t)((magnitude > 0) + (magnitude >= normal) + (magnitude == infinity));
    if (magnitude > infinity)
        return magnitude >= infinity + normal / 2;
    return bits >> 31 ? 5 - rank : 6 + rank;
}

BINARY(vector_class_f16, MASK, F16_BITS, U16, b >> class_of(a << 16, 1U << 26) & 1);
BINARY(vector_class_f32, MASK, U32, U32, b >> class_of(a, 1U << 23) & 1);
BINARY(vector_class_f64, MASK, U64, U32,
       b >> class_of((uint32_t)(a >> 32) | ((uint32_t)a != 0), 1U << 20) & 1);
