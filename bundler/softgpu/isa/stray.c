#include "softgpu/isa/stray.h"

#include "softgpu/isa/operations.h"
#include "softgpu/isa/registers.h"

static Stray *stray_in(Wave *wave, RegisterFile file, unsigned index)
{
    return &wave->strays[file == FILE_SGPR ? index : SGPR_COUNT + SPARE_REGISTERS + index];
}

static void set(Wave *wave, RegisterFile file, unsigned index, Stray value)
{
    Stray *stray = stray_in(wave, file, index);
    uint64_t written = file == FILE_SGPR ? ALL_LANES : wave_exec(wave);
    wave->stray_count -= stray->lanes != 0;
    uint64_t lanes = (stray->lanes & ~written) | (value.lanes & written);
    if (value.lanes & written)
        *stray = value;
    stray->lanes = lanes;
    wave->stray_count += lanes != 0;
}

void stray_note(Wave *wave, const Op *op, RegisterFile file, unsigned index, unsigned count,
                uint64_t number)
{
    if (wave->stray_count == 0)
        memset(wave->strays, 0, sizeof wave->strays);
    for (unsigned i = 0; i < count; i++)
        set(wave, file, index + i, (Stray){ALL_LANES, op, number + i});
}

/* The lanes in which the result depends on that source. */
static uint64_t lanes_using(const Wave *wave, const Op *op, unsigned slot)
{
    const Operation *operation = op->instruction->operation;
    if (operation == &vector_choose) {
        uint64_t mask = wave_read(wave, &op->sources[2], 2);
        return slot == 0 ? ~mask : mask;
    }
    if (operation == &scalar_select_32 || operation == &scalar_select_64)
        return wave->scc == (slot == 0) ? ALL_LANES : 0;
    return ALL_LANES;
}

static Stray read_by(Wave *wave, const Op *op)
{
    Stray read = {0};
    for (const Operand *each = op->operands; each < op->operands + op->operand_count; each++) {
        for (unsigned i = 0; each->use == USE_READ && each->file != FILE_SCC && i < each->count;
             i++) {
            Stray stray = *stray_in(wave, each->file, each->index + i);
            stray.lanes &= lanes_using(wave, op, each->slot);
            if (stray.lanes)
                read = (Stray){read.lanes | stray.lanes, stray.move, stray.number};
        }
    }
    return read;
}

bool stray_follow(Wave *wave, const Op *op)
{
    Stray read = read_by(wave, op);
    if (op->kind >= OP_SCALAR_MEMORY &&
        read.lanes & (op->kind == OP_SCALAR_MEMORY ? ALL_LANES : wave_exec(wave))) {
        registers_fault(wave, read.move, read.move->kind == OP_SCALAR ? FILE_SGPR : FILE_VGPR,
                        read.number, 1);
        return false;
    }
    for (const Operand *each = op->operands; each < op->operands + op->operand_count; each++) {
        /* A mask is not followed: what discards it may be any logic. */
        bool is_mask = each->file == FILE_SGPR &&
                       (op->kind != OP_SCALAR || each->index >= op->allotment.first_special);
        for (unsigned i = 0; each->use & USE_WRITE && each->file != FILE_SCC && i < each->count;
             i++)
            set(wave, each->file, each->index + i, is_mask ? (Stray){0} : read);
    }
    return true;
}
