#include "support/unit.h"

#include "base/text.h"
#include "softgpu/sanitizer/sanitizer.h"
#include "support/hazards.h"
#include "support/rig.h"

static _Alignas(64) uint8_t host_memory[1024];

static void load(Arena *arena, Rig *rig, const char *assembly)
{
    char *text =
        arena_printf(arena,
                     "s_mov_b32 s20, %s; v_lshlrev_b32 v1, 2, v0; v_lshlrev_b32 v2, 4, v0; "
                     "s_mov_b32 s2, %u; s_mov_b32 s3, %u; "
                     "s_mov_b64 s[4:5], s[0:1]; s_mov_b32 s6, %d; s_mov_b32 s7, 0x31020000; %s",
                     string_starts_with(rig->target, "gfx12") ? "ttmp9" : "s2",
                     (uint32_t)address_of(host_memory), (uint32_t)(address_of(host_memory) >> 32),
                     RIG_DATA_SIZE, assembly);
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

static void run(Rig *rig, FindingTable *table, uint32_t workgroups, uint32_t work_items)
{
    assert_true(memory_add(&rig->memory, (Allocation){address_of(host_memory), sizeof host_memory,
                                                      ALLOCATION_PINNED}));
    Sanitizer *sanitizer = sanitizer_new(table, &rig->memory);
    sanitizer_on_allocate(sanitizer, memory_find(&rig->memory, address_of(rig->data)));
    rig->observer = *sanitizer_observer(sanitizer);

    TaskClock all = {0};
    TaskOrder order = task_order_new(&all, &(TaskClock){0});
    const Task launch = {
        .kernel = "k", .grid = {workgroups * work_items, 1, 1}, .workgroup = {work_items, 1, 1}};
    sanitizer_begin_task(sanitizer, finding_table_task(table, launch), &order);
    if (!rig_dispatch(rig, (Dispatch){.grid = {workgroups * work_items, 1, 1},
                                      .workgroup = {work_items, 1, 1}}))
        fail_msg("%s stopped: %s", rig->stop.mnemonic, rig->stop.detail);
    sanitizer_end_task(sanitizer);

    order = task_order_new(&all, &order.clock);
    sanitizer_begin_task(sanitizer, finding_table_task(table, (Task){0}), &order);
    sanitizer_on_copy(sanitizer, (Box){address_of(host_memory), 0, 0, RIG_DATA_SIZE, 1, 1},
                      (Box){address_of(rig->data), 0, 0, RIG_DATA_SIZE, 1, 1});
    sanitizer_end_task(sanitizer);
    sanitizer_free(sanitizer);
}

void assert_hazards(const char *target, FindingKind kind, uint32_t workgroups, uint32_t work_items,
                    const HazardCase *cases, size_t count)
{
    bool are_right = true;
    for (const HazardCase *each = cases; each < cases + count; each++) {
        AUTO(Arena) arena = {0};
        Rig *rig = rig_start(target, NULL);
        if (rig_is_rdna(rig) && work_items == 32)
            rig_set_lanes(rig, 32);
        load(&arena, rig, each->assembly);
        FindingTable *table = finding_table_new(rig->grid.architecture, NULL);
        run(rig, table, workgroups, work_items);
        Findings findings = finding_table_list(table, &arena);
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
