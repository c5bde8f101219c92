#include "support/unit.h"

#include "support/audit.h"
#include "support/values.h"

typedef struct {
    void *start;
    size_t size;
} Place;

static Place place_of(Wave *wave, const Operand *operand)
{
    if (operand->file == FILE_SCC)
        return (Place){&wave->scc, sizeof wave->scc};
    if (operand->file == FILE_SGPR)
        return (Place){&wave->scalar[operand->index], operand->count * sizeof *wave->scalar};
    return (Place){&wave->vector[operand->index], operand->count * sizeof(Row)};
}

static void copy_operand(Wave *to, Wave *from, const Operand *operand)
{
    const Place place = place_of(to, operand);
    memcpy(place.start, place_of(from, operand).start, place.size);
}

static bool reads_clock(const Op *op, const char *mnemonic)
{
    enum { SHADER_CYCLES = 29 };
    return matches(mnemonic, "s_getreg_b32") && op->immediate % 64 >= SHADER_CYCLES;
}

void audit_operands(const Wave *wave, const Op *op, const char *mnemonic)
{
    static Wave before, whole, sparse;
    if (op->kind > OP_MATRIX || matches(mnemonic, "s_@(sendmsg*|trap|movrel*|barrier_signal*)") ||
        reads_clock(op, mnemonic))
        return;
    before = whole = sparse = *wave;
    whole.observer = sparse.observer = NULL;
    sparse.scc = !wave->scc;
    for (size_t i = 0; i < SGPR_ZERO; i++)
        sparse.scalar[i] = wave->scalar[i] ? 0 : UINT32_MAX;
    memset(sparse.vector, 0x3d, sizeof sparse.vector);
    for (const Operand *each = op->operands; each < op->operands + op->operand_count; each++) {
        /* What is written in a vector register shows through its inactive lanes. */
        if (each->use & USE_READ || each->file == FILE_VGPR || each->file == FILE_AGPR)
            copy_operand(&sparse, &before, each);
    }

    Op copy = *op;
    const Op *next = copy.execute(&whole, &copy);
    bool same = copy.execute(&sparse, &copy) == next;
    for (const Operand *each = op->operands; each < op->operands + op->operand_count; each++) {
        if (!(each->use & USE_WRITE) || whole.state == WAVE_STOPPED)
            continue;
        const Place place = place_of(&whole, each);
        same &= memcmp(place.start, place_of(&sparse, each).start, place.size) == 0;
        copy_operand(&before, &whole, each);
    }
    if (!same)
        fail_msg("%s reads a register that it does not list", mnemonic);
    if (op->kind == OP_SCALAR)
        before.vector[VGPR_TEMPORARY] = whole.vector[VGPR_TEMPORARY];
    if (before.scc != whole.scc ||
        memcmp(before.scalar, whole.scalar, SGPR_NULL * sizeof *whole.scalar) != 0 ||
        memcmp(before.vector, whole.vector, sizeof whole.vector) != 0)
        fail_msg("%s writes a register that it does not list", mnemonic);
}
