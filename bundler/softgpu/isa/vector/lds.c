/* The addresses of LDS instructions, and those that have a way of their own with them. */
#include "softgpu/isa/number.h"
#include "softgpu/isa/vector/move.h"

static Op *transfer(Wave *wave, Op *op)
{
    Move move;
    move_start(&move, wave, op);
    const Row *own = &wave->vector[op->memory.address];
    uint32_t offset = (uint32_t)op->immediate;
    if (op->traits & TWICE) {
        if ((unsigned)(op->memory.address - op->destination) < move.size / 4)
            move_hold_back(&move);
        uint32_t unit = move.size * (op->traits & TIMES_64 ? 64 : 1);
        if (!move_in_lds(&move, (offset & 0xff) * unit, own, wave_exec(wave)))
            return NULL;
        offset = (offset >> 8) * unit;
        move.loaded += move.size / 4;
        move.data[0] = move.data[1];
    }
    return move_in_lds(&move, offset, own, wave_exec(wave)) ? move_finish(&move) : NULL;
}

static uint32_t offset_from_m0(const Wave *wave, const Op *op)
{
    return (wave->scalar[SGPR_M0] & 0xffff) + (uint32_t)op->immediate;
}

static Op *move_by_lane(Wave *wave, Op *op)
{
    Move move;
    move_start(&move, wave, op);
    Row offsets;
    EACH_LANE(lane)
        offsets.lane[lane] = 4 * lane;
    bool moved = move_in_lds(&move, offset_from_m0(wave, op), &offsets, wave_exec(wave));
    return moved ? move_finish(&move) : NULL;
}

static void add(const Atomics *atomics)
{
    atomic_add_32.combine(atomics);
}

static void subtract(const Atomics *atomics)
{
    atomic_subtract_32.combine(atomics);
}

/* One atomic for the whole wave, with the number of its active lanes. They all get the old value.
 */
static Op *count_lanes(Wave *wave, Op *op)
{
    Move move;
    move_start(&move, wave, op);
    Row count[2] = {{{(uint32_t)__builtin_popcountll(wave_exec(wave))}}};
    move.data[0] = count;
    if (!move_in_lds(&move, offset_from_m0(wave, op), &zero_row, 1))
        return NULL;
    row_fill(move.rows, move.rows[0].lane[0]);
    return move_finish(&move);
}

OPERATION(lds_transfer, transfer);
OPERATION(lds_write_by_lane, move_by_lane, .size = 4, .access = ACCESS_WRITE, .data_count = 1,
          .reads = IMPLICIT_M0);
OPERATION(lds_read_by_lane, move_by_lane, .size = 4, .access = ACCESS_READ, .reads = IMPLICIT_M0);
OPERATION(lds_append, count_lanes, .size = 4, .access = ACCESS_ATOMIC, .combine = add,
          .reads = IMPLICIT_M0);
OPERATION(lds_consume, count_lanes, .size = 4, .access = ACCESS_ATOMIC, .combine = subtract,
          .reads = IMPLICIT_M0);
