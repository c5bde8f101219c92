/* Moves between lanes and registers. DPP is a modifier, and so in alu.c. */
#include "softgpu/isa/vector/gather.h"
#include "softgpu/isa/vector/path.h"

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

/* Gives each of `taking` the value in the lane that it names, or zero if that one does not offer.
 */
static void take(const Wave *wave, Row *to, const Row *values, const Row *lanes, uint64_t offering,
                 uint64_t taking)
{
    Row offered;
    if (offering != wave->lanes) {
        row_fill(&offered, 0);
        row_merge(&offered, values, offering);
        values = &offered;
    }
    Row offsets;
    Row result;
    EACH_LANE_BELOW(lane, wave->size)
        offsets.lane[lane] = 4 * (lanes->lane[lane] & (wave->size - 1U));
    row_permute(&result, values, &offsets, wave->size);
    row_merge(to, &result, taking);
}

/* The same for those of `taking` that are active, under DPP's rules for inactive lanes. */
static void take_as_dpp(const Wave *wave, const Op *op, Row *to, const Row *values,
                        const Row *lanes, uint64_t taking)
{
    const Dpp *dpp = &op->vector.dpp;
    const uint64_t offering = dpp->fetch_inactive ? wave->lanes : wave_exec(wave);
    for (unsigned lane = 0; offering != wave->lanes && !dpp->zero_missing && lane < wave->size;
         lane++)
        taking &= ~((uint64_t)!has_lane(offering, lanes->lane[lane]) << lane);
    take(wave, to, values, lanes, offering, taking & wave_exec(wave));
}

/* Each lane of the source that lacks the bit `step` trades with the destination's that has it. */
static Op *swap_across(Wave *wave, Op *op, unsigned step)
{
    Row *source = &wave->vector[op->sources[0].index];
    Row *destination = &wave->vector[op->destination];
    const Row given = *source;
    const uint64_t lacking = ALL_LANES / ((UINT64_C(1) << step) + (step > 0));
    Row partners;
    EACH_LANE(lane)
        partners.lane[lane] = lane ^ step;
    take_as_dpp(wave, op, source, destination, &partners, lacking);
    take_as_dpp(wave, op, destination, &given, &partners, lacking << step);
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

static Op *swap_16(Wave *wave, Op *op)
{
    Row *source = &wave->vector[op->sources[0].index];
    Row *destination = &wave->vector[op->destination];
    unsigned from = op->sources[0].part == PART_HIGH ? 16 : 0;
    unsigned to = op->vector.part == PART_HIGH ? 16 : 0;
    for (uint64_t lanes = wave_exec(wave); lanes; lanes &= lanes - 1) {
        unsigned lane = first_lane(lanes);
        uint32_t difference = (source->lane[lane] >> from ^ destination->lane[lane] >> to) & 0xffff;
        source->lane[lane] ^= difference << from;
        destination->lane[lane] ^= difference << to;
    }
    return op + 1;
}

/* Each lane picks from a row of 16: its own, or with `across` 16 the one beside it. Its four bits
 * are in its second source if that is the last, and otherwise at its place in the two scalars. */
static Op *pick(Wave *wave, Op *op, unsigned across)
{
    const Source *sources = op->sources;
    const bool each = sources[2].kind == SOURCE_NONE;
    Row spare[2][2];
    const Row *low = source_rows(wave, &sources[1], spare[0]);
    const Row *high = each ? low : source_rows(wave, &sources[2], spare[1]);
    Row lanes;
    EACH_LANE(lane) {
        uint32_t choices = lane & 8 ? high->lane[lane] : low->lane[lane];
        lanes.lane[lane] = ((lane & ~15U) ^ across) | (choices >> (each ? 0 : 4 * (lane % 8)) & 15);
    }
    take_as_dpp(wave, op, &wave->vector[op->destination], &wave->vector[sources[0].index], &lanes,
                ALL_LANES);
    return op + 1;
}

static Op *pick_in_row(Wave *wave, Op *op)
{
    return pick(wave, op, 0);
}

static Op *pick_across_rows(Wave *wave, Op *op)
{
    return pick(wave, op, 16);
}

static Op *pull(Wave *wave, Op *op, const Row *values, const Row *lanes, uint64_t offering)
{
    take(wave, &wave->vector[op->destination], values, lanes, offering, wave_exec(wave));
    return op + 1;
}

/* A wave of 32 has no other half, and does nothing. */
static Op *from_other_half(Wave *wave, Op *op)
{
    if (wave->size == 32)
        return op + 1;
    Row lanes;
    EACH_LANE(lane)
        lanes.lane[lane] = lane ^ 32;
    return pull(wave, op, &wave->vector[op->sources[0].index], &lanes, ALL_LANES);
}

/* Among the `reach` lanes around its own. */
static uint32_t addressed_lane(const Wave *wave, const Op *op, unsigned lane, unsigned reach)
{
    uint32_t named = (wave->vector[op->memory.address].lane[lane] + (uint32_t)op->immediate) / 4;
    return (lane & -reach) | (named & (reach - 1));
}

static Op *gather(Wave *wave, Op *op, unsigned reach, uint64_t offering)
{
    Row lanes;
    EACH_LANE(lane)
        lanes.lane[lane] = addressed_lane(wave, op, lane, reach);
    return pull(wave, op, &wave->vector[op->memory.data[0]], &lanes, offering);
}

static Op *scatter(Wave *wave, Op *op, unsigned reach)
{
    Row result = {0};
    EACH_LANE(lane) {
        if (has_lane(wave_exec(wave), lane))
            result.lane[addressed_lane(wave, op, lane, reach)] =
                wave->vector[op->memory.data[0]].lane[lane];
    }
    row_merge(&wave->vector[op->destination], &result, wave_exec(wave));
    return op + 1;
}

static Op *permute_backward(Wave *wave, Op *op)
{
    return gather(wave, op, wave->size, wave_exec(wave));
}

static Op *permute_backward_in_halves(Wave *wave, Op *op)
{
    return gather(wave, op, 32, wave_exec(wave));
}

static Op *permute_backward_from_any(Wave *wave, Op *op)
{
    return gather(wave, op, wave->size, wave->lanes);
}

static Op *permute_forward(Wave *wave, Op *op)
{
    return scatter(wave, op, wave->size);
}

static Op *permute_forward_in_halves(Wave *wave, Op *op)
{
    return scatter(wave, op, 32);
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
    return pull(wave, op, &wave->vector[op->memory.address], &lanes, wave_exec(wave));
}

OPERATION(lanes_read_first_lane, read_first_lane, TYPE_U32, {TYPE_U32});
OPERATION(lanes_read_lane, read_lane, TYPE_U32, {TYPE_U32, TYPE_U32});
OPERATION(lanes_write_lane, write_lane, TYPE_U32, {TYPE_U32, TYPE_U32});
OPERATION(lanes_swap_registers, swap_registers, TYPE_U32, {TYPE_U32});
OPERATION(lanes_swap_quarters, swap_quarters, TYPE_U32, {TYPE_U32});
OPERATION(lanes_swap_halves, swap_halves, TYPE_U32, {TYPE_U32});
OPERATION(lanes_swap_16, swap_16, TYPE_U16, {TYPE_U16});
OPERATION(lanes_pick_in_row, pick_in_row, TYPE_U32, {TYPE_U32, TYPE_U32, TYPE_U32});
OPERATION(lanes_pick_across_rows, pick_across_rows, TYPE_U32, {TYPE_U32, TYPE_U32, TYPE_U32});
OPERATION(lanes_pick_in_row_each, pick_in_row, TYPE_U32, {TYPE_U32, TYPE_U32});
OPERATION(lanes_pick_across_rows_each, pick_across_rows, TYPE_U32, {TYPE_U32, TYPE_U32});
OPERATION(lanes_from_other_half, from_other_half, TYPE_U32, {TYPE_U32});
OPERATION(lanes_swizzle, swizzle, .size = 4);
OPERATION(lanes_permute_forward, permute_forward, .size = 4, .data_count = 1);
OPERATION(lanes_permute_backward, permute_backward, .size = 4, .data_count = 1);
OPERATION(lanes_permute_forward_in_halves, permute_forward_in_halves, .size = 4, .data_count = 1);
OPERATION(lanes_permute_backward_in_halves, permute_backward_in_halves, .size = 4, .data_count = 1);
OPERATION(lanes_permute_backward_from_any, permute_backward_from_any, .size = 4, .data_count = 1);
