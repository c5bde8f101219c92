#include "softgpu/isa/encoding/start.h"

unsigned start_fill_user_sgprs(Grid *grid)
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

uint32_t start_mode(const KernelDescriptor *descriptor)
{
    uint32_t resources = descriptor->resources_1;
    return (resources >> 12 & 0xff) | (resources >> 21 & 1 ? MODE_CLAMP_NAN : 0) |
           (resources >> 23 & 1 ? MODE_IEEE : 0) | (resources >> 26 & 1 ? MODE_F16_SATURATES : 0);
}

uint32_t *start_registers(const Grid *grid, Wave *wave)
{
    uint32_t wanted = grid->descriptor.resources_2;
    wave_pack_work_item_ids(wave, (wanted >> 11 & 3) + 1, 0);
    memcpy(wave->scalar, grid->user_sgprs, sizeof grid->user_sgprs);
    return &wave->scalar[wanted >> 1 & 31];
}

uint32_t *start_workgroup_ids(const Grid *grid, const Wave *wave, uint32_t *next)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        if (grid->descriptor.resources_2 & (unsigned)WANTS_WORKGROUP_X << axis)
            *next++ = wave->workgroup->id[axis];
    }
    return next;
}
