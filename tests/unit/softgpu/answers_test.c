/* Modes, modifiers, and the instructions that have no definition lane by lane. Each answer was
 * worked out from the definition in AMD's instruction set guides, or from IEEE 754. */
#include "support/unit.h"

#include "support/cases.h"

#define INDEXED(operands, text)                                                                    \
    "s_set_gpr_idx_on 2, gpr_idx(" operands ")\n" text "\ns_set_gpr_idx_off"
#define SATURATING(text) "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1\n" text
/* 1 if the branch is taken. */
#define TAKEN(text) "v_mov_b32 v8, 1\n" text " 1f\ns_mov_b64 exec, -1\nv_mov_b32 v8, 0\n1:"
/* With the first source at offset 0, and one lane active. */
#define IN_LDS(text)                                                                               \
    "s_mov_b32 exec_lo, 0\ns_mov_b32 exec_hi, 32\nds_write_b64 v1, v[2:3]\n" text                  \
    "\nds_read_b32 v8, v1"
#define IN_MODE(bits, text) "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 10), " #bits "\n" text

static void check_cases(const Case *cases, size_t count)
{
    cases_check(cases, count, rig_target, 64);
}

static void scalar_instructions_give_their_results_and_conditions(void **state)
{
    static const Case cases[] = {
        {SCC("s_add_u32 s8, s2, s4"), {0xffffffff, 1}, 1},
        {SCC("s_add_i32 s8, s2, s4"), {0xffffffff, 1}, 0},
        {SCC("s_add_i32 s8, s2, s4"), {0x7fffffff, 1}, 1},
        {SCC("s_sub_i32 s8, s2, s4"), {0x80000000, 1}, 1},
        {SCALAR("s_sub_u32 s8, s2, s4\ns_subb_u32 s8, s3, s5"), {0x500000000, 0x100000001}, 3},
        {SCC("s_lshl2_add_u32 s8, s2, s4"), {0x40000000, 0}, 1},
        {SCALAR("s_absdiff_i32 s8, s2, s4"), {2, 5}, 3},
        {SCALAR("s_bfe_i32 s8, s2, s4"), {0xf80, 0x80004}, 0xfffffff8},
        {SCALAR("s_bfe_u32 s8, s2, s4"), {0xffffffff, 4}, 0},
        {SCALAR("s_bfm_b64 s[8:9], s2, s4\ns_mov_b32 s8, s9"), {8, 28}, 0xf},
        {SCALAR("s_ff1_i32_b64 s8, s[2:3]"), {0x10000000000}, 40},
        {SCALAR("s_ff0_i32_b32 s8, s2"), {0xffffffff}, 0xffffffff},
        {SCALAR("s_flbit_i32 s8, s2"), {0xffff0000}, 16},
        {SCALAR("s_wqm_b32 s8, s2"), {0x10208}, 0xf0f0f},
        {SCALAR("s_quadmask_b32 s8, s2"), {0x10208}, 0x15},
        {SCALAR("s_bitreplicate_b64_b32 s[8:9], s2"), {0x5}, 0x33},
        {SCALAR("s_pack_lh_b32_b16 s8, s2, s4"), {0x11112222, 0x33334444}, 0x33332222},
        {SCALAR("s_movk_i32 s8, 0x8000"), {0}, 0xffff8000},
        {SCC("s_cmpk_lt_u32 s2, 0x8000"), {0x10000}, 0},
        {SCALAR("s_mov_b32 m0, 4\ns_movrels_b32 s8, s2"), {1, 2, 3}, 3},
        {SCALAR("s_mov_b32 m0, 2\ns_movrels_b64 s[8:9], s[2:3]\ns_mov_b32 s8, s9"),
         {1, 0x700000000},
         7},
        {SCALAR("s_mov_b32 m0, 2\ns_movreld_b32 s6, s2"), {5}, 5},
        {SCALAR("s_mov_b32 m0, 2\ns_movreld_b64 s[6:7], s[2:3]\ns_mov_b32 s8, s9"),
         {0x700000000},
         7},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void integer_instructions_wrap_saturate_and_carry(void **state)
{
    static const Case cases[] = {
        {"v_add_u32 v8, v2, v4 clamp", {0xfffffff0, 0x20}, 0xffffffff},
        {"v_sub_i32 v8, v2, v4 clamp", {0x80000001, 5}, 0x80000000},
        {MASK("v_add_co_u32 v8, vcc, v2, v4"), {0xffffffff, 1}, 1},
        {MASK("s_mov_b64 vcc, -1\nv_subb_co_u32 v8, vcc, v2, v4, vcc"), {7, 7}, 1},
        {"v_mul_i32_i24 v8, v2, v4", {0x12ffffff, 5}, 0xfffffffb},
        {"v_mul_hi_u32_u24 v8, v2, v4", {0xffffff, 0xffffff}, 0xffff},
        {HIGH_WORD("v_mad_i64_i32 v[8:9], vcc, v2, v4, v[6:7]"), {0xffffffff, 2, 1}, 0xffffffff},
        {"v_med3_i32 v8, v2, v4, v6", {9, 0xfffffffe, 4}, 4},
        {"v_add_u16 v8, v2, v4", {0x1ffff, 0x10002}, 1},
        {"v_mad_u16 v8, v2, v4, v6", {3, 4, 5}, 0xaaaa0011},
        {"v_mad_u16 v8, v2, v4, v6 op_sel:[1,0,0,1]", {0x30000, 4, 5}, 0x0011bbbb},
        {"v_pk_add_i16 v8, v2, v4 clamp", {0x7fff8000, 0x0001ffff}, 0x7fff8000},
        {"v_pk_sub_u16 v8, v2, v4 op_sel:[1,0] op_sel_hi:[0,1]", {0x90005, 0x10002}, 0x40007},
        {"v_perm_b32 v8, v2, v4, v6", {0x88776655, 0x44332211, 0x0d0b0c04}, 0xffff0055},
        {"v_alignbit_b32 v8, v2, v4, v6", {0x12345678, 0x9abcdef0, 36}, 0x89abcdef},
        {"v_bfe_i32 v8, v2, v4, v6", {0xf80, 4, 8}, 0xfffffff8},
        {"v_ffbh_i32 v8, v2", {0xffffffff}, 0xffffffff},
        {"v_mbcnt_lo_u32_b32 v8, -1, 0\nv_mbcnt_hi_u32_b32 v8, -1, v8", {0}, 37},
        {"v_sad_u8 v8, v2, v4, v6", {0x01020304, 0x04030201, 100}, 108},
        {"v_msad_u8 v8, v2, v4, v6", {0x01020304, 0x00030200, 100}, 102},
        {"v_lerp_u8 v8, v2, v4, v6", {0x0101, 0x0202, 0x0100}, 0x0201},
        {"v_dot4_i32_i8 v8, v2, v4, v6", {0xff020304, 0x05060708, 1}, 61},
        {"v_dot8_u32_u4 v8, v2, v4, v6 clamp", {0xffffffff, 0xffffffff, 0xffffff00}, 0xffffffff},
        {WIDE("v_pk_mov_b32 v[8:9], v[2:3], v[4:5] op_sel:[1,0]"), {0x100000002, 0x400000008}, 9},
        {"v_accvgpr_write_b32 a1, v2\nv_accvgpr_mov_b32 a3, a1\nv_accvgpr_read_b32 v8, a3",
         {77},
         77},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void sdwa_selects_extends_and_places_parts(void **state)
{
    static const Case cases[] = {
        {"v_mov_b32_sdwa v8, v2 src0_sel:BYTE_2", {0x11823344}, 0x82},
        {"v_mov_b32_sdwa v8, sext(v2) src0_sel:BYTE_2", {0x11823344}, 0xffffff82},
        {"v_mov_b32_sdwa v8, v2 dst_sel:BYTE_1 dst_unused:UNUSED_PAD", {0x182}, 0x8200},
        {"v_mov_b32_sdwa v8, v2 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT", {0x182}, 0xffff8200},
        {"v_mov_b32_sdwa v8, v2 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE", {0x182}, 0xaaaa82bb},
        {"v_add_u32_sdwa v8, s2, v4 src0_sel:WORD_1 src1_sel:BYTE_0", {0x50001, 0x307}, 12},
        {"v_cvt_f32_f16_sdwa v8, -v2 src0_sel:WORD_1", {0x3c000000}, MINUS | ONE},
        {MASK("v_cmp_eq_u32_sdwa vcc, v2, v4 src0_sel:BYTE_3 src1_sel:WORD_0"), {7 << 24, 7}, 1},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void floats_follow_the_rounding_and_denormal_modes(void **state)
{
    static const Case cases[] = {
        {"v_add_f32 v8, v2, v4", {ONE, 0x33800000}, ONE},
        {IN_MODE(0x3f1, "v_add_f32 v8, v2, v4"), {ONE, 0x30000000}, ONE + 1},
        {IN_MODE(0x3f2, "v_add_f32 v8, -v2, -v4"), {ONE, 0x30000000}, MINUS | (ONE + 1)},
        {IN_MODE(0x3f3, "v_sub_f32 v8, v2, v4"), {ONE, 0x30000000}, ONE - 1},
        {IN_MODE(0x3f4, "v_add_f32 v8, v2, v4"), {ONE, 0x30000000}, ONE},
        {IN_MODE(0x3f4, "v_add_f64 v[8:9], 1.0, v[2:3]"), {1}, 1},
        {IN_MODE(0x3f4, "v_add_f16 v8, v2, v4"), {0x3c00, 1}, 0x3c01},
        {IN_MODE(0x3fc, "v_cvt_f16_f32 v8, v2"), {0x50000000}, 0x7bff},
        {IN_MODE(0x3f3, "v_cvt_f32_u32 v8, v2"), {0xffffffff}, 0x4f7fffff},
        {IN_MODE(0x3fa, "v_floor_f16 v8, 0.5"), {0}, 0},
        {"v_add_f32 v8, v2, v4", {1, 2}, 3},
        {IN_MODE(0x3c0, "v_add_f32 v8, v2, v4"), {0x400000, 0x400000}, 0},
        {IN_MODE(0x3d0, "v_add_f32 v8, v2, v4"), {0x400000, 0x400000}, 0x800000},
        {IN_MODE(0x3d0, "v_mul_f32 v8, -0.5, v2"), {0x800000}, MINUS},
        {IN_MODE(0x330, "v_pk_add_f16 v8, v2, v4"), {0x04000001, 1}, 0x04000000},
        {IN_MODE(0x3c0, "v_mov_b32 v8, v2"), {1}, 1},
        {"v_mad_f32 v8, v2, v4, v6", {1, ONE, 1}, 0, "gfx90a"},
        {"v_max_f32 v8, v2, v4", {INFINITE + 1, TWO}, QUIET_NAN},
        {IN_MODE(0x1f0, "v_max_f32 v8, v2, v4"), {INFINITE + 1, TWO}, TWO},
        {IN_MODE(0x1f0, "v_min_f64 v[8:9], v[2:3], v[4:5]"), {0x7ff0000000000001, 9}, 9},
        {IN_MODE(0x1f0, "v_pk_max_f16 v8, v2, v4"), {0x7c010001, 0x00027c01}, 0x00020001},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void floats_take_modifiers_and_meet_their_special_cases(void **state)
{
    static const Case cases[] = {
        {"v_add_f32 v8, -|v2|, v4", {MINUS | ONE, TWO}, ONE},
        {"v_add_f32 v8, v2, v4 clamp", {ONE, TWO}, ONE},
        {"v_add_f32 v8, v2, v4 clamp", {QUIET_NAN, TWO}, 0},
        {IN_MODE(0x100, "v_add_f32 v8, v2, v2 div:2"), {TWO}, TWO},
        {"v_fma_f32 v8, v2, v2, v4", {ONE + 1, MINUS | (ONE + 2)}, 0x28800000},
        {"v_min_f32 v8, v2, v4", {QUIET_NAN, TWO}, TWO},
        {"v_min_f32 v8, v2, v4", {0, MINUS}, MINUS},
        {"v_mul_legacy_f32 v8, v2, v4", {0, INFINITE}, 0},
        {"v_fract_f32 v8, v2", {MINUS | 0x30000000}, ONE - 1},
        {"v_frexp_exp_i32_f32 v8, v2", {1}, (uint32_t)-148},
        {"v_ldexp_f32 v8, v2, v4", {0x40400000, (uint32_t)-150}, 2},
        {"v_sin_f32 v8, 0.5", {0}, 0},
        {"v_cos_f32 v8, 0.5", {0}, MINUS | ONE},
        {"v_rcp_f32 v8, v2", {MINUS | 1}, MINUS | INFINITE},
        {MASK("v_cmp_class_f32 vcc, v2, v4"), {MINUS | 1, 1 << 4}, 1},
        {MASK("v_cmp_class_f64 vcc, v[2:3], v4"), {0x7ff0000000000001, 1 << 0}, 1},
        {MASK("v_cmp_nlt_f16 vcc, v2, v4"), {0x7e00, 0}, 1},
        {HIGH_WORD("v_add_f64 v[8:9], v[2:3], 0.5"), {0x3ff0000000000000}, 0x3ff80000},
        {HIGH_WORD("v_floor_f64 v[8:9], 0x40040000"), {0}, 0x40000000},
        {HIGH_WORD("v_pk_mul_f32 v[8:9], v[2:3], 2.0 op_sel:[0,0] op_sel_hi:[0,0] neg_hi:[1,0]"),
         {ONE},
         MINUS | TWO},
        {"v_fma_mix_f32 v8, v2, v4, v6 op_sel:[1,0,0] op_sel_hi:[1,0,1]",
         {0x40000000, ONE, 0x3c00},
         0x40400000},
        {"v_fma_mixhi_f16 v8, v2, v4, v6", {ONE, ONE, ONE}, 0x4000bbbb},
        {"v_dot2_f32_f16 v8, v2, v4, v6", {0x40003c00, 0x42004400, ONE}, 0x41300000},
        {"v_mov_b32 v8, 1.0\nv_dot2c_f32_f16 v8, v2, v4", {0x40003c00, 0x42004400}, 0x41300000},
        {"v_dot2_f32_bf16 v8, v2, v4, v6", {0x40003f80, 0x40404080, ONE}, 0x41300000, "gfx950"},
        {"v_mov_b32 v8, 1.0\nv_dot2c_f32_bf16 v8, v2, v4",
         {0x40003f80, 0x40404080},
         0x41300000,
         "gfx950"},
        /* The bits of 2/pi are from Machin's formula. */
        {WIDE("v_trig_preop_f64 v[8:9], 1.0, 0"), {0}, 0x3fe45f30 ^ 0x6dc9c882},
        {WIDE("v_trig_preop_f64 v[8:9], 1.0, 2"), {0}, 0x394a6ee0 ^ 0x6db14acc},
        {WIDE("v_trig_preop_f64 v[8:9], v[2:3], 0"), {0x7e70000000000000}, 0x0cc516ba ^ 0x93dd63f5},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void conversions_round_and_saturate(void **state)
{
    static const Case cases[] = {
        {"v_cvt_i32_f32 v8, v2", {INFINITE}, 0x7fffffff},
        {"v_cvt_i32_f32 v8, v2", {QUIET_NAN}, 0},
        {"v_cvt_u32_f32 v8, -1.0", {0}, 0},
        {"v_cvt_rpi_i32_f32 v8, -0.5", {0}, 0},
        {"v_cvt_flr_i32_f32 v8, -0.5", {0}, 0xffffffff},
        {"v_cvt_f16_f32 v8, v2", {0x477ff000}, 0x7c00},
        {"v_cvt_f16_f32 v8, v2", {0x33000001}, 1},
        {"v_cvt_pkrtz_f16_f32 v8, v2, v4", {0x3fffffff, 0x50000000}, 0x7bff3fff},
        {"v_cvt_pknorm_i16_f32 v8, 1.0, -2.0", {0}, 0x80017fff},
        {"v_cvt_pk_i16_i32 v8, v2, v4", {70000, (uint32_t)-70000}, 0x80007fff},
        {"v_cvt_pk_u8_f32 v8, v2, 1, v4", {0x44000000, 0x11223344}, 0x1122ff44},
        {"v_cvt_pkaccum_u8_f32 v8, 4.0, 2", {0}, 0xaa04bbbb},
        {"v_cvt_f32_ubyte2 v8, v2", {0x020000}, TWO},
        {"v_cvt_pk_bf16_f32 v8, v2, v4", {0x3f808000, 0x3f818000}, 0x3f823f80, "gfx950"},
        {"v_bitop3_b32 v8, v2, v4, v6 bitop3:0x6c", {0xf0, 0xcc, 0xaa}, 0x6c, "gfx950"},
        {"v_maximum3_f32 v8, v2, v4, v6", {ONE, QUIET_NAN, TWO}, QUIET_NAN, "gfx950"},
    };
    check_cases(cases, COUNT_OF(cases));
}

#define SWAP_WITH_INACTIVE(low_lanes, modifiers)                                                   \
    "v_mov_b32 v9, v0\ns_mov_b32 exec_lo, " low_lanes "\nv_permlane32_swap_b32 v8, v9 " modifiers

/* v0 is the lane's number, so each answer is the lane that lane 37 reads. */
static void values_move_between_the_right_lanes(void **state)
{
    static const Case cases[] = {
        {"v_mov_b32_dpp v8, v0 quad_perm:[0,3,1,2]", {0}, 39},
        {"v_mov_b32_dpp v8, v0 row_shl:3", {0}, 40},
        {"v_mov_b32_dpp v8, v0 row_shr:3", {0}, 34},
        {"v_mov_b32_dpp v8, v0 row_shr:6", {0}, OLD},
        {"v_mov_b32_dpp v8, v0 row_shr:6 bound_ctrl:1", {0}, 0},
        {"v_mov_b32_dpp v8, v0 row_ror:6", {0}, 47},
        {"v_mov_b32_dpp v8, v0 wave_shl:1", {0}, 38},
        {"v_mov_b32_dpp v8, v0 wave_ror:1", {0}, 36},
        {"v_mov_b32_dpp v8, v0 row_mirror", {0}, 42},
        {"v_mov_b32_dpp v8, v0 row_half_mirror", {0}, 34},
        {"v_mov_b32_dpp v8, v0 row_bcast:15", {0}, 31},
        {"v_mov_b32_dpp v8, v0 row_newbcast:2", {0}, 34},
        {"v_mov_b32_dpp v8, v0 row_shl:1 row_mask:0xb", {0}, OLD},
        {"v_mov_b32_dpp v8, v0 row_shl:1 bank_mask:0xd", {0}, OLD},
        {"v_add_u32_dpp v8, v0, v0 row_shl:1 row_mask:4 bank_mask:2", {0}, 75},
        {"ds_swizzle_b32 v8, v0 offset:swizzle(SWAP,8)", {0}, 45},
        {"ds_swizzle_b32 v8, v0 offset:swizzle(REVERSE,32)", {0}, 58},
        {"ds_swizzle_b32 v8, v0 offset:swizzle(BROADCAST,16,9)", {0}, 41},
        {"ds_swizzle_b32 v8, v0 offset:swizzle(QUAD_PERM,0,2,1,3)", {0}, 38},
        {"ds_bpermute_b32 v8, v2, v0 offset:8", {4 * 70}, 8},
        {"v_lshlrev_b32 v9, 2, v0\nds_permute_b32 v8, v9, v0 offset:8", {0}, 35},
        {SCALAR("v_readlane_b32 s8, v0, s2"), {70}, 6},
        {"v_writelane_b32 v8, s2, 37", {9}, 9},
        {SCALAR("s_mov_b64 exec, 0x30\nv_readfirstlane_b32 s8, v0\ns_mov_b64 exec, -1"), {0}, 4},
        {"v_mov_b32 v9, v0\nv_swap_b32 v8, v9", {0}, 37},
        {"v_mov_b32 v9, v0\nv_swap_b32 v9, v8", {0}, 37},
        {"v_mov_b32 v9, v0\nv_permlane16_swap_b32 v9, v8", {0}, 53, "gfx950"},
        {SWAP_WITH_INACTIVE("-1", ""), {0}, 5, "gfx950"},
        {SWAP_WITH_INACTIVE("0", ""), {0}, OLD, "gfx950"},
        {SWAP_WITH_INACTIVE("0", "bound_ctrl:1"), {0}, 0, "gfx950"},
        {SWAP_WITH_INACTIVE("0", "bound_ctrl:1 fi:1"), {0}, 5, "gfx950"},
    };
    check_cases(cases, COUNT_OF(cases));
}

/* The index is 2, so that v2 is the second source, and v6 the answer. */
static void an_index_moves_the_operands_that_its_mode_names(void **state)
{
    static const Case cases[] = {
        {INDEXED("SRC0", "v_mov_b32 v8, v2"), {1, 2}, 2},
        {INDEXED("SRC0", "v_mov_b32 v8, s2"), {1, 2}, 1},
        {INDEXED("SRC0", "v_mov_b32_dpp v8, v2 row_shl:1"), {1, 2}, 2},
        {INDEXED("SRC1,DST", "v_add_u32_sdwa v6, v2, v2 src1_sel:BYTE_1"), {1, 0x200}, 3},
        {SCALAR(INDEXED("SRC0,DST", "v_readlane_b32 s8, v2, 0")), {1, 2}, 2},
        {SCALAR(INDEXED("SRC0,DST", "v_readfirstlane_b32 s8, v2")), {1, 2}, 2},
        {INDEXED("DST", "v_writelane_b32 v6, 9, 37"), {0}, 9},
        {INDEXED("SRC0,DST", "v_swap_b32 v6, v2"), {1, 2}, 2},
        {INDEXED("DST", "v_mov_b32 v6, 1.0\nv_fmac_f32 v6, 1.0, v2"), {ONE, 0, 0}, TWO},
        {"v_mov_b32 v8, 1.0\n" INDEXED("SRC2", "v_fmac_f32 v8, 1.0, v2"), {ONE}, TWO},
        {INDEXED("SRC2", "v_madmk_f16 v8, 1.0, 0x3c00, v2"), {0, 0x3c00}, 0xaaaa4000},
        {INDEXED("SRC0", "v_pk_add_u16 v8, v2, v2"), {0x10001, 0x20003}, 0x30004},
        {INDEXED("SRC1,DST", "v_mov_b32 v6, 0\nv_pk_fmac_f16 v6, v2, v2"),
         {0x3c003c00, 0x40004200},
         0x40004200},
        {INDEXED("SRC0,DST", "ds_swizzle_b32 v8, v2"), {1, 2}, 1},
        {INDEXED("DST", "s_set_gpr_idx_idx 4\ns_set_gpr_idx_mode gpr_idx(SRC0)\nv_mov_b32 v8, v2"),
         {1, 2, 3},
         3},
        {INDEXED("SRC0", "s_nop 0") "\nv_mov_b32 v8, v2", {1, 2}, 1},
        {"s_movk_i32 m0, 0x1002\ns_setreg_imm32_b32 hwreg(HW_REG_MODE, 27, 1), 1\nv_mov_b32 v8, v2",
         {1, 2},
         2},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void vector_instructions_are_skipped_while_vskip_is_set(void **state)
{
    static const Case cases[] = {
        {"v_mov_b32 v8, 1\ns_setvskip 4, 2\nv_mov_b32 v8, 2\nds_read_b32 v8, v0\n"
         "global_load_dword v8, v[2:3], off\ns_setvskip 0, 0",
         {0},
         1},
        {"s_setvskip 4, 1\nv_mov_b32 v8, 2", {0}, 2},
        {"s_setvskip 1, 32\ns_mov_b32 s9, 7\ns_setvskip 0, 0\nv_mov_b32 v8, s9", {0}, 7},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void branches_and_calls_go_where_they_should(void **state)
{
    static const Case cases[] = {
        {TAKEN("s_branch"), {0}, 1},
        {TAKEN("s_cmp_eq_u32 0, 0\ns_cbranch_scc0"), {0}, 0},
        {TAKEN("s_cmp_eq_u32 0, 1\ns_cbranch_scc0"), {0}, 1},
        {TAKEN("s_cmp_eq_u32 0, 0\ns_cbranch_scc1"), {0}, 1},
        {TAKEN("s_cmp_eq_u32 0, 1\ns_cbranch_scc1"), {0}, 0},
        {TAKEN("s_mov_b64 vcc, s[2:3]\ns_cbranch_vccz"), {0}, 1},
        {TAKEN("s_mov_b64 vcc, s[2:3]\ns_cbranch_vccz"), {0x100000000}, 0},
        {TAKEN("s_mov_b64 vcc, s[2:3]\ns_cbranch_vccnz"), {0}, 0},
        {TAKEN("s_mov_b64 vcc, s[2:3]\ns_cbranch_vccnz"), {0x100000000}, 1},
        {TAKEN("s_mov_b64 exec, s[2:3]\ns_cbranch_execz"), {0}, 1},
        {TAKEN("s_mov_b64 exec, s[2:3]\ns_cbranch_execz"), {0x100000000}, 0},
        {TAKEN("s_mov_b64 exec, s[2:3]\ns_cbranch_execnz"), {0}, 0},
        {TAKEN("s_mov_b64 exec, s[2:3]\ns_cbranch_execnz"), {0x100000000}, 1},
        {TAKEN("s_cbranch_cdbgsys"), {0}, 0, "!(gfx12*)"},
        {TAKEN("s_cbranch_cdbguser"), {0}, 0, "!(gfx12*)"},
        {TAKEN("s_cbranch_cdbgsys_or_user"), {0}, 0, "!(gfx12*)"},
        {TAKEN("s_cbranch_cdbgsys_and_user"), {0}, 0, "!(gfx12*)"},
        {SCALAR("s_getpc_b64 s[2:3]\ns_call_b64 s[4:5], 1f\ns_trap 2\n1: s_sub_u32 s8, s4, s2"),
         {0},
         4},
        {SCALAR("s_call_b64 s[2:3], 1f\ns_branch 2f\n1: s_swappc_b64 s[4:5], s[2:3]\n2: s_sub_u32 "
                "s8, s4, s2"),
         {0},
         8},
        {"s_call_b64 s[2:3], 1f\nv_mov_b32 v8, 3\ns_branch 2f\n1: s_setpc_b64 s[2:3]\n2:", {0}, 3},
        {SCALAR("s_setreg_b32 hwreg(HW_REG_MODE, 1, 2), s2\ns_getreg_b32 s8, hwreg(HW_REG_MODE, 0, "
                "6)"),
         {7},
         0x36},
    };
    cases_check(cases, COUNT_OF(cases), rig_any_target, 64);
}

/* Each byte of the LDS starts as its offset. */
static void the_lds_counts_transposes_and_follows_the_denormal_mode(void **state)
{
    static const Case cases[] = {
        {"s_mov_b32 m0, 8\nds_read_addtid_b32 v8 offset:4", {0}, 0xa3a2a1a0},
        {"s_mov_b32 m0, 8\nds_write_addtid_b32 v0 offset:4\nds_read_b32 v8, v2", {32}, 5},
        {"s_mov_b32 m0, 0\nds_append v9 offset:4\nds_append v8 offset:4", {0}, 0x07060504 + 64},
        {"s_mov_b32 m0, 0\nds_consume v9 offset:4\nds_consume v8 offset:4", {0}, 0x07060504 - 64},
        {"v_lshlrev_b32 v9, 3, v0\nds_read_b64_tr_b16 v[8:9], v9", {0}, 0x2b2a0b0a, "gfx950"},
        {HIGH_WORD("v_lshlrev_b32 v9, 3, v0\nds_read_b64_tr_b8 v[8:9], v9"),
         {0},
         0x75655545,
         "gfx950"},
        {IN_LDS("ds_add_f32 v1, v4"), {0x400000, 0x400000}, 0x800000},
        {IN_MODE(0x3e0, IN_LDS("ds_add_f32 v1, v4")), {0x400000, 0x400000}, 0},
        {IN_MODE(0x3d0, IN_LDS("ds_add_f32 v1, v4")), {1, 2}, 0},
        {IN_MODE(0x3f1, IN_LDS("ds_add_f32 v1, v4")), {ONE, 0x30000000}, ONE},
        {IN_MODE(0x300, IN_LDS("ds_add_f64 v1, v[4:5]")), {1, 2}, 3},
        {IN_MODE(0x3c0, IN_LDS("ds_cmpst_f32 v1, v4, v6")), {1, 2, TWO}, TWO},
        {IN_MODE(0x330, IN_LDS("ds_cmpst_f64 v1, v[4:5], v[6:7]")), {1, 2, 0x3ff0000000000007}, 7},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void a_matrix_product_saturates_where_the_mode_says(void **state)
{
    static const Case cases[] = {
        {"v_mfma_f32_4x4x1f32 v[8:11], v2, v4, 0", {0x7f000000, TWO}, INFINITE},
        {SATURATING("v_mfma_f32_4x4x1f32 v[8:11], v2, v4, 0"), {0x7f000000, TWO}, INFINITE - 1},
        {SATURATING("v_mfma_f32_4x4x1f32 v[8:11], v2, v4, 0"), {INFINITE, TWO}, INFINITE},
        {SATURATING("v_mfma_f32_4x4x1f32 v[8:11], v2, v4, 1.0"), {ONE, ONE}, TWO},
        {"v_mfma_i32_4x4x4i8 v[8:11], v2, v2, v[4:7]", {3, 0x7ffffffe}, 0x80000007},
        {SATURATING("v_mfma_i32_4x4x4i8 v[8:11], v2, v2, v[4:7]"), {3, 0x7ffffffe}, 0x7fffffff},
    };
    check_cases(cases, COUNT_OF(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalar_instructions_give_their_results_and_conditions),
        cmocka_unit_test(integer_instructions_wrap_saturate_and_carry),
        cmocka_unit_test(sdwa_selects_extends_and_places_parts),
        cmocka_unit_test(floats_follow_the_rounding_and_denormal_modes),
        cmocka_unit_test(floats_take_modifiers_and_meet_their_special_cases),
        cmocka_unit_test(conversions_round_and_saturate),
        cmocka_unit_test(values_move_between_the_right_lanes),
        cmocka_unit_test(an_index_moves_the_operands_that_its_mode_names),
        cmocka_unit_test(vector_instructions_are_skipped_while_vskip_is_set),
        cmocka_unit_test(branches_and_calls_go_where_they_should),
        cmocka_unit_test(the_lds_counts_transposes_and_follows_the_denormal_mode),
        cmocka_unit_test(a_matrix_product_saturates_where_the_mode_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
