#include "softgpu/sanitizer/smear.h"

bool smears_elements(const Op *op)
{
    Type type = op->operation->result;
    return op->kind == OP_MATRIX || type_has_mode(type) || type == TYPE_BF16 ||
           type == TYPE_BF16_PAIR;
}

static bool has_halves(const Op *op)
{
    if (op->kind == OP_MATRIX)
        return op->matrix.shape.sum == OF_F16 || op->matrix.shape.sum == OF_BF16;
    return type_is_half(op->operation->result) || type_is_pair(op->operation->result);
}

/* From the lowest to the highest. */
static uint32_t span(uint32_t bits)
{
    return UINT32_MAX >> __builtin_clz(bits) & UINT32_MAX << __builtin_ctz(bits);
}

static uint32_t smear_element(const Op *op, Changes changes, uint32_t element)
{
    uint32_t changed = changes.changed & element;
    if (op->kind == OP_MATRIX)
        return changed ? element : 0;
    if (smears_elements(op))
        return changed & ~changes.moved ? element : 0;
    return changed & ~changes.bitwise ? span(changed) : 0;
}

uint32_t smear(const Op *op, Changes changes, uint32_t written)
{
    if (!has_halves(op))
        return changes.changed | smear_element(op, changes, written);
    return changes.changed | smear_element(op, changes, written & 0xffff) |
           smear_element(op, changes, written & 0xffff0000);
}
