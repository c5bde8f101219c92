/* RDNA's instructions that have no definition lane by lane. Each answer was worked out from the
 * definition in AMD's instruction set guides. */
#include "support/unit.h"

#include "support/cases.h"

#define GFX11 "gfx11*"
#define GFX12 "gfx12*"

static void check_cases(const Case *cases, size_t count, unsigned lanes)
{
    cases_check(cases, count, rig_rdna_target, lanes);
}

static void both_halves_of_a_dual_issue_read_before_either_writes(void **state)
{
    static const Case cases[] = {
        {"v_dual_mov_b32 v2, v4 :: v_dual_mov_b32 v9, v2\nv_mov_b32 v8, v9", {1, 2}, 1},
        {"v_dual_mov_b32 v8, v3 :: v_dual_mov_b32 v3, v4", {0x500000000, 2}, 5},
        {"v_dual_mov_b32 v8, v3 :: v_dual_mov_b32 v3, v8", {0x500000000}, 5},
        {"v_dual_mov_b32 v8, v3 :: v_dual_mov_b32 v3, v8\nv_mov_b32 v8, v3", {0x500000000}, OLD},
        /* v2 = 1 + 2 * 2, and v5 = 1 + 2. */
        {"v_mov_b32 v5, 2.0\nv_dual_fmac_f32 v2, 2.0, v5 :: v_dual_add_f32 v5, v2, v4\n"
         "v_mul_f32 v8, v2, v5",
         {ONE, TWO},
         0x41700000},
        {"v_dual_fmamk_f32 v8, v2, 0x40400000, v4 :: v_dual_add_nc_u32 v9, 0x40400000, v3",
         {TWO, ONE},
         0x40e00000},
        {"v_mov_b32 v8, 1.0\nv_dual_dot2acc_f32_f16 v8, v2, v4 :: v_dual_mov_b32 v9, 0",
         {0x40003c00, 0x42004400},
         0x41300000},
        {"v_mov_b32 v8, 1.0\nv_dual_dot2acc_f32_bf16 v8, v2, v4 :: v_dual_mov_b32 v9, 0",
         {0x40003f80, 0x40404080},
         0x41300000},
    };
    check_cases(cases, COUNT_OF(cases), 32);
}

static void the_null_register_drops_results_and_a_mask_of_32_leaves_its_neighbour(void **state)
{
    static const Case cases[] = {
        {SCALAR("s_mov_b32 m0, 3\ns_mov_b64 null, -1\ns_add_u32 s8, null, m0"), {0}, 3},
        {"v_mov_b32 v8, 1\nv_add_co_u32 v8, null, v2, v4", {0xffffffff, 3}, 2},
        {SCALAR("s_mov_b32 vcc_hi, 7\nv_cmp_eq_u32 vcc_lo, 0, v0\ns_mov_b32 s8, vcc_hi"), {0}, 7},
        {SCALAR("s_mov_b32 s8, 7\nv_cmp_ne_u32 s7, 0, v0"), {0}, 7},
        {"v_mbcnt_lo_u32_b32 v8, -1, 0\nv_mbcnt_hi_u32_b32 v8, -1, v8", {0}, 21},
    };
    check_cases(cases, COUNT_OF(cases), 32);
}

static void halves_constants_and_literals_reach_every_encoding(void **state)
{
    static const Case cases[] = {
        {"v_mov_b32 v200, v2\nv_add_f16 v8.h, v200.h, -v4.l", {0x42000000, 0x3c00}, 0x4000bbbb},
        {"v_mov_b32 v9, v2\nv_swap_b16 v8.h, v9.l", {0x11112222}, 0x2222bbbb},
        {"v_mov_b32 v9, v2\nv_swap_b16 v9.h, v8.l", {0x11112222}, 0xaaaa1111},
        {"v_swap_b16 v8.l, v8.h", {0}, 0xbbbbaaaa},
        {"v_add3_u32 v8, v2, 0x1000, 0x1000", {1}, 0x2001},
        {"v_pk_add_u16 v8, 0x30005, v2", {0x10001}, 0x40006},
        {"v_mov_b32 v8, 0\nv_pk_fmac_f16 v8, 0x40004000, v2", {0x3c004000}, 0x40004400},
        {HIGH_WORD("v_add_f64 v[8:9], v[2:3], 0x40040000"), {0x3ff0000000000000}, 0x400c0000},
        {"v_fma_mixhi_f16 v8, v2, v4, v6", {ONE, ONE, ONE}, 0x4000bbbb},
        {"v_cvt_pk_u8_f32 v8, v2, 1, v4", {0x44000000, 0x11223344}, 0x1122ff44},
        {WIDE("v_trig_preop_f64 v[8:9], 1.0, 0"), {0}, 0x3fe45f30 ^ 0x6dc9c882},
        {SCALAR("s_cvt_hi_f32_f16 s8, s2"), {0x40003c00}, TWO},
    };
    check_cases(cases, COUNT_OF(cases), 32);
}

static void dot_products_take_their_signs_and_types_from_the_instruction(void **state)
{
    static const Case cases[] = {
        {"v_dot4_i32_iu8 v8, v2, v4, v6", {0xff02, 0xfe03, 1}, 255 * 254 + 7},
        {"v_dot4_i32_iu8 v8, v2, v4, v6 neg_lo:[1,0,0]", {0xff02, 0xfe03, 1}, (uint32_t)-247},
        {"v_dot4_i32_iu8 v8, v2, v4, v6 neg_lo:[1,1,0]", {0xff02, 0xfe03, 1}, 9},
        {"v_dot4_i32_iu8 v8, v2, v4, v6 clamp", {0xff, 0xff, 0x7fffff00}, 0x7fffffff},
        {"v_dot8_i32_iu4 v8, v2, v4, v6 neg_lo:[0,1,0]", {0xf2, 0xe3, 1}, (uint32_t)-23},
        {"v_dot8_i32_iu4 v8, v2, v4, v6 neg_lo:[0,1,0] clamp", {0xf, 0x8, MINUS}, MINUS},
        {"v_dot2_f32_f16 v8, v2, v4, v6", {0x40003c00, 0x42004400, ONE}, 0x41300000},
        {"v_dot2_f32_bf16 v8, v2, v4, v6", {0x40003f80, 0x40404080, ONE}, 0x41300000},
        {"v_mov_b32 v8, 1.0\nv_dot2acc_f32_f16 v8, 2.0, v4", {0, 0x42004400}, 0x41700000, GFX11},
        {"v_dot2_f16_f16 v8.h, v2, v4, v6.h", {0x40003c00, 0x42004400, 0x3c000000}, 0x4980bbbb},
        {"v_dot2_bf16_bf16 v8.l, v2, v4, v6.l", {0x40003f80, 0x40404080, 0x3f80}, 0xaaaa4130},
    };
    check_cases(cases, COUNT_OF(cases), 32);
}

static void scalar_and_vector_floats_follow_the_modes(void **state)
{
    static const Case cases[] = {
        {"s_round_mode 1\nv_add_f32 v8, v2, v4", {ONE, 0x30000000}, ONE + 1},
        {SCALAR("s_round_mode 3\ns_sub_f32 s8, s2, s4"), {ONE, 0x30000000}, ONE - 1},
        {"s_denorm_mode 12\nv_add_f32 v8, v2, v4", {0x400000, 0x400000}, 0},
        {SCALAR("s_denorm_mode 13\ns_add_f32 s8, s2, s4"), {0x400000, 0x400000}, 0x800000},
        {SCALAR("s_mov_b32 exec_lo, 0\ns_mul_f32 s8, s2, s2\ns_mov_b32 exec_lo, -1"),
         {TWO},
         0x40800000},
        {SCALAR("v_s_rcp_f32 s8, -|s2|"), {TWO}, 0xbf000000, GFX12},
        {"v_max_f32 v8, v2, v4", {INFINITE + 1, TWO}, QUIET_NAN, GFX11},
        {"s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0x2f0\nv_max_num_f32 v8, v2, v4",
         {INFINITE + 1, TWO},
         TWO,
         GFX12},
        {"s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0xf0\nv_add_f32 v8, v2, v4 clamp",
         {QUIET_NAN, TWO},
         0,
         GFX12},
        {"s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0xf0\nv_add_f32 v8, v2, v4 clamp",
         {QUIET_NAN, TWO},
         QUIET_NAN,
         GFX11},
    };
    check_cases(cases, COUNT_OF(cases), 32);
}

#define WITHOUT_LANE(lane, text) "s_bitset0_b32 exec_lo, " #lane "\n" text

/* v0 is the lane's number, so most answers are the lane that lane 21 reads. */
static void values_move_between_the_lanes_of_a_wave_of_32(void **state)
{
    static const Case cases[] = {
        {"v_mov_b32 v8, v0 quad_perm:[0,3,1,2]", {0}, 23},
        {"v_mov_b32 v8, v0 row_shr:6", {0}, OLD},
        {"v_mov_b32 v8, v0 row_shr:6 bound_ctrl:1", {0}, 0},
        {"v_mov_b32 v8, v0 row_share:2", {0}, 18},
        {"v_mov_b32 v8, v0 row_xmask:12", {0}, 25},
        {"v_mov_b32 v8, v0 row_xmask:12 row_mask:1", {0}, OLD},
        {WITHOUT_LANE(22, "v_mov_b32 v8, v0 row_shl:1"), {0}, OLD},
        {WITHOUT_LANE(22, "v_mov_b32 v8, v0 row_shl:1 fi:1"), {0}, 22},
        {"v_mov_b32 v8, v0 dpp8:[7,6,5,4,3,2,1,0]", {0}, 18},
        {WITHOUT_LANE(18, "v_mov_b32 v8, v0 dpp8:[7,6,5,4,3,2,1,0]"), {0}, 0},
        {WITHOUT_LANE(18, "v_mov_b32 v8, v0 dpp8:[7,6,5,4,3,2,1,0] fi:1"), {0}, 18},
        {"v_add3_u32_e64_dpp v8, v0, v0, s2 row_shl:1", {100}, 143},
        {"v_add3_u32_e64_dpp v8, v0, v0, v2 dpp8:[0,0,0,0,0,1,0,0]", {100}, 138},
        {"v_add_f32_e64_dpp v8, -v2, v4 row_shl:1", {ONE, TWO}, ONE},
        {"v_cvt_f32_u32 v9, v0\nv_fma_mix_f32_e64_dpp v8, v9, v2, v4 row_share:0",
         {TWO},
         0x42000000},
        {"v_lshlrev_b32 v9, 16, v0\nv_mov_b16 v8.l, v9.h row_shl:1", {0}, 0xaaaa0016},
        {"v_cmp_gt_u32 vcc_lo, v0, v0 row_shl:1\nv_mov_b32 v8, vcc_lo", {0}, 0x7fff7fff},
        {"v_permlane16_b32 v8, v0, s2, s4", {0xa00000, 0}, 26},
        {"v_permlanex16_b32 v8, v0, s2, s4", {0xa00000, 0}, 10},
        {SCALAR("v_permlanex16_b32 v8, v0, s2, s4\nv_readlane_b32 s8, v8, 9"), {0, 0x30}, 19},
        {WITHOUT_LANE(0, "v_permlanex16_b32 v8, v2, 0, 0"), {7}, OLD},
        {WITHOUT_LANE(0, "v_permlanex16_b32 v8, v2, 0, 0 op_sel:[0,1]"), {7}, 0},
        {WITHOUT_LANE(0, "v_permlanex16_b32 v8, v2, 0, 0 op_sel:[1,0]"), {7}, 7},
        /* v_permlanex16_b32 v8, v0, s2, s4 op_sel:[0,1], with the ABS bit that clang 15 adds. */
        {".long 0xd65c1208, 0x00100500", {0x80a00000, 0}, 10},
        {"v_not_b32 v9, v0\nv_permlane16_var_b32 v8, v0, v9", {0}, 26, GFX12},
        {"v_not_b32 v9, v0\nv_permlanex16_var_b32 v8, v0, v9", {0}, 10, GFX12},
        {"v_permlane64_b32 v8, v0", {0}, OLD},
        {"ds_swizzle_b32 v8, v0 offset:swizzle(SWAP,16)", {0}, 5},
        {"ds_bpermute_b32 v8, v2, v0 offset:8", {4 * 38}, 8},
        {WITHOUT_LANE(3, "ds_bpermute_b32 v8, v2, v0"), {4 * 3}, 0},
        {WITHOUT_LANE(3, "ds_bpermute_fi_b32 v8, v2, v0"), {4 * 3}, 3, GFX12},
        {SCALAR("v_readlane_b32 s8, v0, s2"), {38}, 6},
        {"v_writelane_b32 v8, s2, 21", {9}, 9},
        {"v_mov_b32 v9, v0\nv_swap_b32 v8, v9", {0}, 21},
    };
    check_cases(cases, COUNT_OF(cases), 32);
}

/* Here it is lane 37. */
static void a_wave_of_64_permutes_by_halves_until_rdna_4(void **state)
{
    static const Case cases[] = {
        {"v_permlane64_b32 v8, v0", {0}, 5},
        {"v_permlanex16_b32 v8, v0, s2, s4", {0xa00000, 0}, 58},
        {"ds_bpermute_b32 v8, v2, v0", {4 * 3}, 35, GFX11},
        {"ds_bpermute_b32 v8, v2, v0", {4 * 3}, 3, GFX12},
        {"v_lshlrev_b32 v9, 2, v0\nds_permute_b32 v8, v9, v0 offset:136", {0}, 35, GFX11},
        {"v_lshlrev_b32 v9, 2, v0\nds_permute_b32 v8, v9, v0 offset:136", {0}, 3, GFX12},
    };
    check_cases(cases, COUNT_OF(cases), 64);
}

static void m0_moves_the_registers_of_a_relative_move(void **state)
{
    static const Case cases[] = {
        {"s_mov_b32 m0, 4\nv_movrels_b32 v8, v2", {1, 2, 3}, 3},
        {"s_mov_b32 m0, 2\nv_movreld_b32 v6, v2", {1, 2, 3}, 1},
        {"s_mov_b32 m0, 2\nv_movrelsd_b32 v6, v2", {1, 2, 3}, 2},
        {"s_mov_b32 m0, 0x10004\nv_movrelsd_2_b32 v7, v2", {1, 2, 3}, 3},
        {"s_mov_b32 m0, 0x10004\nv_swaprel_b32 v7, v2", {1, 2, 3}, 3},
        {"s_mov_b32 m0, 0x40001\nv_swaprel_b32 v2, v7", {1, 2, 3}, 3},
        {"s_mov_b32 m0, 509\nv_movrels_b32 v8, v2", {1}, 21}, /* beyond all, which reads v0 */
        {SCALAR("s_mov_b32 m0, 4\ns_movrels_b32 s8, s2"), {1, 2, 3}, 3},
        {SCALAR("s_mov_b32 m0, 2\ns_movrels_b64 s[8:9], s[2:3]"), {1, 2}, 2},
        {SCALAR("s_mov_b32 m0, 2\ns_movreld_b32 s6, s2"), {5}, 5},
        {SCALAR("s_mov_b32 m0, 2\ns_movreld_b64 s[6:7], s[2:3]"), {7}, 7},
        {SCALAR("s_mov_b32 m0, 0x10004\ns_movrelsd_2_b32 s7, s2"), {1, 2, 3}, 3},
    };
    check_cases(cases, COUNT_OF(cases), 32);
}

/* The data holds 1 + the offset in each word. s[12:15] describes it, with s2 and s4 for the stride
 * and the size and that OOB_SELECT. The index is v6, and the offset v7. */
#define IN_BUFFER(select, operands)                                                                \
    "v_lshlrev_b32 v9, 2, v0\nv_add_nc_u32 v10, 1, v9\nglobal_store_b32 v9, v10, s[0:1]\n"         \
    "s_mov_b32 s12, s0\ns_lshl_b32 s13, s2, 16\ns_or_b32 s13, s13, s1\ns_mov_b32 s14, s4\n"        \
    "s_mov_b32 s15, " #select " << 28 | 0x4000\ns_mov_b32 s16, 8\nbuffer_load_b32 v8, " operands
#define AT(index, offset) ((uint64_t)(offset) << 32 | (index))

static void a_buffers_descriptor_chooses_its_check_of_range(void **state)
{
    static const Case cases[] = {
        {IN_BUFFER(0, "v[6:7], s[12:15], null idxen offen"), {16, 2, AT(1, 12)}, 29},
        {IN_BUFFER(0, "v[6:7], s[12:15], null idxen offen"), {16, 2, AT(1, 16)}, 0},
        {IN_BUFFER(0, "v7, s[12:15], null offen"), {0, 64, AT(0, 4)}, 0},
        {IN_BUFFER(1, "v[6:7], s[12:15], null idxen offen"), {16, 2, AT(1, 16)}, 33},
        {IN_BUFFER(1, "v[6:7], s[12:15], null idxen offen"), {16, 2, AT(2, 0)}, 0},
        {IN_BUFFER(2, "v7, s[12:15], null offen"), {0, 1, AT(0, 40)}, 41},
        {IN_BUFFER(2, "v7, s[12:15], null offen"), {0, 0, AT(0, 40)}, 0},
        {IN_BUFFER(3, "v7, s[12:15], s16 offen offset:4"), {0, 32, AT(0, 16)}, 29},
        {IN_BUFFER(3, "v7, s[12:15], s16 offen offset:4"), {0, 32, AT(0, 20)}, 0},
    };
    check_cases(cases, COUNT_OF(cases), 32);
}

static void scratch_and_the_lds_find_their_addresses(void **state)
{
    static const Case cases[] = {
        {"scratch_store_b32 v2, v0, s4 offset:-4\nscratch_load_b32 v8, off, off offset:20",
         {8, 16},
         21},
        {"scratch_store_b32 v2, v0, off\nscratch_load_b32 v8, off, s4 offset:4", {8, 4}, 21},
        {"s_mov_b32 m0, 8\nds_load_addtid_b32 v8 offset:4", {0}, 0x63626160},
        {"s_mov_b32 m0, 8\nds_store_addtid_b32 v0 offset:4\nds_load_b32 v8, v2", {32}, 5},
        {"s_mov_b32 m0, 0\nds_append v9 offset:4\nds_append v8 offset:4", {0}, 0x07060504 + 32},
        {"s_mov_b32 m0, 0\nds_consume v9 offset:4\nds_consume v8 offset:4", {0}, 0x07060504 - 32},
    };
    check_cases(cases, COUNT_OF(cases), 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_halves_of_a_dual_issue_read_before_either_writes),
        cmocka_unit_test(the_null_register_drops_results_and_a_mask_of_32_leaves_its_neighbour),
        cmocka_unit_test(halves_constants_and_literals_reach_every_encoding),
        cmocka_unit_test(dot_products_take_their_signs_and_types_from_the_instruction),
        cmocka_unit_test(scalar_and_vector_floats_follow_the_modes),
        cmocka_unit_test(values_move_between_the_lanes_of_a_wave_of_32),
        cmocka_unit_test(a_wave_of_64_permutes_by_halves_until_rdna_4),
        cmocka_unit_test(m0_moves_the_registers_of_a_relative_move),
        cmocka_unit_test(a_buffers_descriptor_chooses_its_check_of_range),
        cmocka_unit_test(scratch_and_the_lds_find_their_addresses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
