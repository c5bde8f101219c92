#include "softgpu/isa/decoder.h"

#include "softgpu/isa/access.h"
#include "softgpu/isa/operations.h"

uint32_t decoder_word(Decoder *decoder, unsigned index)
{
    while (decoder->word_count <= index)
        decoder->words[decoder->word_count++] = cursor_u32(&decoder->code);
    return decoder->words[index];
}

static const Operation *on_path(const Decoder *decoder, const Operation *operation)
{
    return operation_on_path(operation, decoder->set->path);
}

static const Operation *const transfers[] = {
    [OP_SCALAR_MEMORY] = &scalar_transfer,
    [OP_LDS] = &lds_transfer,
    [OP_FLAT] = &flat_transfer,
    [OP_GLOBAL] = &flat_transfer,
    [OP_SCRATCH] = &flat_transfer,
    [OP_BUFFER] = &buffer_transfer,
};

bool decoder_take_row(Decoder *decoder, OpKind kind, unsigned encoding, unsigned opcode)
{
    const Instruction *row = instruction_find(decoder->set, encoding, opcode);
    if (!row) {
        decoder->illegal = true;
        return false;
    }
    Op *op = decoder->op;
    op->instruction = row;
    op->encoding = encoding;
    op->opcode = (uint16_t)opcode;
    op->traits = row->traits;
    op->kind = kind;
    if (!row->operation) {
        decoder->unsupported = true;
        return false;
    }
    op->operation = on_path(decoder, row->operation);
    op->execute = op->operation->execute;
    if (!op->execute)
        op->execute = on_path(decoder, transfers[kind])->execute;
    if (row->operation == &control_wait_for_counters)
        memset(op->wait.limits, ANY_COUNT, sizeof op->wait.limits);
    if (kind >= OP_SCALAR_MEMORY)
        op->memory =
            (MemoryFields){.address = NO_REGISTER, .index = NO_REGISTER, .base = NO_REGISTER};
    return true;
}

static uint8_t mode_reason(Type type)
{
    if (type == TYPE_F32)
        return SLOW_SINGLE_MODE;
    return type_has_mode(type) ? SLOW_DOUBLE_MODE : 0;
}

static void note_source(Op *op, const Source *source)
{
    VectorFields *vector = &op->vector;
    vector->slow_reasons |= mode_reason(source->type);
    if (source->modifiers || source->part != PART_WHOLE)
        vector->slow_reasons |= SLOW_MODIFIED;
}

/* On a float the clamp bit bounds the result to [0, 1], and on an integer it saturates. On a
 * comparison or a conversion to an integer it only concerns exceptions. */
static void resolve_clamp(Decoder *decoder)
{
    Op *op = decoder->op;
    const Operation *operation = op->operation;
    if (!op->vector.clamp || type_is_float(operation->result))
        return;
    op->vector.clamp = false;
    if (op->instruction->saturating) {
        op->operation = on_path(decoder, op->instruction->saturating);
        op->execute = op->operation->execute;
    } else if (operation->result == TYPE_F16_PAIR || !type_is_float(operation->sources[0])) {
        decoder->unsupported |= operation->result != TYPE_MASK;
    }
}

static uint8_t result_words(const Op *op)
{
    Type type = op->operation->result;
    if (type <= TYPE_MASK)
        return 0;
    if (op->operation->runs[SLOT_DESTINATION])
        return op->operation->runs[SLOT_DESTINATION];
    return op->traits & PACKED && !type_is_half(type) ? 2 : (uint8_t)type_words(type);
}

/* A packed instruction whose encoding selects no halves works half by half, in order. */
static void spread_halves(Op *op)
{
    for (unsigned i = 0; i < 3; i++) {
        op->vector.high[i] = op->sources[i];
        op->vector.high[i].part = PART_HIGH;
    }
}

/* Applies the row's traits, and works out when the op must take the slow path. */
static void finish_vector(Decoder *decoder)
{
    Op *op = decoder->op;
    VectorFields *vector = &op->vector;
    for (uint8_t i = 0; i < 3; i++)
        op->sources[i].slot = vector->high[i].slot = i;
    if (op->traits & ACCUMULATES)
        op->sources[2] = (Source){.kind = SOURCE_VECTOR,
                                  .index = op->destination,
                                  .type = op->operation->sources[2],
                                  .part = vector->part == PART_HIGH ? PART_HIGH : PART_WHOLE,
                                  .slot = SLOT_DESTINATION};
    if (op->traits & GATHERS_PAIR) {
        vector->high[0] = op->sources[1];
        op->sources[1] = vector->high[1] = (Source){0};
    }
    if (op->traits & PACKED && vector->high[0].kind == SOURCE_NONE)
        spread_halves(op);
    if (op->traits & KEEPS_HALF && vector->part == PART_WHOLE)
        vector->part = PART_LOW, vector->rest = REST_KEPT;
    if (op->instruction->variants)
        op->immediate = op->opcode - op->instruction->opcode;
    resolve_clamp(decoder);
    vector->words = result_words(op);
    vector->gives_mask = op->operation->carries || op->operation->result == TYPE_MASK;

    vector->slow_reasons =
        mode_reason(op->operation->result) | (op->traits & SELECTS ? SLOW_NOT_IEEE : 0);
    if (vector->clamp || vector->scale || vector->part != PART_WHOLE || vector->dpp.enabled ||
        (op->traits & PACKED && type_is_half(op->operation->result)))
        vector->slow_reasons |= SLOW_MODIFIED;
    for (unsigned i = 0; i < 3; i++) {
        note_source(op, &op->sources[i]);
        note_source(op, &vector->high[i]);
    }

    /* Only a lane function has modifiers applied around it. A swap finds its own halves. */
    bool swaps_halves = op->traits & SWAPS && type_is_half(op->operation->result);
    if (!op->operation->lanes && op->operation->result != TYPE_NONE && !swaps_halves)
        decoder->illegal |= vector->slow_reasons & SLOW_MODIFIED;
    if (op->traits & SWAPS)
        decoder->illegal |= op->sources[0].kind != SOURCE_VECTOR;
}

static Op *stop_illegal(Wave *wave, Op *op)
{
    return wave_stop(wave, op, STOP_ILLEGAL, op->instruction ? "its operands are not valid" : NULL);
}

static Op *stop_unsupported(Wave *wave, Op *op)
{
    return wave_stop(wave, op, STOP_UNSUPPORTED, NULL);
}

/* A scalar instruction that borrows the vector ALU's arithmetic, and its modes, for one lane. */
static Op *execute_in_one_lane(Wave *wave, Op *op)
{
    uint16_t destination = op->destination;
    uint64_t exec = wave_pair(wave, SGPR_EXEC);
    op->destination = VGPR_TEMPORARY;
    op->vector.mask_destination = SGPR_NULL;
    wave_set_pair(wave, SGPR_EXEC, 1);
    Op *next = op->operation->execute(wave, op);
    wave_set_pair(wave, SGPR_EXEC, exec);
    op->destination = destination;
    if (op->vector.gives_mask)
        wave->scc = wave->scalar[SGPR_NULL];
    else
        wave->scalar[destination] = wave->vector[VGPR_TEMPORARY].lane[0];
    return next;
}

static void finish(Decoder *decoder)
{
    Op *op = decoder->op;
    if (op->instruction->refine)
        op->instruction->refine(decoder);
    bool is_borrowed = op->kind == OP_SCALAR && op->operation->lanes;
    if (op->kind == OP_VECTOR || is_borrowed)
        finish_vector(decoder);
    if (is_borrowed)
        op->execute = execute_in_one_lane;
}

void decoder_add_op(Decoder *decoder)
{
    const Op *last = decoder->op++;
    *decoder->op = (Op){.pc = last->pc, .allotment = last->allotment};
}

size_t decode(const InstructionSet *set, Bytes code, uint64_t pc, Allotment allotment,
              Op ops[INSTRUCTION_OPS_LIMIT])
{
    *ops = (Op){.pc = pc, .allotment = allotment};
    Decoder decoder = {set, {code}, ops};
    set->architecture->family->decode(&decoder);
    size_t count = (size_t)(decoder.op - ops) + 1;
    for (decoder.op = ops; decoder.op < ops + count; decoder.op++) {
        if (!decoder.op->instruction)
            decoder.illegal = true;
        else if (decoder.op->operation)
            finish(&decoder);
    }

    bool illegal = decoder.illegal || decoder.code.overrun;
    if (illegal || decoder.unsupported) {
        ops->execute = illegal ? stop_illegal : stop_unsupported;
        ops->operation = NULL;
        ops->kind = OP_STOP;
        ops->traits = JUMPS;
        count = 1;
    }
    for (size_t i = 0; i < count && ops[i].operation; i++)
        registers_bind(&ops[i]);
    ops[count - 1].size = (uint8_t)decoder.code.offset;
    return count;
}
