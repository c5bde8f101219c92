/* The vector ALU's encodings, with their SDWA and DPP extensions. */
#include "softgpu/isa/gfx9/decode.h"

#include "softgpu/isa/encoding/dpp.h"
#include "softgpu/isa/gfx9/decode_matrix.h"

enum { CODE_SDWA = 249 };

/* Where the short encodings' opcodes stand among those of VOP3. */
enum { VOP3_FIRST_VOP1 = 320, VOP3_FIRST_OWN = 448 };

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
    Source source = decode_source(decoder, code, type);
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

static void decode_short(Decoder *decoder, Encoding encoding, unsigned opcode)
{
    unsigned first = field(decoder, 0, 9);
    bool is_extended = first == CODE_SDWA || first == CODE_DPP;
    if (is_extended)
        decoder_word(decoder, 1);
    if (!decoder_take_row(decoder, OP_VECTOR, encoding, opcode))
        return;

    decode_short_operands(decoder,
                          is_extended ? (unsigned)CODE_FIRST_VGPR + field(decoder, 32, 8) : first);
    if (first == CODE_SDWA)
        decode_sdwa(decoder);
    if (first == CODE_DPP) {
        decode_dpp(decoder, 32);
        decoder->illegal |= !dpp_is_valid_in_gfx9(field(decoder, 40, 9));
    }
    decoder->illegal |= is_extended && decoder->op->traits & (NO_VOP3 | LITERAL_B | LITERAL_C);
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

static void decode_truth_table(Decoder *decoder)
{
    Op *op = decoder->op;
    op->immediate = op->vector.scale << 6 | field(decoder, 8, 3) << 3 | field(decoder, 61, 3);
    op->vector.scale = 0;
    for (unsigned i = 0; i < 3; i++)
        op->sources[i].modifiers = 0;
}

void gfx9_decode_vop3(Decoder *decoder)
{
    if (!decode_long_row(decoder, VOP3_FIRST_VOP1, VOP3_FIRST_OWN))
        return;
    Op *op = decoder->op;
    decode_long_operands(decoder, field(decoder, 32, 9));
    if (op->traits & TRUTH_TABLE)
        decode_truth_table(decoder);
    if (op->traits & SWAPS)
        op->vector.dpp =
            (Dpp){.fetch_inactive = flag(decoder, 11), .zero_missing = flag(decoder, 12)};
    finish(decoder);
}

void gfx9_decode_vop3p(Decoder *decoder)
{
    if (gfx9_decode_scaled_matrix(decoder) ||
        !decoder_take_row(decoder, OP_VECTOR, VOP3P, field(decoder, 16, 7)))
        return;
    decode_packed_operands(decoder, field(decoder, 32, 9));
    finish(decoder);
}
