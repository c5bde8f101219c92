/* The vector ALU's encodings, with their SDWA and DPP extensions. */
#include "softgpu/isa/gfx9/decode.h"

#include "softgpu/isa/dpp.h"

/* Where the short encodings' opcodes stand among those of VOP3. */
enum { VOP3_FIRST_VOP2 = 256, VOP3_FIRST_VOP1 = 320, VOP3_FIRST_OWN = 448 };

static uint8_t sign_modifiers(bool negate, bool absolute)
{
    return (negate ? MODIFY_NEGATE : 0) | (absolute ? MODIFY_ABS : 0);
}

static void move_to_agpr(Source *source)
{
    if (source->kind == SOURCE_VECTOR)
        source->index += UNBOUND_AGPR;
}

static void finish(Decoder *decoder)
{
    Op *op = decoder->op;
    if (op->traits & FROM_AGPR)
        move_to_agpr(&op->sources[0]);
    if (op->traits & TO_AGPR)
        op->destination += UNBOUND_AGPR;
    if (op->traits & SCALAR_RESULT || op->operation->result == TYPE_MASK)
        decoder->illegal |= op->destination >= SGPR_COUNT;
}

static Part sdwa_part(Decoder *decoder, unsigned lowest)
{
    static const Part parts[] = {PART_BYTE_0, PART_BYTE_1, PART_BYTE_2, PART_BYTE_3,
                                 PART_LOW,    PART_HIGH,   PART_WHOLE};
    unsigned select = field(decoder, lowest, 3);
    decoder->illegal |= select >= COUNT_OF(parts);
    return parts[select % COUNT_OF(parts)];
}

/* `lowest` is where the byte that describes this source starts. */
static Source sdwa_source(Decoder *decoder, unsigned number, unsigned lowest, Type type)
{
    if (type == TYPE_NONE)
        return (Source){0};
    unsigned code = flag(decoder, lowest + 7) ? number : CODE_FIRST_VGPR + number;
    decoder->illegal |= code == CODE_LITERAL || type_words(type) > 1;
    Source source = gfx9_source(decoder, code, type);
    source.part = sdwa_part(decoder, lowest);
    source.modifiers = sign_modifiers(flag(decoder, lowest + 4), flag(decoder, lowest + 5));
    if (flag(decoder, lowest + 3))
        source.modifiers |= MODIFY_EXTEND;
    return source;
}

static void decode_sdwa(Decoder *decoder)
{
    Op *op = decoder->op;
    VectorFields *vector = &op->vector;
    const Type *types = op->operation->sources;
    op->sources[0] = sdwa_source(decoder, field(decoder, 32, 8), 48, types[0]);
    if (op->encoding != VOP1)
        op->sources[1] = sdwa_source(decoder, field(decoder, 9, 8), 56, types[1]);
    if (op->encoding == VOPC) {
        if (flag(decoder, 47))
            vector->mask_destination = field(decoder, 40, 7);
        return;
    }
    vector->part = sdwa_part(decoder, 40);
    vector->rest = (Rest)field(decoder, 43, 2);
    vector->clamp = flag(decoder, 45);
    vector->scale = (uint8_t)field(decoder, 46, 2);
    decoder->illegal |= vector->rest > REST_KEPT;
}

static void decode_dpp(Decoder *decoder)
{
    Op *op = decoder->op;
    op->sources[0] =
        gfx9_source(decoder, CODE_FIRST_VGPR + field(decoder, 32, 8), op->operation->sources[0]);
    op->sources[0].modifiers = sign_modifiers(flag(decoder, 52), flag(decoder, 53));
    op->sources[1].modifiers = sign_modifiers(flag(decoder, 54), flag(decoder, 55));
    op->vector.dpp = (Dpp){
        .enabled = true,
        .control = field(decoder, 40, 9),
        .zero_missing = flag(decoder, 51),
        .banks = (uint8_t)field(decoder, 56, 4),
        .rows = (uint8_t)field(decoder, 60, 4),
    };
    decoder->illegal |= !dpp_is_valid(op->vector.dpp.control);
}

static void decode_short(Decoder *decoder, Encoding encoding, unsigned opcode)
{
    unsigned first = field(decoder, 0, 9);
    bool is_extended = first == CODE_SDWA || first == CODE_DPP;
    if (is_extended)
        decoder_word(decoder, 1);
    if (!decoder_take_row(decoder, OP_VECTOR, encoding, opcode))
        return;

    Op *op = decoder->op;
    const Type *types = op->operation->sources;
    unsigned second = CODE_FIRST_VGPR + field(decoder, 9, 8);
    unsigned third = op->traits & LITERAL_C ? CODE_LITERAL : SGPR_VCC;
    if (op->traits & LITERAL_B)
        third = second, second = CODE_LITERAL;
    op->destination = encoding == VOPC ? 0 : field(decoder, 17, 8);
    op->vector.mask_destination = SGPR_VCC;
    op->sources[1] = gfx9_source(decoder, second, types[1]);
    op->sources[2] = gfx9_source(decoder, third, types[2]);
    if (first == CODE_SDWA)
        decode_sdwa(decoder);
    else if (first == CODE_DPP)
        decode_dpp(decoder);
    else
        op->sources[0] = gfx9_source(decoder, first, types[0]);
    decoder->illegal |= is_extended && op->traits & (NO_VOP3 | LITERAL_B | LITERAL_C);
    finish(decoder);
}

void gfx9_decode_vop1(Decoder *decoder)
{
    decode_short(decoder, VOP1, field(decoder, 9, 8));
}

void gfx9_decode_vop2(Decoder *decoder)
{
    decode_short(decoder, VOP2, field(decoder, 25, 6));
}

void gfx9_decode_vopc(Decoder *decoder)
{
    decode_short(decoder, VOPC, field(decoder, 17, 8));
}

static bool decode_vop3_row(Decoder *decoder)
{
    unsigned opcode = field(decoder, 16, 10);
    if (opcode >= VOP3_FIRST_OWN)
        return decoder_take_row(decoder, OP_VECTOR, VOP3, opcode);
    if (opcode >= VOP3_FIRST_VOP1)
        return decoder_take_row(decoder, OP_VECTOR, VOP1, opcode - VOP3_FIRST_VOP1);
    if (opcode >= VOP3_FIRST_VOP2)
        return decoder_take_row(decoder, OP_VECTOR, VOP2, opcode - VOP3_FIRST_VOP2);
    return decoder_take_row(decoder, OP_VECTOR, VOPC, opcode);
}

static Source long_source(Decoder *decoder, unsigned i, Type type)
{
    return gfx9_source(decoder, field(decoder, 32 + 9 * i, 9), type);
}

void gfx9_decode_vop3(Decoder *decoder)
{
    if (!decode_vop3_row(decoder))
        return;
    Op *op = decoder->op;
    const Operation *operation = op->operation;
    VectorFields *vector = &op->vector;
    /* A carry's register takes the place of ABS and OP_SEL. */
    unsigned absolute = operation->carries ? 0 : field(decoder, 8, 3);
    unsigned select = operation->carries ? 0 : field(decoder, 11, 4);
    unsigned negate = field(decoder, 61, 3);
    op->destination = field(decoder, 0, 8);
    vector->mask_destination = field(decoder, operation->carries ? 8 : 0, 7);
    vector->clamp = flag(decoder, 15);
    vector->scale = (uint8_t)field(decoder, 59, 2);
    if (op->traits & TRUTH_TABLE) {
        op->immediate = (int32_t)((unsigned)vector->scale << 6 | absolute << 3 | negate);
        vector->scale = 0;
        absolute = negate = 0;
    }

    for (unsigned i = 0; i < 3; i++) {
        Source *source = &op->sources[i];
        *source = long_source(decoder, i, operation->sources[i]);
        if (source->type > TYPE_MASK)
            source->modifiers = sign_modifiers(negate >> i & 1, absolute >> i & 1);
        if (type_is_half(source->type) && select >> i & 1)
            source->part = PART_HIGH;
    }
    if (type_is_half(operation->result) && select >> 3)
        vector->part = PART_HIGH, vector->rest = REST_KEPT;
    if (op->traits & SWAPS)
        vector->dpp = (Dpp){.fetch_inactive = select & 1, .zero_missing = select >> 1 & 1};
    decoder->illegal |= op->traits & (NO_VOP3 | LITERAL_B | LITERAL_C);
    finish(decoder);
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

static void decode_vop3p_source(Decoder *decoder, unsigned i)
{
    static const unsigned select_high_bits[] = {59, 60, 14};
    Op *op = decoder->op;
    Type type = op->operation->sources[op->traits & GATHERS_PAIR && i == 1 ? 0 : i];
    bool select = flag(decoder, 11 + i);
    bool select_high = flag(decoder, select_high_bits[i]);
    bool negate = flag(decoder, 61 + i);
    bool negate_high = flag(decoder, 8 + i);

    Source source = long_source(decoder, i, op->traits & MIXED && select_high ? TYPE_F16 : type);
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

void gfx9_decode_vop3p(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_VECTOR, VOP3P, field(decoder, 16, 7)))
        return;
    Op *op = decoder->op;
    op->destination = field(decoder, 0, 8);
    for (unsigned i = 0; i < 3; i++)
        decode_vop3p_source(decoder, i);
    op->vector.clamp = flag(decoder, 15);
    if (op->traits & HIGH_HALF)
        op->vector.part = PART_HIGH, op->vector.rest = REST_KEPT;
    finish(decoder);
}
