#include "softgpu/isa/run.h"

#include "softgpu/isa/registers.h"

/* One instruction, with all that most waves never need. No instruction can bypass it. */
static Op *step(Wave *wave, Op *decoded)
{
    Op indexed;
    Op *op = decoded;
    if (wave->mode & MODE_INDEXED && (op->kind == OP_VECTOR || op->kind == OP_MATRIX)) {
        indexed = *decoded;
        registers_index(&indexed, wave->scalar[SGPR_M0]);
        op = &indexed;
    }
    if (op->kind != OP_STOP)
        OBSERVE(wave->observer, instruction, wave, op);
    Op *next = op->execute(wave, op);
    /* Such an op neither jumps nor pauses. */
    return next && op == &indexed ? decoded + 1 : next;
}

uint32_t wave_run(Wave *wave, uint32_t limit)
{
    uint32_t count = 0;
    while (wave->state == WAVE_READY && count < limit) {
        Op *op = wave->next;
        if (wave->observer || wave->mode & MODE_INDEXED) {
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
