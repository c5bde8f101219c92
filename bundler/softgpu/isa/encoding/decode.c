/* Telling the encodings apart, and operand codes. */
#include "softgpu/isa/encoding/decode.h"

enum {
    CODE_NULL = 124,
    CODE_M0_AFTER_NULL = 125,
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
    uint32_t word = decoder_word(decoder, decoder->literal_word);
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

    if (code == CODE_LITERAL && decoder->literal_word)
        return literal(decoder, type);
    decoder->illegal = true;
    return 0;
}

uint16_t decode_scalar_register(Decoder *decoder, unsigned code)
{
    decoder->illegal |= code >= SGPR_COUNT;
    if (!decoder->set->architecture->family->has_null_register)
        return (uint16_t)code;
    return code == CODE_NULL ? SGPR_NULL : code == CODE_M0_AFTER_NULL ? SGPR_M0 : (uint16_t)code;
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
        uint16_t index = decode_scalar_register(decoder, code);
        source.kind = index == SGPR_NULL ? SOURCE_CONSTANT : SOURCE_SCALAR;
        source.index = index == SGPR_NULL ? 0 : index;
    } else if (code >= CODE_VCCZ && code <= CODE_SCC) {
        source.kind = (SourceKind)(SOURCE_VCCZ + code - CODE_VCCZ);
    } else {
        source.kind = SOURCE_CONSTANT;
        source.constant = constant(decoder, code, type);
    }
    return source;
}

bool decode_by_layout(Decoder *decoder, const Layout *layouts, size_t count)
{
    uint32_t first = decoder_word(decoder, 0);
    for (const Layout *layout = layouts; layout < layouts + count; layout++) {
        if (first >> (32 - layout->width) == layout->prefix) {
            decoder_word(decoder, layout->size / 4 - 1U);
            decoder->literal_word = layout->takes_literal ? layout->size / 4U : 0;
            layout->decode(decoder);
            return true;
        }
    }
    return false;
}

const char *encoding_name(unsigned encoding)
{
    switch (encoding) {
    case FLAT:
        return "flat";
    case GLOBAL:
        return "global";
    case SCRATCH:
        return "scratch";
    default:
        return "buffer";
    }
}
