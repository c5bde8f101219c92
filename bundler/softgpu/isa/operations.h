/* Every operation that a family's opcode tables may name, by the file that says what it does. */
#pragma once

#include "softgpu/isa/operation.h"

/* scalar.c */
extern const Operation scalar_add_u32, scalar_sub_u32, scalar_add_i32, scalar_sub_i32,
    scalar_addc_u32, scalar_subb_u32, scalar_min_i32, scalar_min_u32, scalar_max_i32,
    scalar_max_u32, scalar_mul_32, scalar_mul_hi_u32, scalar_mul_hi_i32, scalar_shift_1_add,
    scalar_shift_2_add, scalar_shift_3_add, scalar_shift_4_add, scalar_abs_i32, scalar_absdiff_i32,
    scalar_move_32, scalar_move_64, scalar_select_32, scalar_select_64, scalar_select_second,
    scalar_extend_8, scalar_extend_16, scalar_pack_low_low, scalar_pack_low_high,
    scalar_pack_high_low, scalar_pack_high_high, scalar_add_64, scalar_sub_64, scalar_mul_64,
    scalar_max_or_equal_i32, scalar_max_or_equal_u32, scalar_not_32, scalar_not_64, scalar_and_32,
    scalar_and_64, scalar_or_32, scalar_or_64, scalar_xor_32, scalar_xor_64, scalar_and_not_32,
    scalar_and_not_64, scalar_or_not_32, scalar_or_not_64, scalar_nand_32, scalar_nand_64,
    scalar_nor_32, scalar_nor_64, scalar_xnor_32, scalar_xnor_64, scalar_left_32, scalar_left_64,
    scalar_right_u32, scalar_right_u64, scalar_right_i32, scalar_right_i64, scalar_field_u32,
    scalar_field_u64, scalar_field_i32, scalar_field_i64, scalar_mask_32, scalar_mask_64,
    scalar_clear_bit_32, scalar_clear_bit_64, scalar_set_bit_32, scalar_set_bit_64,
    scalar_reverse_32, scalar_reverse_64, scalar_replicate, scalar_zeros_32, scalar_zeros_64,
    scalar_ones_32, scalar_ones_64, scalar_first_zero_32, scalar_first_zero_64, scalar_first_one_32,
    scalar_first_one_64, scalar_leading_32, scalar_leading_64, scalar_leading_signs_32,
    scalar_leading_signs_64, scalar_whole_quads_32, scalar_whole_quads_64, scalar_quad_mask_32,
    scalar_quad_mask_64, scalar_equal_32, scalar_unequal_32, scalar_equal_64, scalar_unequal_64,
    scalar_above_i32, scalar_at_least_i32, scalar_below_i32, scalar_at_most_i32, scalar_above_u32,
    scalar_at_least_u32, scalar_below_u32, scalar_at_most_u32, scalar_bit_clear_32,
    scalar_bit_set_32, scalar_bit_clear_64, scalar_bit_set_64, scalar_and_exec_32,
    scalar_and_exec_64, scalar_or_exec_32, scalar_or_exec_64, scalar_xor_exec_32,
    scalar_xor_exec_64, scalar_and_not_exec_32, scalar_and_not_exec_64, scalar_or_not_exec_32,
    scalar_or_not_exec_64, scalar_nand_exec_32, scalar_nand_exec_64, scalar_nor_exec_32,
    scalar_nor_exec_64, scalar_xnor_exec_32, scalar_xnor_exec_64, scalar_not_and_exec_32,
    scalar_not_and_exec_64, scalar_not_or_exec_32, scalar_not_or_exec_64,
    scalar_write_not_and_exec_32, scalar_write_not_and_exec_64, scalar_write_and_not_exec_32,
    scalar_write_and_not_exec_64, scalar_from_relative_32, scalar_from_relative_64,
    scalar_to_relative_32, scalar_to_relative_64, scalar_both_relative;

/* control.c */
extern const Operation nothing, control_wait_for_counters, control_grid_barrier,
    control_grid_barrier_setup, control_branch, control_branch_on_scc_clear,
    control_branch_on_scc_set, control_branch_on_no_vcc, control_branch_on_any_vcc,
    control_branch_on_no_exec, control_branch_on_any_exec, control_get_pc, control_set_pc,
    control_swap_pc, control_call, control_end_program, control_wait_at_barrier,
    control_signal_barrier, control_signal_barrier_first, control_set_rounding,
    control_set_denormals, control_let_others_run, control_let_others_run_for, control_send_message,
    control_raise_trap, control_start_indexing, control_set_index, control_set_indexed_operands,
    control_stop_indexing, control_skip_vectors;

/* scalar_memory.c */
extern const Operation load_256, load_512, shader_clock, wall_clock;

/* transfer.c */
extern const Operation load_8, load_16, load_32, load_64, load_96, load_128, store_8, store_16,
    store_32, store_64, store_96, store_128, cache_invalidate, cache_write_back,
    cache_write_back_and_invalidate;

/* atomic.c */
extern const Operation atomic_swap_32, atomic_compare_swap_32, atomic_compare_store_32,
    atomic_add_32, atomic_subtract_32, atomic_subtract_from_32, atomic_increment_32,
    atomic_decrement_32, atomic_wrap_32, atomic_min_i32, atomic_max_i32, atomic_min_u32,
    atomic_max_u32, atomic_and_32, atomic_or_32, atomic_xor_32, atomic_mask_or_32, atomic_swap_64,
    atomic_compare_swap_64, atomic_compare_store_64, atomic_add_64, atomic_subtract_64,
    atomic_subtract_from_64, atomic_increment_64, atomic_decrement_64, atomic_min_i64,
    atomic_max_i64, atomic_min_u64, atomic_max_u64, atomic_and_64, atomic_or_64, atomic_xor_64,
    atomic_mask_or_64, atomic_add_f32, atomic_min_f32, atomic_max_f32, atomic_compare_store_f32,
    atomic_add_f64, atomic_min_f64, atomic_max_f64, atomic_compare_store_f64, atomic_add_f16x2,
    atomic_add_bf16x2, atomic_subtract_clamped_32, atomic_subtract_if_able_32,
    atomic_compare_swap_f32, atomic_compare_swap_f64, atomic_min_number_f32, atomic_max_number_f32,
    atomic_min_number_f64, atomic_max_number_f64;

/* vector/integer.c */
extern const Operation vector_add_32, vector_sub_32, vector_subrev_32, vector_add_u32_sat,
    vector_sub_u32_sat, vector_subrev_u32_sat, vector_add_i32_sat, vector_sub_i32_sat, vector_add3,
    vector_xor_add, vector_shift_add, vector_add_shift, vector_shift_add_64, vector_add_co,
    vector_sub_co, vector_subrev_co, vector_add_co_sat, vector_sub_co_sat, vector_subrev_co_sat,
    vector_addc, vector_subb, vector_subbrev, vector_mul_32, vector_mul_hi_u32, vector_mul_hi_i32,
    vector_mul_u24, vector_mul_i24, vector_mul_u24_sat, vector_mul_i24_sat, vector_mul_hi_u24,
    vector_mul_hi_i24, vector_mad_u24, vector_mad_i24, vector_mad_u24_sat, vector_mad_i24_sat,
    vector_mad_u32_u16, vector_mad_i32_i16, vector_mad_u32_u16_sat, vector_mad_i32_i16_sat,
    vector_mad_u64, vector_mad_i64, vector_min_i32, vector_max_i32, vector_min_u32, vector_max_u32,
    vector_min3_i32, vector_max3_i32, vector_med3_i32, vector_min3_u32, vector_max3_u32,
    vector_med3_u32, vector_add_16, vector_sub_16, vector_subrev_16, vector_mul_16, vector_mad_16,
    vector_add_u16_sat, vector_sub_u16_sat, vector_subrev_u16_sat, vector_mad_u16_sat,
    vector_add_i16_sat, vector_sub_i16_sat, vector_mad_i16_sat, vector_min_i16, vector_max_i16,
    vector_min_u16, vector_max_u16, vector_min3_i16, vector_max3_i16, vector_med3_i16,
    vector_min3_u16, vector_max3_u16, vector_med3_u16;

/* vector/bounds.c */
extern const Operation vector_min_max_i32, vector_max_min_i32, vector_min_max_u32,
    vector_max_min_u32, vector_min_max_f16, vector_max_min_f16, vector_min_max_f32,
    vector_max_min_f32, vector_minimum_f16, vector_maximum_f16, vector_minimum_f32,
    vector_maximum_f32, vector_minimum_f64, vector_maximum_f64, vector_minimum_maximum_f16,
    vector_maximum_minimum_f16, vector_minimum_maximum_f32, vector_maximum_minimum_f32;

/* vector/bit.c */
extern const Operation vector_move_32, vector_move_64, vector_choose, vector_not_32, vector_and_32,
    vector_or_32, vector_xor_32, vector_xnor_32, vector_and_or, vector_or3, vector_insert,
    vector_any_logic_32, vector_any_logic_16, vector_left_16, vector_right_u16, vector_right_i16,
    vector_left_32, vector_right_u32, vector_right_i32, vector_left_64, vector_right_u64,
    vector_right_i64, vector_left_or, vector_align_bits, vector_align_bytes, vector_permute,
    vector_field_u32, vector_field_i32, vector_field_mask, vector_reverse, vector_leading,
    vector_leading_signs, vector_trailing, vector_count, vector_count_below_low,
    vector_count_below_high, vector_shift_with_feedback, vector_move_16, vector_choose_16,
    vector_not_16, vector_and_16, vector_or_16, vector_xor_16, vector_xor3;

/* vector/single.c */
extern const Operation vector_add_f32, vector_subtract_f32, vector_subtract_from_f32,
    vector_multiply_f32, vector_multiply_legacy_f32, vector_fused_f32, vector_less_product_f32,
    vector_product_less_f32, vector_unfused_f32, vector_unfused_legacy_f32, vector_fused_legacy_f32,
    vector_min_f32, vector_max_f32, vector_min3_f32, vector_max3_f32, vector_median_f32,
    vector_minimum3_f32, vector_maximum3_f32, vector_toward_zero_f32, vector_upward_f32,
    vector_downward_f32, vector_nearest_f32, vector_fraction_f32, vector_significand_of_f32,
    vector_exponent_of_f32, vector_scale_f32, vector_reciprocal_f32, vector_root_f32,
    vector_reciprocal_root_f32, vector_exponential_f32, vector_logarithm_f32, vector_sine_f32,
    vector_cosine_f32;

/* vector/double.c */
extern const Operation vector_add_f64, vector_subtract_f64, vector_multiply_f64, vector_fused_f64,
    vector_less_product_f64, vector_product_less_f64, vector_min_f64, vector_max_f64,
    vector_toward_zero_f64, vector_upward_f64, vector_downward_f64, vector_nearest_f64,
    vector_fraction_f64, vector_significand_of_f64, vector_exponent_of_f64, vector_scale_f64,
    vector_reciprocal_f64, vector_root_f64, vector_reciprocal_root_f64,
    vector_reduction_segment_f64;

/* vector/half.c */
extern const Operation vector_add_f16, vector_subtract_f16, vector_subtract_from_f16,
    vector_multiply_f16, vector_fused_f16, vector_unfused_f16, vector_fused_in_f32_f16,
    vector_min_f16, vector_max_f16, vector_min3_f16, vector_max3_f16, vector_median_f16,
    vector_minimum3_f16, vector_maximum3_f16, vector_toward_zero_f16, vector_upward_f16,
    vector_downward_f16, vector_nearest_f16, vector_fraction_f16, vector_significand_of_f16,
    vector_exponent_of_f16, vector_scale_f16, vector_reciprocal_f16, vector_root_f16,
    vector_reciprocal_root_f16, vector_exponential_f16, vector_logarithm_f16, vector_sine_f16,
    vector_cosine_f16;

/* vector/division.c */
extern const Operation vector_division_scale_f32, vector_division_scale_f64,
    vector_division_last_step_f32, vector_division_last_step_f64, vector_division_fix_f16,
    vector_division_fix_f32, vector_division_fix_f64;

/* vector/conversion.c */
extern const Operation vector_f64_from_i32, vector_f64_from_u32, vector_f64_from_f32,
    vector_f32_from_i32, vector_f32_from_u32, vector_f32_from_f64, vector_f32_from_f16,
    vector_f32_from_bf16, vector_f32_from_byte_0, vector_f32_from_byte_1, vector_f32_from_byte_2,
    vector_f32_from_byte_3, vector_f32_from_sixteenths, vector_f16_from_f32, vector_f16_from_i16,
    vector_f16_from_u16, vector_i32_from_f64, vector_u32_from_f64, vector_i32_from_f32,
    vector_u32_from_f32, vector_i32_below_f32, vector_i32_near_f32, vector_i16_from_f16,
    vector_u16_from_f16, vector_signed_norm_from_f16, vector_unsigned_norm_from_f16,
    vector_pack_f16, vector_pack_f16_from_f32, vector_pack_f16_toward_zero,
    vector_pack_bf16_from_f32, vector_pack_signed_norms, vector_pack_unsigned_norms,
    vector_pack_signed_norms_f16, vector_pack_unsigned_norms_f16, vector_pack_u16, vector_pack_i16,
    vector_pack_u8, vector_shift_pack_i8, vector_shift_pack_u8, vector_insert_u8,
    vector_i32_from_i16, vector_u32_from_u16, vector_pack_i16_from_f32, vector_pack_u16_from_f32;

/* vector/comparison.c */
extern const Operation vector_compare_f16, vector_compare_f32, vector_compare_f64,
    vector_compare_i16, vector_compare_u16, vector_compare_i32, vector_compare_u32,
    vector_compare_i64, vector_compare_u64, vector_class_f16, vector_class_f32, vector_class_f64;

/* vector/dot.c */
extern const Operation vector_dot_f16, vector_dot_f16_flushed, vector_dot_bf16, vector_dot_i16,
    vector_dot_u16, vector_dot_i8, vector_dot_u8, vector_dot_i4, vector_dot_u4, vector_dot_i16_sat,
    vector_dot_u16_sat, vector_dot_i8_sat, vector_dot_u8_sat, vector_dot_i4_sat, vector_dot_u4_sat,
    vector_distance_u8, vector_distance_u8_high, vector_distance_u8_masked, vector_distance_u16,
    vector_distance_u32, vector_sliding, vector_sliding_masked, vector_average_u8,
    vector_dot_in_f16, vector_dot_in_bf16, vector_dot_mixed_8, vector_dot_mixed_4,
    vector_dot_mixed_8_sat, vector_dot_mixed_4_sat;

/* vector/cross_lane.c */
extern const Operation lanes_read_first_lane, lanes_read_lane, lanes_write_lane,
    lanes_swap_registers, lanes_swap_quarters, lanes_swap_halves, lanes_swizzle,
    lanes_permute_forward, lanes_permute_backward, lanes_permute_forward_in_halves,
    lanes_permute_backward_in_halves, lanes_permute_backward_from_any, lanes_swap_16,
    lanes_pick_in_row, lanes_pick_across_rows, lanes_pick_in_row_each, lanes_pick_across_rows_each,
    lanes_from_other_half;

/* vector/lds.c */
extern const Operation lds_write_by_lane, lds_read_by_lane, lds_append, lds_consume;

/* vector/fill.c: no instruction's, but what goes before an op that knows nothing of ramps */
extern const Operation ramps_to_rows;
