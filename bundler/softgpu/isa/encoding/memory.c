/* What the encodings that reach memory have in common. */
#include "softgpu/isa/encoding/decode.h"

void decode_lds_operands(Decoder *decoder)
{
    Op *op = decoder->op;
    bool is_grid_wide = op->traits & GRID_WIDE;
    op->immediate = field(decoder, 0, 16);
    op->destination = field(decoder, 56, 8);
    op->in_order = !is_grid_wide;
    op->memory.address = field(decoder, 32, 8);
    op->memory.data[0] = field(decoder, is_grid_wide ? 32 : 40, 8);
    op->memory.data[1] = field(decoder, 48, 8);
    op->memory.returns = op->operation->access == ACCESS_READ || op->traits & RETURNS;
    op->memory.scope = is_grid_wide ? SCOPE_AGENT : SCOPE_WORKGROUP;
}

bool decode_flat_row(Decoder *decoder, unsigned segment, unsigned opcode)
{
    static const Encoding encodings[] = {FLAT, SCRATCH, GLOBAL};
    static const OpKind kinds[] = {OP_FLAT, OP_SCRATCH, OP_GLOBAL};
    return segment < COUNT_OF(kinds) &&
           decoder_take_row(decoder, kinds[segment], encodings[segment], opcode);
}

void set_buffer_address(Op *op, uint16_t first, bool has_index, bool has_offset)
{
    op->memory.index = has_index ? first : NO_REGISTER;
    op->memory.address = has_offset ? (uint16_t)(first + has_index) : NO_REGISTER;
}
