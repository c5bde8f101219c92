#include "softgpu/isa/run.h"

#include "softgpu/isa/operations.h"
#include "softgpu/isa/registers.h"
#include "softgpu/isa/stray.h"
#include "softgpu/isa/vector/fill.h"

/* Makes an indexed op that is beyond the allotment read v0, if it is a plain move and only its
 * source has strayed. Returns the register that it was to read, or 0. */
static unsigned redirect_stray(Op *op, const Op *decoded)
{
    enum { DESTINATION, SOURCE };
    if (op->instruction->operation != &vector_move_32 || op->traits & PACKED ||
        op->sources[0].kind != SOURCE_VECTOR || op->operands[SOURCE].file != FILE_VGPR ||
        !registers_are_allotted(decoded))
        return 0;
    unsigned number = op->sources[0].index;
    Op move = *op;
    move.execute = op->operation->execute;
    move.sources[0].index = move.operands[SOURCE].index = 0;
    if (!registers_are_allotted(&move))
        return 0;
    *op = move;
    return number;
}

static inline Op *execute_watched(Wave *wave, Op *op)
{
    /* Such an op only stops the wave, and its operands may be anywhere. */
    if (op->kind == OP_STOP || op->execute == registers_stop_unallotted)
        return op->execute(wave, op);
    OBSERVE(wave->observer, instruction, wave, op);
    if (wave->stray_count && !stray_follow(wave, op))
        return NULL;
    return op->execute(wave, op);
}

__attribute__((noinline)) static Op *execute_indexed(Wave *wave, Op *decoded)
{
    Op op = *decoded;
    registers_index(&op, wave->scalar[SGPR_M0]);
    unsigned stray = registers_are_allotted(&op) ? 0 : redirect_stray(&op, decoded);
    Op *next = execute_watched(wave, &op);
    if (next && stray)
        stray_note(wave, decoded, FILE_VGPR, op.destination, 1, stray);
    /* An indexed op neither jumps nor pauses. */
    return next ? decoded + 1 : NULL;
}

Op *wave_step(Wave *wave, Op *op)
{
    if (wave->ramps)
        ramps_fill(wave, wave->ramps);
    if (wave->mode & MODE_SKIPS_VECTORS && op->kind > OP_SCALAR && op->kind != OP_SCALAR_MEMORY)
        return op + 1;
    return registers_are_indexed(wave, op) ? execute_indexed(wave, op) : execute_watched(wave, op);
}

/* Four at a time, so that the limit costs little and each call has its own history for the host. */
static inline Op *execute_many(Wave *wave, Op *op, uint32_t *count, uint32_t limit)
{
    do {
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++) {
            op = op->execute(wave, op);
            ++*count;
            if (!op)
                return NULL;
        }
    } while (*count < limit);
    return op;
}

static Op *execute_observed(Wave *wave, Op *op, uint32_t *count, uint32_t limit)
{
    static const uint64_t everything = UINT64_MAX;
    const uint64_t *interests = wave->workgroup->interests;
    const uint64_t *interest = interests ? &interests[wave->index] : &everything;
    do
        op = op->signature & *interest ? wave_step(wave, op) : op->execute(wave, op);
    while (++*count < limit && op);
    return op;
}

uint32_t wave_run(Wave *wave, uint32_t limit)
{
    uint32_t count = 0;
    while (wave->state == WAVE_READY && count < limit) {
        Op *op = wave->next;
        if (wave->stray_count || wave->mode & (MODE_INDEXED | MODE_SKIPS_VECTORS)) {
            op = wave_step(wave, op);
            count++;
        } else if (wave->observer) {
            op = execute_observed(wave, op, &count, limit);
        } else {
            op = execute_many(wave, op, &count, limit);
        }
        if (op)
            wave->next = op;
    }
    return count;
}
