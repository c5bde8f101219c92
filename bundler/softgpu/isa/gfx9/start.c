#include "softgpu/isa/gfx9/start.h"

#include "softgpu/isa/encoding/start.h"
#include "softgpu/isa/gfx9/gfx9.h"
#include "softgpu/isa/number.h"

enum { GFX9_WAVE_SIZE = 64, GFX9_SGPR_LIMIT = 102, SGPR_FLAT_SCRATCH = 102 };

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
    return preload_arguments(grid, start_fill_user_sgprs(grid), stop);
}

void gfx9_start_wave(const Grid *grid, Wave *wave)
{
    wave_set_mode(wave, start_mode(&grid->descriptor));
    uint32_t *next = start_workgroup_ids(grid, wave, start_registers(grid, wave));
    if (grid->descriptor.resources_2 & WANTS_WORKGROUP_INFO)
        *next++ = (uint32_t)(wave->index == 0) << 31 | grid->wave_count;
    if (grid->descriptor.resources_2 & WANTS_SCRATCH_OFFSET)
        *next = 0;
    if (grid->architecture->features & FROM_CDNA3)
        wave_set_pair(wave, SGPR_FLAT_SCRATCH, SCRATCH_ADDRESS);
}
