/* The vector ALU's encodings, with halves of registers, DPP and dual issue. */
#include "softgpu/isa/rdna/decode.h"

#include "softgpu/isa/encoding/dpp.h"
#include "softgpu/isa/rdna/refine.h"
#include "softgpu/isa/run.h"

enum { CODE_DPP8 = 233, CODE_DPP8_FETCHING_INACTIVE = 234 };

/* Where the short encodings' opcodes stand among those of VOP3. */
enum { VOP3_FIRST_VOP1 = 384, VOP3_FIRST_OWN = 512 };

/* In a short encoding, this bit of a 16-bit register's number names the high half. */
enum { HIGH_HALF_BIT = 128 };

static bool is_dpp(unsigned code)
{
    return code == CODE_DPP || code == CODE_DPP8 || code == CODE_DPP8_FETCHING_INACTIVE;
}

/* Outside VOP3P, an inline constant fills both halves of a pair. */
static void repeat_constant(const Op *op, Source *source, unsigned code)
{
    if (source->kind == SOURCE_CONSTANT && code != CODE_LITERAL &&
        (type_is_pair(source->type) || op->traits & PACKED))
        source->constant = (source->constant & 0xffff) * 0x10001;
}

static void repeat_long_constants(Decoder *decoder)
{
    for (unsigned i = 0; i < 2; i++)
        repeat_constant(decoder->op, &decoder->op->sources[i], field(decoder, 32 + 9 * i, 9));
}

static void take_half(uint16_t *number, Part *part)
{
    if (*number & HIGH_HALF_BIT)
        *number -= HIGH_HALF_BIT, *part = PART_HIGH;
}

static void decode_short_halves(Op *op)
{
    for (Source *source = op->sources; source < op->sources + 3; source++) {
        if (source->kind == SOURCE_VECTOR && type_is_half(source->type))
            take_half(&source->index, &source->part);
    }
    if (type_is_half(op->operation->result))
        take_half(&op->destination, &op->vector.part);
}

/* `code` stood for the first source, and the word that starts at bit `lowest` says the rest. */
static void decode_lanes(Decoder *decoder, unsigned code, unsigned lowest)
{
    Op *op = decoder->op;
    Dpp *dpp = &op->vector.dpp;
    if (code == CODE_DPP) {
        decode_dpp(decoder, lowest);
        dpp->fetch_inactive = flag(decoder, lowest + 18);
        decoder->illegal |= !dpp_is_valid_in_rdna(field(decoder, lowest + 8, 9));
    } else {
        *dpp = dpp_of(DPP_ANY_OF_EIGHT | decoder_word(decoder, lowest / 32) >> 8, 15, 15);
        dpp->zero_missing = true;
        dpp->fetch_inactive = code == CODE_DPP8_FETCHING_INACTIVE;
    }
    decoder->illegal |=
        op->traits & (NO_VOP3 | LITERAL_B | LITERAL_C) || type_words(op->sources[0].type) > 1;
}

/* The first source's code is at bit `at`, and a word of DPP would be the next. */
static void decode_operands(Decoder *decoder, unsigned at,
                            void (*decode_fields)(Decoder *decoder, unsigned first))
{
    Op *op = decoder->op;
    unsigned code = field(decoder, at, 9);
    if (is_dpp(code)) {
        decoder->literal_word = 0;
        decode_fields(decoder, CODE_FIRST_VGPR + field(decoder, at + 32, 8));
        decode_lanes(decoder, code, at + 32);
    } else {
        decode_fields(decoder, code);
    }

    if (op->traits & WRITES_EXEC)
        op->vector.mask_destination = SGPR_NULL;
    if (op->traits & SCALAR_RESULT && op->operation->lanes)
        op->kind = OP_SCALAR;
    else if (type_is_half(op->operation->result) && !(op->traits & PACKED))
        op->traits |= KEEPS_HALF, op->vector.rest = REST_KEPT;
}

static void decode_short(Decoder *decoder, Encoding encoding, unsigned opcode)
{
    if (!decoder_take_row(decoder, OP_VECTOR, encoding, opcode))
        return;
    Op *op = decoder->op;
    decode_operands(decoder, 0, decode_short_operands);
    repeat_constant(op, &op->sources[0], field(decoder, 0, 9));
    if (!(op->traits & PACKED))
        decode_short_halves(op);
}

void rdna_decode_vop1(Decoder *decoder)
{
    decode_short(decoder, VOP1, field(decoder, 9, 8));
}

void rdna_decode_vop2(Decoder *decoder)
{
    decode_short(decoder, VOP2, field(decoder, 25, 6));
}

void rdna_decode_vopc(Decoder *decoder)
{
    decode_short(decoder, VOPC, field(decoder, 17, 8));
}

void rdna_decode_vop3(Decoder *decoder)
{
    if (!decode_long_row(decoder, VOP3_FIRST_VOP1, VOP3_FIRST_OWN))
        return;
    decode_operands(decoder, 32, decode_long_operands);
    repeat_long_constants(decoder);
}

void rdna_decode_vop3p(Decoder *decoder)
{
    if (decoder_take_row(decoder, OP_VECTOR, VOP3P, field(decoder, 16, 7)))
        decode_operands(decoder, 32, decode_packed_operands);
}

/* One of a dual issue's two instructions. */
static void decode_dual_part(Decoder *decoder, unsigned opcode, unsigned destination,
                             unsigned first, unsigned second)
{
    if (!decoder_take_row(decoder, OP_VECTOR, VOPD, opcode))
        return;
    decoder->op->destination = (uint16_t)destination;
    decode_short_sources(decoder, first, second);
    repeat_constant(decoder->op, &decoder->op->sources[0], first);
}

static bool is_register(const Source *source, unsigned number)
{
    return source->kind == SOURCE_VECTOR && source->index == number;
}

static bool reads_result(const Op *op, const Op *other)
{
    return is_register(&op->sources[0], other->destination) ||
           is_register(&op->sources[1], other->destination) ||
           is_register(&op->sources[2], other->destination);
}

/* Both read before either writes. So they become two ops, of which the one that overwrites the
 * other's source is last. If each does, a third first puts one of the sources aside. */
void rdna_decode_vopd(Decoder *decoder)
{
    enum { DUAL_MOVE = 8 };
    Op *ops = decoder->op;
    unsigned destination = field(decoder, 56, 8);
    decode_dual_part(decoder, field(decoder, 22, 4), destination, field(decoder, 0, 9),
                     field(decoder, 9, 8));
    decoder_add_op(decoder);
    decode_dual_part(decoder, field(decoder, 17, 5),
                     2U * field(decoder, 49, 7) + !(destination % 2), field(decoder, 32, 9),
                     field(decoder, 41, 8));
    decoder->illegal |= ops->allotment.lanes != 32;
    if (!reads_result(&ops[1], &ops[0]))
        return;

    Op x = ops[0];
    Op y = ops[1];
    if (!reads_result(&x, &y)) {
        ops[0] = y, ops[1] = x;
        return;
    }
    for (unsigned i = 0; i < 3; i++) {
        if (is_register(&y.sources[i], destination))
            y.sources[i].index = VGPR_TEMPORARY;
    }
    decoder_add_op(decoder);
    decode_dual_part(decoder, DUAL_MOVE, VGPR_TEMPORARY, CODE_FIRST_VGPR + destination, 0);
    ops[0] = ops[2], ops[1] = x, ops[2] = y;
}

/* Its registers are known only now, and a value from beyond the allotment must be followed. */
static Op *move_relative(Wave *wave, Op *op)
{
    Op *next = wave_step(wave, op);
    return next && wave->stray_count ? wave_pause(wave, op, WAVE_READY) : next;
}

void rdna_refine_relative(Decoder *decoder)
{
    Op *op = decoder->op;
    op->vector.relative =
        (uint8_t)((op->traits & (FROM_RELATIVE | TO_RELATIVE | APART)) / OWN_TRAIT);
    op->execute = move_relative;
    decoder->illegal |= op->traits & FROM_RELATIVE && op->sources[0].kind != SOURCE_VECTOR;
}

void rdna_refine_permutation(Decoder *decoder)
{
    Op *op = decoder->op;
    op->vector.dpp.fetch_inactive = flag(decoder, 11);
    op->vector.dpp.zero_missing = flag(decoder, 12);
    for (unsigned i = 0; i < 3; i++)
        op->sources[i].modifiers = 0;
    decoder->illegal |= op->sources[0].kind != SOURCE_VECTOR;
}

void rdna_refine_alignment(Decoder *decoder)
{
    if (flag(decoder, 13))
        decoder->op->sources[2].part = PART_HIGH;
}

void rdna_refine_mixed_dot(Decoder *decoder)
{
    decoder->op->immediate = field(decoder, 61, 2);
}

void rdna_refine_bf16_dot(Decoder *decoder)
{
    repeat_long_constants(decoder);
}
