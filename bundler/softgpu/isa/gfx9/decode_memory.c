/* The encodings that reach memory. */
#include "softgpu/isa/gfx9/decode.h"

enum { NO_SCALAR_ADDRESS = 0x7f };

/* A data register, in the file that the instruction's ACC bit chooses. */
static uint16_t data_register(Decoder *decoder, unsigned lowest, unsigned acc_bit)
{
    return (uint16_t)(field(decoder, lowest, 8) + (flag(decoder, acc_bit) ? UNBOUND_AGPR : 0));
}

/* CDNA 2 has no bits for it: its stores and atomics go to the L2, and GLC makes a load do so. */
static Scope scope_in_cdna2(const Op *op, bool glc)
{
    if (op->traits & OF_L2)
        return SCOPE_SYSTEM;
    bool is_load = op->operation->size > 0 && op->operation->access == ACCESS_READ;
    return is_load && !glc ? SCOPE_WAVE : SCOPE_AGENT;
}

/* The bits are SC0, once GLC, and SC1. On an atomic the first means "give the old value". */
static void decode_cache_bits(Decoder *decoder, bool sc0, bool sc1)
{
    Op *op = decoder->op;
    MemoryFields *memory = &op->memory;
    Access access = op->operation->access;
    memory->returns = access == ACCESS_READ || (access == ACCESS_ATOMIC && sc0);
    memory->coherent = memory->returns && (sc0 || sc1);
    if (has_feature(decoder, CDNA2_ONLY) || op->kind == OP_SCALAR_MEMORY)
        memory->scope = scope_in_cdna2(op, sc0);
    else if (access == ACCESS_ATOMIC)
        memory->scope = sc1 ? SCOPE_SYSTEM : SCOPE_AGENT;
    else
        memory->scope = (Scope)(2 * sc1 + sc0);
}

static void count_on(Op *op, unsigned counters, bool in_order)
{
    op->counters = (uint8_t)counters;
    op->in_order = in_order;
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
    count_on(op, 1 << LGKM_CNT, false);

    bool has_immediate = flag(decoder, 17);
    if (has_immediate)
        op->immediate = signed_field(decoder, 32, 21);
    if (flag(decoder, 14))
        op->sources[0] = decode_source(decoder, field(decoder, 57, 7), TYPE_U32);
    else if (!has_immediate)
        op->sources[0] = decode_source(decoder, field(decoder, 32, 7), TYPE_U32);
}

void gfx9_decode_ds(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_LDS, DS, field(decoder, 17, 8)))
        return;
    Op *op = decoder->op;
    decode_lds_operands(decoder);
    if (flag(decoder, 25)) {
        op->destination += UNBOUND_AGPR;
        op->memory.data[0] += UNBOUND_AGPR;
        op->memory.data[1] += UNBOUND_AGPR;
    }
    op->counters = 1 << LGKM_CNT;
    decoder->illegal |= flag(decoder, 16) && !(op->traits & GRID_WIDE);
}

void gfx9_decode_flat(Decoder *decoder)
{
    if (!decode_flat_row(decoder, field(decoder, 14, 2), field(decoder, 18, 7)))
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
    count_on(op, op->encoding == FLAT ? 1 << VM_CNT | 1 << LGKM_CNT : 1 << VM_CNT,
             op->encoding != FLAT);
}

void gfx9_decode_mubuf(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_BUFFER, MUBUF, field(decoder, 18, 7)))
        return;
    Op *op = decoder->op;
    MemoryFields *memory = &op->memory;
    op->immediate = field(decoder, 0, 12);
    op->destination = data_register(decoder, 40, 55);
    op->sources[0] = decode_source(decoder, field(decoder, 56, 8), TYPE_U32);
    set_buffer_address(op, field(decoder, 32, 8), flag(decoder, 13), flag(decoder, 12));
    memory->base = 4 * field(decoder, 48, 5);
    memory->data[0] = op->destination;
    memory->data[1] = (uint16_t)(memory->data[0] + op->operation->size / 4);
    decode_cache_bits(decoder, flag(decoder, 14), flag(decoder, 15));
    decode_to_lds(decoder, flag(decoder, 16));
    count_on(op, 1 << VM_CNT, true);
}
