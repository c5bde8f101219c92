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
} Addressing;

static const Row *optional_row(const Wave *wave, uint16_t index)
{
    static const Row zeros;
    return index == NO_REGISTER ? &zeros : &wave->vector[index];
}

/* Scratch through a descriptor. The scalar offset counts the bytes of all lanes. */
static bool move_private(Move *move, const Addressing *addressing)
{
    uint64_t wave_offset = addressing->buffer.base - SCRATCH_ADDRESS + addressing->scalar_offset;
    uint32_t start = (uint32_t)(wave_offset / move->wave->size + addressing->immediate);
    Row offsets;
    EACH_LANE(lane)
        offsets.lane[lane] = start + addressing->offsets->lane[lane];
    return move_in_scratch(move, &offsets, wave_exec(move->wave));
}

/* These return the lanes whose `size` bytes are in range, `skip` bytes further on. */

static uint64_t find_raw(const Addressing *addressing, uint32_t skip, uint32_t size,
                         Row *restrict addresses)
{
    uint64_t start = addressing->scalar_offset + addressing->immediate + skip;
    uint64_t base = addressing->buffer.base + start;
    uint32_t last = (uint32_t)(addressing->buffer.records - start - size);
    Row inside;
    EACH_LANE(lane) {
        uint32_t offset = addressing->offsets->lane[lane];
        addresses[0].lane[lane] = (uint32_t)base + offset;
        addresses[1].lane[lane] = (uint32_t)(base >> 32) + ((uint32_t)base + offset < offset);
        put_MASK(&inside, lane, offset <= last);
    }
    return start + size <= addressing->buffer.records ? row_signs(&inside) : 0;
}

static uint64_t find_structured(const Addressing *addressing, uint32_t skip, uint32_t size,
                                Row *restrict addresses)
{
    const Buffer *buffer = &addressing->buffer;
    uint64_t inside = 0;
    EACH_LANE(lane) {
        uint64_t index = (uint64_t)addressing->indices->lane[lane] + (buffer->adds_lane ? lane : 0);
        uint64_t offset = addressing->offsets->lane[lane] + addressing->immediate + skip;
        uint64_t place = index * buffer->stride + offset;
        if (buffer->swizzled) {
            uint64_t together = buffer->index_stride;
            place = (index / together * buffer->stride + offset / 4 * 4) * together +
                    index % together * 4 + offset % 4;
        }
        put_U64(addresses, lane, buffer->base + addressing->scalar_offset + place);
        bool by_record = addressing->indexed && buffer->stride;
        bool fits = by_record ? index < buffer->records : offset + size <= buffer->records;
        inside |= (uint64_t)(fits || (buffer->adds_lane && !addressing->indexed)) << lane;
    }
    return inside;
}

static uint64_t find(const Addressing *addressing, uint32_t skip, uint32_t size, Row *addresses)
{
    const Buffer *buffer = &addressing->buffer;
    bool raw = !addressing->indexed && !buffer->adds_lane && !buffer->swizzled;
    return (raw ? find_raw : find_structured)(addressing, skip, size, addresses);
}

static bool move_in_buffer(Move *move, const Addressing *addressing)
{
    uint64_t active = wave_exec(move->wave);
    uint32_t size = move->size;
    Row addresses[2];
    uint64_t whole = find(addressing, 0, size, addresses) & active;
    bool divisible = size > 4 && move->op->operation->access != ACCESS_ATOMIC;
    if (divisible && addressing->buffer.swizzled)
        whole = 0;
    if (whole != active && move->op->memory.returns)
        memset(move->rows, 0, sizeof move->rows);
    if (!move_in_global(move, addresses, whole))
        return false;

    /* The range is checked for each word on its own. */
    move->size = 4;
    for (uint32_t skip = 0; divisible && whole != active && skip < size; skip += 4) {
        if (!move_in_global(move, addresses,
                            find(addressing, skip, 4, addresses) & active & ~whole))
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
    };
    Move move;
    move_start(&move, wave, op);
    bool is_scratch = addressing.buffer.base >> 32 == SCRATCH_ADDRESS >> 32;
    bool moved = (is_scratch ? move_private : move_in_buffer)(&move, &addressing);
    return moved ? move_finish(&move) : NULL;
}

OPERATION(buffer_transfer, transfer);
