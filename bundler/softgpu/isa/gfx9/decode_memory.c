/* The encodings that reach memory. */
#include "softgpu/isa/gfx9/decode.h"

enum { NO_SCALAR_ADDRESS = 0x7f };

/* A data register, in the file that the instruction's ACC bit chooses. */
static uint16_t data_register(Decoder *decoder, unsigned lowest, unsigned acc_bit)
{
    return (uint16_t)(field(decoder, lowest, 8) + (flag(decoder, acc_bit) ? UNBOUND_AGPR : 0));
}

/* One bit means both "coherent" on a load and "give the old value" on an atomic. */
static void decode_cache_bits(Decoder *decoder, bool glc, bool scope)
{
    MemoryFields *memory = &decoder->op->memory;
    Access access = decoder->op->operation->access;
    memory->returns = access == ACCESS_READ || (access == ACCESS_ATOMIC && glc);
    memory->coherent = memory->returns && (glc || scope);
}

static void decode_to_lds(Decoder *decoder, bool lds_bit)
{
    Op *op = decoder->op;
    op->memory.to_lds = lds_bit || op->traits & TO_LDS;
    decoder->illegal |= lds_bit && op->operation->access != ACCESS_READ;
}

void gfx9_decode_smem(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_SCALAR_MEMORY, SMEM, field(decoder, 18, 8)))
        return;
    Op *op = decoder->op;
    op->destination = field(decoder, 6, 7);
    op->memory.base = 2 * field(decoder, 0, 6);
    op->memory.data[0] = op->destination;
    op->memory.data[1] = (uint16_t)(op->destination + op->operation->size / 4);
    decode_cache_bits(decoder, flag(decoder, 16), false);

    bool has_immediate = flag(decoder, 17);
    if (has_immediate)
        op->immediate = signed_field(decoder, 32, 21);
    if (flag(decoder, 14))
        op->sources[0] = gfx9_source(decoder, field(decoder, 57, 7), TYPE_U32);
    else if (!has_immediate)
        op->sources[0] = gfx9_source(decoder, field(decoder, 32, 7), TYPE_U32);
}

void gfx9_decode_ds(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_LDS, DS, field(decoder, 17, 8)))
        return;
    Op *op = decoder->op;
    op->immediate = field(decoder, 0, 16);
    op->destination = data_register(decoder, 56, 25);
    op->memory.address = field(decoder, 32, 8);
    op->memory.data[0] = data_register(decoder, 40, 25);
    op->memory.data[1] = data_register(decoder, 48, 25);
    op->memory.returns = op->operation->access == ACCESS_READ || op->traits & RETURNS;
    decoder->illegal |= flag(decoder, 16) && !(op->traits & GRID_WIDE);
    if (op->traits & GRID_WIDE)
        op->memory.data[0] = data_register(decoder, 32, 25);
}

void gfx9_decode_flat(Decoder *decoder)
{
    static const Encoding segments[] = {FLAT, SCRATCH, GLOBAL};
    static const OpKind kinds[] = {OP_FLAT, OP_SCRATCH, OP_GLOBAL};
    unsigned segment = field(decoder, 14, 2);
    if (segment >= COUNT_OF(segments) ||
        !decoder_take_row(decoder, kinds[segment], segments[segment], field(decoder, 18, 7)))
        return;

    Op *op = decoder->op;
    MemoryFields *memory = &op->memory;
    bool is_cdna2 = has_feature(decoder, CDNA2_ONLY);
    uint16_t base = field(decoder, 48, 7);
    op->immediate = op->encoding == FLAT ? field(decoder, 0, 12) : signed_field(decoder, 0, 13);
    op->destination = data_register(decoder, 56, 55);
    memory->address = field(decoder, 32, 8);
    memory->base = op->encoding == FLAT || base == NO_SCALAR_ADDRESS ? NO_REGISTER : base;
    memory->data[0] = data_register(decoder, 40, 55);
    memory->data[1] = (uint16_t)(memory->data[0] + op->operation->size / 4);
    if (op->encoding == SCRATCH && (is_cdna2 ? memory->base != NO_REGISTER : !flag(decoder, 13)))
        memory->address = NO_REGISTER;
    decode_cache_bits(decoder, flag(decoder, 16), flag(decoder, 25));
    decode_to_lds(decoder, is_cdna2 && flag(decoder, 13));
}

void gfx9_decode_mubuf(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_BUFFER, MUBUF, field(decoder, 18, 7)))
        return;
    Op *op = decoder->op;
    MemoryFields *memory = &op->memory;
    uint16_t address = field(decoder, 32, 8);
    bool has_index = flag(decoder, 13);
    op->immediate = field(decoder, 0, 12);
    op->destination = data_register(decoder, 40, 55);
    op->sources[0] = gfx9_source(decoder, field(decoder, 56, 8), TYPE_U32);
    memory->index = has_index ? address : NO_REGISTER;
    memory->address = flag(decoder, 12) ? (uint16_t)(address + has_index) : NO_REGISTER;
    memory->base = 4 * field(decoder, 48, 5);
    memory->data[0] = op->destination;
    memory->data[1] = (uint16_t)(memory->data[0] + op->operation->size / 4);
    decode_cache_bits(decoder, flag(decoder, 14), flag(decoder, 15));
    decode_to_lds(decoder, flag(decoder, 16));
}
