#include "softgpu/isa/gfx9/decode_matrix.h"

#include "softgpu/isa/encoding/decode.h"
#include "softgpu/isa/gfx9/gfx9.h"
#include "softgpu/isa/matrix_layout.h"

/* Where the fields start. In a scaled instruction they are PAIR_BITS further on. */
enum { CBSZ = 8, ABID = 11, SUMS_IN_AGPRS = 15, SOURCES = 32, FACTORS_IN_AGPRS = 59, BLGP = 61 };
enum { PAIR_BITS = 64 };

static void move_to_agpr(Source *source)
{
    if (source->kind == SOURCE_VECTOR)
        source->index += UNBOUND_AGPR;
}

static void make(Decoder *decoder, unsigned start, MatrixFields fields)
{
    Op *op = decoder->op;
    for (unsigned i = 0; i < 2; i++) {
        if (!has_feature(decoder, FROM_CDNA4))
            fields.shape.factors[i] = element_as_fnuz(fields.shape.factors[i]);
        if (flag(decoder, start + FACTORS_IN_AGPRS + i))
            move_to_agpr(&op->sources[i]);
    }
    if (flag(decoder, start + SUMS_IN_AGPRS)) {
        op->destination += UNBOUND_AGPR;
        if (!fields.shape.sparse)
            move_to_agpr(&op->sources[2]);
    }
    decoder->illegal |= !matrix_op_make(op, fields);
}

void gfx9_refine_matrix(Decoder *decoder)
{
    MatrixFields fields = {decoder->op->instruction->matrix};
    if (fields.shape.sum != OF_F64) {
        fields.broadcast_size = (uint8_t)field(decoder, CBSZ, 3);
        fields.broadcast_block = (uint8_t)field(decoder, ABID, 4);
        fields.b_pattern = (uint8_t)field(decoder, BLGP, 3);
    } else if (has_feature(decoder, FROM_CDNA3)) {
        fields.negated = (uint8_t)field(decoder, BLGP, 3);
    }
    make(decoder, 0, fields);
}

/* ABID picks one of the sets of indices that the register has room for, unless CBSZ is set. */
void gfx9_refine_sparse(Decoder *decoder)
{
    Op *op = decoder->op;
    make(decoder, 0, (MatrixFields){op->instruction->matrix});
    if (field(decoder, CBSZ, 2) == 0)
        op->matrix.index_set = (uint8_t)(field(decoder, ABID, 4) % index_sets(op));
}

/* OP_SEL and OP_SEL_HI each have one bit of the number of a scale's byte. */
static Source decode_scale(Decoder *decoder, uint8_t slot)
{
    Source scale = decode_source(decoder, field(decoder, SOURCES + 9U * slot, 9), TYPE_F32);
    scale.part = (Part)(PART_BYTE_0 + flag(decoder, 11U + slot) + 2 * flag(decoder, 59U + slot));
    scale.slot = slot;
    return scale;
}

void gfx9_refine_any_format(Decoder *decoder)
{
    Op *op = decoder->op;
    unsigned start = op->opcode >= SCALED_OPCODES ? PAIR_BITS : 0;
    MatrixFields fields = {op->instruction->matrix};
    for (unsigned i = 0; i < 2; i++) {
        unsigned format = field(decoder, start + (i == 0 ? CBSZ : BLGP), 3);
        decoder->illegal |= format > OF_FP4;
        fields.shape.factors[i] = (Element)format;
    }
    make(decoder, start, fields);
    for (uint8_t slot = 0; start && flag(decoder, start + ABID) && slot < 2; slot++)
        op->scales[slot] = decode_scale(decoder, slot);
}

bool gfx9_decode_scaled_matrix(Decoder *decoder)
{
    if (field(decoder, 16, 7) != LOAD_SCALE_OPCODE)
        return false;
    Cursor ahead = decoder->code;
    uint32_t second = cursor_u32(&ahead);
    unsigned opcode = SCALED_OPCODES + (second >> 16 & 0x7f);
    if (second >> 23 != decoder->words[0] >> 23 || !instruction_find(decoder->set, VOP3P, opcode))
        return false;

    Op *op = decoder->op;
    decoder_take_row(decoder, OP_VECTOR, VOP3P, opcode);
    op->destination = field(decoder, PAIR_BITS, 8);
    for (unsigned i = 0; i < 3; i++)
        op->sources[i] = decode_source(decoder, field(decoder, PAIR_BITS + SOURCES + 9 * i, 9),
                                       op->operation->sources[i]);
    return true;
}
