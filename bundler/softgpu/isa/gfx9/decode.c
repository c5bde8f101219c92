/* Telling the encodings apart, the scalar ones, and operand codes. */
#include "softgpu/isa/gfx9/decode.h"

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
    uint32_t word = decoder_word(decoder, 1);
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

    bool is_long_encoding = field(decoder, 30, 2) == 3;
    if (code == CODE_LITERAL && !is_long_encoding)
        return literal(decoder, type);
    decoder->illegal = true;
    return 0;
}

Source gfx9_source(Decoder *decoder, unsigned code, Type type)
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

static void decode_scalar_operands(Decoder *decoder)
{
    Op *op = decoder->op;
    op->destination = field(decoder, 16, 7);
    for (unsigned i = 0; i < 2; i++)
        op->sources[i] = gfx9_source(decoder, field(decoder, 8 * i, 8), op->operation->sources[i]);
}

static void decode_sop2(Decoder *decoder)
{
    if (decoder_take_row(decoder, OP_SCALAR, SOP2, field(decoder, 23, 7)))
        decode_scalar_operands(decoder);
}

static void decode_sopc(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_SCALAR, SOPC, field(decoder, 16, 7)))
        return;
    decode_scalar_operands(decoder);
    decoder->op->immediate = field(decoder, 8, 8);
}

static void decode_sop1(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_SCALAR, SOP1, field(decoder, 8, 8)))
        return;
    Op *op = decoder->op;
    const Type *types = op->operation->sources;
    op->destination = field(decoder, 16, 7);
    op->sources[0] = gfx9_source(decoder, field(decoder, 0, 8), types[0]);
    op->sources[1] = gfx9_source(decoder, op->destination, types[1]);
}

/* The constant is the last source. Before it comes the register, if there are two. */
static void decode_sopk(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_SCALAR, SOPK, field(decoder, 23, 5)))
        return;
    Op *op = decoder->op;
    const Type *types = op->operation->sources;
    op->destination = field(decoder, 16, 7);
    op->immediate = op->traits & SIGNED ? signed_field(decoder, 0, 16) : field(decoder, 0, 16);
    op->sources[0] =
        gfx9_source(decoder, op->traits & LITERAL_B ? CODE_LITERAL : op->destination, types[0]);
    op->sources[types[1] != TYPE_NONE] =
        (Source){.kind = SOURCE_CONSTANT, .constant = (uint32_t)op->immediate};
}

/* A field's greatest value stands for no limit. */
static uint8_t count_limit(unsigned value, unsigned width)
{
    return value == (1U << width) - 1 ? ANY_COUNT : (uint8_t)value;
}

static void decode_wait(Decoder *decoder)
{
    uint8_t *limits = memset(decoder->op->wait.limits, ANY_COUNT, COUNTER_LIMIT);
    limits[VM_CNT] = count_limit(field(decoder, 0, 4) + 16U * field(decoder, 14, 2), 6);
    limits[EXP_CNT] = count_limit(field(decoder, 4, 3), 3);
    limits[LGKM_CNT] = count_limit(field(decoder, 8, 4), 4);
}

static void decode_sopp(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_SCALAR, SOPP, field(decoder, 16, 7)))
        return;
    Op *op = decoder->op;
    op->immediate = signed_field(decoder, 0, 16);
    if (op->traits & WAITS)
        decode_wait(decoder);
    if (op->traits & SENDS)
        op->counters = 1 << LGKM_CNT;
}

static void decode_mtbuf(Decoder *decoder)
{
    decoder_take_row(decoder, OP_BUFFER, MTBUF, field(decoder, 15, 4));
}

static void decode_mimg(Decoder *decoder)
{
    decoder_take_row(decoder, OP_BUFFER, MIMG, field(decoder, 18, 7));
}

/* By the first word's highest bits. The first that matches is it. */
static const struct {
    uint16_t prefix;
    uint8_t width;
    uint8_t size; /* without a literal, SDWA or DPP */
    void (*decode)(Decoder *decoder);
} formats[] = {
    {0x3f, 7, 4, gfx9_decode_vop1},   {0x3e, 7, 4, gfx9_decode_vopc},
    {0x0, 1, 4, gfx9_decode_vop2},    {0x17d, 9, 4, decode_sop1},
    {0x17e, 9, 4, decode_sopc},       {0x17f, 9, 4, decode_sopp},
    {0xb, 4, 4, decode_sopk},         {0x2, 2, 4, decode_sop2},
    {0x1a7, 9, 8, gfx9_decode_vop3p}, {0x30, 6, 8, gfx9_decode_smem},
    {0x34, 6, 8, gfx9_decode_vop3},   {0x36, 6, 8, gfx9_decode_ds},
    {0x37, 6, 8, gfx9_decode_flat},   {0x38, 6, 8, gfx9_decode_mubuf},
    {0x3a, 6, 8, decode_mtbuf},       {0x3c, 6, 8, decode_mimg},
};

void gfx9_decode(Decoder *decoder)
{
    uint32_t first = decoder_word(decoder, 0);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (first >> (32 - formats[i].width) == formats[i].prefix) {
            decoder_word(decoder, formats[i].size / 4 - 1U);
            formats[i].decode(decoder);
            return;
        }
    }
}
