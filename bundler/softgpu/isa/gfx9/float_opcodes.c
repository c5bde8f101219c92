/* The vector instructions on floats, and the comparisons. */
#include "softgpu/isa/gfx9/opcodes.h"

static const Instruction single_rows[] = {
    {"v_add_f32", VOP2, 1, &vector_add_f32},
    {"v_sub_f32", VOP2, 2, &vector_subtract_f32},
    {"v_subrev_f32", VOP2, 3, &vector_subtract_from_f32},
    {"v_mul_f32", VOP2, 5, &vector_multiply_f32},
    {"v_mul_legacy_f32", VOP3, 673, &vector_multiply_legacy_f32},
    {"v_fma_f32", VOP3, 459, &vector_fused_f32},
    {"v_fmac_f32", VOP2, 59, &vector_fused_f32, ACCUMULATES},
    {"v_fmamk_f32", VOP2, 23, &vector_fused_f32, LITERAL_B, FROM_CDNA3},
    {"v_fmaak_f32", VOP2, 24, &vector_fused_f32, LITERAL_C, FROM_CDNA3},
    {"v_fma_mix_f32", VOP3P, 32, &vector_fused_f32, MIXED},
    {"v_mad_f32", VOP3, 449, &vector_unfused_f32, .needs = CDNA2_ONLY},
    {"v_mac_f32", VOP2, 22, &vector_unfused_f32, ACCUMULATES, CDNA2_ONLY},
    {"v_madmk_f32", VOP2, 23, &vector_unfused_f32, LITERAL_B, CDNA2_ONLY},
    {"v_madak_f32", VOP2, 24, &vector_unfused_f32, LITERAL_C, CDNA2_ONLY},
    {"v_mad_legacy_f32", VOP3, 448, &vector_unfused_legacy_f32, .needs = CDNA2_ONLY},
    {"v_pk_fma_f32", VOP3P, 48, &vector_fused_f32, PACKED},
    {"v_pk_mul_f32", VOP3P, 49, &vector_multiply_f32, PACKED},
    {"v_pk_add_f32", VOP3P, 50, &vector_add_f32, PACKED},

    {"v_min_f32", VOP2, 10, &vector_min_f32, SELECTS},
    {"v_max_f32", VOP2, 11, &vector_max_f32, SELECTS},
    {"v_min3_f32", VOP3, 464, &vector_min3_f32, SELECTS},
    {"v_max3_f32", VOP3, 467, &vector_max3_f32, SELECTS},
    {"v_med3_f32", VOP3, 470, &vector_median_f32, SELECTS},
    {"v_minimum3_f32", VOP3, 680, &vector_minimum3_f32, .needs = FROM_CDNA4},
    {"v_maximum3_f32", VOP3, 681, &vector_maximum3_f32, .needs = FROM_CDNA4},

    {"v_fract_f32", VOP1, 27, &vector_fraction_f32},
    {"v_trunc_f32", VOP1, 28, &vector_toward_zero_f32},
    {"v_ceil_f32", VOP1, 29, &vector_upward_f32},
    {"v_rndne_f32", VOP1, 30, &vector_nearest_f32},
    {"v_floor_f32", VOP1, 31, &vector_downward_f32},
    {"v_frexp_exp_i32_f32", VOP1, 51, &vector_exponent_of_f32},
    {"v_frexp_mant_f32", VOP1, 52, &vector_significand_of_f32},
    {"v_ldexp_f32", VOP3, 648, &vector_scale_f32},

    {"v_exp_f32", VOP1, 32, &vector_exponential_f32},
    {"v_log_f32", VOP1, 33, &vector_logarithm_f32},
    {"v_exp_legacy_f32", VOP1, 75, &vector_exponential_f32},
    {"v_log_legacy_f32", VOP1, 76, &vector_logarithm_f32},
    {"v_rcp_f32", VOP1, 34, &vector_reciprocal_f32},
    {"v_rcp_iflag_f32", VOP1, 35, &vector_reciprocal_f32},
    {"v_rsq_f32", VOP1, 36, &vector_reciprocal_root_f32},
    {"v_sqrt_f32", VOP1, 39, &vector_root_f32},
    {"v_sin_f32", VOP1, 41, &vector_sine_f32},
    {"v_cos_f32", VOP1, 42, &vector_cosine_f32},
};

const OpcodeTable gfx9_single_opcodes = OPCODE_TABLE("f32", single_rows);

static const Instruction double_rows[] = {
    {"v_add_f64", VOP3, 640, &vector_add_f64},
    {"v_mul_f64", VOP3, 641, &vector_multiply_f64},
    {"v_fma_f64", VOP3, 460, &vector_fused_f64},
    {"v_fmac_f64", VOP2, 4, &vector_fused_f64, ACCUMULATES},
    {"v_min_f64", VOP3, 642, &vector_min_f64, SELECTS},
    {"v_max_f64", VOP3, 643, &vector_max_f64, SELECTS},

    {"v_trunc_f64", VOP1, 23, &vector_toward_zero_f64},
    {"v_ceil_f64", VOP1, 24, &vector_upward_f64},
    {"v_rndne_f64", VOP1, 25, &vector_nearest_f64},
    {"v_floor_f64", VOP1, 26, &vector_downward_f64},
    {"v_fract_f64", VOP1, 50, &vector_fraction_f64},
    {"v_frexp_exp_i32_f64", VOP1, 48, &vector_exponent_of_f64},
    {"v_frexp_mant_f64", VOP1, 49, &vector_significand_of_f64},
    {"v_ldexp_f64", VOP3, 644, &vector_scale_f64},

    {"v_rcp_f64", VOP1, 37, &vector_reciprocal_f64},
    {"v_rsq_f64", VOP1, 38, &vector_reciprocal_root_f64},
    {"v_sqrt_f64", VOP1, 40, &vector_root_f64},
    {"v_trig_preop_f64", VOP3, 658, &vector_reduction_segment_f64},
};

const OpcodeTable gfx9_double_opcodes = OPCODE_TABLE("f64", double_rows);

static const Instruction half_rows[] = {
    {"v_add_f16", VOP2, 31, &vector_add_f16},
    {"v_sub_f16", VOP2, 32, &vector_subtract_f16},
    {"v_subrev_f16", VOP2, 33, &vector_subtract_from_f16},
    {"v_mul_f16", VOP2, 34, &vector_multiply_f16},
    {"v_fma_f16", VOP3, 518, &vector_fused_f16, KEEPS_HALF},
    {"v_fma_legacy_f16", VOP3, 494, &vector_fused_f16},
    {"v_fma_mixlo_f16", VOP3P, 33, &vector_fused_in_f32_f16, MIXED | KEEPS_HALF},
    {"v_fma_mixhi_f16", VOP3P, 34, &vector_fused_in_f32_f16, MIXED | HIGH_HALF},
    {"v_mad_f16", VOP3, 515, &vector_unfused_f16, KEEPS_HALF},
    {"v_mad_legacy_f16", VOP3, 490, &vector_unfused_f16},
    {"v_mac_f16", VOP2, 35, &vector_unfused_f16, KEEPS_HALF | ACCUMULATES},
    {"v_madmk_f16", VOP2, 36, &vector_unfused_f16, KEEPS_HALF | LITERAL_B},
    {"v_madak_f16", VOP2, 37, &vector_unfused_f16, KEEPS_HALF | LITERAL_C},

    {"v_max_f16", VOP2, 45, &vector_max_f16, SELECTS},
    {"v_min_f16", VOP2, 46, &vector_min_f16, SELECTS},
    {"v_min3_f16", VOP3, 500, &vector_min3_f16, KEEPS_HALF | SELECTS},
    {"v_max3_f16", VOP3, 503, &vector_max3_f16, KEEPS_HALF | SELECTS},
    {"v_med3_f16", VOP3, 506, &vector_median_f16, KEEPS_HALF | SELECTS},

    {"v_floor_f16", VOP1, 68, &vector_downward_f16},
    {"v_ceil_f16", VOP1, 69, &vector_upward_f16},
    {"v_trunc_f16", VOP1, 70, &vector_toward_zero_f16},
    {"v_rndne_f16", VOP1, 71, &vector_nearest_f16},
    {"v_fract_f16", VOP1, 72, &vector_fraction_f16},
    {"v_frexp_mant_f16", VOP1, 66, &vector_significand_of_f16},
    {"v_frexp_exp_i16_f16", VOP1, 67, &vector_exponent_of_f16},
    {"v_ldexp_f16", VOP2, 51, &vector_scale_f16},

    {"v_rcp_f16", VOP1, 61, &vector_reciprocal_f16},
    {"v_sqrt_f16", VOP1, 62, &vector_root_f16},
    {"v_rsq_f16", VOP1, 63, &vector_reciprocal_root_f16},
    {"v_log_f16", VOP1, 64, &vector_logarithm_f16},
    {"v_exp_f16", VOP1, 65, &vector_exponential_f16},
    {"v_sin_f16", VOP1, 73, &vector_sine_f16},
    {"v_cos_f16", VOP1, 74, &vector_cosine_f16},

    {"v_pk_fma_f16", VOP3P, 14, &vector_fused_f16, PACKED},
    {"v_pk_fmac_f16", VOP2, 60, &vector_fused_f16, PACKED | ACCUMULATES},
    {"v_pk_add_f16", VOP3P, 15, &vector_add_f16, PACKED},
    {"v_pk_mul_f16", VOP3P, 16, &vector_multiply_f16, PACKED},
    {"v_pk_min_f16", VOP3P, 17, &vector_min_f16, PACKED | SELECTS},
    {"v_pk_max_f16", VOP3P, 18, &vector_max_f16, PACKED | SELECTS},
    {"v_pk_minimum3_f16", VOP3P, 27, &vector_minimum3_f16, PACKED, FROM_CDNA4},
    {"v_pk_maximum3_f16", VOP3P, 28, &vector_maximum3_f16, PACKED, FROM_CDNA4},
};

const OpcodeTable gfx9_half_opcodes = OPCODE_TABLE("f16", half_rows);

static const Instruction division_rows[] = {
    {"v_div_scale_f32", VOP3, 480, &vector_division_scale_f32},
    {"v_div_scale_f64", VOP3, 481, &vector_division_scale_f64},
    {"v_div_fmas_f32", VOP3, 482, &vector_division_last_step_f32, READS_VCC},
    {"v_div_fmas_f64", VOP3, 483, &vector_division_last_step_f64, READS_VCC},
    {"v_div_fixup_f32", VOP3, 478, &vector_division_fix_f32},
    {"v_div_fixup_f64", VOP3, 479, &vector_division_fix_f64},
    {"v_div_fixup_f16", VOP3, 519, &vector_division_fix_f16, KEEPS_HALF},
    {"v_div_fixup_legacy_f16", VOP3, 495, &vector_division_fix_f16},
};

const OpcodeTable gfx9_division_opcodes = OPCODE_TABLE("division", division_rows);

static const Instruction conversion_rows[] = {
    {"v_cvt_f64_i32", VOP1, 4, &vector_f64_from_i32},
    {"v_cvt_f64_u32", VOP1, 22, &vector_f64_from_u32},
    {"v_cvt_f64_f32", VOP1, 16, &vector_f64_from_f32},
    {"v_cvt_f32_i32", VOP1, 5, &vector_f32_from_i32},
    {"v_cvt_f32_u32", VOP1, 6, &vector_f32_from_u32},
    {"v_cvt_f32_f64", VOP1, 15, &vector_f32_from_f64},
    {"v_cvt_f32_f16", VOP1, 11, &vector_f32_from_f16},
    {"v_cvt_f32_bf16", VOP1, 91, &vector_f32_from_bf16, .needs = FROM_CDNA4},
    {"v_cvt_f32_ubyte0", VOP1, 17, &vector_f32_from_byte_0},
    {"v_cvt_f32_ubyte1", VOP1, 18, &vector_f32_from_byte_1},
    {"v_cvt_f32_ubyte2", VOP1, 19, &vector_f32_from_byte_2},
    {"v_cvt_f32_ubyte3", VOP1, 20, &vector_f32_from_byte_3},
    {"v_cvt_off_f32_i4", VOP1, 14, &vector_f32_from_sixteenths},
    {"v_cvt_f16_f32", VOP1, 10, &vector_f16_from_f32},
    {"v_cvt_f16_u16", VOP1, 57, &vector_f16_from_u16},
    {"v_cvt_f16_i16", VOP1, 58, &vector_f16_from_i16},

    {"v_cvt_i32_f64", VOP1, 3, &vector_i32_from_f64},
    {"v_cvt_u32_f64", VOP1, 21, &vector_u32_from_f64},
    {"v_cvt_u32_f32", VOP1, 7, &vector_u32_from_f32},
    {"v_cvt_i32_f32", VOP1, 8, &vector_i32_from_f32},
    {"v_cvt_rpi_i32_f32", VOP1, 12, &vector_i32_near_f32},
    {"v_cvt_flr_i32_f32", VOP1, 13, &vector_i32_below_f32},
    {"v_cvt_u16_f16", VOP1, 59, &vector_u16_from_f16},
    {"v_cvt_i16_f16", VOP1, 60, &vector_i16_from_f16},
    {"v_cvt_norm_i16_f16", VOP1, 77, &vector_signed_norm_from_f16},
    {"v_cvt_norm_u16_f16", VOP1, 78, &vector_unsigned_norm_from_f16},

    {"v_pack_b32_f16", VOP3, 672, &vector_pack_f16},
    {"v_cvt_pk_f16_f32", VOP3, 615, &vector_pack_f16_from_f32, .needs = FROM_CDNA4},
    {"v_cvt_pk_bf16_f32", VOP3, 616, &vector_pack_bf16_from_f32, .needs = FROM_CDNA4},
    {"v_cvt_pkrtz_f16_f32", VOP3, 662, &vector_pack_f16_toward_zero},
    {"v_cvt_pknorm_i16_f32", VOP3, 660, &vector_pack_signed_norms},
    {"v_cvt_pknorm_u16_f32", VOP3, 661, &vector_pack_unsigned_norms},
    {"v_cvt_pknorm_i16_f16", VOP3, 665, &vector_pack_signed_norms_f16},
    {"v_cvt_pknorm_u16_f16", VOP3, 666, &vector_pack_unsigned_norms_f16},
    {"v_cvt_pk_u16_u32", VOP3, 663, &vector_pack_u16},
    {"v_cvt_pk_i16_i32", VOP3, 664, &vector_pack_i16},
    {"v_sat_pk_u8_i16", VOP1, 79, &vector_pack_u8},
    {"v_ashr_pk_i8_i32", VOP3, 613, &vector_shift_pack_i8, KEEPS_HALF, FROM_CDNA4},
    {"v_ashr_pk_u8_i32", VOP3, 614, &vector_shift_pack_u8, KEEPS_HALF, FROM_CDNA4},
    {"v_cvt_pk_u8_f32", VOP3, 477, &vector_insert_u8},
    {"v_cvt_pkaccum_u8_f32", VOP3, 496, &vector_insert_u8, ACCUMULATES},
};

const OpcodeTable gfx9_conversion_opcodes = OPCODE_TABLE("conversions", conversion_rows);

static const char *const float_predicates[] = {
    "f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o", //
    "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru", NULL,
};
static const char *const integer_predicates[] = {"f",  "lt", "eq", "le", "gt",
                                                 "ne", "ge", "t",  NULL};

static const Instruction comparison_rows[] = {
    {"v_cmp_class_f32", VOPC, 16, &vector_class_f32},
    {"v_cmpx_class_f32", VOPC, 17, &vector_class_f32, WRITES_EXEC},
    {"v_cmp_class_f64", VOPC, 18, &vector_class_f64},
    {"v_cmpx_class_f64", VOPC, 19, &vector_class_f64, WRITES_EXEC},
    {"v_cmp_class_f16", VOPC, 20, &vector_class_f16},
    {"v_cmpx_class_f16", VOPC, 21, &vector_class_f16, WRITES_EXEC},
    {"v_cmp_*_f16", VOPC, 32, &vector_compare_f16, .variants = float_predicates},
    {"v_cmpx_*_f16", VOPC, 48, &vector_compare_f16, WRITES_EXEC, .variants = float_predicates},
    {"v_cmp_*_f32", VOPC, 64, &vector_compare_f32, .variants = float_predicates},
    {"v_cmpx_*_f32", VOPC, 80, &vector_compare_f32, WRITES_EXEC, .variants = float_predicates},
    {"v_cmp_*_f64", VOPC, 96, &vector_compare_f64, .variants = float_predicates},
    {"v_cmpx_*_f64", VOPC, 112, &vector_compare_f64, WRITES_EXEC, .variants = float_predicates},
    {"v_cmp_*_i16", VOPC, 160, &vector_compare_i16, .variants = integer_predicates},
    {"v_cmp_*_u16", VOPC, 168, &vector_compare_u16, .variants = integer_predicates},
    {"v_cmpx_*_i16", VOPC, 176, &vector_compare_i16, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmpx_*_u16", VOPC, 184, &vector_compare_u16, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmp_*_i32", VOPC, 192, &vector_compare_i32, .variants = integer_predicates},
    {"v_cmp_*_u32", VOPC, 200, &vector_compare_u32, .variants = integer_predicates},
    {"v_cmpx_*_i32", VOPC, 208, &vector_compare_i32, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmpx_*_u32", VOPC, 216, &vector_compare_u32, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmp_*_i64", VOPC, 224, &vector_compare_i64, .variants = integer_predicates},
    {"v_cmp_*_u64", VOPC, 232, &vector_compare_u64, .variants = integer_predicates},
    {"v_cmpx_*_i64", VOPC, 240, &vector_compare_i64, WRITES_EXEC, .variants = integer_predicates},
    {"v_cmpx_*_u64", VOPC, 248, &vector_compare_u64, WRITES_EXEC, .variants = integer_predicates},
};

const OpcodeTable gfx9_comparison_opcodes = OPCODE_TABLE("comparisons", comparison_rows);
