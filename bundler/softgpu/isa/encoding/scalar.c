/* The scalar ALU's encodings. */
#include "softgpu/isa/encoding/decode.h"

/* A third source is the destination, unless the row has a literal. */
static void decode_scalar_operands(Decoder *decoder)
{
    Op *op = decoder->op;
    op->destination = decode_scalar_register(decoder, field(decoder, 16, 7));
    unsigned codes[] = {field(decoder, 0, 8), field(decoder, 8, 8),
                        op->traits & LITERAL_C ? CODE_LITERAL : field(decoder, 16, 7)};
    if (op->traits & LITERAL_B)
        codes[2] = codes[1], codes[1] = CODE_LITERAL;
    for (unsigned i = 0; i < 3; i++)
        op->sources[i] = decode_source(decoder, codes[i], op->operation->sources[i]);
}

void decode_sop2(Decoder *decoder)
{
    if (decoder_take_row(decoder, OP_SCALAR, SOP2, field(decoder, 23, 7)))
        decode_scalar_operands(decoder);
}

void decode_sopc(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_SCALAR, SOPC, field(decoder, 16, 7)))
        return;
    decode_scalar_operands(decoder);
    decoder->op->immediate = field(decoder, 8, 8);
}

void decode_sop1(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_SCALAR, SOP1, field(decoder, 8, 8)))
        return;
    Op *op = decoder->op;
    const Type *types = op->operation->sources;
    op->destination = decode_scalar_register(decoder, field(decoder, 16, 7));
    op->sources[0] = decode_source(decoder, field(decoder, 0, 8), types[0]);
    op->sources[1] = decode_source(decoder, field(decoder, 16, 7), types[1]);
}

/* The constant is the last source. Before it comes the register, if there are two. */
void decode_sopk(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_SCALAR, SOPK, field(decoder, 23, 5)))
        return;
    Op *op = decoder->op;
    const Type *types = op->operation->sources;
    op->destination = decode_scalar_register(decoder, field(decoder, 16, 7));
    op->immediate = op->traits & SIGNED ? signed_field(decoder, 0, 16) : field(decoder, 0, 16);
    op->sources[0] = decode_source(
        decoder, op->traits & LITERAL_B ? CODE_LITERAL : field(decoder, 16, 7), types[0]);
    op->sources[types[1] != TYPE_NONE] =
        (Source){.kind = SOURCE_CONSTANT, .constant = (uint32_t)op->immediate};
}

void decode_sopp(Decoder *decoder)
{
    if (decoder_take_row(decoder, OP_SCALAR, SOPP, field(decoder, 16, 7)))
        decoder->op->immediate = signed_field(decoder, 0, 16);
}

/* A field's greatest value stands for no limit. */
void decode_wait_limit(Decoder *decoder, unsigned counter, unsigned value, unsigned width)
{
    decoder->op->wait.limits[counter] = value >= (1U << width) - 1 ? ANY_COUNT : (uint8_t)value;
}
