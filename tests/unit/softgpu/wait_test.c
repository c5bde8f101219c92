/* What returns in order, and how much a counter holds, is from LLVM's AMDGPUUsage and the ISA
 * guides. */
#include "support/unit.h"

#include "softgpu/isa/op.h"
#include "support/hazards.h"

static void a_register_is_not_to_be_used_before_its_wait(void **state)
{
    static const HazardCase cases[] = {
        {"global_load_dword v4, v1, s[0:1]; v_add_u32 v5, v4, v0", "global_load_dword v_add_u32"},
        {"global_load_dword v4, v1, s[0:1]; s_waitcnt vmcnt(0); v_add_u32 v5, v4, v0", ""},
        {"global_load_dword v4, v1, s[0:1]; s_waitcnt lgkmcnt(0); v_mov_b32 v4, 0",
         "global_load_dword v_mov_b32"},
        {"ds_read_b128 v[4:7], v2; s_barrier; ds_write_b32 v1, v7", "ds_read_b128 ds_write_b32"},
        {"ds_read_b128 v[4:7], v2; v_mov_b32 v8, v3", ""},
        {"ds_read_b32 a1, v1; v_mfma_f32_4x4x1f32 a[4:7], v0, v0, a[0:3]",
         "ds_read_b32 v_mfma_f32_4x4x1f32"},
        {"ds_bpermute_b32 v4, v1, v0; v_readlane_b32 s8, v4, 3", "ds_bpermute_b32 v_readlane_b32"},
        {"s_load_dwordx2 vcc, s[0:1], 0; v_cndmask_b32 v4, v0, v1, vcc",
         "s_load_dwordx2 v_cndmask_b32"},
        {"s_memtime s[8:9]; s_mov_b32 s9, 0", "s_memtime s_mov_b32"},
        {"global_atomic_add v4, v1, v0, s[0:1] glc; v_mov_b32 v5, v4",
         "global_atomic_add v_mov_b32"},
        {"s_load_dword s10, s[0:1], 0; s_mov_b32 m0, 2; s_movrels_b32 s12, s8",
         "s_load_dword s_movrels_b32"},
        {"ds_read_b32 v6, v1; s_set_gpr_idx_on 2, gpr_idx(SRC0); v_mov_b32 v8, v4",
         "ds_read_b32 v_mov_b32"},
        /* A store has taken its data when it is issued. */
        {"global_store_dword v1, v4, s[0:1]; v_mov_b32 v4, 0; v_mov_b32 v1, 0", ""},
    };
    ASSERT_HAZARDS("gfx90a", FINDING_WAIT, 64, cases);
}

#define TWO_LOADS "global_load_dword v4, v1, s[0:1]; global_load_dword v5, v1, s[0:1]; "

static void a_count_covers_all_but_so_many_of_those_in_order(void **state)
{
    static const HazardCase cases[] = {
        {TWO_LOADS "s_waitcnt vmcnt(1); v_mov_b32 v6, v4", ""},
        {TWO_LOADS "s_waitcnt vmcnt(1); v_mov_b32 v6, v5", "global_load_dword v_mov_b32"},
        {TWO_LOADS "global_store_dword v1, v0, s[0:1]; s_waitcnt vmcnt(1); v_mov_b32 v6, v5", ""},
        {TWO_LOADS "buffer_load_dword v4, v1, s[4:7], 0 offen", ""},
        {TWO_LOADS "ds_read_b32 v4, v1", "global_load_dword ds_read_b32"},
        {TWO_LOADS "global_load_dword v4, v4, s[0:1]", "global_load_dword global_load_dword"},
        /* The counter counts a load in no lane. */
        {"ds_read_b32 v4, v1; s_mov_b64 exec, 0; ds_read_b32 v5, v1; s_mov_b64 exec, -1; "
         "s_waitcnt lgkmcnt(1); v_add_u32 v6, v4, v5",
         ""},
    };
    ASSERT_HAZARDS("gfx90a", FINDING_WAIT, 64, cases);
}

#define FLAT_LDS "s_mov_b64 s[8:9], src_shared_base; v_mov_b32 v10, v1; v_mov_b32 v11, s9; "
#define FLAT_MEMORY "v_mov_b32 v10, s0; v_mov_b32 v11, s1; "

static void only_zero_covers_what_returns_out_of_order(void **state)
{
    static const HazardCase cases[] = {
        {"s_load_dword s8, s[0:1], 0; s_load_dword s9, s[0:1], 0; s_waitcnt lgkmcnt(1); "
         "s_mov_b32 s10, s8",
         "s_load_dword s_mov_b32"},
        {"s_load_dword s8, s[0:1], 0; s_load_dword s8, s[0:1], 4", "s_load_dword s_load_dword"},
        {"ds_read_b32 v4, v1; s_load_dword s8, s[0:1], 0; s_waitcnt lgkmcnt(1); v_mov_b32 v5, v4",
         "ds_read_b32 v_mov_b32"},
        {"s_load_dword s8, s[0:1], 0; ds_read_b32 v4, v1; ds_read_b32 v5, v1; "
         "s_waitcnt lgkmcnt(1); v_mov_b32 v5, v4",
         "ds_read_b32 v_mov_b32"},
        {"s_load_dword s8, s[0:1], 0; ds_read_b32 v4, v1; ds_read_b32 v5, v1; "
         "s_waitcnt lgkmcnt(1); v_mov_b32 v6, v4",
         ""},
        {FLAT_LDS "global_load_dword v4, v1, s[0:1]; flat_load_dword v5, v[10:11]; "
                  "s_waitcnt vmcnt(1); v_mov_b32 v6, v4",
         "global_load_dword v_mov_b32"},
        {FLAT_LDS "flat_load_dword v4, v[10:11]; s_waitcnt vmcnt(0); v_mov_b32 v6, v4",
         "flat_load_dword v_mov_b32"},
        {FLAT_MEMORY "flat_load_dword v4, v[10:11]; s_waitcnt lgkmcnt(0); v_mov_b32 v6, v4",
         "flat_load_dword v_mov_b32"},
        {FLAT_MEMORY
         "flat_load_dword v4, v[10:11]; s_waitcnt vmcnt(0) lgkmcnt(0); v_mov_b32 v6, v4",
         ""},
    };
    ASSERT_HAZARDS("gfx90a", FINDING_WAIT, 64, cases);
}

static void a_full_counter_holds_the_wave_back(void **state)
{
    static const HazardCase cases[] = {
        {"ds_read_b32 v4, v1; .rept 15; ds_write_b32 v1, v0; .endr; v_mov_b32 v5, v4", ""},
        {"ds_read_b32 v4, v1; .rept 14; ds_write_b32 v1, v0; .endr; v_mov_b32 v5, v4",
         "ds_read_b32 v_mov_b32"},
    };
    ASSERT_HAZARDS("gfx90a", FINDING_WAIT, 64, cases);
}

static void other_lanes_of_the_register_are_free(void **state)
{
    static const HazardCase cases[] = {
        {"s_mov_b64 exec, 3; ds_read_b32 v4, v1; s_not_b64 exec, exec; v_mov_b32 v4, 0", ""},
        {"s_mov_b64 exec, 3; ds_read_b32 v4, v1; s_mov_b64 exec, 6; v_mov_b32 v4, 0",
         "ds_read_b32 v_mov_b32"},
        {"ds_read_b32 v4, v1; s_mov_b64 exec, 0; v_readlane_b32 s8, v4, 5",
         "ds_read_b32 v_readlane_b32"},
    };
    ASSERT_HAZARDS("gfx90a", FINDING_WAIT, 64, cases);
}

/* Each wave fills its own 256 bytes, and v3 is the lane's place in the other wave's. */
#define FILL                                                                                       \
    "v_readfirstlane_b32 s8, v1; s_mov_b32 m0, s8; v_xor_b32 v3, 256, v1; "                        \
    "global_load_lds_dword v1, s[0:1]; "

static void lds_is_not_to_be_used_before_the_wait_for_a_load_into_it(void **state)
{
    static const HazardCase cases[] = {
        {FILL "ds_read_b32 v4, v1", "global_load_lds_dword ds_read_b32"},
        {FILL "ds_write_b8 v1, v0 offset:3", "global_load_lds_dword ds_write_b8"},
        {FILL "ds_read_b32 v4, v1 offset:512", ""},
        {FILL "s_waitcnt vmcnt(0); ds_read_b32 v4, v1", ""},
        {FILL "global_load_lds_dword v1, s[0:1]", ""},
        {FILL "s_waitcnt vmcnt(0); s_barrier; ds_read_b32 v4, v3", ""},
        {FILL "s_barrier; s_waitcnt vmcnt(0); ds_read_b32 v4, v3",
         "global_load_lds_dword ds_read_b32"},
        {FILL "s_barrier; s_waitcnt vmcnt(0); ds_read_b32 v4, v1; s_barrier; ds_read_b32 v5, v3",
         ""},
        /* The first wave has run on past its wait by the time that the second reads. */
        {FILL "s_barrier; s_waitcnt vmcnt(0); s_cmp_eq_u32 s8, 0; s_cbranch_scc1 end; "
              "ds_read_b32 v4, v3; end:",
         "global_load_lds_dword ds_read_b32"},
    };
    ASSERT_HAZARDS("gfx942", FINDING_WAIT, 128, cases);
}

#define RDNA_LOAD "global_load_b32 v4, v1, s[0:1]; "

static void rdna_counts_stores_apart_and_halves_are_registers(void **state)
{
    static const HazardCase gfx11[] = {
        {RDNA_LOAD "global_store_b32 v1, v0, s[0:1]; s_waitcnt vmcnt(1); v_mov_b32 v5, v4",
         "global_load_b32 v_mov_b32"},
        {RDNA_LOAD "s_waitcnt_vmcnt null, 0; v_mov_b32 v5, v4", ""},
        {RDNA_LOAD "s_waitcnt_vscnt null, 0; v_mov_b32 v5, v4", "global_load_b32 v_mov_b32"},
        {RDNA_LOAD "v_dual_mov_b32 v6, v1 :: v_dual_mov_b32 v7, v4",
         "global_load_b32 v_dual_mov_b32"},
        {FLAT_MEMORY "flat_load_b32 v4, v[10:11]; flat_load_b32 v5, v[10:11]; "
                     "s_waitcnt vmcnt(1) lgkmcnt(1); v_mov_b32 v6, v4",
         ""},
        {"ds_load_u16_d16_hi v4, v1; global_load_d16_b16 v4, v1, s[0:1]", ""},
        {"ds_load_u16_d16_hi v4, v1; ds_store_b16 v1, v4", ""},
        {"ds_load_u16_d16_hi v4, v1; ds_store_b16_d16_hi v1, v4",
         "ds_load_u16_d16_hi ds_store_b16_d16_hi"},
        {"ds_load_u16_d16_hi v4, v1; v_pk_add_f16 v5, v4, v4 op_sel_hi:[0,0]", ""},
        {"ds_load_u16_d16_hi v4, v1; v_pk_add_f16 v5, v4, v4", "ds_load_u16_d16_hi v_pk_add_f16"},
    };
    static const HazardCase gfx12[] = {
        {RDNA_LOAD "ds_load_b32 v5, v1; s_wait_loadcnt_dscnt 0; v_add_nc_u32 v6, v4, v5", ""},
        {RDNA_LOAD "s_wait_dscnt 0; s_wait_storecnt 0; v_mov_b32 v5, v4",
         "global_load_b32 v_mov_b32"},
        {"s_load_b32 s8, s[0:1], 0; s_wait_dscnt 0; s_add_f32 s9, s8, s8", "s_load_b32 s_add_f32"},
        {"s_load_b32 s8, s[0:1], 0; s_wait_kmcnt 0; s_add_f32 s9, s8, s8", ""},
    };
    ASSERT_HAZARDS("gfx1100", FINDING_WAIT, 32, gfx11);
    ASSERT_HAZARDS("gfx1201", FINDING_WAIT, 32, gfx12);
}

/* Otherwise the use of a load could be passed over. */
static void operands_that_share_a_register_share_a_bit_of_their_signatures(void **state)
{
    for (uint16_t first = 0; first < 480; first++) {
        for (uint8_t count = 1; count <= 32; count++) {
            const uint64_t whole = operand_signature(&(Operand){first, count, FILE_VGPR});
            for (uint16_t index = first; index < first + count; index++)
                assert_true(whole & operand_signature(&(Operand){index, 1, FILE_AGPR}));
        }
    }
}

static void a_load_stays_in_sight_over_other_arithmetic_and_waits(void **state)
{
    static const HazardCase cases[] = {
        {"global_load_dwordx2 a[30:31], v1, s[0:1]; v_mov_b32 v5, 1; v_accvgpr_read_b32 v6, a31",
         "global_load_dwordx2 v_accvgpr_read_b32"},
        {"ds_read_b32 v4, v1; global_load_dword v6, v1, s[0:1]; s_waitcnt lgkmcnt(0);"
         "v_mov_b32 v5, 1; v_mov_b32 v5, v6",
         "global_load_dword v_mov_b32"},
        {"s_load_dword s8, s[0:1], 0; s_waitcnt vmcnt(0); s_mov_b32 s9, 1; v_mov_b32 v5, s8",
         "s_load_dword v_mov_b32"},
    };
    ASSERT_HAZARDS("gfx90a", FINDING_WAIT, 64, cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_register_is_not_to_be_used_before_its_wait),
        cmocka_unit_test(a_count_covers_all_but_so_many_of_those_in_order),
        cmocka_unit_test(only_zero_covers_what_returns_out_of_order),
        cmocka_unit_test(a_full_counter_holds_the_wave_back),
        cmocka_unit_test(other_lanes_of_the_register_are_free),
        cmocka_unit_test(lds_is_not_to_be_used_before_the_wait_for_a_load_into_it),
        cmocka_unit_test(rdna_counts_stores_apart_and_halves_are_registers),
        cmocka_unit_test(operands_that_share_a_register_share_a_bit_of_their_signatures),
        cmocka_unit_test(a_load_stays_in_sight_over_other_arithmetic_and_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
