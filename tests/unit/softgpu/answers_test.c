/* Instructions and modes that generated expressions seldom reach. Each answer was worked out from
 * the definition in AMD's instruction set guides, or from IEEE 754. */
#include "support/unit.h"

#include "support/rig.h"

/* The sources are in v2, v4 and v6, and in s2, s4 and s6. The answer is in v8, which was OLD. */
typedef struct {
    const char *assembly;
    uint64_t sources[3];
    uint32_t answer;
} Case;

#define OLD 0xaaaabbbb
#define ONE 0x3f800000
#define TWO 0x40000000
#define INFINITE 0x7f800000
#define QUIET_NAN 0x7fc00000
#define MINUS 0x80000000
#define SCALAR(text) text "\nv_mov_b32 v8, s8"
#define SCC(text) SCALAR(text "\ns_cselect_b32 s8, 1, 0")
#define HIGH_WORD(text) text "\nv_mov_b32 v8, v9"
#define MASK(text) text "\nv_cndmask_b32 v8, 0, 1, vcc"
#define IN_MODE(bits, text) "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 10), " #bits "\n" text

static void fill(Wave *wave, unsigned index, uint64_t value)
{
    wave_set_pair(wave, index, value);
    for (unsigned lane = 0; lane < WAVE_SIZE; lane++) {
        wave->vector[index].lane[lane] = (uint32_t)value;
        wave->vector[index + 1].lane[lane] = (uint32_t)(value >> 32);
    }
}

static void check_cases(Architecture architecture, const Case *cases, size_t count)
{
    AUTO(Arena) arena = {0};
    const char *all = "";
    for (size_t i = 0; i < count; i++)
        all = arena_printf(&arena, "%s%s\ns_endpgm\n", all, cases[i].assembly);
    Rig *rig = rig_start(architecture, NULL);
    rig_load(rig, all);

    int wrong = 0;
    for (const Case *each = cases; each < cases + count; each++) {
        wave_set_mode(&rig->wave, RIG_MODE);
        fill(&rig->wave, 8, OLD);
        for (unsigned i = 0; i < 3; i++)
            fill(&rig->wave, 2 + 2 * i, each->sources[i]);
        assert_true(rig_run(rig));
        const uint32_t found = rig->wave.vector[8].lane[37];
        if (found != each->answer) {
            print_error("%s\ngave %#x, not %#x\n", each->assembly, found, each->answer);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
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
    };
    check_cases(ARCHITECTURE_GFX90A, cases, COUNT_OF(cases));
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
        {"s_set_gpr_idx_on 2, gpr_idx(SRC0)\nv_mov_b32 v8, v2\ns_set_gpr_idx_off", {1, 2}, 2},
    };
    check_cases(ARCHITECTURE_GFX90A, cases, COUNT_OF(cases));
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
    check_cases(ARCHITECTURE_GFX942, cases, COUNT_OF(cases));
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
        {"v_mad_f32 v8, v2, v4, v6", {1, ONE, 1}, 0},
    };
    check_cases(ARCHITECTURE_GFX90A, cases, COUNT_OF(cases));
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
    };
    check_cases(ARCHITECTURE_GFX90A, cases, COUNT_OF(cases));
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
        {"v_cvt_f32_ubyte2 v8, v2", {0x020000}, TWO},
        {"v_cvt_pk_bf16_f32 v8, v2, v4", {0x3f808000, 0x3f818000}, 0x3f823f80},
        {"v_bitop3_b32 v8, v2, v4, v6 bitop3:0x6c", {0xf0, 0xcc, 0xaa}, 0x6c},
        {"v_maximum3_f32 v8, v2, v4, v6", {ONE, QUIET_NAN, TWO}, QUIET_NAN},
    };
    check_cases(ARCHITECTURE_GFX950, cases, COUNT_OF(cases));
}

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
        {"v_mov_b32 v9, v0\nv_permlane32_swap_b32 v8, v9", {0}, 5},
    };
    check_cases(ARCHITECTURE_GFX950, cases, COUNT_OF(cases));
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
