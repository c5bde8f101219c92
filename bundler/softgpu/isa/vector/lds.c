/* The addresses of LDS instructions, and those that have a way of their own with them. */
#include "softgpu/isa/number.h"
#include "softgpu/isa/vector/move.h"

/* The instruction's offset for the first access, or for the second of two. */
static uint32_t offset_of(const Op *op, unsigned access)
{
    const uint32_t offsets = (uint32_t)op->immediate;
    const uint32_t unit = op->operation->size * (op->traits & TIMES_64 ? 64U : 1U);
    return op->traits & TWICE ? (offsets >> 8 * access & 0xff) * unit : offsets;
}

static void turn_to_second(Move *move)
{
    move->loaded += move->size / 4;
    move->data[0] = move->data[1];
}

__attribute__((noinline)) static Op *transfer_by_rows(Wave *wave, Op *op)
{
    ramps_give_up(wave, op);
    Move move;
    move_start(&move, wave, op);
    const Row *own = &wave->vector[op->memory.address];
    const bool twice = op->traits & TWICE;
    if (twice) {
        if ((unsigned)(op->memory.address - op->destination) < move.size / 4)
            move_hold_back(&move);
        if (!move_in_lds(&move, offset_of(op, 0), own, wave_exec(wave)))
            return NULL;
        turn_to_second(&move);
    }
    const bool moved = move_in_lds(&move, offset_of(op, twice), own, wave_exec(wave));
    return moved ? move_finish(&move) : NULL;
}

static Window window_of(const Wave *wave, const Op *op)
{
    return (Window){wave->workgroup->lds, wave->workgroup->lds_size - op->operation->size};
}

__attribute__((noinline)) static Op *transfer_by_ramps(Wave *wave, Op *op)
{
    const Ends own = wave->ends[op->memory.address];
    ramps_give_way(wave, op);
    Move move;
    move_start(&move, wave, op);
    for (unsigned access = 0; access <= !!(op->traits & TWICE); access++) {
        if (access > 0)
            turn_to_second(&move);
        const Ends offsets = own + offset_of(op, access);
        if (!move_along(&move, SPACE_LDS, window_of(wave, op), &offsets))
            return NULL;
    }
    return move_finish(&move);
}

static Op *transfer(Wave *wave, Op *op)
{
    if (!addresses_are_ramps(wave, op) || wave->workgroup->lds_size < op->operation->size)
        return transfer_by_rows(wave, op);
    const Window window = window_of(wave, op);
    const Ends own = wave->ends[op->memory.address];
    const Ends first = own + offset_of(op, 0);
    const Ends second = own + offset_of(op, 1);
    if (!ends_are_zero(ends_beyond(first, window.last) | ends_beyond(second, window.last)))
        return transfer_by_rows(wave, op);
    /* The two have the same steps, so the second is as plain as the first. */
    if (!move_plainly(wave, op, 0, SPACE_LDS, window.base, &first) ||
        (op->traits & TWICE && !move_plainly(wave, op, 1, SPACE_LDS, window.base, &second)))
        return transfer_by_ramps(wave, op);
    wave->ramps &= ~op->ramps.others;
    return op + 1;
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
