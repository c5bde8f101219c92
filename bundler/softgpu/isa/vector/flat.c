/* The addresses of flat, global and scratch instructions. */
#include "softgpu/isa/vector/lanewise.h"
#include "softgpu/isa/vector/move.h"

static void find_scratch_offsets(const Wave *wave, const Op *op, Row *offsets)
{
    const MemoryFields *memory = &op->memory;
    uint32_t base = memory->base == NO_REGISTER ? 0 : wave->scalar[memory->base];
    row_fill(offsets, base + (uint32_t)op->immediate);
    for (unsigned lane = 0; memory->address != NO_REGISTER && lane < WAVE_SIZE_LIMIT; lane++)
        offsets->lane[lane] += wave->vector[memory->address].lane[lane];
}

/* With a scalar base, a lane has only an offset of 32 bits. */
static void find_addresses(const Wave *wave, const Op *op, Row *restrict addresses)
{
    bool has_base = op->memory.base != NO_REGISTER;
    uint64_t base = (has_base ? wave_pair(wave, op->memory.base) : 0) + (uint64_t)op->immediate;
    uint32_t high_used = has_base ? 0 : UINT32_MAX;
    const Row *own = &wave->vector[op->memory.address];
    EACH_LANE(lane) {
        uint32_t low = own[0].lane[lane] + (uint32_t)base;
        addresses[0].lane[lane] = low;
        addresses[1].lane[lane] =
            (own[1].lane[lane] & high_used) + (uint32_t)(base >> 32) + (low < (uint32_t)base);
    }
}

static uint64_t lanes_in_aperture(const Row *addresses, uint32_t aperture)
{
    Row inside;
    EACH_LANE(lane)
        put_MASK(&inside, lane, addresses[1].lane[lane] == aperture);
    return row_signs(&inside);
}

static bool move_flat(Move *move, const Row *addresses, uint64_t lanes)
{
    uint64_t shared = lanes_in_aperture(addresses, SHARED_APERTURE) & lanes;
    uint64_t private = lanes_in_aperture(addresses, PRIVATE_APERTURE) & lanes;
    return (!shared || move_in_lds(move, addresses, shared)) &&
           (!private || move_in_scratch(move, addresses, private)) &&
           move_in_global(move, addresses, lanes & ~shared & ~private);
}

static Op *transfer(Wave *wave, Op *op)
{
    Move move;
    move_start(&move, wave, op);
    Row addresses[2];
    bool moved;
    if (op->kind == OP_SCRATCH) {
        find_scratch_offsets(wave, op, addresses);
        moved = move_in_scratch(&move, addresses, wave_exec(wave));
    } else {
        find_addresses(wave, op, addresses);
        moved =
            (op->kind == OP_FLAT ? move_flat : move_in_global)(&move, addresses, wave_exec(wave));
    }
    return moved ? move_finish(&move) : NULL;
}

OPERATION(flat_transfer, transfer);
