#include "softgpu/isa/grid.h"

#include "softgpu/isa/number.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

_Static_assert(sizeof(KernelDescriptor) == 64, "the ABI's size");
_Static_assert(sizeof(GridPage) == 64 + 256, "the ABI's sizes");

/* A system-scope kernel dispatch with its barrier bit set. */
enum { PACKET_HEADER = 0x1502 };

bool grid_refuse(Stop *stop, const char *format, ...)
{
    *stop = (Stop){.kind = STOP_INVALID};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(stop->detail, sizeof stop->detail, format, arguments);
    va_end(arguments);
    return false;
}

static uint32_t round_up(uint64_t size, uint32_t unit)
{
    return (uint32_t)((size + unit - 1) / unit * unit);
}

static bool measure_grid(Grid *grid, Stop *stop)
{
    const Dispatch *dispatch = grid->dispatch;
    uint64_t items = 1;
    grid->workgroup_count = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint64_t size = dispatch->workgroup[axis];
        items *= size;
        if (items == 0 || items > WORKGROUP_SIZE_LIMIT)
            return grid_refuse(stop, "a workgroup has 1 to %d work-items", WORKGROUP_SIZE_LIMIT);
        grid->workgroups[axis] = (uint32_t)((dispatch->grid[axis] + size - 1) / size);
        if (__builtin_mul_overflow(grid->workgroup_count, grid->workgroups[axis],
                                   &grid->workgroup_count) ||
            grid->workgroup_count > INT64_MAX)
            return grid_refuse(stop, "the grid has too many workgroups");
    }
    return true;
}

static bool measure_segments(Grid *grid, Stop *stop)
{
    uint64_t lds = (uint64_t)grid->descriptor.lds_size + grid->dispatch->dynamic_lds;
    if (lds > grid->architecture->lds_size)
        return grid_refuse(stop, "it needs %" PRIu64 " bytes of LDS, and %s has %" PRIu32, lds,
                           grid->architecture->name, grid->architecture->lds_size);
    uint64_t scratch = (uint64_t)grid->descriptor.scratch_size + grid->dispatch->dynamic_stack;
    if (scratch > SCRATCH_SIZE_LIMIT)
        return grid_refuse(stop,
                           "each work-item needs %" PRIu64 " bytes of scratch, and may have %d",
                           scratch, SCRATCH_SIZE_LIMIT);

    /* The hardware hands both out in blocks, and a kernel can use all of its last one. */
    grid->lds_size = round_up(lds, grid->architecture->lds_granule);
    grid->scratch_size = round_up(scratch, 16);
    grid->page.packet.lds_size = (uint32_t)lds;
    grid->page.packet.scratch_size = (uint32_t)scratch;
    return true;
}

static void fill_page(Grid *grid)
{
    const Dispatch *dispatch = grid->dispatch;
    GridPage *page = &grid->page;
    page->packet.header = PACKET_HEADER;
    page->packet.dimensions = 3;
    for (unsigned axis = 0; axis < 3; axis++) {
        page->packet.workgroup[axis] = (uint16_t)dispatch->workgroup[axis];
        page->packet.grid[axis] = dispatch->grid[axis];
    }
    page->packet.descriptor = dispatch->descriptor;
    page->packet.kernarg = dispatch->kernarg;
    page->queue.shared_aperture = SHARED_APERTURE;
    page->queue.private_aperture = PRIVATE_APERTURE;
    grid->page_allocation =
        (Allocation){address_of(page), sizeof *page, ALLOCATION_RUNTIME, true, "dispatch packet"};
}

static uint32_t waves_for(const Grid *grid, const uint32_t size[3])
{
    return (size[0] * size[1] * size[2] + grid->allotment.lanes - 1) / grid->allotment.lanes;
}

bool grid_prepare(Grid *grid, const Machine *machine, const Dispatch *dispatch, Stop *stop)
{
    *grid = (Grid){
        .dispatch = dispatch,
        .memory = machine->memory,
        .architecture = machine->architecture,
        .observer = machine->observer,
        .sramecc_off = machine->sramecc_off,
        .instruction_limit = machine->instruction_limit,
        .resident_limit = GREATER(machine->resident_limit, RESIDENT_WORKGROUP_LIMIT),
        .pause_at = INFINITY,
        .progress = 1,
        .first_stopped = UINT64_MAX,
    };
    if (!memory_find_range(grid->memory, dispatch->descriptor, sizeof grid->descriptor))
        return grid_refuse(stop, "its descriptor is not in the device's memory");
    memcpy(&grid->descriptor, pointer_to(dispatch->descriptor), sizeof grid->descriptor);
    grid->entry = dispatch->descriptor + (uint64_t)grid->descriptor.entry_offset;
    if (!measure_grid(grid, stop) || !measure_segments(grid, stop))
        return false;
    fill_page(grid);
    if (!grid->architecture->family->start_grid(grid, stop))
        return false;
    grid->wave_count = waves_for(grid, dispatch->workgroup);

    const Allocation *code = memory_find_range(grid->memory, grid->entry, 4);
    if (!code || code->kind != ALLOCATION_CODE || grid->entry % 4 != 0)
        return grid_refuse(stop, "its descriptor does not point to code");
    return true;
}

uint32_t grid_start_workgroup(const Grid *grid, uint64_t number, Workgroup *workgroup)
{
    const Dispatch *dispatch = grid->dispatch;
    workgroup->number = number;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t whole = dispatch->workgroup[axis];
        uint64_t count = grid->workgroups[axis];
        workgroup->id[axis] = (uint32_t)(number % count);
        number /= count;
        uint32_t left = dispatch->grid[axis] - workgroup->id[axis] * whole;
        workgroup->size[axis] = left < whole ? left : whole;
    }
    workgroup->lds_size = grid->lds_size;
    if (grid->lds_size)
        memset(workgroup->lds, 0, grid->lds_size);
    return waves_for(grid, workgroup->size);
}

/* A compiler that knows the size to be small uses a string instruction, which is slower. */
static void clear(void *start, size_t size)
{
    __asm__("" : "+r"(size));
    memset(start, 0, size);
}

void grid_start_wave(const Grid *grid, Wave *wave)
{
    wave->state = WAVE_READY;
    wave->observer = grid->observer;
    wave->scc = false;
    wave->awaited = 0;
    wave->stray_count = 0;
    wave->spin = 0;
    wave->spins = false;
    wave->barrier = BARRIER_UNSIGNALLED;
    wave->scratch_size = grid->scratch_size;
    wave_set_size(wave, grid->allotment.lanes);
    /* Real hardware leaves what was there. Zeros keep a kernel that reads it repeatable. */
    const unsigned ramps = LESSER(grid->allotment.vgprs, RAMP_LIMIT);
    wave->ramps = first_lanes(ramps);
    clear(wave->scalar, offsetof(Wave, ends) - offsetof(Wave, scalar) + ramps * sizeof(Ends));
    if (ramps < grid->allotment.vgprs)
        clear(&wave->vector[ramps], (grid->allotment.vgprs - ramps) * sizeof(Row));
    const uint32_t *size = wave->workgroup->size;
    uint32_t items_left = size[0] * size[1] * size[2] - wave->index * wave->size;
    wave_set_mask(wave, SGPR_EXEC, first_lanes(LESSER(items_left, wave->size)));
    grid->architecture->family->start_wave(grid, wave);
}
