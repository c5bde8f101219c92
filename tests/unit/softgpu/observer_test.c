/* What an observer is told. Scopes and counters are those of LLVM's AMDGPUUsage, "Memory Model". */
#include "support/unit.h"

#include "base/text.h"
#include "softgpu/isa/gfx9/gfx9.h"
#include "support/rig.h"

#include <inttypes.h>

static Arena arena;
static Text told;

static const char *const scopes[] = {"wave", "workgroup", "agent", "system"};

/* The offset is that of the highest lane, and in memory is from the rig's data. */
static void note_access(void *context, const Wave *wave, const Op *op, const MemoryAccess *access)
{
    static const char *const spaces[] = {"memory", "scratch", "LDS"};
    static const char *const accesses[] = {"read", "write", "atomic"};
    const Rig *rig = context;
    const unsigned lane = 63 - (unsigned)__builtin_clzll(access->lanes);
    const uint64_t address = access->base + access->offsets->lane[lane];
    text_printf(&told, "%s %s %" PRIu64 "+%u word %u lanes %" PRIx64 "; ", spaces[access->space],
                accesses[access->access],
                address - (access->space == SPACE_GLOBAL ? address_of(rig->data) : 0), access->size,
                access->first_word, access->lanes);
}

static void note_order(void *context, const Wave *wave, const Op *op, const MemoryAccess *access)
{
    text_printf(&told, "%s%s%s%s; ", scopes[op->memory.scope],
                op->counters >> VM_CNT & 1 ? " vm" : "",
                op->counters >> LGKM_CNT & 1 ? " lgkm" : "", op->in_order ? " in order" : "");
}

static void note_wait(void *context, const Wave *wave, const WaitFields *wait)
{
    for (unsigned i = 0; i < COUNTER_LIMIT; i++) {
        if (wait->limits[i] != ANY_COUNT)
            text_printf(&told, "%s %u; ",
                        i == VM_CNT     ? "vm"
                        : i == LGKM_CNT ? "lgkm"
                                        : "exp",
                        wait->limits[i]);
    }
}

static void note_cache(void *context, const Wave *wave, const Op *op, CacheAction action)
{
    text_printf(&told, "%s %s; ", action == CACHE_INVALIDATE ? "invalidate" : "write back",
                op->kind == OP_SCALAR_MEMORY ? "scalar" : scopes[op->memory.scope]);
}

static void note_barrier(void *context, const Workgroup *workgroup)
{
    text_printf(&told, "barrier in %u; ", workgroup->id[0]);
}

static Rig *watched(const char *target)
{
    Arena_cleanup(&arena);
    told = text_new(&arena);
    Rig *rig = rig_start(target, NULL);
    rig->observer.access = note_access;
    rig->observer.wait = note_wait;
    rig->observer.cache = note_cache;
    rig->observer.barrier = note_barrier;
    return rig;
}

/* Lanes 0 and 1 are active. v1 is 8 times the lane, and s[0:3] a buffer of 12 bytes. */
static void assert_tells(Rig *rig, const char *assembly, const char *wanted)
{
    rig_load(rig, arena_printf(&arena,
                               "s_mov_b64 exec, 3\nv_lshlrev_b32 v1, 3, v0\ns_mov_b32 s2, 12\n%s",
                               assembly));
    assert_true(rig_run(rig));
    assert_string_equal(told.data, wanted);
}

static void every_way_to_memory_is_announced_with_its_bytes(void **state)
{
    static const char *const cases[][2] = {
        {"s_load_dwordx2 s[4:5], s[0:1], 16", "memory read 16+8 word 0 lanes 1; "},
        {"s_buffer_store_dwordx4 s[4:7], s[0:3], 4", "memory write 4+8 word 0 lanes 1; "},
        {"s_atomic_add s4, s[0:1], 4", "memory atomic 4+4 word 0 lanes 1; "},
        {"global_store_short v1, v0, s[0:1] offset:2", "memory write 10+2 word 0 lanes 3; "},
        {"global_atomic_add_x2 v1, v[2:3], s[0:1]", "memory atomic 8+8 word 0 lanes 3; "},
        {"buffer_load_dwordx2 v[4:5], v1, s[0:3], 0 offen",
         "memory read 0+8 word 0 lanes 1; memory read 8+4 word 0 lanes 2; "},
        {"scratch_load_ubyte v4, v1, off offset:1", "scratch read 9+1 word 0 lanes 3; "},
        {"ds_write2_b64 v1, v[2:3], v[4:5] offset1:4",
         "LDS write 8+8 word 0 lanes 3; LDS write 40+8 word 2 lanes 3; "},
        {"ds_read_b128 v[4:7], v1 offset:1008",
         "LDS read 1016+4 word 0 lanes 2; LDS read 1020+4 word 1 lanes 2; LDS read 1008+16 word 0 "
         "lanes 1; "},
        {"ds_append v4 offset:4", "LDS atomic 4+4 word 0 lanes 1; "},
        {"s_mov_b32 m0, 64\nglobal_load_lds_dword v1, s[0:1]",
         "memory read 8+4 word 0 lanes 3; LDS write 68+4 word 0 lanes 3; "},
        {"s_mov_b64 s[4:5], src_shared_base\ns_mov_b64 s[6:7], src_private_base\nv_mov_b32 v3, s5\n"
         "v_writelane_b32 v3, s7, 1\nflat_store_dword v[2:3], v0",
         "LDS write 0+4 word 0 lanes 1; scratch write 0+4 word 0 lanes 2; "},
        {"ds_bpermute_b32 v4, v1, v0\ns_mov_b64 exec, 0\nds_write_b32 v1, v0", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_tells(watched("gfx942"), cases[i][0], cases[i][1]);
}

static void accesses_waits_and_cache_operations_have_scopes_and_counters(void **state)
{
    static const char *const cases[][3] = {
        {"gfx90a", "s_waitcnt vmcnt(33) lgkmcnt(2)\ns_waitcnt expcnt(0)", "vm 33; lgkm 2; exp 0; "},
        {"gfx90a", "s_load_dword s4, s[0:1], 0\nds_read_b32 v4, v1",
         "wave lgkm; workgroup lgkm in order; "},
        {"gfx90a", "global_load_dword v4, v1, s[0:1]", "wave vm in order; "},
        {"gfx90a", "global_load_dword v4, v1, s[0:1] glc", "agent vm in order; "},
        {"gfx90a", "v_pk_mov_b32 v[2:3], s[0:1], s[0:1] op_sel:[0,1]\nflat_store_dword v[2:3], v0",
         "agent vm lgkm; "},
        {"gfx90a", "buffer_wbl2\nbuffer_invl2\nbuffer_wbinvl1_vol\ns_dcache_wb",
         "write back system; invalidate system; invalidate agent; write back scalar; "},
        {"gfx942", "global_store_dword v1, v0, s[0:1] sc0", "workgroup vm in order; "},
        {"gfx942", "buffer_load_dword v4, off, s[0:3], 0 sc0 sc1", "system vm in order; "},
        {"gfx942", "global_atomic_add v4, v1, v0, s[0:1] sc0", "agent vm in order; "},
        {"gfx942", "global_atomic_add v1, v0, s[0:1] sc1", "system vm in order; "},
        {"gfx942", "buffer_wbl2 sc1\nbuffer_inv sc0 sc1", "write back agent; invalidate system; "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig *rig = watched(cases[i][0]);
        rig->observer.access = note_order;
        assert_tells(rig, cases[i][1], cases[i][2]);
    }
}

static void a_barrier_is_told_once_between_what_it_orders(void **state)
{
    Rig *rig = watched("gfx950");
    rig_load_kernel(rig,
                    ".amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n.amdhsa_accum_offset 8",
                    "s_waitcnt vmcnt(1)\ns_barrier\ns_waitcnt vmcnt(2)");
    assert_true(rig_dispatch(rig, (Dispatch){.grid = {192, 1, 1}, .workgroup = {128, 1, 1}}));
    assert_string_equal(told.data,
                        "vm 1; vm 1; barrier in 0; vm 2; vm 2; vm 1; barrier in 1; vm 2; ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_memory_is_announced_with_its_bytes),
        cmocka_unit_test(accesses_waits_and_cache_operations_have_scopes_and_counters),
        cmocka_unit_test(a_barrier_is_told_once_between_what_it_orders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
