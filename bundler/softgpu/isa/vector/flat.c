/* The addresses of flat, global and scratch instructions. */
#include "softgpu/isa/vector/lanewise.h"
#include "softgpu/isa/vector/move.h"

/* With a scalar base, a lane has only an offset of 32 bits. */
static Addresses addresses_of(const Wave *wave, const Op *op)
{
    const Row *own = &wave->vector[op->memory.address];
    if (op->memory.base == NO_REGISTER)
        return (Addresses){(uint64_t)op->immediate, &own[0], &own[1]};
    return (Addresses){wave_pair(wave, op->memory.base) + (uint64_t)op->immediate, own, &zero_row};
}

static uint64_t lanes_in_aperture(const Row *high, uint32_t aperture, uint64_t lanes)
{
    Row inside;
    EACH_LANE_BELOW(lane, lanes_reach(lanes))
        put_MASK(&inside, lane, high->lane[lane] == aperture);
    return row_signs_below(&inside, lanes_reach(lanes)) & lanes;
}

/* Serves the lanes that are in LDS or scratch, and takes them out of the set. */
__attribute__((noinline)) static bool move_in_apertures(Move *move, const Addresses *addresses,
                                                        uint64_t *set)
{
    const uint64_t lanes = *set;
    const uint32_t base = (uint32_t)addresses->base;
    const uint32_t base_high = (uint32_t)(addresses->base >> 32);
    Row high;
    EACH_LANE_BELOW(lane, lanes_reach(lanes))
        high.lane[lane] =
            addresses->high->lane[lane] + base_high + (addresses->low->lane[lane] + base < base);
    uint64_t shared = lanes_in_aperture(&high, SHARED_APERTURE, lanes);
    uint64_t private = lanes_in_aperture(&high, PRIVATE_APERTURE, lanes);
    *set &= ~shared & ~private;
    return (!shared || move_in_lds(move, base, addresses->low, shared)) &&
           (!private || move_in_scratch(move, base, addresses->low, private));
}

__attribute__((noinline)) static Op *transfer_by_rows(Wave *wave, Op *op)
{
    ramps_give_up(wave, op);
    Move move;
    move_start(&move, wave, op);
    const MemoryFields *memory = &op->memory;
    bool moved;
    if (op->kind == OP_SCRATCH) {
        uint32_t base = memory->base == NO_REGISTER ? 0 : wave->scalar[memory->base];
        moved = move_in_scratch(&move, base + (uint32_t)op->immediate,
                                optional_row(wave, memory->address), wave_exec(wave));
    } else {
        const Addresses addresses = addresses_of(wave, op);
        uint64_t lanes = wave_exec(wave);
        moved = (op->kind != OP_FLAT || move_in_apertures(&move, &addresses, &lanes)) &&
                move_in_global(&move, &addresses, lanes);
    }
    return moved ? move_finish(&move) : NULL;
}

/* Finds how far into the op's window its ramps point. No window is in an aperture, so a flat
 * address inside one is a global one. */
static ALWAYS_INLINE bool are_in_window(const Wave *wave, const Op *op, Ends *offsets)
{
    const MemoryFields *memory = &op->memory;
    const Ends *own = &wave->ends[memory->address];
    const bool has_base = memory->base != NO_REGISTER;
    const uint64_t origin = address_of(memory->window.base) - (uint64_t)op->immediate -
                            (has_base ? wave_pair(wave, memory->base) : 0);
    *offsets = own[0] - (uint32_t)origin;
    const Ends high = (uint32_t)(origin >> 32) - (Ends)(*offsets > own[0]);
    return ends_are_zero(ends_beyond(*offsets, memory->window.last) |
                         (has_base ? high : high ^ own[1]));
}

__attribute__((noinline)) static Op *transfer_by_ramps(Wave *wave, Op *op, const Ends *offsets)
{
    ramps_give_way(wave, op);
    Move move;
    move_start(&move, wave, op);
    return move_along(&move, SPACE_GLOBAL, op->memory.window, offsets) ? move_finish(&move) : NULL;
}

static Op *transfer(Wave *wave, Op *op)
{
    Ends offsets;
    if (UNLIKELY(!addresses_are_ramps(wave, op) || !access_has_window(wave, op) ||
                 !are_in_window(wave, op, &offsets)))
        return transfer_by_rows(wave, op);
    if (UNLIKELY(!move_plainly(wave, op, 0, SPACE_GLOBAL, op->memory.window.base, &offsets)))
        return transfer_by_ramps(wave, op, &offsets);
    wave->ramps &= ~op->ramps.others;
    return op + 1;
}

OPERATION(flat_transfer, transfer);
