#include "support/unit.h"

#include "base/text.h"
#include "softgpu/sanitizer/uninitialized.h"
#include "softgpu/sanitizer/wait.h"
#include "support/hazards.h"
#include "support/rig.h"

static FindingTable *table;
static const Task *task;
static Uninitialized *detector;
static WaitGroup *waits;
static UninitializedGroup *values;
static void on_start(void *c, Workgroup *g)
{
    waits = wait_group_start(waits, table, task, g);
    values = uninitialized_group_start(values, detector, task, g);
}
static void on_instruction(void *c, const Wave *w, const Op *op)
{
    wait_on_instruction(waits, w, op);
    uninitialized_on_instruction(values, w, op);
}
static void on_access(void *c, const Wave *w, const Op *op, const MemoryAccess *a)
{
    wait_on_access(waits, w, op, a);
    uninitialized_on_access(values, w, op, a);
}
static void on_wait(void *c, const Wave *w, const WaitFields *f)
{
    wait_on_wait(waits, w, f);
}
static void on_barrier(void *c, const Workgroup *g)
{
    wait_on_barrier(waits);
}

static _Alignas(64) uint8_t host_memory[1024];

static void load(Arena *arena, Rig *rig, const char *assembly)
{
    char *text = arena_printf(
        arena,
        "v_lshlrev_b32 v1, 2, v0; v_lshlrev_b32 v2, 4, v0; s_mov_b32 s2, %u; s_mov_b32 s3, %u; "
        "s_mov_b64 s[4:5], s[0:1]; s_mov_b32 s6, %d; s_mov_b32 s7, 0x31020000; %s",
        (uint32_t)address_of(host_memory), (uint32_t)(address_of(host_memory) >> 32), RIG_DATA_SIZE,
        assembly);
    for (char *each = strchr(text, ';'); each; each = strchr(each, ';'))
        *each = '\n';
    rig_load_kernel(rig,
                    arena_printf(arena,
                                 ".amdhsa_next_free_vgpr 64\n.amdhsa_next_free_sgpr 32\n"
                                 ".amdhsa_group_segment_fixed_size 1024\n"
                                 ".amdhsa_private_segment_fixed_size 64\n%s",
                                 rig_is_rdna(rig) ? "" : ".amdhsa_accum_offset 32"),
                    text);
}

static Findings run(Arena *arena, Rig *rig, uint32_t work_items)
{
    assert_true(memory_add(&rig->memory, (Allocation){address_of(host_memory), sizeof host_memory,
                                                      ALLOCATION_PINNED}));
    task = finding_table_task(
        table, (Task){.kernel = "k", .grid = {work_items, 1, 1}, .workgroup = {work_items, 1, 1}});
    detector = uninitialized_new(table, &rig->memory);
    uninitialized_on_allocate(detector, memory_find(&rig->memory, address_of(rig->data)));
    rig->observer = (Observer){.start_workgroup = on_start,
                               .instruction = on_instruction,
                               .access = on_access,
                               .wait = on_wait,
                               .barrier = on_barrier};
    if (!rig_dispatch(rig, (Dispatch){.grid = {work_items, 1, 1}, .workgroup = {work_items, 1, 1}}))
        fail_msg("%s stopped: %s", rig->stop.mnemonic, rig->stop.detail);
    uninitialized_on_copy(detector, address_of(host_memory), address_of(rig->data), RIG_DATA_SIZE);
    uninitialized_free(detector);
    return finding_table_list(table, arena);
}

void assert_hazards(const char *target, FindingKind kind, uint32_t work_items,
                    const HazardCase *cases, size_t count)
{
    bool are_right = true;
    for (const HazardCase *each = cases; each < cases + count; each++) {
        AUTO(Arena) arena = {0};
        Rig *rig = rig_start(target, NULL);
        if (rig_is_rdna(rig) && work_items == 32)
            rig_set_lanes(rig, 32);
        load(&arena, rig, each->assembly);
        table = finding_table_new(rig->grid.architecture, NULL);
        Findings findings = run(&arena, rig, work_items);
        Strings mnemonics = {0};
        for (size_t i = 0; i < 2 * findings.listed.count; i++) {
            const Finding *finding = &findings.listed.items[i / 2];
            const char *site = finding->sites[i % 2].instruction;
            if (finding->kind == kind)
                LIST_ADD(&arena, &mnemonics, arena_copy(&arena, site, strcspn(site, " ")));
        }
        finding_table_free(table);
        const char *found = strings_join(&arena, mnemonics, " ");
        if (strcmp(found, each->sites) != 0) {
            print_error("%s\n    found \"%s\", not \"%s\"\n", each->assembly, found, each->sites);
            are_right = false;
        }
    }
    assert_true(are_right);
}
