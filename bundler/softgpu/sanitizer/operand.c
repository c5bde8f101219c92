#include "softgpu/sanitizer/operand.h"

#include "softgpu/isa/grid.h"

#define LOW_BITS UINT32_C(0xffff)
#define HIGH_BITS UINT32_C(0xffff0000)

unsigned operand_relative_register(const Wave *wave, const Op *op, const Operand *operand)
{
    const Operation *operation = op->instruction->operation;
    bool from = operation == &scalar_from_relative_32 || operation == &scalar_from_relative_64;
    bool to = operation == &scalar_to_relative_32 || operation == &scalar_to_relative_64;
    bool is_destination = operand->use == USE_WRITE;
    uint32_t m0 = wave->scalar[SGPR_M0];
    uint64_t moved = operand->index;
    if (operation == &scalar_both_relative)
        moved += (is_destination ? m0 >> 16 : m0) & 0x3ff;
    else if (is_destination ? to : from)
        moved += m0;
    return moved + operand->count <= op->allotment.sgprs ? (unsigned)moved : operand->index;
}

bool op_only_moves_lanes(const Op *op)
{
    const Operation *operation = op->instruction->operation;
    return operation == &lanes_swizzle || operation == &lanes_permute_forward ||
           operation == &lanes_permute_forward_in_halves || operation == &lanes_permute_backward ||
           operation == &lanes_permute_backward_in_halves ||
           operation == &lanes_permute_backward_from_any;
}

uint64_t operand_lanes(const Wave *wave, const Op *op)
{
    const Operation *operation = op->instruction->operation;
    if (op->kind == OP_MATRIX || operation == &lanes_from_other_half ||
        operation == &lanes_permute_backward_from_any)
        return wave->lanes;
    if (op->kind != OP_VECTOR)
        return wave_exec(wave);
    if (operation == &lanes_read_first_lane)
        return UINT64_C(1) << first_lane(wave_exec(wave));
    if (operation == &lanes_read_lane || operation == &lanes_write_lane)
        return UINT64_C(1) << (wave_read(wave, &op->sources[1], 1) & (wave->size - 1U));
    return op->vector.dpp.fetch_inactive ? wave->lanes : wave_exec(wave);
}

static uint32_t part_bits(Part part)
{
    if (part >= PART_BYTE_0 && part <= PART_BYTE_3)
        return UINT32_C(0xff) << 8 * (part - PART_BYTE_0);
    if (part == PART_LOW || part == PART_LOW_TWICE)
        return LOW_BITS;
    return part == PART_HIGH || part == PART_HIGH_TWICE ? HIGH_BITS : UINT32_MAX;
}

uint32_t source_bits(const Source *source)
{
    bool is_half = type_is_half(source->type) || source->modifiers & MODIFY_WIDEN;
    return source->part == PART_WHOLE && is_half ? LOW_BITS : part_bits(source->part);
}

static uint32_t arithmetic_bits(const Op *op, const Operand *operand)
{
    const VectorFields *vector = &op->vector;
    if (operand->use & USE_WRITE)
        return vector->rest == REST_KEPT ? part_bits(vector->part) : UINT32_MAX;
    uint32_t bits = 0;
    for (unsigned i = 0; i < 6; i++) {
        const Source *source = i < 3 ? &op->sources[i] : &vector->high[i - 3];
        if (source->kind == SOURCE_VECTOR && source->index == operand->index)
            bits |= source_bits(source);
    }
    return bits ? bits : UINT32_MAX;
}

static uint32_t transfer_bits(const Wave *wave, const Op *op, const Operand *operand)
{
    uint32_t half = op->traits & HIGH_HALF ? HIGH_BITS : LOW_BITS;
    if (operand->slot != SLOT_DESTINATION)
        return operand->slot > 0 && op->operation->size < 4 ? half : UINT32_MAX;
    bool keeps_half = op->traits & (LOW_HALF | HIGH_HALF) && wave->workgroup->grid->sramecc_off;
    return keeps_half ? half : UINT32_MAX;
}

uint32_t operand_bits(const Wave *wave, const Op *op, const Operand *operand)
{
    if (operand->file == FILE_SGPR || operand->file == FILE_SCC || op->kind == OP_MATRIX)
        return UINT32_MAX;
    if (op->kind != OP_VECTOR)
        return transfer_bits(wave, op, operand);
    return op->operation->lanes ? arithmetic_bits(op, operand) : UINT32_MAX;
}
