#include "softgpu/isa/gfx9/start.h"

#include "softgpu/isa/gfx9/gfx9.h"
#include "softgpu/isa/number.h"

enum { GFX9_WAVE_SIZE = 64, GFX9_SGPR_LIMIT = 102, SGPR_FLAT_SCRATCH = 102 };

/* Bits of `resources_2`. */
enum { WANTS_SCRATCH_OFFSET = 1 << 0, WANTS_WORKGROUP_X = 1 << 7, WANTS_WORKGROUP_INFO = 1 << 10 };

/* With preloaded arguments, the code starts with a stand-in for firmware that cannot preload. */
enum { PRELOAD_STAND_IN_SIZE = 256 };

/* The descriptor counts SGPRs in eights, but the hardware hands them out in sixteens. */
static Allotment allotment_of(const KernelDescriptor *descriptor)
{
    uint32_t sgprs = 16 * ((descriptor->resources_1 >> 6 & 15) / 2 + 1);
    return (Allotment){
        .lanes = GFX9_WAVE_SIZE,
        .first_special = GFX9_SGPR_LIMIT,
        .sgprs = (uint8_t)LESSER(sgprs, GFX9_SGPR_LIMIT),
        .vgprs = (uint16_t)(8 * ((descriptor->resources_1 & 63) + 1)),
        .first_agpr = (uint16_t)(4 * ((descriptor->resources_3 & 63) + 1)),
    };
}

/* Returns how many registers they fill. */
static unsigned fill_requested_sgprs(Grid *grid)
{
    /* Swizzled, with no bound; then words of 32 bits, interleaved over 64 lanes, by lane. */
    const uint64_t scratch_buffer[] = {SCRATCH_ADDRESS | UINT64_C(1) << 63, 0x00ea4facffffffff};
    /* In the order of their bits in `properties`. */
    const struct {
        unsigned words;
        uint64_t value[2];
    } offers[] = {
        {4, {scratch_buffer[0], scratch_buffer[1]}},
        {2, {address_of(&grid->page.packet)}},
        {2, {address_of(&grid->page.queue)}},
        {2, {grid->dispatch->kernarg}},
        {2, {grid->dispatch->id}},
        {2, {SCRATCH_ADDRESS}},
        {1, {grid->scratch_size}},
    };
    unsigned count = 0;
    for (unsigned i = 0; i < COUNT_OF(offers); i++) {
        if (grid->descriptor.properties >> i & 1) {
            memcpy(&grid->user_sgprs[count], offers[i].value, 4 * offers[i].words);
            count += offers[i].words;
        }
    }
    return count;
}

static bool preload_arguments(Grid *grid, unsigned first, Stop *stop)
{
    unsigned words = grid->descriptor.preload & 0x7f;
    if (words == 0)
        return true;
    uint64_t address = grid->dispatch->kernarg + 4 * (uint64_t)(grid->descriptor.preload >> 7);
    if (first + words > USER_SGPR_LIMIT || !memory_find_range(grid->memory, address, 4 * words))
        return grid_refuse(stop, "its descriptor preloads arguments that do not exist");
    memcpy(&grid->user_sgprs[first], pointer_to(address), 4 * words);
    grid->entry += PRELOAD_STAND_IN_SIZE;
    return true;
}

bool gfx9_start_grid(Grid *grid, Stop *stop)
{
    grid->allotment = allotment_of(&grid->descriptor);
    bool is_cdna3 = grid->architecture->features & FROM_CDNA3;
    grid->model = (MemoryModel){.split = grid->descriptor.resources_3 >> 16 & 1,
                                .stores_show_scope = is_cdna3,
                                .writes_back = is_cdna3};
    return preload_arguments(grid, fill_requested_sgprs(grid), stop);
}

static void set_scalar_registers(const Grid *grid, Wave *wave)
{
    const Workgroup *workgroup = wave->workgroup;
    uint32_t wanted = grid->descriptor.resources_2;
    memcpy(wave->scalar, grid->user_sgprs, sizeof grid->user_sgprs);
    uint32_t *next = &wave->scalar[wanted >> 1 & 31];
    for (unsigned axis = 0; axis < 3; axis++) {
        if (wanted & (unsigned)WANTS_WORKGROUP_X << axis)
            *next++ = workgroup->id[axis];
    }
    if (wanted & WANTS_WORKGROUP_INFO)
        *next++ = (uint32_t)(wave->index == 0) << 31 | grid->wave_count;
    if (wanted & WANTS_SCRATCH_OFFSET)
        *next = 0;

    if (grid->architecture->features & FROM_CDNA3)
        wave_set_pair(wave, SGPR_FLAT_SCRATCH, SCRATCH_ADDRESS);
}

static uint32_t initial_mode(uint32_t resources)
{
    return (resources >> 12 & 0xff) | (resources >> 21 & 1 ? MODE_CLAMP_NAN : 0) |
           (resources >> 23 & 1 ? MODE_IEEE : 0) | (resources >> 26 & 1 ? MODE_F16_SATURATES : 0);
}

void gfx9_start_wave(const Grid *grid, Wave *wave)
{
    wave_set_mode(wave, initial_mode(grid->descriptor.resources_1));
    set_scalar_registers(grid, wave);
    wave_pack_work_item_ids(wave, (grid->descriptor.resources_2 >> 11 & 3) + 1, &wave->vector[0]);
}
