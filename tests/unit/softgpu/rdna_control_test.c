/* What RDNA's waves start with, their barriers, messages, clocks and hints, and what an observer is
 * told of them. Registers, scopes and counters are those of LLVM's AMDGPUUsage. */
#include "support/unit.h"

#include "base/clock.h"
#include "base/text.h"
#include "softgpu/isa/rdna/rdna.h"
#include "support/rig.h"
#include "support/values.h"

#define REGISTERS ".amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n"

static const char *const gfx11 = "gfx1151";
static const char *const gfx12 = "gfx1201";

static Rig *rig_with_kernel(const char *target, unsigned lanes, const char *directives,
                            const char *assembly)
{
    Rig *rig = rig_start(target, NULL);
    rig_set_lanes(rig, lanes);
    rig_load_kernel(rig, directives, assembly);
    return rig;
}

static uint32_t word_at(const Rig *rig, size_t index)
{
    uint32_t word;
    memcpy(&word, &rig->data[4 * index], sizeof word);
    return word;
}

/* `ids` puts the workgroup's in s4 to s6. Each of 2 x 3 x 2 workgroups adds up its work-items'. */
static void assert_ids_arrive(const char *target, unsigned lanes, const char *ids)
{
    AUTO(Arena) arena = {0};
    Rig *rig = rig_with_kernel(
        target, lanes,
        REGISTERS ".amdhsa_system_sgpr_workgroup_id_y 1\n.amdhsa_system_sgpr_workgroup_id_z 1\n"
                  ".amdhsa_system_vgpr_workitem_id 2",
        arena_printf(&arena,
                     "%s\nv_mad_u32_u24 v1, s6, 3, s5\nv_mad_u32_u24 v1, v1, 2, s4\n"
                     "v_lshlrev_b32 v1, 2, v1\nglobal_atomic_add_u32 v1, v0, s[0:1]",
                     ids));
    assert_true(rig_dispatch(rig, (Dispatch){.grid = {14, 15, 6}, .workgroup = {7, 5, 3}}));
    for (size_t i = 0; i < 13; i++)
        assert_int_equal(word_at(rig, i), i < 12 ? 105 * (3 + (2 << 10) + (1 << 20)) : 0);
}

static void waves_of_either_size_start_with_their_ids(void **state)
{
    for (unsigned lanes = 32; lanes <= 64; lanes *= 2) {
        assert_ids_arrive(gfx11, lanes, "s_mov_b32 s6, s4\ns_mov_b32 s5, s3\ns_mov_b32 s4, s2");
        assert_ids_arrive(gfx12, lanes,
                          "s_mov_b32 s4, ttmp9\ns_and_b32 s5, ttmp7, 0xffff\n"
                          "s_lshr_b32 s6, ttmp7, 16");
    }
}

static void vgprs_come_in_eights_to_a_wave_of_32_and_in_fours_to_one_of_64(void **state)
{
    for (unsigned lanes = 32; lanes <= 64; lanes *= 2) {
        Rig *rig =
            rig_with_kernel(gfx11, lanes, ".amdhsa_next_free_vgpr 3\n.amdhsa_next_free_sgpr 2",
                            "s_mov_b32 s105, 0\nv_mov_b32 v7, 0\ns_mov_b32 m0, 1\n"
                            "v_movreld_b32 v7, 0");
        assert_false(rig_dispatch(rig, (Dispatch){.grid = {1, 1, 1}, .workgroup = {1, 1, 1}}));
        assert_int_equal(rig->stop.kind, STOP_REGISTER);
        assert_string_equal(rig->stop.mnemonic, lanes == 32 ? "v_movreld_b32" : "v_mov_b32");
    }
}

#define READ_COUNT "global_load_b32 v3, v1, s[0:1]\nv_readfirstlane_b32 s5, v3\n"
#define UNTIL_ALL_HAVE_COME(sleep)                                                                 \
    "1: " sleep "\n" READ_COUNT "s_cmp_lt_u32 s5, 4\ns_cbranch_scc1 1b\n"

/* Each of four waves counts itself in word 0, does `meeting`, and adds the count to word 1. */
static Rig *assert_waves_meet(const char *target, const char *meeting, uint32_t workgroup_size)
{
    AUTO(Arena) arena = {0};
    Rig *rig = rig_with_kernel(
        target, 32, REGISTERS,
        arena_printf(&arena,
                     "s_mov_b32 exec_lo, 1\nv_mov_b32 v2, 1\nglobal_atomic_add_u32 v1, v2, s[0:1]\n"
                     "%s\n" READ_COUNT "global_atomic_add_u32 v1, v3, s[0:1] offset:4",
                     meeting));
    rig->audits = false; /* they wait in a loop */
    assert_true(
        rig_dispatch(rig, (Dispatch){.grid = {128, 1, 1}, .workgroup = {workgroup_size, 1, 1}}));
    assert_int_equal(word_at(rig, 1), 16);
    rig_confirm(rig);
    return rig;
}

static void no_wave_passes_a_barrier_before_all_have_come(void **state)
{
    assert_waves_meet(gfx11, "s_barrier", 128);
    assert_waves_meet(gfx12, "s_barrier_signal -1\ns_barrier_wait -1", 128);
    assert_waves_meet(
        gfx11, "v_mov_b32 v2, 3\ns_mov_b32 m0, 0\nds_gws_init v2 gds\nds_gws_barrier v2 gds", 32);
}

/* The first wave comes to its wait only once the others have passed theirs. */
static void a_wave_that_has_signalled_holds_up_no_other(void **state)
{
    const Rig *rig = assert_waves_meet(
        gfx12,
        "s_barrier_signal_isfirst -1\ns_cbranch_scc0 2f\n"
        "global_atomic_add_u32 v1, v2, s[0:1] offset:12\n"
        "1: s_sleep 1\ns_load_b32 s5, s[0:1], 8\ns_cmp_lt_u32 s5, 3\ns_cbranch_scc1 1b\n"
        "2: s_barrier_wait -1\nglobal_atomic_add_u32 v1, v2, s[0:1] offset:8\n"
        "s_barrier_signal -1\ns_barrier_wait -1\ns_load_b32 s5, s[0:1], 8\nv_mov_b32 v3, s5\n"
        "global_atomic_add_u32 v1, v3, s[0:1] offset:16",
        128);
    assert_int_equal(word_at(rig, 3), 1);
    assert_int_equal(word_at(rig, 4), 16);
}

static void a_wave_that_sleeps_lets_the_others_come(void **state)
{
    assert_waves_meet(gfx11, UNTIL_ALL_HAVE_COME("s_sleep 1"), 32);
    assert_waves_meet(gfx12, UNTIL_ALL_HAVE_COME("s_sleep_var s0"), 32);
}

static bool count_interrupt(void *context)
{
    return ++*(int *)context;
}

static void messages_reach_the_host_and_a_trap_stops_the_wave(void **state)
{
    for (size_t i = 0; rig_rdna_target(i); i++) {
        Rig *rig = rig_with_kernel(rig_rdna_target(i), 32, REGISTERS,
                                   "s_sendmsg sendmsg(MSG_INTERRUPT)\n"
                                   "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)\ns_trap 2");
        int count = 0;
        assert_false(rig_dispatch(rig, (Dispatch){.grid = {1, 1, 1},
                                                  .workgroup = {1, 1, 1},
                                                  .interrupt = count_interrupt,
                                                  .context = &count}));
        assert_int_equal(count, 1);
        assert_int_equal(rig->stop.kind, STOP_TRAP);
        rig_confirm(rig);
    }
}

static void the_clocks_tick_at_the_rates_that_the_runtime_reports(void **state)
{
    for (size_t i = 0; rig_rdna_target(i); i++) {
        Rig *rig = rig_start(rig_rdna_target(i), NULL);
        rig_load(rig, "s_sendmsg_rtn_b64 s[2:3], sendmsg(MSG_RTN_GET_REALTIME)\n"
                      "s_sendmsg_rtn_b32 s4, sendmsg(MSG_RTN_GET_REALTIME)\n"
                      "s_getreg_b32 s6, hwreg(29)");
        const uint64_t before = (uint64_t)(clock_seconds() * 1e9);
        assert_true(rig_run(rig));
        const uint64_t after = (uint64_t)(clock_seconds() * 1e9);
        const uint32_t *found = rig->wave.scalar;
        const uint32_t cycle_bits = matches(rig->target, "gfx11*") ? 0xfffff : UINT32_MAX;
        assert_in_range(wave_pair(&rig->wave, 2), before / 10, after / 10);
        assert_true((uint32_t)(found[4] - before / 10) <= after / 10 - before / 10 && !found[5]);
        assert_true(found[6] <= cycle_bits && ((found[6] - before) & cycle_bits) <= after - before);
        rig_confirm(rig);
    }
}

static void hints_change_no_register_or_memory(void **state)
{
    static Rig before;
    for (size_t i = 0; rig_rdna_target(i); i++) {
        Rig *rig = rig_start(rig_rdna_target(i), NULL);
        rig_load(rig,
                 "s_nop 7\nv_nop\nds_nop\nv_pipeflush\ns_wakeup\ns_setprio 3\ns_version 4\n"
                 "s_clause 1\ns_delay_alu 1\ns_waitcnt_depctr 0\ns_wait_event 0\n"
                 "s_incperflevel 1\ns_decperflevel 1\ns_ttracedata\ns_ttracedata_imm 1\n"
                 "s_icache_inv\ns_atc_probe 7, s[0:1], 0\ns_atc_probe_buffer 7, s[0:3], 0\n"
                 ".if .amdgcn.gfx_generation_number == 11\ns_set_inst_prefetch_distance 1\n"
                 ".else\ns_prefetch_inst s[0:1], 0, null, 7\ns_prefetch_data s[0:1], 0, null, 7\n"
                 "s_prefetch_inst_pc_rel 0, null, 7\ns_prefetch_data_pc_rel 0, null, 7\n"
                 "s_buffer_prefetch_data s[0:3], 0, null, 7\n.endif");
        memset(rig->data, 0x5a, sizeof rig->data);
        before = *rig;
        assert_true(rig_run(rig));
        assert_memory_equal(rig->wave.scalar, before.wave.scalar, sizeof before.wave.scalar);
        assert_memory_equal(rig->wave.vector, before.wave.vector, sizeof before.wave.vector);
        assert_memory_equal(rig->data, before.data, sizeof before.data);
        assert_int_equal(rig->wave.mode, before.wave.mode);
        rig_confirm(rig);
    }
}

static void what_the_device_lacks_is_unsupported_by_name(void **state)
{
    static const char *const cases[][3] = {
        {"gfx1151", "image_sample", " v0, v0, s[0:7], s[8:11] dmask:1 dim:1D"},
        {"gfx1201", "image_sample", " v0, v0, s[0:7], s[8:11] dmask:1 dim:1D"},
        {"gfx1151", "ds_add_u32", " v0, v1 gds"},
        {"gfx1201", "s_barrier_signal", " m0"},
    };
    AUTO(Arena) arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig *rig = rig_start(cases[i][0], NULL);
        rig_load(rig, arena_printf(&arena, "%s%s", cases[i][1], cases[i][2]));
        assert_false(rig_run(rig));
        assert_int_equal(rig->stop.kind, STOP_UNSUPPORTED);
        assert_string_equal(rig->stop.mnemonic, cases[i][1]);
    }
}

static Text told;

static const char *const scopes[] = {"wave", "workgroup", "agent", "system"};
static const char *const counters[] = {
    [LOAD_CNT] = "load",  [STORE_CNT] = "store",   [DS_CNT] = "ds",   [KM_CNT] = "km",
    [EXPORT_CNT] = "exp", [SAMPLE_CNT] = "sample", [BVH_CNT] = "bvh",
};

static void note_order(const Op *op)
{
    text_add(&told, scopes[op->memory.scope]);
    for (unsigned i = 0; i < COUNT_OF(counters); i++) {
        if (op->counters >> i & 1)
            text_printf(&told, " %s", counters[i]);
    }
    text_add(&told, op->in_order ? " in order; " : "; ");
}

static void note_access(void *context, const Wave *wave, const Op *op, const MemoryAccess *access)
{
    note_order(op);
}

static void note_cache(void *context, const Wave *wave, const Op *op, CacheAction action)
{
    text_add(&told, action == CACHE_INVALIDATE ? "invalidate " : "write back ");
    note_order(op);
}

static void note_wait(void *context, const Wave *wave, const WaitFields *wait)
{
    for (unsigned i = 0; i < COUNT_OF(counters); i++) {
        if (wait->limits[i] != ANY_COUNT)
            text_printf(&told, "%s %u; ", counters[i], wait->limits[i]);
    }
}

#define ALL_IDLE "load 0; store 0; ds 0; km 0; exp 0; sample 0; bvh 0; "
#define FLAT_ADDRESS "v_mov_b32 v2, s0\nv_mov_b32 v3, s1\n"

static void accesses_waits_and_cache_operations_have_scopes_and_counters(void **state)
{
    static const char *const cases[][3] = {
        {"gfx1151", "s_waitcnt vmcnt(33) lgkmcnt(18)\ns_waitcnt expcnt(0)",
         "load 33; ds 18; exp 0; "},
        {"gfx1151",
         "s_waitcnt_vscnt null, 1\ns_waitcnt_vmcnt null, 2\ns_waitcnt_expcnt null, 3\n"
         "s_waitcnt_lgkmcnt null, 4\ns_wait_idle",
         "store 1; load 2; exp 3; ds 4; " ALL_IDLE},
        {"gfx1151", "s_load_b32 s4, s[0:1], 0\nds_load_b32 v4, v1",
         "wave ds; workgroup ds in order; "},
        {"gfx1151", "global_load_b32 v4, v1, s[0:1]\nglobal_load_b32 v4, v1, s[0:1] glc",
         "wave load in order; agent load in order; "},
        {"gfx1151",
         "global_atomic_or_b32 v1, v1, s[0:1]\nglobal_atomic_or_b32 v4, v1, v1, s[0:1] glc",
         "agent store in order; agent load in order; "},
        {"gfx1151", FLAT_ADDRESS "flat_store_b32 v[2:3], v0", "agent store ds in order; "},
        {"gfx1151", "buffer_gl1_inv\nbuffer_gl0_inv",
         "invalidate agent load in order; invalidate workgroup load in order; "},
        {"gfx1151", "s_gl1_inv\ns_dcache_inv", "invalidate agent ds; invalidate agent ds; "},

        {"gfx1201",
         "s_wait_loadcnt 1\ns_wait_storecnt 2\ns_wait_samplecnt 3\ns_wait_bvhcnt 4\n"
         "s_wait_expcnt 5\ns_wait_dscnt 6\ns_wait_kmcnt 7",
         "load 1; store 2; sample 3; bvh 4; exp 5; ds 6; km 7; "},
        {"gfx1201", "s_wait_loadcnt_dscnt 0x2103\ns_wait_storecnt_dscnt 0x3f",
         "load 33; ds 3; store 0; "},
        {"gfx1201", "s_wait_idle\ns_waitcnt 0", ALL_IDLE ALL_IDLE},
        {"gfx1201", "s_load_b32 s4, s[0:1], 0\ns_dcache_inv", "wave km; invalidate wave km; "},
        {"gfx1201",
         "global_store_b32 v1, v0, s[0:1]\nglobal_load_b32 v4, v1, s[0:1] scope:SCOPE_SE",
         "wave store in order; workgroup load in order; "},
        {"gfx1201", "global_atomic_or_b32 v4, v1, v1, s[0:1] th:TH_ATOMIC_RETURN scope:SCOPE_DEV",
         "agent load in order; "},
        {"gfx1201", FLAT_ADDRESS "flat_load_b32 v4, v[2:3] scope:SCOPE_SYS",
         "system load ds in order; "},
        {"gfx1201", "global_wb scope:SCOPE_SYS\nglobal_inv scope:SCOPE_DEV",
         "write back system store in order; invalidate agent load in order; "},
        {"gfx1201", "global_wbinv scope:SCOPE_SE",
         "write back workgroup store in order; invalidate workgroup store in order; "},
    };
    AUTO(Arena) arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        told = text_new(&arena);
        Rig *rig = rig_start(cases[i][0], NULL);
        rig->observer.access = note_access;
        rig->observer.wait = note_wait;
        rig->observer.cache = note_cache;
        rig_load(rig, cases[i][1]);
        assert_true(rig_run(rig));
        assert_string_equal(told.data, cases[i][2]);
        rig_confirm(rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waves_of_either_size_start_with_their_ids),
        cmocka_unit_test(vgprs_come_in_eights_to_a_wave_of_32_and_in_fours_to_one_of_64),
        cmocka_unit_test(no_wave_passes_a_barrier_before_all_have_come),
        cmocka_unit_test(a_wave_that_has_signalled_holds_up_no_other),
        cmocka_unit_test(a_wave_that_sleeps_lets_the_others_come),
        cmocka_unit_test(messages_reach_the_host_and_a_trap_stops_the_wave),
        cmocka_unit_test(the_clocks_tick_at_the_rates_that_the_runtime_reports),
        cmocka_unit_test(hints_change_no_register_or_memory),
        cmocka_unit_test(what_the_device_lacks_is_unsupported_by_name),
        cmocka_unit_test(accesses_waits_and_cache_operations_have_scopes_and_counters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
