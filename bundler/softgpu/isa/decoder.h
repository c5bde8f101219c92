/* From machine code to an Op. A family reads the bits, with the help of this, and what is the same
 * for all families is done around it. */
#pragma once

#include "base/bytes.h"
#include "softgpu/isa/registers.h"
#include "softgpu/isa/set.h"

/* Only an instruction that issues two operations at once has more than one. */
enum { INSTRUCTION_OPS_LIMIT = 3 };

/* Decodes the instruction that `code` starts with, which stands at `pc`, and returns how many ops
 * it is. It cannot fail: what is illegal, unsupported or cut short becomes an op that stops the
 * wave that reaches it. */
size_t decode(const InstructionSet *set, Bytes code, uint64_t pc, Allotment allotment,
              Op ops[INSTRUCTION_OPS_LIMIT]);

/* The rest is for the families. */

enum { INSTRUCTION_WORDS_LIMIT = 4 };

struct Decoder {
    const InstructionSet *set;
    Cursor code;
    Op *op;                                  /* the last so far */
    uint32_t words[INSTRUCTION_WORDS_LIMIT]; /* those read so far */
    unsigned word_count;
    unsigned literal_word; /* where a literal would be, or 0 if there can be none */
    bool illegal;
    bool unsupported;
};

/* A word of the instruction, which is thereby at least that long. */
uint32_t decoder_word(Decoder *decoder, unsigned index);

/* Bits are numbered through the whole instruction. A field lies within one word. */

static inline uint16_t field(Decoder *decoder, unsigned lowest, unsigned width)
{
    return (uint16_t)(decoder_word(decoder, lowest / 32) >> lowest % 32 & ((1U << width) - 1));
}

static inline bool flag(Decoder *decoder, unsigned bit)
{
    return field(decoder, bit, 1);
}

static inline int32_t signed_field(Decoder *decoder, unsigned lowest, unsigned width)
{
    uint32_t word = decoder_word(decoder, lowest / 32);
    return (int32_t)(word << (32 - lowest % 32 - width)) >> (32 - width);
}

static inline bool has_feature(const Decoder *decoder, unsigned feature)
{
    return decoder->set->architecture->features & feature;
}

/* Starts a further op of the same instruction. */
void decoder_add_op(Decoder *decoder);

/* Makes the op that row's. False if there is no more to decode: no such row, or no operation. */
bool decoder_take_row(Decoder *decoder, OpKind kind, unsigned encoding, unsigned opcode);
