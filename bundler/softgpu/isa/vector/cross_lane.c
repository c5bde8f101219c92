/* Moves between lanes and registers. DPP is a modifier, and so in alu.c. */
#include "softgpu/isa/number.h"
#include "softgpu/isa/vector/path.h"
#include "softgpu/isa/vector/row.h"

static uint32_t lane_value(const Wave *wave, const Source *source, unsigned lane)
{
    if (source->kind == SOURCE_VECTOR)
        return wave->vector[source->index].lane[lane];
    return (uint32_t)wave_read(wave, source, 1);
}

static unsigned chosen_lane(const Wave *wave, const Op *op)
{
    return lane_value(wave, &op->sources[1], 0) & (wave->size - 1U);
}

static Op *read_first_lane(Wave *wave, Op *op)
{
    wave->scalar[op->destination] = lane_value(wave, &op->sources[0], first_lane(wave_exec(wave)));
    return op + 1;
}

static Op *read_lane(Wave *wave, Op *op)
{
    wave->scalar[op->destination] = lane_value(wave, &op->sources[0], chosen_lane(wave, op));
    return op + 1;
}

static Op *write_lane(Wave *wave, Op *op)
{
    unsigned lane = chosen_lane(wave, op);
    wave->vector[op->destination].lane[lane] = lane_value(wave, &op->sources[0], lane);
    return op + 1;
}

/* Gives `lane` the value that lane `other` has in `from`, under DPP's rules for inactive lanes. */
static void take_lane(const Wave *wave, const Op *op, Row *to, unsigned lane, const Row *from,
                      unsigned other)
{
    const Dpp *dpp = &op->vector.dpp;
    bool found = dpp->fetch_inactive || has_lane(wave_exec(wave), other);
    if (has_lane(wave_exec(wave), lane) && (found || dpp->zero_missing))
        to->lane[lane] = found ? from->lane[other] : 0;
}

/* Each lane of the source that lacks the bit `step` trades with the destination's that has it. */
static Op *swap_across(Wave *wave, Op *op, unsigned step)
{
    Row *source = &wave->vector[op->sources[0].index];
    Row *destination = &wave->vector[op->destination];
    const Row given = *source;
    EACH_LANE(lane) {
        if (lane & step)
            continue;
        take_lane(wave, op, source, lane, destination, lane + step);
        take_lane(wave, op, destination, lane + step, &given, lane);
    }
    return op + 1;
}

static Op *swap_registers(Wave *wave, Op *op)
{
    return swap_across(wave, op, 0);
}

static Op *swap_quarters(Wave *wave, Op *op)
{
    return swap_across(wave, op, 16);
}

static Op *swap_halves(Wave *wave, Op *op)
{
    return swap_across(wave, op, 32);
}

/* Each active lane takes the value of the lane that it names, or zero if that one is inactive. */
static Op *pull(Wave *wave, Op *op, const Row *values, const Row *lanes)
{
    Row offered = {0};
    Row result;
    row_merge(&offered, values, wave_exec(wave));
    EACH_LANE(lane)
        result.lane[lane] = offered.lane[lanes->lane[lane] % WAVE_SIZE_LIMIT];
    row_merge(&wave->vector[op->destination], &result, wave_exec(wave));
    return op + 1;
}

static uint32_t addressed_lane(const Wave *wave, const Op *op, unsigned lane)
{
    return (wave->vector[op->memory.address].lane[lane] + (uint32_t)op->immediate) / 4 &
           (wave->size - 1U);
}

static Op *permute_backward(Wave *wave, Op *op)
{
    Row lanes;
    EACH_LANE(lane)
        lanes.lane[lane] = addressed_lane(wave, op, lane);
    return pull(wave, op, &wave->vector[op->memory.data[0]], &lanes);
}

static Op *permute_forward(Wave *wave, Op *op)
{
    Row result = {0};
    EACH_LANE(lane) {
        if (has_lane(wave_exec(wave), lane))
            result.lane[addressed_lane(wave, op, lane)] =
                wave->vector[op->memory.data[0]].lane[lane];
    }
    row_merge(&wave->vector[op->destination], &result, wave_exec(wave));
    return op + 1;
}

/* Within 32 lanes. */
static uint32_t swizzled_lane(uint32_t pattern, uint32_t lane)
{
    enum { QUADS = 0x8000, ROTATION = 0xc000, BUTTERFLY = 0xe000, RIGHTWARD = 1 << 10 };
    uint32_t kept = pattern & 31;
    uint32_t second = pattern >> 5 & 31;
    if (pattern >= BUTTERFLY)
        return reverse_bits(lane) >> 27 >> count_ones(kept) | (lane & kept);
    if (pattern >= ROTATION)
        return (lane & kept) | ((pattern & RIGHTWARD ? lane - second : lane + second) & ~kept);
    if (pattern >= QUADS)
        return (lane & ~3U) | (pattern >> 2 * (lane & 3) & 3);
    return ((lane & kept) | second) ^ pattern >> 10;
}

static Op *swizzle(Wave *wave, Op *op)
{
    Row lanes;
    EACH_LANE(lane)
        lanes.lane[lane] = (lane & 32) | swizzled_lane((uint32_t)op->immediate, lane % 32) % 32;
    return pull(wave, op, &wave->vector[op->memory.address], &lanes);
}

OPERATION(lanes_read_first_lane, read_first_lane, TYPE_U32, {TYPE_U32});
OPERATION(lanes_read_lane, read_lane, TYPE_U32, {TYPE_U32, TYPE_U32});
OPERATION(lanes_write_lane, write_lane, TYPE_U32, {TYPE_U32, TYPE_U32});
OPERATION(lanes_swap_registers, swap_registers, TYPE_U32, {TYPE_U32});
OPERATION(lanes_swap_quarters, swap_quarters, TYPE_U32, {TYPE_U32});
OPERATION(lanes_swap_halves, swap_halves, TYPE_U32, {TYPE_U32});
OPERATION(lanes_swizzle, swizzle, .size = 4);
OPERATION(lanes_permute_forward, permute_forward, .size = 4, .data_count = 1);
OPERATION(lanes_permute_backward, permute_backward, .size = 4, .data_count = 1);
