/* The fields that every family encodes alike. */
#pragma once

#include "softgpu/isa/decoder.h"
#include "softgpu/isa/encoding/encoding.h"

/* Operand codes. Those below 128 are scalar registers. */
enum { CODE_DPP = 250, CODE_LITERAL = 255, CODE_FIRST_VGPR = 256 };

/* An encoding, as the highest bits of its first word tell it. */
typedef struct {
    uint16_t prefix;
    uint8_t width;
    uint8_t size; /* without a literal, SDWA or DPP */
    bool takes_literal;
    void (*decode)(Decoder *decoder);
} Layout;

/* Decodes by the first that matches. False if none does. */
bool decode_by_layout(Decoder *decoder, const Layout *layouts, size_t count);

/* The index in a wave of the scalar register with that code, which may be SGPR_NULL. */
uint16_t decode_scalar_register(Decoder *decoder, unsigned code);
Source decode_source(Decoder *decoder, unsigned code, Type type);

/* scalar.c: whole encodings. */

void decode_sop1(Decoder *decoder);
void decode_sop2(Decoder *decoder);
void decode_sopc(Decoder *decoder);
void decode_sopk(Decoder *decoder);
void decode_sopp(Decoder *decoder);

/* Has a wait last until `counter` is at most `value`, a field of that width. */
void decode_wait_limit(Decoder *decoder, unsigned counter, unsigned value, unsigned width);

/* vector.c */

/* As decoder_take_row for VOP3, whose opcodes run through VOPC, VOP2, VOP1 and then its own. */
bool decode_long_row(Decoder *decoder, unsigned first_vop1, unsigned first_own);

/* The operands of an op whose row is taken. `first` is the code of its first source, and `second`
 * a VGPR's number. */
void decode_short_sources(Decoder *decoder, unsigned first, unsigned second);
void decode_short_operands(Decoder *decoder, unsigned first);
void decode_long_operands(Decoder *decoder, unsigned first);
void decode_packed_operands(Decoder *decoder, unsigned first);
/* From the word that starts at bit `lowest`. Only a short encoding has its modifiers there. */
void decode_dpp(Decoder *decoder, unsigned lowest);

/* memory.c */

/* All of a DS instruction whose row is taken, but for its counter. */
void decode_lds_operands(Decoder *decoder);
/* As decoder_take_row, for the encoding that a SEG field names. */
bool decode_flat_row(Decoder *decoder, unsigned segment, unsigned opcode);
/* The index and the offset, if it has them, are in VGPRs from `first` on. */
void set_buffer_address(Op *op, uint16_t first, bool has_index, bool has_offset);

static inline uint8_t sign_modifiers(bool negate, bool absolute)
{
    return (negate ? MODIFY_NEGATE : 0) | (absolute ? MODIFY_ABS : 0);
}
