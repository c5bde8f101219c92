#include "softgpu/isa/launch.h"

#include "softgpu/isa/number.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

_Static_assert(sizeof(KernelDescriptor) == 64, "the ABI's size");
_Static_assert(sizeof(LaunchPage) == 64 + 256, "the ABI's sizes");

/* Bits of `resources_2`. */
enum { WANTS_SCRATCH_OFFSET = 1 << 0, WANTS_WORKGROUP_X = 1 << 7, WANTS_WORKGROUP_INFO = 1 << 10 };

/* With preloaded arguments, the code starts with a stand-in for firmware that cannot preload. */
enum { PRELOAD_STAND_IN_SIZE = 256 };

/* A system-scope kernel dispatch with its barrier bit set. */
enum { PACKET_HEADER = 0x1502 };

PRINTF_LIKE(2, 3) static bool refuse(Stop *stop, const char *format, ...)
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

static bool measure_grid(Launch *launch, Stop *stop)
{
    const Dispatch *dispatch = launch->dispatch;
    uint64_t items = 1;
    launch->workgroup_count = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint64_t size = dispatch->workgroup[axis];
        items *= size;
        if (items == 0 || items > WORKGROUP_SIZE_LIMIT)
            return refuse(stop, "a workgroup has 1 to %d work-items", WORKGROUP_SIZE_LIMIT);
        launch->workgroups[axis] = (uint32_t)((dispatch->grid[axis] + size - 1) / size);
        if (__builtin_mul_overflow(launch->workgroup_count, launch->workgroups[axis],
                                   &launch->workgroup_count) ||
            launch->workgroup_count > INT64_MAX)
            return refuse(stop, "the grid has too many workgroups");
    }
    launch->wave_count = round_up(items, WAVE_SIZE) / WAVE_SIZE;
    return true;
}

static bool measure_segments(Launch *launch, Stop *stop)
{
    uint64_t lds = (uint64_t)launch->descriptor.lds_size + launch->dispatch->dynamic_lds;
    if (lds > architecture_lds_size(launch->processor))
        return refuse(stop, "it needs %" PRIu64 " bytes of LDS, and %s has %" PRIu32, lds,
                      architecture_name(launch->processor),
                      architecture_lds_size(launch->processor));
    uint64_t scratch = (uint64_t)launch->descriptor.scratch_size + launch->dispatch->dynamic_stack;
    if (scratch > SCRATCH_SIZE_LIMIT)
        return refuse(stop, "each work-item needs %" PRIu64 " bytes of scratch, and may have %d",
                      scratch, SCRATCH_SIZE_LIMIT);

    /* The hardware hands both out in blocks, and a kernel can use all of its last one. */
    launch->lds_size = round_up(lds, launch->processor == ARCHITECTURE_GFX950 ? 1280 : 512);
    launch->scratch_size = round_up(scratch, 16);
    launch->page.packet.lds_size = (uint32_t)lds;
    launch->page.packet.scratch_size = (uint32_t)scratch;
    return true;
}

/* The descriptor counts SGPRs in eights, but the hardware hands them out in sixteens. */
static Allotment allotment_of(const KernelDescriptor *descriptor)
{
    uint32_t sgprs = round_up(8 * ((descriptor->resources_1 >> 6 & 15) + 1), 16);
    return (Allotment){
        .sgprs = (uint16_t)LESSER(sgprs, GENERAL_SGPR_LIMIT),
        .vgprs = (uint16_t)(8 * ((descriptor->resources_1 & 63) + 1)),
        .first_agpr = (uint16_t)(4 * ((descriptor->resources_3 & 63) + 1)),
    };
}

static void fill_page(Launch *launch)
{
    const Dispatch *dispatch = launch->dispatch;
    LaunchPage *page = &launch->page;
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
    launch->page_allocation =
        (Allocation){address_of(page), sizeof *page, ALLOCATION_RUNTIME, true, "dispatch packet"};
}

/* Returns how many registers they fill. */
static unsigned fill_requested_sgprs(Launch *launch)
{
    /* Swizzled, with no bound; then words of 32 bits, interleaved over 64 lanes, by lane. */
    const uint64_t scratch_buffer[] = {SCRATCH_ADDRESS | UINT64_C(1) << 63, 0x00ea4facffffffff};
    /* In the order of their bits in `properties`. */
    const struct {
        unsigned words;
        uint64_t value[2];
    } offers[] = {
        {4, {scratch_buffer[0], scratch_buffer[1]}},
        {2, {address_of(&launch->page.packet)}},
        {2, {address_of(&launch->page.queue)}},
        {2, {launch->dispatch->kernarg}},
        {2, {launch->dispatch->id}},
        {2, {SCRATCH_ADDRESS}},
        {1, {launch->scratch_size}},
    };
    unsigned count = 0;
    for (unsigned i = 0; i < COUNT_OF(offers); i++) {
        if (launch->descriptor.properties >> i & 1) {
            memcpy(&launch->user_sgprs[count], offers[i].value, 4 * offers[i].words);
            count += offers[i].words;
        }
    }
    return count;
}

static bool preload_arguments(Launch *launch, unsigned first, Stop *stop)
{
    unsigned words = launch->descriptor.preload & 0x7f;
    if (words == 0)
        return true;
    uint64_t address = launch->dispatch->kernarg + 4 * (uint64_t)(launch->descriptor.preload >> 7);
    if (first + words > USER_SGPR_LIMIT || !memory_find_range(launch->memory, address, 4 * words))
        return refuse(stop, "its descriptor preloads arguments that do not exist");
    memcpy(&launch->user_sgprs[first], pointer_to(address), 4 * words);
    launch->entry += PRELOAD_STAND_IN_SIZE;
    return true;
}

bool launch_prepare(Launch *launch, const Machine *machine, const Dispatch *dispatch, Stop *stop)
{
    *launch = (Launch){
        .dispatch = dispatch,
        .memory = machine->memory,
        .processor = machine->processor,
        .observer = machine->observer,
        .sramecc_off = machine->sramecc_off,
        .instruction_limit = machine->instruction_limit,
        .first_stopped = UINT64_MAX,
    };
    if (!memory_find_range(launch->memory, dispatch->descriptor, sizeof launch->descriptor))
        return refuse(stop, "its descriptor is not in the device's memory");
    memcpy(&launch->descriptor, pointer_to(dispatch->descriptor), sizeof launch->descriptor);
    launch->entry = dispatch->descriptor + (uint64_t)launch->descriptor.entry_offset;
    launch->allotment = allotment_of(&launch->descriptor);
    if (!measure_grid(launch, stop) || !measure_segments(launch, stop))
        return false;
    fill_page(launch);
    if (!preload_arguments(launch, fill_requested_sgprs(launch), stop))
        return false;

    const Allocation *code = memory_find_range(launch->memory, launch->entry, 4);
    if (!code || code->kind != ALLOCATION_CODE || launch->entry % 4 != 0)
        return refuse(stop, "its descriptor does not point to code");
    return true;
}

static uint32_t item_count(const Workgroup *workgroup)
{
    return workgroup->size[0] * workgroup->size[1] * workgroup->size[2];
}

uint32_t launch_start_workgroup(const Launch *launch, uint64_t number, Workgroup *workgroup)
{
    const Dispatch *dispatch = launch->dispatch;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t whole = dispatch->workgroup[axis];
        uint64_t count = launch->workgroups[axis];
        workgroup->id[axis] = (uint32_t)(number % count);
        number /= count;
        uint32_t left = dispatch->grid[axis] - workgroup->id[axis] * whole;
        workgroup->size[axis] = left < whole ? left : whole;
    }
    workgroup->lds_size = launch->lds_size;
    if (launch->lds_size)
        memset(workgroup->lds, 0, launch->lds_size);
    return round_up(item_count(workgroup), WAVE_SIZE) / WAVE_SIZE;
}

static void set_scalar_registers(const Launch *launch, Wave *wave)
{
    const Workgroup *workgroup = wave->workgroup;
    uint32_t wanted = launch->descriptor.resources_2;
    memset(wave->scalar, 0, SGPR_COUNT * sizeof *wave->scalar);
    memcpy(wave->scalar, launch->user_sgprs, sizeof launch->user_sgprs);
    uint32_t *next = &wave->scalar[wanted >> 1 & 31];
    for (unsigned axis = 0; axis < 3; axis++) {
        if (wanted & (unsigned)WANTS_WORKGROUP_X << axis)
            *next++ = workgroup->id[axis];
    }
    if (wanted & WANTS_WORKGROUP_INFO)
        *next++ = (uint32_t)(wave->index == 0) << 31 | launch->wave_count;
    if (wanted & WANTS_SCRATCH_OFFSET)
        *next = 0;

    uint32_t lanes = item_count(workgroup) - wave->index * WAVE_SIZE;
    wave_set_pair(wave, SGPR_EXEC, lanes >= WAVE_SIZE ? ALL_LANES : (UINT64_C(1) << lanes) - 1);
    if (launch->processor != ARCHITECTURE_GFX90A)
        wave_set_pair(wave, SGPR_FLAT_SCRATCH, SCRATCH_ADDRESS);
}

/* v0 holds x, y and z in ten bits each, as far as the descriptor asks for them. */
static void set_work_item_ids(const Launch *launch, Wave *wave)
{
    const uint32_t *size = wave->workgroup->size;
    unsigned axes = (launch->descriptor.resources_2 >> 11 & 3) + 1;
    uint32_t wanted = axes >= 3 ? UINT32_MAX : (1U << 10 * axes) - 1;
    uint32_t first = wave->index * WAVE_SIZE;
    uint32_t x = first % size[0];
    uint32_t y = first / size[0] % size[1];
    uint32_t z = first / size[0] / size[1];
    for (unsigned lane = 0; lane < WAVE_SIZE;) {
        uint32_t run = size[0] - x < WAVE_SIZE - lane ? size[0] - x : WAVE_SIZE - lane;
        uint32_t start = (x | y << 10 | z << 20) & wanted;
        for (uint32_t i = 0; i < run; i++)
            wave->vector[0].lane[lane++] = start + i;
        x = 0;
        if (++y == size[1])
            y = 0, z++;
    }
}

static uint32_t initial_mode(uint32_t resources)
{
    return (resources >> 12 & 0xff) | (resources >> 21 & 1 ? MODE_CLAMP_NAN : 0) |
           (resources >> 23 & 1 ? MODE_IEEE : 0) | (resources >> 26 & 1 ? MODE_F16_SATURATES : 0);
}

void launch_start_wave(const Launch *launch, Wave *wave)
{
    wave->state = WAVE_READY;
    wave->observer = launch->observer;
    wave->scc = false;
    wave->awaited = 0;
    wave->impatience = 0;
    wave->scratch_size = launch->scratch_size;
    wave_set_mode(wave, initial_mode(launch->descriptor.resources_1));
    set_scalar_registers(launch, wave);
    /* Real hardware leaves what was there. Zeros keep a kernel that reads it repeatable. */
    memset(wave->vector, 0, launch->allotment.vgprs * sizeof(Row));
    set_work_item_ids(launch, wave);
}
