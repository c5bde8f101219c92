/* Instructions whose answer is no register's value: barriers, messages, traps, clocks and hints. */
#include "support/unit.h"

#include "support/rig.h"

#include <time.h>

#define REGISTERS ".amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n.amdhsa_accum_offset 8\n"
#define ONE_WAVE ((Dispatch){.grid = {64, 1, 1}, .workgroup = {64, 1, 1}})

static uint32_t word_at(const Rig *rig, size_t index)
{
    uint32_t word;
    memcpy(&word, &rig->data[4 * index], sizeof word);
    return word;
}

/* Each of four waves counts itself in word 0, does `meeting`, and stores the count after it. */
static void assert_waves_meet(const char *meeting, uint32_t workgroup_size)
{
    AUTO(Arena) arena = {0};
    for (size_t target = 0; rig_target(target); target++) {
        Rig *rig = rig_start(rig_target(target), NULL);
        rig->audits = false; /* they wait in a loop */
        rig_load_kernel(rig, REGISTERS,
                        arena_printf(&arena,
                                     "s_mov_b32 s4, 1\ns_atomic_add s4, s[0:1], 0 glc\n%s\n"
                                     "s_load_dword s5, s[0:1], 0 glc\ns_lshl2_add_u32 s4, s4, "
                                     "4\ns_store_dword s5, s[0:1], s4",
                                     meeting));
        assert_true(rig_dispatch(
            rig, (Dispatch){.grid = {256, 1, 1}, .workgroup = {workgroup_size, 1, 1}}));
        for (size_t wave = 0; wave < 4; wave++)
            assert_int_equal(word_at(rig, 1 + wave), 4);
        rig_confirm(rig);
    }
}

static void no_wave_passes_a_barrier_before_all_of_its_workgroup_have_come(void **state)
{
    assert_waves_meet("s_barrier", 256);
}

static void no_wave_passes_the_grids_barrier_before_all_have_come(void **state)
{
    assert_waves_meet("v_mov_b32 v2, 3\ns_mov_b32 m0, 0\ns_cmp_eq_u32 s4, 0\ns_cbranch_scc0 set\n"
                      "ds_gws_init v2 gds\nset: ds_gws_barrier v2 gds",
                      64);
}

static void a_wave_that_sleeps_lets_the_others_come(void **state)
{
    assert_waves_meet(
        "again: s_sleep 1\ns_load_dword s5, s[0:1], 0\ns_cmp_eq_u32 s5, 4\ns_cbranch_scc0 again",
        64);
}

static bool count_interrupt(void *context)
{
    return ++*(int *)context < 3;
}

static void each_interrupt_reaches_the_host_which_may_stop_the_kernel(void **state)
{
    for (size_t target = 0; rig_target(target); target++) {
        Rig *rig = rig_start(rig_target(target), NULL);
        rig_load_kernel(rig, REGISTERS, ".rept 5\ns_sendmsg sendmsg(MSG_INTERRUPT)\n.endr");
        int count = 0;
        Dispatch dispatch = ONE_WAVE;
        dispatch.interrupt = count_interrupt;
        dispatch.context = &count;
        assert_false(rig_dispatch(rig, dispatch));
        assert_int_equal(rig->stop.kind, STOP_HOST);
        assert_int_equal(count, 3);
        rig_confirm(rig);
    }
}

static void a_trap_stops_the_wave_unless_it_is_for_a_debugger(void **state)
{
    for (size_t target = 0; rig_target(target); target++) {
        Rig *rig = rig_start(rig_target(target), NULL);
        rig_load(rig, "s_trap 3\ns_trap 2");
        assert_false(rig_run(rig));
        assert_int_equal(rig->stop.kind, STOP_TRAP);
        assert_int_equal(rig->stop.trap, 2);
        rig_confirm(rig);
    }
}

static uint64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void the_clocks_tick_at_the_rates_that_the_runtime_reports(void **state)
{
    for (size_t target = 0; rig_target(target); target++) {
        Rig *rig = rig_start(rig_target(target), NULL);
        rig_load(rig, "s_memtime s[2:3]\ns_memrealtime s[4:5]");
        const uint64_t before = nanoseconds();
        assert_true(rig_run(rig));
        const uint64_t after = nanoseconds();
        assert_in_range(wave_pair(&rig->wave, 2), before, after);
        assert_in_range(wave_pair(&rig->wave, 4), before / 10, after / 10);
        rig_confirm(rig);
    }
}

static void waits_hints_and_cache_operations_change_no_register_or_memory(void **state)
{
    static Rig before;
    for (size_t target = 0; rig_target(target); target++) {
        Rig *rig = rig_start(rig_target(target), NULL);
        rig_load(rig, "s_nop 7\nv_nop\nds_nop\nv_clrexcp\ns_wakeup\ns_waitcnt 0\ns_setprio 3\n"
                      "s_incperflevel 1\ns_decperflevel 1\ns_ttracedata\ns_icache_inv\n"
                      "s_dcache_inv\ns_dcache_wb\ns_dcache_inv_vol\ns_dcache_wb_vol\n"
                      "s_dcache_discard s[0:1], 0\ns_dcache_discard_x2 s[0:1], 0\n"
                      "s_atc_probe 7, s[0:1], 0\ns_atc_probe_buffer 7, s[0:3], 0\nbuffer_wbl2\n"
                      ".if .amdgcn.gfx_generation_minor == 0\n"
                      "buffer_invl2\nbuffer_wbinvl1\nbuffer_wbinvl1_vol\n"
                      ".else\nbuffer_inv sc1\n.endif");
        memset(rig->data, 0x5a, sizeof rig->data);
        memset(&rig->wave.vector[1], 0x5a, 8 * sizeof(Row));
        before = *rig;
        assert_true(rig_run(rig));
        assert_memory_equal(rig->wave.scalar, before.wave.scalar, sizeof before.wave.scalar);
        assert_memory_equal(rig->wave.vector, before.wave.vector, sizeof before.wave.vector);
        assert_memory_equal(rig->data, before.data, sizeof before.data);
        assert_memory_equal(rig->lds, before.lds, sizeof before.lds);
        assert_int_equal(rig->wave.mode, RIG_MODE);
        rig_confirm(rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_wave_passes_a_barrier_before_all_of_its_workgroup_have_come),
        cmocka_unit_test(no_wave_passes_the_grids_barrier_before_all_have_come),
        cmocka_unit_test(a_wave_that_sleeps_lets_the_others_come),
        cmocka_unit_test(each_interrupt_reaches_the_host_which_may_stop_the_kernel),
        cmocka_unit_test(a_trap_stops_the_wave_unless_it_is_for_a_debugger),
        cmocka_unit_test(the_clocks_tick_at_the_rates_that_the_runtime_reports),
        cmocka_unit_test(waits_hints_and_cache_operations_change_no_register_or_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
