#include "softgpu/isa/run.h"

#include "softgpu/isa/operations.h"
#include "softgpu/isa/registers.h"
#include "softgpu/isa/stray.h"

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
    move.execute = decoded->execute;
    move.sources[0].index = move.operands[SOURCE].index = 0;
    if (!registers_are_allotted(&move))
        return 0;
    *op = move;
    return number;
}

/* One instruction, with all that most waves never need. No instruction can bypass it. */
static Op *step(Wave *wave, Op *decoded)
{
    if (decoded->kind == OP_STOP)
        return decoded->execute(wave, decoded);
    Op indexed;
    Op *op = decoded;
    unsigned stray = 0;
    if (wave->mode & MODE_INDEXED && (op->kind == OP_VECTOR || op->kind == OP_MATRIX)) {
        indexed = *decoded;
        op = &indexed;
        registers_index(op, wave->scalar[SGPR_M0]);
        if (!registers_are_allotted(op))
            stray = redirect_stray(op, decoded);
    }
    /* Such an op only stops the wave, and its operands may be anywhere. */
    if (!registers_are_allotted(op))
        return op->execute(wave, op);

    OBSERVE(wave->observer, instruction, wave, op);
    if (wave->stray_count && !stray_follow(wave, op))
        return NULL;
    Op *next = op->execute(wave, op);
    if (stray)
        stray_note(wave, decoded, FILE_VGPR, op->destination, 1, stray);
    /* An indexed op neither jumps nor pauses. */
    return next && op == &indexed ? decoded + 1 : next;
}

uint32_t wave_run(Wave *wave, uint32_t limit)
{
    uint32_t count = 0;
    while (wave->state == WAVE_READY && count < limit) {
        Op *op = wave->next;
        if (wave->observer || wave->stray_count || wave->mode & MODE_INDEXED) {
            op = step(wave, op);
            count++;
        } else {
            do
                op = op->execute(wave, op);
            while (++count < limit && op);
        }
        if (op)
            wave->next = op;
    }
    return count;
}
