/* Which registers a wave has, and which ones an instruction uses while they are indexed. */
#include "support/unit.h"

#include "support/rig.h"
#include "support/values.h"

/* The assembler makes the descriptor. It adds VCC and the like to the SGPRs. */
static Rig *kernel_with(unsigned vgprs, unsigned first_agpr, unsigned sgprs, const char *assembly)
{
    AUTO(Arena) arena = {0};
    Rig *rig = rig_start("gfx950", NULL);
    rig_load_kernel(rig,
                    arena_printf(&arena,
                                 ".amdhsa_next_free_vgpr %u\n.amdhsa_accum_offset %u\n"
                                 ".amdhsa_next_free_sgpr %u\n.amdhsa_group_segment_fixed_size 64",
                                 vgprs, first_agpr, sgprs),
                    assembly);
    return rig;
}

static bool runs(Rig *rig)
{
    return rig_dispatch(rig, (Dispatch){.grid = {1, 1, 1}, .workgroup = {1, 1, 1}});
}

static void assert_refused(Rig *rig, const char *words)
{
    assert_false(runs(rig));
    assert_contains(rig->stop.detail, words);
    assert_int_equal(rig->stop.kind, STOP_REGISTER);
}

static void each_kind_of_operand_beyond_the_allotment_is_named(void **state)
{
    /* With v0 to v15, of which the last four are a0 to a3, and s0 to s15. */
    static const char *const cases[][2] = {
        {"v_mov_b32 v16, 0", "uses v16, and the kernel's descriptor allots only v0 to v15"},
        {"v_fma_f32 v0, v1, v2, v255", "uses v255,"},
        {"v_add_f32_sdwa v0, v40, v1", "uses v40,"},
        {"v_mov_b32_dpp v0, v40 row_shl:1", "uses v40,"},
        {"v_add_f64 v[0:1], v[16:17], 0", "uses v16 to v17 of v[16:17],"},
        {"v_pk_add_f32 v[0:1], v[2:3], v[16:17] op_sel:[0,1]", "uses v17,"},
        {"v_pk_mov_b32 v[0:1], v[2:3], v[16:17]", "uses v16,"},
        {"v_readlane_b32 s4, v16, 0", "uses v16,"},
        {"v_writelane_b32 v16, 0, 0", "uses v16,"},
        {"v_swap_b32 v0, v16", "uses v16,"},
        {"s_mov_b64 exec, 0\nv_mov_b32 v16, 0", "uses v16,"},
        {"global_load_dwordx4 v[14:17], v0, s[0:1]", "uses v16 to v17 of v[14:17],"},
        {"global_store_dwordx3 v0, v[14:16], s[0:1]", "uses v16 of v[14:16],"},
        {"global_atomic_cmpswap_x2 v0, v[14:17], s[0:1]", "uses v16 to v17"},
        {"flat_load_dword v0, v[16:17]", "uses v16 to v17"},
        {"scratch_load_dword v0, v16, off", "uses v16,"},
        {"buffer_load_dword v0, v[16:17], s[0:3], 0 idxen offen", "uses v16,"},
        {"ds_read2_b64 v[14:17], v0", "uses v16 to v17 of v[14:17],"},
        {"ds_write2_b32 v0, v1, v16", "uses v16,"},
        {"ds_bpermute_b32 v0, v1, v16", "uses v16,"},
        {"v_mfma_f32_16x16x4_f32 v[14:17], v0, v1, 0", "of v[14:17],"},
        {"v_mfma_f32_16x16x32_f16 v[0:3], v[4:7], v[14:17], 0", "of v[14:17],"},

        {"v_accvgpr_write_b32 a4, 0", "uses a4, and the kernel's descriptor allots only a0 to a3"},
        {"v_accvgpr_read_b32 v0, a255", "uses a255,"},
        {"v_mfma_f32_16x16x4_f32 a[0:3], v0, v1, a[4:7]", "uses a4 to a7 of a[4:7],"},
        {"v_mfma_f32_32x32x2_f32 a[0:15], v0, v1, 0", "uses a4 to a15 of a[0:15],"},
        {"ds_read_b128 a[2:5], v0", "uses a4 to a5 of a[2:5],"},
        {"buffer_store_dword a4, off, s[0:3], 0", "uses a4,"},

        {"s_mov_b32 s16, 0", "uses s16, and the kernel's descriptor allots only s0 to s15"},
        {"s_cmp_eq_u64 s[0:1], s[100:101]", "of s[100:101],"},
        {"s_getpc_b64 s[16:17]", "of s[16:17],"},
        {"s_load_dwordx8 s[12:19], s[0:1], 0", "uses s16 to s19 of s[12:19],"},
        {"s_load_dword s4, s[0:1], s16", "uses s16,"},
        {"v_mov_b32 v0, s16", "uses s16,"},
        {"v_cmp_eq_u32 s[16:17], v0, v1", "of s[16:17],"},
        {"v_add_co_u32 v0, s[16:17], v0, v1", "of s[16:17],"},
        {"v_readfirstlane_b32 s16, v0", "uses s16,"},
        {"global_load_dword v0, v0, s[16:17]", "of s[16:17],"},
        {"buffer_load_dword v0, off, s[16:19], 0", "of s[16:19],"},

        {"s_set_gpr_idx_on 9, gpr_idx(DST)\nv_mov_b32 v7, 0", "uses v16,"},
        {"s_set_gpr_idx_on 255, gpr_idx(SRC0)\nv_readlane_b32 s4, v7, 0", "uses v262,"},
        {"s_set_gpr_idx_on 4, gpr_idx(SRC0)\nv_accvgpr_read_b32 v0, a0", "uses a4,"},
        {"s_mov_b32 m0, -1\ns_movreld_b32 s4, 0", "uses s4294967299,"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(kernel_with(16, 12, 8, cases[i][0]), cases[i][1]);
    assert_refused(kernel_with(8, 8, 8, "v_accvgpr_write_b32 a0, 0"), "allots no AGPR");
    assert_refused(kernel_with(512, 256, 8, "s_set_gpr_idx_on 1, gpr_idx(DST)\nv_mov_b32 v255, 0"),
                   "uses v256,");
}

#define STRAY_V2 "s_set_gpr_idx_on 40, gpr_idx(SRC0)\nv_mov_b32 v2, v1\ns_set_gpr_idx_off\n"
#define STRAY_S4 "s_mov_b32 m0, 40\ns_movrels_b32 s4, s1\n"
#define STORE_V2 "\nglobal_store_dword v0, v2, s[0:1]"

static void a_move_from_beyond_the_allotment_is_a_fault_once_its_value_is_stored(void **state)
{
    /* With no words, it runs. */
    static const char *const cases[][2] = {
        {STRAY_V2 STORE_V2, "uses v41,"},
        {STRAY_V2 "v_add_u32 v3, 1, v2\nv_mov_b32 v2, 0\nds_read_b32 v3, v3", "uses v41,"},
        {STRAY_V2 "s_mov_b64 vcc, -1\nv_cndmask_b32 v2, 0, v2, vcc" STORE_V2, "uses v41,"},
        {STRAY_V2 "s_mov_b64 vcc, 0\nv_cndmask_b32 v2, 0, v2, vcc" STORE_V2},
        {STRAY_V2 "s_mov_b64 exec, 0\nv_mov_b32 v2, 0\ns_mov_b64 exec, 1" STORE_V2, "uses v41,"},
        {STRAY_V2 "v_mul_f32 v3, v2, v2\nglobal_load_dword v2, v0, s[0:1]" STORE_V2},
        {STRAY_S4 "v_mov_b32 v2, s4" STORE_V2, "uses s41,"},
        {STRAY_S4 "s_cmp_eq_u32 0, 0\ns_cselect_b32 s4, s4, 0\ns_load_dword s5, s[0:1], s4",
         "uses s41,"},
        {STRAY_S4 "s_cmp_eq_u32 0, 0\ns_cselect_b32 s4, 0, s4\ns_load_dword s5, s[0:1], s4"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig *rig = kernel_with(8, 8, 8, cases[i][0]);
        if (cases[i][1]) {
            assert_refused(rig, cases[i][1]);
            assert_contains(rig->stop.mnemonic, "_mov");
        } else {
            assert_true(runs(rig));
        }
    }
}

static void a_kernel_has_all_of_its_last_granule_and_the_special_registers(void **state)
{
    assert_true(runs(kernel_with(9, 4, 11,
                                 "v_mov_b32 v15, 0\nv_accvgpr_write_b32 a11, 0\n"
                                 "s_mov_b32 s31, m0\ns_mov_b64 vcc, exec\n"
                                 "s_mov_b64 s[4:5], flat_scratch")));
    assert_true(
        runs(kernel_with(512, 256, 102, "v_accvgpr_write_b32 a255, v255\ns_mov_b32 s101, 0")));
}

static void an_instruction_that_is_never_reached_may_name_any_register(void **state)
{
    assert_true(runs(kernel_with(8, 8, 8, "s_cbranch_execnz 1\nv_mov_b32 v200, 0")));
}

static void the_agprs_are_the_vgprs_from_the_descriptors_offset_on(void **state)
{
    Rig *rig = kernel_with(24, 12, 8, "v_mov_b32 v14, 7\nglobal_store_dword v0, a2, s[0:1]");
    assert_true(runs(rig));
    assert_int_equal(rig->data[0], 7);
}

static void code_that_two_kernels_share_is_judged_for_each(void **state)
{
    Rig *rig = rig_start("gfx90a", NULL);
    rig_load(rig, "s_branch 0\nv_mov_b32 v40, 0");
    const uint64_t start = rig->pc;
    for (unsigned i = 0; i < 4; i++) {
        rig->pc = start;
        rig->allotment.vgprs = i % 2 ? 40 : 48;
        assert_int_equal(rig_run(rig), i % 2 == 0);
    }
}

enum { ROWS = 112, INDEX = 6 };

#define END 0xbf810000

/* A digest of the registers after an instruction of VOP3 or VOP3P, or 0 if it stopped. */
static uint64_t digest_after(Rig *rig, unsigned opcode, const unsigned fields[4], unsigned indexed)
{
    Wave *wave = &rig->wave;
    uint64_t seed = opcode;
    for (unsigned i = 0; i < ROWS; i++) {
        for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++)
            wave->vector[i].lane[lane] = wave->vector[rig->allotment.first_agpr + i].lane[lane] =
                (uint32_t)draw_bits(&seed) & 0xc3ffc3ff;
    }
    memset(wave->scalar, 0, SGPR_M0 * sizeof *wave->scalar);
    wave_set_pair(wave, SGPR_EXEC, ALL_LANES);
    wave->scalar[SGPR_M0] = indexed << 12 | INDEX;
    wave_set_mode(wave, RIG_MODE | (indexed ? MODE_INDEXED : 0));

    /* In VOP3P, the bits that take each second half from its own place. */
    const bool selects = opcode >= 896 && opcode < 896 + 52;
    rig->words[0] = 0xd0000000 | opcode << 16 | (selects ? 1 << 14 : 0) | fields[3];
    rig->words[1] = fields[0] | fields[1] << 9 | fields[2] << 18 | (selects ? 3 << 27 : 0);
    rig->words[2] = END;
    Code_cleanup(&rig->code);
    rig->pc = address_of(rig->words);
    if (!rig_run(rig))
        return 0;
    uint64_t digest = 1;
    for (unsigned i = 0; i < ROWS * WAVE_SIZE_LIMIT; i++)
        digest =
            (digest * 1099511628211 + wave->vector[i / WAVE_SIZE_LIMIT].lane[i % WAVE_SIZE_LIMIT]) *
                257 +
            wave->vector[rig->allotment.first_agpr + i / WAVE_SIZE_LIMIT].lane[i % WAVE_SIZE_LIMIT];
    for (unsigned i = 0; i < SGPR_M0; i++)
        digest = digest * 1099511628211 + wave->scalar[i];
    return digest;
}

static void an_index_acts_on_every_vector_opcode_as_a_higher_register_would(void **state)
{
    Rig *rig = rig_start("gfx950", NULL);
    rig->audits = false;
    unsigned compared = 0;
    for (unsigned opcode = 0; opcode < 1024; opcode++) {
        unsigned fields[4] = {256, 256 + 12, 256 + 24, 64};
        if (!digest_after(rig, opcode, fields, 0))
            fields[2] = SGPR_VCC;
        if (!digest_after(rig, opcode, fields, 0))
            continue;
        const char *name = rig->executed[0];
        const bool is_vector[] = {true, !matches(name, "v_*lane_b32"), fields[2] != SGPR_VCC,
                                  !matches(name, "v_@(cmp|readlane)*")};
        for (unsigned slot = 0; slot < 4; slot++) {
            unsigned moved[4];
            fields[1] = is_vector[1] ? fields[1] : 0;
            memcpy(moved, fields, sizeof moved);
            moved[slot] += is_vector[slot] ? INDEX : 0;
            if (digest_after(rig, opcode, fields, 1U << slot) !=
                digest_after(rig, opcode, moved, 0))
                fail_msg("%s differs with an index on operand %u", name, slot);
        }
        compared++;
    }
    assert_true(compared > 500);
}

static void an_instruction_that_can_take_no_modifier_is_illegal_with_one(void **state)
{
    static const char *const cases[] = {
        ".long 0xd2890004, 0x20010102", /* v_readlane_b32 s4, -v2, 0 */
        ".long 0x7e04b2fa, 0xff010104", /* v_permlane16_swap_b32 v2, v4 row_shl:1 */
        ".long 0x7e04b4f9, 0x00010604", /* v_permlane32_swap_b32 v2, v4 src0_sel:BYTE_1 */
        ".long 0x7e04a204",             /* v_swap_b32 v2, s4 */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig *rig = kernel_with(8, 8, 8, cases[i]);
        assert_false(runs(rig));
        assert_int_equal(rig->stop.kind, STOP_ILLEGAL);
        assert_contains(rig->stop.mnemonic, "_b32");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_operand_beyond_the_allotment_is_named),
        cmocka_unit_test(a_move_from_beyond_the_allotment_is_a_fault_once_its_value_is_stored),
        cmocka_unit_test(a_kernel_has_all_of_its_last_granule_and_the_special_registers),
        cmocka_unit_test(an_instruction_that_is_never_reached_may_name_any_register),
        cmocka_unit_test(the_agprs_are_the_vgprs_from_the_descriptors_offset_on),
        cmocka_unit_test(code_that_two_kernels_share_is_judged_for_each),
        cmocka_unit_test(an_index_acts_on_every_vector_opcode_as_a_higher_register_would),
        cmocka_unit_test(an_instruction_that_can_take_no_modifier_is_illegal_with_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
