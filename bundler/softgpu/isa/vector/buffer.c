/* The addresses of buffer instructions. What lies outside a descriptor's range reads as zero and is
 * not written, and hand-written kernels rely on that at their edges. */
#include "softgpu/isa/vector/lanewise.h"
#include "softgpu/isa/vector/move.h"

typedef struct {
    Buffer buffer;
    uint64_t scalar_offset;
    uint64_t immediate;
    const Row *offsets;
    const Row *indices;
    bool indexed;
    unsigned count; /* of lanes */
} Addressing;

/* Scratch through a descriptor. The scalar offset counts the bytes of all lanes. */
static bool move_private(Move *move, const Addressing *addressing)
{
    uint64_t wave_offset = addressing->buffer.base - SCRATCH_ADDRESS + addressing->scalar_offset;
    uint32_t start = (uint32_t)(wave_offset / move->wave->size + addressing->immediate);
    return move_in_scratch(move, start, addressing->offsets, wave_exec(move->wave));
}

/* Addresses, with room for their rows. */
typedef struct {
    Addresses addresses;
    Row rows[2];
} Places;

/* These return the lanes whose `size` bytes are in range, `skip` bytes further on. */

static uint64_t find_raw(const Addressing *addressing, uint32_t skip, uint32_t size, Places *places)
{
    uint64_t start = addressing->scalar_offset + addressing->immediate + skip;
    places->addresses =
        (Addresses){addressing->buffer.base + start, addressing->offsets, &zero_row};
    uint32_t last = (uint32_t)(addressing->buffer.records - start - size);
    Row inside;
    EACH_LANE_BELOW(lane, addressing->count)
        put_MASK(&inside, lane, addressing->offsets->lane[lane] <= last);
    bool any = start + size <= addressing->buffer.records;
    return any ? row_signs_below(&inside, addressing->count) : 0;
}

static bool is_in_range(const Addressing *addressing, uint64_t index, uint64_t end)
{
    const Buffer *buffer = &addressing->buffer;
    switch (buffer->range) {
    case RANGE_BY_USE:
        if (addressing->indexed && buffer->stride)
            return index < buffer->records;
        return end <= buffer->records || (buffer->adds_lane && !addressing->indexed);
    case RANGE_RECORD:
        return index < buffer->records && end <= buffer->stride;
    case RANGE_INDEX:
        return index < buffer->records;
    case RANGE_OFFSET:
        return end + addressing->scalar_offset <= buffer->records;
    case RANGE_NOTHING:
        break;
    }
    return true;
}

static uint64_t find_structured(const Addressing *addressing, uint32_t skip, uint32_t size,
                                Places *places)
{
    const Buffer *buffer = &addressing->buffer;
    places->addresses =
        (Addresses){buffer->base + addressing->scalar_offset, &places->rows[0], &places->rows[1]};
    uint64_t inside = 0;
    EACH_LANE(lane) {
        uint64_t index = (uint64_t)addressing->indices->lane[lane] + (buffer->adds_lane ? lane : 0);
        uint64_t offset = addressing->offsets->lane[lane] + addressing->immediate + skip;
        uint64_t place = index * buffer->stride + offset;
        if (buffer->swizzled) {
            uint64_t together = buffer->index_stride;
            uint64_t within = offset % buffer->element_size;
            place = (index / together * buffer->stride + offset - within) * together +
                    index % together * buffer->element_size + within;
        }
        put_U64(places->rows, lane, place);
        inside |= (uint64_t)is_in_range(addressing, index, offset + size) << lane;
    }
    return inside;
}

static uint64_t find(const Addressing *addressing, uint32_t skip, uint32_t size, Places *places)
{
    const Buffer *buffer = &addressing->buffer;
    bool raw = !addressing->indexed && !buffer->adds_lane && !buffer->swizzled &&
               (buffer->range == RANGE_BY_USE || buffer->range == RANGE_OFFSET);
    return (raw ? find_raw : find_structured)(addressing, skip, size, places);
}

static bool move_in_buffer(Move *move, const Addressing *addressing)
{
    uint64_t active = wave_exec(move->wave);
    uint32_t size = move->size;
    Places places;
    uint64_t whole = find(addressing, 0, size, &places) & active;
    bool divisible = size > 4 && move->op->operation->access != ACCESS_ATOMIC;
    if (divisible && addressing->buffer.swizzled)
        whole = 0;
    if (whole != active && move->op->memory.returns) {
        move_hold_back(move);
        for (uint32_t skip = 0; skip < size; skip += 4)
            row_fill(&move->rows[skip / 4], 0);
    }
    if (!move_in_global(move, &places.addresses, whole))
        return false;

    /* The range is checked for each word on its own. */
    move->size = 4;
    for (uint32_t skip = 0; divisible && whole != active && skip < size; skip += 4) {
        uint64_t inside = find(addressing, skip, 4, &places) & active & ~whole;
        if (!move_in_global(move, &places.addresses, inside))
            return false;
        move->loaded++;
        move->data[0]++;
    }
    return true;
}

static Op *transfer(Wave *wave, Op *op)
{
    const Addressing addressing = {
        .buffer = buffer_at(wave, op->memory.base),
        .scalar_offset = (uint32_t)wave_read(wave, &op->sources[0], 1),
        .immediate = (uint64_t)op->immediate,
        .offsets = optional_row(wave, op->memory.address),
        .indices = optional_row(wave, op->memory.index),
        .indexed = op->memory.index != NO_REGISTER,
        .count = wave->size,
    };
    Move move;
    move_start(&move, wave, op);
    bool is_scratch = addressing.buffer.base >> 32 == SCRATCH_ADDRESS >> 32;
    bool moved = (is_scratch ? move_private : move_in_buffer)(&move, &addressing);
    return moved ? move_finish(&move) : NULL;
}

OPERATION(buffer_transfer, transfer);
