/* The vector comparisons. */
#include "softgpu/isa/rdna/opcodes.h"

static const char *const float_predicates[] = {"",  "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                               "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", NULL};
static const char *const integer_predicates[] = {"", "lt", "eq", "le", "gt", "ne", "ge", NULL};
static const char *const float_constants[] = {"f", "", "", "", "", "", "",  "",  "",
                                              "",  "", "", "", "", "", "t", NULL};
static const char *const integer_constants[] = {"f", "", "", "", "", "", "", "t", NULL};

static const Instruction comparison_rows[] = {
    {"v_cmp_*_f16", VOPC, 0, &vector_compare_f16, .variants = float_predicates},
    {"v_cmp_*_f32", VOPC, 16, &vector_compare_f32, .variants = float_predicates},
    {"v_cmp_*_f64", VOPC, 32, &vector_compare_f64, .variants = float_predicates},
    {"v_cmp_*_i16", VOPC, 48, &vector_compare_i16, .variants = integer_predicates},
    {"v_cmp_*_u16", VOPC, 56, &vector_compare_u16, .variants = integer_predicates},
    {"v_cmp_*_i32", VOPC, 64, &vector_compare_i32, .variants = integer_predicates},
    {"v_cmp_*_u32", VOPC, 72, &vector_compare_u32, .variants = integer_predicates},
    {"v_cmp_*_i64", VOPC, 80, &vector_compare_i64, .variants = integer_predicates},
    {"v_cmp_*_u64", VOPC, 88, &vector_compare_u64, .variants = integer_predicates},
    {"v_cmp_class_f16", VOPC, 125, &vector_class_f16},
    {"v_cmp_class_f32", VOPC, 126, &vector_class_f32},
    {"v_cmp_class_f64", VOPC, 127, &vector_class_f64},

    {"v_cmpx_*_f16", VOPC, 128, &vector_compare_f16, WRITES_EXEC, .variants = float_predicates},
    {"v_cmpx_*_f32", VOPC, 144, &vector_compare_f32, WRITES_EXEC, .variants = float_predicates},
    {"v_cmpx_*_f64", VOPC, 160, &vector_compare_f64, WRITES_EXEC, .variants = float_predicates},
    {"v_cmpx_*_i16", VOPC, 176, &vector_compare_i16, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmpx_*_u16", VOPC, 184, &vector_compare_u16, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmpx_*_i32", VOPC, 192, &vector_compare_i32, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmpx_*_u32", VOPC, 200, &vector_compare_u32, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmpx_*_i64", VOPC, 208, &vector_compare_i64, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmpx_*_u64", VOPC, 216, &vector_compare_u64, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmpx_class_f16", VOPC, 253, &vector_class_f16, WRITES_EXEC},
    {"v_cmpx_class_f32", VOPC, 254, &vector_class_f32, WRITES_EXEC},
    {"v_cmpx_class_f64", VOPC, 255, &vector_class_f64, WRITES_EXEC},

    /* Never and always. */
    {"v_cmp_*_f16", VOPC, 0, &vector_compare_f16, .needs = RDNA3_ONLY, .variants = float_constants},
    {"v_cmp_*_f32", VOPC, 16, &vector_compare_f32, .needs = RDNA3_ONLY,
     .variants = float_constants},
    {"v_cmp_*_f64", VOPC, 32, &vector_compare_f64, .needs = RDNA3_ONLY,
     .variants = float_constants},
    {"v_cmp_*_i32", VOPC, 64, &vector_compare_i32, .needs = RDNA3_ONLY,
     .variants = integer_constants},
    {"v_cmp_*_u32", VOPC, 72, &vector_compare_u32, .needs = RDNA3_ONLY,
     .variants = integer_constants},
    {"v_cmp_*_i64", VOPC, 80, &vector_compare_i64, .needs = RDNA3_ONLY,
     .variants = integer_constants},
    {"v_cmp_*_u64", VOPC, 88, &vector_compare_u64, .needs = RDNA3_ONLY,
     .variants = integer_constants},
    {"v_cmpx_*_f16", VOPC, 128, &vector_compare_f16, WRITES_EXEC, RDNA3_ONLY,
     .variants = float_constants},
    {"v_cmpx_*_f32", VOPC, 144, &vector_compare_f32, WRITES_EXEC, RDNA3_ONLY,
     .variants = float_constants},
    {"v_cmpx_*_f64", VOPC, 160, &vector_compare_f64, WRITES_EXEC, RDNA3_ONLY,
     .variants = float_constants},
    {"v_cmpx_*_i32", VOPC, 192, &vector_compare_i32, WRITES_EXEC, RDNA3_ONLY,
     .variants = integer_constants},
    {"v_cmpx_*_u32", VOPC, 200, &vector_compare_u32, WRITES_EXEC, RDNA3_ONLY,
     .variants = integer_constants},
    {"v_cmpx_*_i64", VOPC, 208, &vector_compare_i64, WRITES_EXEC, RDNA3_ONLY,
     .variants = integer_constants},
    {"v_cmpx_*_u64", VOPC, 216, &vector_compare_u64, WRITES_EXEC, RDNA3_ONLY,
     .variants = integer_constants},
};

const OpcodeTable rdna_comparison_opcodes = OPCODE_TABLE("comparisons", comparison_rows);
