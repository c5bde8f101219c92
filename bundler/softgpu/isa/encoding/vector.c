/* The operands of the vector ALU's encodings. */
#include "softgpu/isa/encoding/decode.h"

#include "softgpu/isa/encoding/dpp.h"

static void decode_destination(Decoder *decoder, unsigned number)
{
    Op *op = decoder->op;
    op->destination =
        op->traits & SCALAR_RESULT ? decode_scalar_register(decoder, number) : (uint16_t)number;
}

void decode_short_sources(Decoder *decoder, unsigned first, unsigned second)
{
    Op *op = decoder->op;
    unsigned codes[] = {first, CODE_FIRST_VGPR + second,
                        op->traits & LITERAL_C ? CODE_LITERAL : SGPR_VCC};
    if (op->traits & LITERAL_B)
        codes[2] = codes[1], codes[1] = CODE_LITERAL;
    for (unsigned i = 0; i < 3; i++)
        op->sources[i] = decode_source(decoder, codes[i], op->operation->sources[i]);
}

void decode_short_operands(Decoder *decoder, unsigned first)
{
    Op *op = decoder->op;
    decode_destination(decoder, op->encoding == VOPC ? 0 : field(decoder, 17, 8));
    op->vector.mask_destination = SGPR_VCC;
    decode_short_sources(decoder, first, field(decoder, 9, 8));
}

bool decode_long_row(Decoder *decoder, unsigned first_vop1, unsigned first_own)
{
    enum { FIRST_VOP2 = 256 };
    unsigned opcode = field(decoder, 16, 10);
    if (opcode >= first_own)
        return decoder_take_row(decoder, OP_VECTOR, VOP3, opcode);
    if (opcode >= first_vop1)
        return decoder_take_row(decoder, OP_VECTOR, VOP1, opcode - first_vop1);
    if (opcode >= FIRST_VOP2)
        return decoder_take_row(decoder, OP_VECTOR, VOP2, opcode - FIRST_VOP2);
    return decoder_take_row(decoder, OP_VECTOR, VOPC, opcode);
}

static unsigned long_code(Decoder *decoder, unsigned i, unsigned first)
{
    return i == 0 ? first : field(decoder, 32 + 9 * i, 9);
}

void decode_long_operands(Decoder *decoder, unsigned first)
{
    Op *op = decoder->op;
    const Operation *operation = op->operation;
    VectorFields *vector = &op->vector;
    /* A carry's register takes the place of ABS and OP_SEL. */
    unsigned absolute = operation->carries ? 0 : field(decoder, 8, 3);
    unsigned select = operation->carries ? 0 : field(decoder, 11, 4);
    decode_destination(decoder, field(decoder, 0, 8));
    if (operation->carries || operation->result == TYPE_MASK)
        vector->mask_destination = decode_scalar_register(
            decoder, operation->carries ? field(decoder, 8, 7) : field(decoder, 0, 8));
    vector->clamp = flag(decoder, 15);
    vector->scale = (uint8_t)field(decoder, 59, 2);

    for (unsigned i = 0; i < 3; i++) {
        Source *source = &op->sources[i];
        *source = decode_source(decoder, long_code(decoder, i, first), operation->sources[i]);
        if (source->type > TYPE_MASK)
            source->modifiers = sign_modifiers(flag(decoder, 61 + i), absolute >> i & 1);
        if (type_is_half(source->type) && select >> i & 1)
            source->part = PART_HIGH;
    }
    if (type_is_half(operation->result) && select >> 3)
        vector->part = PART_HIGH, vector->rest = REST_KEPT;
    decoder->illegal |= op->traits & (NO_VOP3 | LITERAL_B | LITERAL_C);
}

/* One half of a packed source: of a register for 16-bit types, and of a pair for 32-bit ones. */
static Source packed_half(Source source, bool high, bool negate)
{
    if (source.kind == SOURCE_NONE)
        return source;
    source.modifiers = sign_modifiers(negate, false);
    if (high && type_is_half(source.type))
        source.part = PART_HIGH;
    else if (high && source.kind == SOURCE_CONSTANT)
        source.constant >>= 32;
    else if (high)
        source.index++;
    return source;
}

static void decode_packed_source(Decoder *decoder, unsigned i, unsigned code)
{
    static const unsigned select_high_bits[] = {59, 60, 14};
    Op *op = decoder->op;
    Type type = op->operation->sources[op->traits & GATHERS_PAIR && i == 1 ? 0 : i];
    bool select = flag(decoder, 11 + i);
    bool select_high = flag(decoder, select_high_bits[i]);
    bool negate = flag(decoder, 61 + i);
    bool negate_high = flag(decoder, 8 + i);

    Source source =
        decode_source(decoder, code, op->traits & MIXED && select_high ? TYPE_F16 : type);
    if (op->traits & PACKED) {
        op->vector.high[i] = packed_half(source, select_high, negate_high);
        source = packed_half(source, select, negate);
    } else if (op->traits & MIXED) {
        source.type = type;
        source.modifiers = sign_modifiers(negate, negate_high) | (select_high ? MODIFY_WIDEN : 0);
        source.part = select_high && select ? PART_HIGH : PART_WHOLE;
    } else if (type_is_pair(type)) {
        static const Part parts[2][2] = {{PART_LOW_TWICE, PART_WHOLE},
                                         {PART_SWAPPED, PART_HIGH_TWICE}};
        source.part = parts[select][select_high];
        source.modifiers = sign_modifiers(negate, false) | (negate_high ? MODIFY_NEGATE_HIGH : 0);
    } else if (type == TYPE_F32) {
        source.modifiers = sign_modifiers(negate, negate_high);
    }
    op->sources[i] = source;
}

void decode_packed_operands(Decoder *decoder, unsigned first)
{
    Op *op = decoder->op;
    op->destination = field(decoder, 0, 8);
    for (unsigned i = 0; i < 3; i++)
        decode_packed_source(decoder, i, long_code(decoder, i, first));
    op->vector.clamp = flag(decoder, 15);
    if (op->traits & HIGH_HALF)
        op->vector.part = PART_HIGH, op->vector.rest = REST_KEPT;
}

void decode_dpp(Decoder *decoder, unsigned lowest)
{
    Op *op = decoder->op;
    for (unsigned i = 0; lowest == 32 && i < 2; i++)
        op->sources[i].modifiers =
            sign_modifiers(flag(decoder, 52 + 2 * i), flag(decoder, 53 + 2 * i));
    op->vector.dpp = dpp_of(field(decoder, lowest + 8, 9), field(decoder, lowest + 28, 4),
                            field(decoder, lowest + 24, 4));
    op->vector.dpp.zero_missing = flag(decoder, lowest + 19);
}
