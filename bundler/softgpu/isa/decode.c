/* Telling the encodings apart, the scalar ones, and operand codes. */
#include "softgpu/isa/decode.h"

enum {
    CODE_ZERO = 128,
    CODE_SIXTY_FOUR = 192,
    CODE_MINUS_SIXTEEN = 208,
    CODE_SHARED_BASE = 235,
    CODE_PRIVATE_LIMIT = 238,
    CODE_FIRST_FLOAT = 240,
    CODE_LAST_FLOAT = 248,
    CODE_VCCZ = 251,
    CODE_SCC = 253,
};

/* 0.5, -0.5, 1, -1, 2, -2, 4, -4 and 1/(2 pi). */
static const struct {
    uint16_t f16;
    uint32_t f32;
    uint64_t f64;
} float_constants[] = {
    {0x3800, 0x3f000000, 0x3fe0000000000000}, {0xb800, 0xbf000000, 0xbfe0000000000000},
    {0x3c00, 0x3f800000, 0x3ff0000000000000}, {0xbc00, 0xbf800000, 0xbff0000000000000},
    {0x4000, 0x40000000, 0x4000000000000000}, {0xc000, 0xc0000000, 0xc000000000000000},
    {0x4400, 0x40800000, 0x4010000000000000}, {0xc400, 0xc0800000, 0xc010000000000000},
    {0x3118, 0x3e22f983, 0x3fc45f306dc9c882},
};

static uint64_t float_constant(unsigned index, Type type)
{
    if (type == TYPE_F16 || type == TYPE_F16_BITS || type == TYPE_F16_PAIR)
        return float_constants[index].f16;
    if (type == TYPE_BF16 || type == TYPE_BF16_PAIR)
        return float_constants[index].f32 >> 16;
    return type_words(type) == 2 ? float_constants[index].f64 : float_constants[index].f32;
}

static uint64_t literal(Decoder *decoder, Type type)
{
    uint32_t word = (uint32_t)(decoder->bits >> 32);
    decoder->op->size = 8;
    if (type == TYPE_F64)
        return (uint64_t)word << 32;
    return type == TYPE_I64 ? (uint64_t)(int32_t)word : word;
}

/* The shared base and limit, then the private ones. */
static uint64_t aperture_bound(unsigned index)
{
    uint64_t base = (uint64_t)(index < 2 ? SHARED_APERTURE : PRIVATE_APERTURE) << 32;
    return index % 2 ? base | UINT32_MAX : base;
}

static uint64_t constant(Decoder *decoder, unsigned code, Type type)
{
    if (code <= CODE_SIXTY_FOUR)
        return code - CODE_ZERO;
    if (code <= CODE_MINUS_SIXTEEN)
        return (uint64_t)CODE_SIXTY_FOUR - code;
    if (code >= CODE_SHARED_BASE && code <= CODE_PRIVATE_LIMIT)
        return aperture_bound(code - CODE_SHARED_BASE);
    if (code >= CODE_FIRST_FLOAT && code <= CODE_LAST_FLOAT)
        return float_constant(code - CODE_FIRST_FLOAT, type);

    bool is_long_encoding = decoder->bits >> 30 & 1 && decoder->bits >> 31 & 1;
    if (code == CODE_LITERAL && !is_long_encoding)
        return literal(decoder, type);
    decoder->illegal = true;
    return 0;
}

Source decode_source(Decoder *decoder, unsigned code, Type type)
{
    if (type == TYPE_NONE)
        return (Source){0};
    Source source = {.type = type};
    if (code >= CODE_FIRST_VGPR) {
        source.kind = SOURCE_VECTOR;
        source.index = (uint16_t)(code - CODE_FIRST_VGPR);
        decoder->illegal |= type == TYPE_MASK;
    } else if (code < SGPR_COUNT) {
        source.kind = SOURCE_SCALAR;
        source.index = (uint16_t)code;
    } else if (code >= CODE_VCCZ && code <= CODE_SCC) {
        source.kind = (SourceKind)(SOURCE_VCCZ + code - CODE_VCCZ);
    } else {
        source.kind = SOURCE_CONSTANT;
        source.constant = constant(decoder, code, type);
    }
    return source;
}

static OpKind kind_of(Encoding encoding)
{
    switch (encoding) {
    case SMEM:
        return OP_SCALAR_MEMORY;
    case DS:
        return OP_LDS;
    case FLAT:
        return OP_FLAT;
    case GLOBAL:
        return OP_GLOBAL;
    case SCRATCH:
        return OP_SCRATCH;
    case MUBUF:
        return OP_BUFFER;
    default:
        return encoding < SMEM ? OP_SCALAR : OP_VECTOR;
    }
}

bool decode_row(Decoder *decoder, Encoding encoding, unsigned opcode)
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
    op->operation = row->operation;
    if (!row->operation) {
        decoder->unsupported = true;
        return false;
    }
    op->execute = row->operation->execute;
    op->kind = kind_of(encoding);
    if (op->kind >= OP_SCALAR_MEMORY)
        op->memory =
            (MemoryFields){.address = NO_REGISTER, .index = NO_REGISTER, .base = NO_REGISTER};
    return true;
}

static void decode_scalar_operands(Decoder *decoder)
{
    Op *op = decoder->op;
    op->destination = field(decoder, 16, 7);
    for (unsigned i = 0; i < 2; i++)
        op->sources[i] =
            decode_source(decoder, field(decoder, 8 * i, 8), op->operation->sources[i]);
}

static void decode_sop2(Decoder *decoder)
{
    if (decode_row(decoder, SOP2, field(decoder, 23, 7)))
        decode_scalar_operands(decoder);
}

static void decode_sopc(Decoder *decoder)
{
    if (!decode_row(decoder, SOPC, field(decoder, 16, 7)))
        return;
    decode_scalar_operands(decoder);
    decoder->op->immediate = field(decoder, 8, 8);
}

static void decode_sop1(Decoder *decoder)
{
    if (!decode_row(decoder, SOP1, field(decoder, 8, 8)))
        return;
    Op *op = decoder->op;
    const Type *types = op->operation->sources;
    op->destination = field(decoder, 16, 7);
    op->sources[0] = decode_source(decoder, field(decoder, 0, 8), types[0]);
    op->sources[1] = decode_source(decoder, op->destination, types[1]);
}

/* The constant is the last source. Before it comes the register, if there are two. */
static void decode_sopk(Decoder *decoder)
{
    if (!decode_row(decoder, SOPK, field(decoder, 23, 5)))
        return;
    Op *op = decoder->op;
    const Type *types = op->operation->sources;
    op->destination = field(decoder, 16, 7);
    op->immediate = op->traits & SIGNED ? signed_field(decoder, 0, 16) : field(decoder, 0, 16);
    op->sources[0] =
        decode_source(decoder, op->traits & LITERAL_B ? CODE_LITERAL : op->destination, types[0]);
    op->sources[types[1] != TYPE_NONE] =
        (Source){.kind = SOURCE_CONSTANT, .constant = (uint32_t)op->immediate};
}

static void decode_sopp(Decoder *decoder)
{
    if (decode_row(decoder, SOPP, field(decoder, 16, 7)))
        decoder->op->immediate = signed_field(decoder, 0, 16);
}

static void decode_mtbuf(Decoder *decoder)
{
    decode_row(decoder, MTBUF, field(decoder, 15, 4));
}

static void decode_mimg(Decoder *decoder)
{
    decode_row(decoder, MIMG, field(decoder, 18, 7));
}

/* By the first word's highest bits. The first that matches is it. */
static const struct {
    uint16_t prefix;
    uint8_t width;
    uint8_t size;
    void (*decode)(Decoder *decoder);
} formats[] = {
    {0x3f, 7, 4, decode_vop1},  {0x3e, 7, 4, decode_vopc},  {0x0, 1, 4, decode_vop2},
    {0x17d, 9, 4, decode_sop1}, {0x17e, 9, 4, decode_sopc}, {0x17f, 9, 4, decode_sopp},
    {0xb, 4, 4, decode_sopk},   {0x2, 2, 4, decode_sop2},   {0x1a7, 9, 8, decode_vop3p},
    {0x30, 6, 8, decode_smem},  {0x34, 6, 8, decode_vop3},  {0x36, 6, 8, decode_ds},
    {0x37, 6, 8, decode_flat},  {0x38, 6, 8, decode_mubuf}, {0x3a, 6, 8, decode_mtbuf},
    {0x3c, 6, 8, decode_mimg},
};

static Op *stop_illegal(Wave *wave, Op *op)
{
    return wave_stop(wave, op, STOP_ILLEGAL, op->instruction ? "its operands are not valid" : NULL);
}

static Op *stop_unsupported(Wave *wave, Op *op)
{
    return wave_stop(wave, op, STOP_UNSUPPORTED, NULL);
}

void decode(const InstructionSet *set, const uint32_t *words, unsigned count, uint64_t pc,
            Allotment allotment, Op *op)
{
    *op = (Op){.pc = pc, .size = 4, .allotment = allotment};
    Decoder decoder = {set, words[0] | (count > 1 ? (uint64_t)words[1] << 32 : 0), op};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (words[0] >> (32 - formats[i].width) == formats[i].prefix) {
            op->size = formats[i].size;
            formats[i].decode(&decoder);
            break;
        }
    }

    bool illegal = decoder.illegal || !op->instruction || op->size > 4 * count;
    if (illegal || decoder.unsupported) {
        op->execute = illegal ? stop_illegal : stop_unsupported;
        op->operation = NULL;
        op->kind = OP_STOP;
        op->traits = JUMPS;
    } else {
        registers_bind(op);
    }
}
