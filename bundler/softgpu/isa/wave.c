#include "softgpu/isa/wave.h"

#include <stdio.h>

enum { SPIN_LIMIT = 1 << 16, SAME_READ_AGAIN = SPIN_LIMIT / 16 };

static bool is_usual(uint32_t mode, unsigned round, unsigned denormal)
{
    return (mode >> round & 3) == 0 &&
           (mode >> denormal & 3) == (DENORMAL_INPUTS | DENORMAL_OUTPUTS);
}

void wave_set_size(Wave *wave, unsigned size)
{
    wave->size = (uint8_t)size;
    wave->lanes = first_lanes(size);
}

void wave_set_mode(Wave *wave, uint32_t mode)
{
    wave->mode = mode;
    wave->slow_reasons = SLOW_MODIFIED;
    if (!is_usual(mode, MODE_ROUND_SINGLE, MODE_DENORMAL_SINGLE))
        wave->slow_reasons |= SLOW_SINGLE_MODE;
    if (!is_usual(mode, MODE_ROUND_DOUBLE, MODE_DENORMAL_DOUBLE) || mode & MODE_F16_SATURATES)
        wave->slow_reasons |= SLOW_DOUBLE_MODE;
    if (!(mode & MODE_IEEE))
        wave->slow_reasons |= SLOW_NOT_IEEE;
}

Op *wave_pause(Wave *wave, Op *op, WaveState state)
{
    wave->state = state;
    wave->next = op + 1;
    return NULL;
}

bool wave_spins_too_long(Wave *wave, uint32_t amount)
{
    wave->spin += amount;
    if (wave->spin < SPIN_LIMIT)
        return false;
    wave->spin = 0;
    return true;
}

Op *wave_poll(Wave *wave, Op *op, uint64_t digest)
{
    bool same = digest == op->memory.polled;
    op->memory.polled = digest;
    if (wave_spins_too_long(wave, same ? SAME_READ_AGAIN : 1))
        return wave_pause(wave, op, WAVE_WAITING);
    return op + 1;
}

/* Gives the packed ids of `count` of the wave's work-items, `step` apart. That divides a line. */
static inline void list_work_items(const Wave *wave, unsigned axes, uint32_t step, unsigned count,
                                   uint32_t *ids)
{
    const uint32_t *size = wave->workgroup->size;
    const uint32_t wanted = axes >= 3 ? UINT32_MAX : (1U << 10 * axes) - 1;
    const uint32_t first = wave->index * wave->size;
    uint32_t x = first;
    uint32_t y = 0;
    uint32_t z = 0;
    if (first >= size[0]) {
        x = first % size[0];
        y = first / size[0] % size[1];
        z = first / size[0] / size[1];
    }
#pragma GCC unroll 4
    for (unsigned i = 0; i < count; i++) {
        ids[i] = (x | y << 10 | z << 20) & wanted;
        x += step;
        if (x == size[0]) {
            x = 0;
            if (++y == size[1])
                y = 0, z++;
        }
    }
}

void wave_pack_work_item_ids(Wave *wave, unsigned axes, unsigned index)
{
    if (wave->workgroup->size[0] % RAMP_LANES != 0) {
        list_work_items(wave, axes, 1, wave->size, wave->vector[index].lane);
        wave->ramps &= ~(UINT64_C(1) << index);
        return;
    }
    uint32_t ids[4];
    list_work_items(wave, axes, RAMP_LANES, COUNT_OF(ids), ids);
    const uint32_t *upper = wave->size == WAVE_SIZE_LIMIT ? &ids[2] : ids;
    wave->ends[index] =
        (Ends){ids[0], ids[0], ids[1], ids[1], upper[0], upper[0], upper[1], upper[1]} + RAMP_ENDS;
    wave->ramps |= UINT64_C(1) << index;
}

static void name_work_item(const Wave *wave, unsigned lane, Stop *stop)
{
    const Workgroup *workgroup = wave->workgroup;
    uint32_t rest = wave->index * wave->size + lane;
    for (unsigned axis = 0; axis < 3; axis++) {
        stop->workgroup[axis] = workgroup->id[axis];
        stop->work_item[axis] = rest % workgroup->size[axis];
        rest /= workgroup->size[axis];
    }
}

Op *wave_stop(Wave *wave, const Op *op, StopKind kind, const char *detail)
{
    Stop *stop = wave->workgroup->stop;
    *stop = (Stop){.kind = kind, .pc = op->pc};
    snprintf(stop->detail, sizeof stop->detail, "%s", detail ? detail : "");
    if (op->instruction)
        instruction_name(wave->workgroup->set, op->encoding, op->opcode, stop->mnemonic);
    for (unsigned i = 0; i < COUNT_OF(stop->words); i++) {
        uint64_t address = op->pc + 4 * i;
        if (memory_find_range(wave->workgroup->memory, address, 4))
            memcpy(&stop->words[i], pointer_to(address), 4);
    }
    name_work_item(wave, first_lane(wave_exec(wave)), stop);
    wave->state = WAVE_STOPPED;
    return NULL;
}

Op *wave_fault(Wave *wave, const Op *op, Fault fault)
{
    wave_stop(wave, op, STOP_FAULT, fault.detail);
    Stop *stop = wave->workgroup->stop;
    stop->space = fault.space;
    stop->access = fault.access;
    stop->address = fault.address;
    stop->size = fault.size;
    name_work_item(wave, fault.lane, stop);
    return NULL;
}
