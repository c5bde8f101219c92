#include "softgpu/sanitizer/footprint.h"

#include "softgpu/isa/wave.h"

uint64_t access_start(const MemoryAccess *access)
{
    return access->base + access->offsets->lane[first_lane(access->lanes)];
}

static void add_lane(Touch *touch, uint64_t bytes, LaneLayout own)
{
    LaneLayout *layout = &touch->layout;
    if (bytes & ~touch->bytes && own.start != layout->start + (own.lane - layout->lane) * own.size)
        layout->size = 0;
    touch->bytes |= bytes;
}

static void trace(Footprint *footprint, const MemoryAccess *access)
{
    uint8_t recent[256] = {0}; /* by line: the touch that may be of it */
    uint64_t first_line = access_start(access) / LINE_SIZE;
    footprint->count = 0;
    for (uint64_t lanes = access->lanes; lanes; lanes &= lanes - 1) {
        unsigned lane = first_lane(lanes);
        uint64_t address = access->base + access->offsets->lane[lane];
        for (uint64_t line = address / LINE_SIZE; line * LINE_SIZE < address + access->size;
             line++) {
            uint64_t bytes = bytes_in_line(line * LINE_SIZE, address, access->size);
            LaneLayout own = {(uint8_t)lane, (int8_t)(address - line * LINE_SIZE),
                              (uint8_t)access->size};
            int32_t distance = (int32_t)(line - first_line);
            uint8_t *index = &recent[(line ^ line >> 8) % COUNT_OF(recent)];
            if (*index < footprint->count && footprint->touches[*index].line == distance) {
                add_lane(&footprint->touches[*index], bytes, own);
            } else {
                *index = (uint8_t)footprint->count++;
                footprint->touches[*index] = (Touch){bytes, distance, own};
            }
        }
    }
}

const Footprint *footprint_of(FootprintCache *cache, const MemoryAccess *access)
{
    const uint32_t *offsets = access->offsets->lane;
    uint32_t first = offsets[first_lane(access->lanes)];
    uint32_t start = (uint32_t)((access->base + first) % LINE_SIZE);
    uint32_t sample = (offsets[1] - first) + 5 * (offsets[6] - first) + 11 * (offsets[19] - first) +
                      23 * (offsets[45] - first) + (uint32_t)(access->lanes ^ access->lanes >> 31);
    uint32_t hash = (sample * 0x9e3779b1 + (start << 7 | access->size)) * 0x85ebca6b;
    Footprint *footprint = &cache->slots[(uint64_t)hash * COUNT_OF(cache->slots) >> 32];

    uint32_t differences = 0;
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++)
        differences |= (offsets[lane] - first) ^ footprint->distances[lane];
    if (!differences && footprint->lanes == access->lanes && footprint->size == access->size &&
        footprint->start == start)
        return footprint;

    footprint->lanes = access->lanes;
    footprint->size = access->size;
    footprint->start = start;
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++)
        footprint->distances[lane] = offsets[lane] - first;
    trace(footprint, access);
    return footprint;
}
