#include "softgpu/sanitizer/hazard.h"

#include "base/demangle.h"
#include "base/text.h"
#include "softgpu/isa/grid.h"

#include <inttypes.h>
#include <sys/param.h>

Site site_of_wave(const Task *task, const Wave *wave, const Op *op, unsigned lane, const char *deed)
{
    const uint32_t *id = wave->workgroup->id;
    const uint32_t *counts = wave->workgroup->grid->workgroups;
    return (Site){.task = task,
                  .deed = deed,
                  .pc = op->pc,
                  .workgroup = id[0] + counts[0] * (id[1] + (uint64_t)counts[1] * id[2]),
                  .wave = (uint16_t)wave->index,
                  .wave_size = wave->size,
                  .lane = (uint8_t)lane};
}

Location location_of_address(const Memory *memory, AddressSpace space, uint64_t address)
{
    if (space != SPACE_GLOBAL)
        return (Location){space == SPACE_LDS ? LOCATION_LDS : LOCATION_SCRATCH, address};
    const Allocation *allocation = memory_find(memory, address);
    return allocation ? (Location){LOCATION_MEMORY, address - allocation->address, *allocation}
                      : (Location){LOCATION_MEMORY};
}

static const char *location_text(Symbolizer *symbolizer, const Location *location)
{
    Arena *arena = &symbolizer->arena;
    static const char *const FILES[] = {
        [LOCATION_SGPR] = "s", [LOCATION_VGPR] = "v", [LOCATION_AGPR] = "a"};
    switch (location->kind) {
    case LOCATION_MEMORY:
        return location->allocation.size > 0
                   ? symbolize_byte(symbolizer, &location->allocation, location->offset)
                   : "the host's memory";
    case LOCATION_LDS:
        return arena_printf(arena, "LDS offset 0x%" PRIx64, location->offset);
    case LOCATION_SCRATCH:
        return arena_printf(arena, "scratch offset 0x%" PRIx64, location->offset);
    default:
        return arena_printf(arena, "register %s%" PRIu64, FILES[location->kind], location->offset);
    }
}

/* "work-item (3, 0, 0) of workgroup (1, 0, 0)" */
static const char *wave_text(Arena *arena, const Site *site)
{
    uint64_t workgroups = site->workgroup;
    uint32_t work_items = (uint32_t)site->wave * site->wave_size + site->lane;
    uint32_t workgroup[3];
    uint32_t work_item[3];
    for (size_t axis = 0; axis < 3; axis++) {
        uint64_t grid = MAX(site->task->grid[axis], 1);
        uint64_t full = MAX(site->task->workgroup[axis], 1);
        workgroup[axis] = (uint32_t)(workgroups % howmany(grid, full));
        workgroups /= howmany(grid, full);
        uint32_t size = (uint32_t)MIN(full, grid - workgroup[axis] * full);
        work_item[axis] = work_items % size;
        work_items /= size;
    }
    const char *who = site->lane == WHOLE_WAVE
                          ? arena_printf(arena, "wave %u", site->wave)
                          : arena_printf(arena, "work-item %s", indices_text(arena, work_item));
    return arena_printf(arena, "%s of workgroup %s", who, indices_text(arena, workgroup));
}

static FindingSite call_site(Symbolizer *symbolizer, const Task *task)
{
    return task->call ? symbolize_call(symbolizer, task->call) : (FindingSite){"the runtime"};
}

/* Tasks are only named where there are two. */
static const char *doer_text(Symbolizer *symbolizer, const Site *site, const Site *other)
{
    Arena *arena = &symbolizer->arena;
    const Task *task = site->task;
    Text text = text_new(arena);
    if (task->kernel)
        text_add(&text, wave_text(arena, site));
    else
        text_add(&text, task->call ? task->call->name : "the runtime");
    if (task->kernel && other->task->kernel && task != other->task)
        text_printf(&text, " of %s", symbol_readable(arena, task->kernel));
    if (task->stream != other->task->stream && task->stream == 0)
        text_add(&text, " in the null stream");
    else if (task->stream != other->task->stream)
        text_printf(&text, " in stream %" PRIu32, task->stream);
    return text.data;
}

static bool is_same_doer(const Site *a, const Site *b)
{
    return a->task == b->task && a->workgroup == b->workgroup && a->wave == b->wave &&
           a->lane == b->lane;
}

static const char *message_of(Symbolizer *symbolizer, const Hazard *hazard)
{
    const Site *sites = hazard->sites;
    Text text = text_new(&symbolizer->arena);
    text_printf(&text, "%s: %s %s, and ", location_text(symbolizer, &hazard->location),
                doer_text(symbolizer, &sites[0], &sites[1]), sites[0].deed);
    if (hazard->kind == FINDING_RACE || !is_same_doer(&sites[0], &sites[1]))
        text_printf(&text, "%s ", doer_text(symbolizer, &sites[1], &sites[0]));
    text_add(&text, sites[1].deed);
    if (hazard->cause)
        text_printf(&text, "; %s", hazard->cause);
    return text.data;
}

Finding hazard_describe(Symbolizer *symbolizer, const Hazard *hazard)
{
    Finding finding = {hazard->kind, .message = message_of(symbolizer, hazard)};
    for (size_t i = 0; i < COUNT_OF(hazard->sites); i++) {
        const Site *site = &hazard->sites[i];
        const Task *task = site->task;
        finding.sites[i] = task->kernel ? symbolize_instruction(symbolizer, task->object, site->pc,
                                                                site->wave_size)
                                        : call_site(symbolizer, task);
        if (task->kernel && !finding.kernel)
            finding.kernel = symbol_readable(&symbolizer->arena, task->kernel);
    }
    return finding;
}
