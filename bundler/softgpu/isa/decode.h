/* From machine code to an Op. */
#pragma once

#include "softgpu/isa/registers.h"
#include "softgpu/isa/set.h"

/* Decodes the instruction at the start of `count` words, 1 or 2, which stand at `pc`. It cannot
 * fail: what is illegal or unsupported becomes an op that stops the wave that reaches it. */
void decode(const InstructionSet *set, const uint32_t *words, unsigned count, uint64_t pc,
            Allotment allotment, Op *op);

/* The rest is shared by the decoder's own files. */

typedef struct {
    const InstructionSet *set;
    uint64_t bits; /* both words */
    Op *op;
    bool illegal;
    bool unsupported;
} Decoder;

static inline uint16_t field(const Decoder *decoder, unsigned lowest, unsigned width)
{
    return (uint16_t)(decoder->bits >> lowest & ((1U << width) - 1));
}

static inline bool flag(const Decoder *decoder, unsigned bit)
{
    return decoder->bits >> bit & 1;
}

static inline int32_t signed_field(const Decoder *decoder, unsigned lowest, unsigned width)
{
    return (int32_t)((int64_t)(decoder->bits << (64 - lowest - width)) >> (64 - width));
}

/* Operand codes. */
enum { CODE_SDWA = 249, CODE_DPP = 250, CODE_LITERAL = 255, CODE_FIRST_VGPR = 256 };

/* Makes the op that row's. False if there is no more to decode: no such row, or no operation. */
bool decode_row(Decoder *decoder, Encoding encoding, unsigned opcode);
Source decode_source(Decoder *decoder, unsigned code, Type type);

void decode_vop1(Decoder *decoder);
void decode_vop2(Decoder *decoder);
void decode_vopc(Decoder *decoder);
void decode_vop3(Decoder *decoder);
void decode_vop3p(Decoder *decoder);
void decode_smem(Decoder *decoder);
void decode_ds(Decoder *decoder);
void decode_flat(Decoder *decoder);
void decode_mubuf(Decoder *decoder);
