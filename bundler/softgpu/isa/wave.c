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

void wave_pack_work_item_ids(const Wave *wave, unsigned axes, Row *row)
{
    const uint32_t *size = wave->workgroup->size;
    uint32_t lanes = wave->size;
    uint32_t wanted = axes >= 3 ? UINT32_MAX : (1U << 10 * axes) - 1;
    uint32_t first = wave->index * lanes;
    uint32_t x = first;
    uint32_t y = 0;
    uint32_t z = 0;
    if (first >= size[0]) {
        x = first % size[0];
        y = first / size[0] % size[1];
        z = first / size[0] / size[1];
    }
    if (size[0] - x >= lanes) {
        /* The usual case, as a loop of fixed length that becomes vector code. */
#pragma GCC unroll 16
        for (uint32_t lane = 0; lane < WAVE_SIZE_LIMIT; lane++)
            row->lane[lane] = ((x | y << 10 | z << 20) & wanted) + lane;
        return;
    }
    for (unsigned lane = 0; lane < lanes;) {
        uint32_t run = size[0] - x < lanes - lane ? size[0] - x : lanes - lane;
        uint32_t start = (x | y << 10 | z << 20) & wanted;
        for (uint32_t i = 0; i < run; i++)
            row->lane[lane++] = start + i;
        x = 0;
        if (++y == size[1])
            y = 0, z++;
    }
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
