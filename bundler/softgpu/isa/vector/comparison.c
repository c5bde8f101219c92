/* Comparisons. A predicate's place in its run of opcodes has a bit for each relation that it
 * accepts, so one function serves a whole type. */
#include "softgpu/isa/vector/lanewise.h"

enum { LESS = 1, EQUAL = 2, MORE = 4, UNORDERED = 8 };

static const char *const float_predicates[] = {
    "f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o", //
    "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru", NULL,
};
static const char *const integer_predicates[] = {"f",  "lt", "eq", "le", "gt",
                                                 "ne", "ge", "t",  NULL};

#define COMPARISON(name, Type)                                                                     \
    BINARY(name, MASK, Type, Type,                                                                 \
           (uint32_t)extra &(a < b    ? LESS                                                       \
                             : a > b  ? MORE                                                       \
                             : a == b ? EQUAL                                                      \
                                      : UNORDERED))

COMPARISON(compare_f16, F16);
COMPARISON(compare_f32, F32);
COMPARISON(compare_f64, F64);
COMPARISON(compare_i16, I16);
COMPARISON(compare_u16, U16);
COMPARISON(compare_i32, I32);
COMPARISON(compare_u32, U32);
COMPARISON(compare_i64, I64);
COMPARISON(compare_u64, U64);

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

BINARY(class_f16, MASK, F16_BITS, U32, b >> class_of(a << 16, 1U << 26) & 1);
BINARY(class_f32, MASK, U32, U32, b >> class_of(a, 1U << 23) & 1);
BINARY(class_f64, MASK, U64, U32,
       b >> class_of((uint32_t)(a >> 32) | ((uint32_t)a != 0), 1U << 20) & 1);

static const Instruction rows[] = {
    {"v_cmp_class_f32", VOPC, 16, &class_f32},
    {"v_cmpx_class_f32", VOPC, 17, &class_f32, WRITES_EXEC},
    {"v_cmp_class_f64", VOPC, 18, &class_f64},
    {"v_cmpx_class_f64", VOPC, 19, &class_f64, WRITES_EXEC},
    {"v_cmp_class_f16", VOPC, 20, &class_f16},
    {"v_cmpx_class_f16", VOPC, 21, &class_f16, WRITES_EXEC},
    {"v_cmp_*_f16", VOPC, 32, &compare_f16, .variants = float_predicates},
    {"v_cmpx_*_f16", VOPC, 48, &compare_f16, WRITES_EXEC, .variants = float_predicates},
    {"v_cmp_*_f32", VOPC, 64, &compare_f32, .variants = float_predicates},
    {"v_cmpx_*_f32", VOPC, 80, &compare_f32, WRITES_EXEC, .variants = float_predicates},
    {"v_cmp_*_f64", VOPC, 96, &compare_f64, .variants = float_predicates},
    {"v_cmpx_*_f64", VOPC, 112, &compare_f64, WRITES_EXEC, .variants = float_predicates},
    {"v_cmp_*_i16", VOPC, 160, &compare_i16, .variants = integer_predicates},
    {"v_cmp_*_u16", VOPC, 168, &compare_u16, .variants = integer_predicates},
    {"v_cmpx_*_i16", VOPC, 176, &compare_i16, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmpx_*_u16", VOPC, 184, &compare_u16, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmp_*_i32", VOPC, 192, &compare_i32, .variants = integer_predicates},
    {"v_cmp_*_u32", VOPC, 200, &compare_u32, .variants = integer_predicates},
    {"v_cmpx_*_i32", VOPC, 208, &compare_i32, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmpx_*_u32", VOPC, 216, &compare_u32, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmp_*_i64", VOPC, 224, &compare_i64, .variants = integer_predicates},
    {"v_cmp_*_u64", VOPC, 232, &compare_u64, .variants = integer_predicates},
    {"v_cmpx_*_i64", VOPC, 240, &compare_i64, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmpx_*_u64", VOPC, 248, &compare_u64, WRITES_EXEC, .variants = integer_predicates},
};

const Family ON_PATH(comparison_family) = FAMILY("comparisons", rows);
