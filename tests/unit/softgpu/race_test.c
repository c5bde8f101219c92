/* The sequences that order accesses are those of LLVM's AMDGPUUsage, "Memory Model". */
#include "support/unit.h"

#include "support/hazards.h"

#define ASSERT_WAVES(target, cases) ASSERT_HAZARDS(target, FINDING_RACE, 128, cases)
#define ASSERT_WORKGROUPS(target, count, cases)                                                    \
    assert_hazards(target, FINDING_RACE, count, 1, cases, COUNT_OF(cases))

/* Wave 0 of workgroup 0 does the first part, and all others the second. v3 is 0, v4 is 1, and v5
 * differs from wave to wave. */
#define ROLES(first, second)                                                                       \
    "v_readfirstlane_b32 s21, v0; s_add_u32 s21, s21, s20; s_add_u32 s22, s21, 7; "                \
    "v_mov_b32 v3, 0; v_mov_b32 v4, 1; v_mov_b32 v5, s22; s_cmp_eq_u32 s21, 0; "                   \
    "s_cbranch_scc0 others; " first "; s_endpgm; others: " second

#define WRITE "ds_write_b32 v3, v5; "
#define READ "ds_read_b32 v6, v3; "
#define BARRIER "s_waitcnt lgkmcnt(0); s_barrier; "

static void lds_needs_a_barrier_whichever_wave_runs_first(void **state)
{
    static const HazardCase cases[] = {
        {ROLES(WRITE, READ), "ds_write_b32 ds_read_b32"},
        {ROLES(READ, WRITE), "ds_read_b32 ds_write_b32"},
        {ROLES(WRITE, WRITE), "ds_write_b32 ds_write_b32"},
        {ROLES(READ, READ), ""},
        {ROLES(WRITE BARRIER, BARRIER READ), ""},
        {ROLES(BARRIER WRITE, READ BARRIER), ""},
        {ROLES(BARRIER WRITE, BARRIER READ), "ds_write_b32 ds_read_b32"},
        /* The writer's own read does not hide the other's. */
        {ROLES(READ, READ WRITE), "ds_read_b32 ds_write_b32"},
        /* Nor do any number of later reads. */
        {ROLES(READ "s_movk_i32 s8, 2000; again: ds_read_b32 v6, v1 offset:8; s_sub_u32 s8, s8, 1; "
                    "s_cbranch_scc0 again",
               WRITE),
         "ds_read_b32 ds_write_b32"},
        /* A wave that has ended is waited for. */
        {ROLES(WRITE, BARRIER READ), ""},
        {ROLES(WRITE READ WRITE, ""), ""},
    };
    ASSERT_WAVES("gfx90a", cases);
}

static void a_barrier_orders_the_lds_accesses_that_were_waited_for(void **state)
{
    static const HazardCase cases[] = {
        {ROLES(WRITE "s_barrier", BARRIER READ), "ds_write_b32 ds_read_b32"},
        {ROLES(READ "s_barrier", BARRIER WRITE), "ds_read_b32 ds_write_b32"},
        {ROLES(WRITE "ds_read_b32 v6, v3 offset:8; s_waitcnt lgkmcnt(1); s_barrier", BARRIER READ),
         ""},
        {ROLES(WRITE "s_load_dword s8, s[0:1], 0; s_waitcnt lgkmcnt(1); s_barrier", BARRIER READ),
         "ds_write_b32 ds_read_b32"},
        {ROLES("global_store_dword v3, v5, s[0:1]; s_barrier",
               "s_barrier; global_load_dword v6, v3, s[0:1]"),
         ""},
    };
    ASSERT_WAVES("gfx90a", cases);
}

static void races_are_judged_by_bytes_and_values(void **state)
{
    static const HazardCase cases[] = {
        {ROLES("ds_write_b8 v3, v5", "ds_write_b8 v3, v5 offset:1"), ""},
        {ROLES("ds_write_b8 v3, v5 offset:63", "ds_read_b128 v[8:11], v3 offset:48"),
         "ds_write_b8 ds_read_b128"},
        {ROLES("ds_write_b8 v3, v5 offset:64", "ds_read_b64 v[8:9], v3 offset:60"),
         "ds_write_b8 ds_read_b64"},
        {ROLES("ds_write_b32 v3, v4", "ds_write_b32 v3, v4"), ""},
        {ROLES("ds_write_b32 v3, v4; " READ, "ds_write_b32 v3, v4; " READ), ""},
        {ROLES("ds_write_b8 v3, v4", "v_mov_b32 v6, 0x201; ds_write_b32 v3, v6"), ""},
        /* That the word was 0 already is this run's luck. */
        {ROLES(READ, "ds_write_b32 v3, v3"), "ds_read_b32 ds_write_b32"},
        {"ds_write_b32 v1, v0; ds_read_b32 v6, v1 offset:4", "ds_write_b32 ds_read_b32"},
    };
    ASSERT_WAVES("gfx90a", cases);
}

#define ADD "ds_add_u32 v3, v4; "
#define DRAW "ds_add_rtn_u32 v6, v3, v4; s_waitcnt lgkmcnt(0); "
#define USE "v_mov_b32 v7, v6; "
#define SWAP "ds_cmpst_rtn_b32 v7, v3, v6, v5; "

static void atomics_race_only_with_plain_accesses(void **state)
{
    static const HazardCase cases[] = {
        {ROLES(ADD, DRAW), ""},
        {ROLES(ADD, ADD READ USE), "ds_add_u32 ds_read_b32"},
        /* A value that no path uses. */
        {ROLES(ADD, READ "v_mov_b32 v6, 0; " USE), ""},
        {ROLES(ADD, READ "s_mov_b64 exec, 1; v_mov_b32 v6, 0; " USE), "ds_add_u32 ds_read_b32"},
        {ROLES(ADD, READ "s_cbranch_vccz on; s_endpgm; on: " USE), "ds_add_u32 ds_read_b32"},
        {ROLES(WRITE ADD, ADD), "ds_write_b32 ds_add_u32"},
        {ROLES(WRITE DRAW, DRAW), "ds_write_b32 ds_add_rtn_u32"},
        /* The last to arrive resets the count. */
        {ROLES(DRAW, DRAW WRITE), ""},
        /* The first guess of a compare-and-swap. */
        {ROLES(READ SWAP, READ SWAP), ""},
        /* Tensile also loads the word for the sake of beta, and overwrites that under a mask. */
        {ROLES(SWAP, "ds_read_u16 v8, v3; " READ "v_cmpx_ne_u32 vcc, -1, v0; v_mov_b32 v8, v6; "
                     "v_mov_b32 v6, v8; " SWAP),
         ""},
        {ROLES(SWAP, "ds_read_u16 v8, v3; v_mov_b32 v7, v8; " READ USE),
         "ds_cmpst_rtn_b32 ds_read_u16 ds_cmpst_rtn_b32 ds_read_b32"},
        {ROLES(READ SWAP, READ USE), "ds_cmpst_rtn_b32 ds_read_b32"},
    };
    ASSERT_WAVES("gfx90a", cases);
}

/* Takes what was read in the work-items from `first` on. */
#define SELECT(first)                                                                              \
    "v_cmp_le_u32 vcc, " first                                                                     \
    ", v0; s_waitcnt lgkmcnt(0); v_add_u32 v8, 1, v6; v_cndmask_b32 v7, v4, v8, vcc; "

static void a_speculated_read_counts_where_it_is_selected(void **state)
{
    static const HazardCase cases[] = {
        {ROLES(WRITE, READ SELECT("128")), ""},
        {ROLES(READ SELECT("64"), WRITE), ""},
        {ROLES(WRITE, READ SELECT("127")), "ds_write_b32 ds_read_b32"},
        {ROLES(READ SELECT("63"), WRITE), "ds_read_b32 ds_write_b32"},
        {ROLES(WRITE, READ SELECT("128") "global_store_dword v3, v8, s[0:1]"),
         "ds_write_b32 ds_read_b32"},
    };
    ASSERT_WAVES("gfx90a", cases);
}

#define UNTIL_SET(load) "again: " load "; v_cmp_eq_u32 vcc, 0, v6; s_cbranch_vccnz again; "
#define SET_IN_LDS "ds_write_b32 v3, v4 offset:128; "
#define POLL_LDS UNTIL_SET("ds_read_b32 v6, v3 offset:128; s_waitcnt lgkmcnt(0)")

static void a_flag_in_lds_orders_what_came_before_it(void **state)
{
    static const HazardCase cases[] = {
        {ROLES(WRITE SET_IN_LDS, POLL_LDS READ), ""},
        {ROLES(POLL_LDS READ, WRITE SET_IN_LDS), ""},
        {ROLES(SET_IN_LDS WRITE, POLL_LDS READ), "ds_write_b32 ds_read_b32"},
        /* A loop that moves on is no poll. */
        {ROLES("ds_write_b32 v3, v4",
               "v_mov_b32 v6, 0; " UNTIL_SET("ds_read_b32 v6, v6; s_waitcnt lgkmcnt(0)")),
         "ds_write_b32 ds_read_b32"},
        {ROLES("ds_write_b32 v3, v4",
               UNTIL_SET("ds_read_b32 v6, v3; v_add_u32 v3, 4, v3; s_waitcnt lgkmcnt(0)")),
         "ds_write_b32 ds_read_b32"},
    };
    ASSERT_WAVES("gfx90a", cases);
}

#define STORE "global_store_dword v3, v5, s[0:1]; "
#define LOAD "global_load_dword v7, v3, s[0:1]; "
#define WAIT "s_waitcnt vmcnt(0); "
#define FLAG "v3, s[0:1] offset:128"
#define SET "global_store_dword v3, v4, s[0:1] offset:128"
#define POLL(bits) UNTIL_SET("global_load_dword v6, " FLAG " " bits "; s_waitcnt vmcnt(0)")
#define INVALIDATE "buffer_wbinvl1_vol; "
#define STALE "global_store_dword global_load_dword"

static void workgroups_need_a_release_and_an_acquire(void **state)
{
    static const HazardCase gfx90a[] = {
        {ROLES(STORE, LOAD), STALE},
        {ROLES(STORE, STORE), "global_store_dword global_store_dword"},
        {ROLES(STORE WAIT SET, POLL("glc") INVALIDATE LOAD), ""},
        {ROLES(POLL("glc") INVALIDATE LOAD, STORE WAIT SET), ""},
        {ROLES(STORE SET, POLL("glc") INVALIDATE LOAD), STALE},
        {ROLES(STORE WAIT SET, POLL("glc") LOAD), STALE},
        {ROLES(STORE WAIT SET, INVALIDATE POLL("glc") LOAD), STALE},
        {ROLES(STORE WAIT SET, INVALIDATE LOAD), STALE},
        {ROLES(STORE WAIT SET, POLL("glc") "global_load_dword v7, v3, s[0:1] glc"), ""},
        {ROLES(STORE SET, POLL("glc") "global_load_dword v7, v3, s[0:1] glc"), STALE},
        {ROLES(LOAD WAIT SET, POLL("glc") STORE), ""},
        {ROLES(LOAD SET, POLL("glc") STORE), "global_load_dword global_store_dword"},
        /* A volatile update. */
        {ROLES(STORE, "global_load_dword v7, v3, s[0:1] glc; " WAIT STORE),
         "global_store_dword global_store_dword"},
        /* Another flag than the one that covers it. */
        {ROLES(SET "; " STORE WAIT "global_store_dword v3, v4, s[0:1] offset:256",
               POLL("glc") INVALIDATE LOAD),
         STALE},
    };
    static const HazardCase gfx942[] = {
        {ROLES(STORE "buffer_wbl2 sc1; " WAIT SET " sc1", POLL("sc1") "buffer_inv sc1; " LOAD), ""},
        {ROLES(STORE WAIT SET " sc1", POLL("sc1") "buffer_inv sc1; " LOAD), STALE},
        {ROLES(STORE "buffer_wbl2 sc1; " WAIT SET " sc1", POLL("sc1") "buffer_inv sc0; " LOAD),
         STALE},
        {ROLES("global_store_dword v3, v5, s[0:1] sc1", "global_store_dword v3, v5, s[0:1] sc1"),
         ""},
        {ROLES(SET " sc0 sc1; " WAIT,
               "global_store_dword v3, v5, s[0:1] offset:128 sc0 sc1; " WAIT),
         "global_store_dword global_store_dword"},
        {ROLES(SET " sc0", POLL("sc0")), STALE},
    };
    ASSERT_WORKGROUPS("gfx90a", 2, gfx90a);
    ASSERT_WORKGROUPS("gfx942", 2, gfx942);
}

/* Each of 50 workgroups stores a word, and the last to arrive reads the first one's. */
#define LAST_BLOCK(release, acquire)                                                               \
    "v_mov_b32 v3, 0; v_mov_b32 v4, 1; v_lshlrev_b32 v5, 2, s20; "                                 \
    "global_store_dword v5, v4, s[0:1]; " release                                                  \
    "global_atomic_add v6, v3, v4, s[0:1] offset:512 glc; " WAIT                                   \
    "v_cmp_eq_u32 vcc, 49, v6; s_cbranch_vccz end; " acquire LOAD "end:"

#define LOCKED(acquire, release)                                                                   \
    "v_mov_b32 v3, 0; v_mov_b32 v4, 1; v_mov_b32 v5, s20; "                                        \
    "again: global_atomic_swap v6, v3, v4, s[0:1] offset:128 glc; " WAIT                           \
    "v_cmp_ne_u32 vcc, 0, v6; s_cbranch_vccnz again; " acquire LOAD WAIT STORE release             \
    "global_store_dword v3, v3, s[0:1] offset:128"

static void a_release_passes_through_counters_and_locks(void **state)
{
    static const HazardCase cases[] = {
        {LAST_BLOCK(WAIT, INVALIDATE), ""},
        {LAST_BLOCK(WAIT INVALIDATE, ""), ""},
        {LAST_BLOCK(WAIT, ""), STALE},
        {LAST_BLOCK("", INVALIDATE), STALE},
        {LOCKED(INVALIDATE, WAIT), ""},
        {LOCKED("", WAIT), "global_load_dword global_store_dword"},
        {LOCKED(INVALIDATE, ""),
         "global_load_dword global_store_dword global_store_dword global_store_dword"},
    };
    ASSERT_WORKGROUPS("gfx90a", 50, cases);
}

/* Wave 1 of workgroup 0 stores, and wave 0 sets the flag; in workgroup 1, wave 0 polls for wave 1.
 */
#define RELAY(release, acquire)                                                                    \
    ROLES("global_store_dword v3, v5, s[0:1] offset:64; s_barrier; " release SET,                  \
          "s_cmp_eq_u32 s21, 1; s_cbranch_scc1 again; s_cmp_eq_u32 s21, 65; "                      \
          "s_cbranch_scc1 reads; " STORE "s_barrier; s_endpgm; " POLL("glc") acquire               \
          "s_barrier; s_endpgm; reads: s_barrier; " LOAD)

static void one_wave_may_fence_for_its_workgroup(void **state)
{
    static const HazardCase cases[] = {
        {RELAY(WAIT, INVALIDATE), ""},
        {RELAY("", INVALIDATE), STALE},
        {RELAY(WAIT, ""), STALE},
    };
    assert_hazards("gfx90a", FINDING_RACE, 2, 128, cases, COUNT_OF(cases));
}

#define RDNA_STORE "global_store_b32 v3, v5, s[0:1]; "
#define RDNA_LOAD "global_load_b32 v7, v3, s[0:1]; "
#define RDNA_STALE "global_store_b32 global_load_b32"
#define SIGNAL "s_wait_dscnt 0; s_barrier_signal -1; "
#define AWAIT "s_barrier_wait -1; "

static void rdna_splits_workgroups_and_barriers(void **state)
{
    static const HazardCase gfx11[] = {
        {ROLES(RDNA_STORE "s_waitcnt_vscnt null, 0; s_barrier",
               "s_barrier; buffer_gl0_inv; " RDNA_LOAD),
         ""},
        {ROLES(RDNA_STORE WAIT "s_barrier", "s_barrier; buffer_gl0_inv; " RDNA_LOAD), RDNA_STALE},
        {ROLES(RDNA_STORE "s_waitcnt_vscnt null, 0; s_barrier", "s_barrier; " RDNA_LOAD),
         RDNA_STALE},
    };
    static const HazardCase gfx12[] = {
        {ROLES("ds_store_b32 v3, v5; " SIGNAL AWAIT, SIGNAL AWAIT "ds_load_b32 v6, v3"), ""},
        {ROLES(SIGNAL "ds_store_b32 v3, v5; s_wait_dscnt 0; " AWAIT,
               SIGNAL AWAIT "ds_load_b32 v6, v3"),
         "ds_store_b32 ds_load_b32"},
        {ROLES("ds_store_b32 v3, v5; " SIGNAL AWAIT,
               SIGNAL "s_sleep 1; ds_load_b32 v6, v3; " AWAIT),
         "ds_store_b32 ds_load_b32"},
    };
    /* As ROCm's grid barrier has it. */
    static const HazardCase fenced_before[] = {
        {ROLES(RDNA_STORE "s_waitcnt_vscnt null, 0; s_barrier",
               "buffer_gl1_inv; buffer_gl0_inv; s_barrier; " RDNA_LOAD),
         ""},
    };
    ASSERT_WAVES("gfx1100", gfx11);
    ASSERT_WAVES("gfx1100", fenced_before);
    ASSERT_WAVES("gfx1201", gfx12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lds_needs_a_barrier_whichever_wave_runs_first),
        cmocka_unit_test(a_barrier_orders_the_lds_accesses_that_were_waited_for),
        cmocka_unit_test(races_are_judged_by_bytes_and_values),
        cmocka_unit_test(atomics_race_only_with_plain_accesses),
        cmocka_unit_test(a_speculated_read_counts_where_it_is_selected),
        cmocka_unit_test(a_flag_in_lds_orders_what_came_before_it),
        cmocka_unit_test(workgroups_need_a_release_and_an_acquire),
        cmocka_unit_test(a_release_passes_through_counters_and_locks),
        cmocka_unit_test(one_wave_may_fence_for_its_workgroup),
        cmocka_unit_test(rdna_splits_workgroups_and_barriers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
