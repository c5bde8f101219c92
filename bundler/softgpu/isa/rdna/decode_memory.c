/* The encodings that reach memory. Scopes and counters follow LLVM's AMDGPUUsage, "Memory Model".
 */
#include "softgpu/isa/rdna/decode.h"

static bool is_cache_operation(const Op *op)
{
    return op->operation->size == 0;
}

/* Atomics are done in the L2, whatever their scope. */
static void set_scope(Op *op, Scope scope, bool returns_old_value)
{
    Access access = op->operation->access;
    MemoryFields *memory = &op->memory;
    memory->scope = scope;
    memory->returns = access == ACCESS_READ || (access == ACCESS_ATOMIC && returns_old_value);
    memory->coherent = memory->returns && (scope > SCOPE_WAVE || access == ACCESS_ATOMIC);
}

/* RDNA 3 has no bits for it: its stores and atomics go to the L2, and GLC makes a load do so. */
static void decode_glc(Decoder *decoder)
{
    Op *op = decoder->op;
    bool glc = flag(decoder, 14);
    bool is_plain_load = !is_cache_operation(op) && op->operation->access == ACCESS_READ && !glc;
    set_scope(op,
              is_plain_load        ? SCOPE_WAVE
              : op->traits & OF_L0 ? SCOPE_WORKGROUP
                                   : SCOPE_AGENT,
              glc);
}

/* RDNA 4's scopes are the compute unit, the shader engine, the device and the system. A workgroup
 * may span two of the first. */
static void decode_scope(Decoder *decoder)
{
    set_scope(decoder->op, (Scope)field(decoder, 50, 2), flag(decoder, 52));
}

static void count_in_order(Op *op)
{
    bool is_load = is_cache_operation(op) ? op->operation == &cache_invalidate : op->memory.returns;
    op->counters =
        (uint8_t)(1 << (is_load ? LOAD_CNT : STORE_CNT) | (op->kind == OP_FLAT) << DS_CNT);
    op->in_order = true;
}

static void set_data(Op *op, uint16_t number)
{
    op->memory.data[0] = number;
    op->memory.data[1] = (uint16_t)(number + op->operation->size / 4);
}

static bool decode_smem(Decoder *decoder, unsigned opcode, unsigned offset_width)
{
    if (!decoder_take_row(decoder, OP_SCALAR_MEMORY, SMEM, opcode))
        return false;
    Op *op = decoder->op;
    op->destination = decode_scalar_register(decoder, field(decoder, 6, 7));
    op->memory.base = 2 * field(decoder, 0, 6);
    op->immediate = signed_field(decoder, 32, offset_width);
    op->sources[0] = decode_source(decoder, field(decoder, 57, 7), TYPE_U32);
    if (op->operation != &nothing)
        op->counters = (uint8_t)(1 << rdna_scalar_counter(decoder));
    return true;
}

void rdna3_decode_smem(Decoder *decoder)
{
    if (decode_smem(decoder, field(decoder, 18, 8), 21))
        decode_glc(decoder);
}

void rdna4_decode_smem(Decoder *decoder)
{
    if (decode_smem(decoder, field(decoder, 13, 6), 24))
        set_scope(decoder->op, (Scope)field(decoder, 21, 2), false);
}

void rdna_decode_ds(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_LDS, DS, field(decoder, 18, 8)))
        return;
    Op *op = decoder->op;
    decode_lds_operands(decoder);
    op->counters = 1 << DS_CNT;
    decoder->unsupported |= flag(decoder, 17) && !(op->traits & GRID_WIDE);
}

/* `base` is the code of a scalar register, which may be the null one. */
static void set_flat_address(Decoder *decoder, unsigned base, uint16_t address, bool has_address)
{
    Op *op = decoder->op;
    uint16_t index = decode_scalar_register(decoder, base);
    op->memory.base = op->kind == OP_FLAT || index >= SGPR_EXEC ? NO_REGISTER : index;
    op->memory.address = op->kind != OP_SCRATCH || has_address ? address : NO_REGISTER;
}

void rdna3_decode_flat(Decoder *decoder)
{
    if (!decode_flat_row(decoder, field(decoder, 16, 2), field(decoder, 18, 7)))
        return;
    Op *op = decoder->op;
    op->immediate = op->kind == OP_FLAT ? field(decoder, 0, 12) : signed_field(decoder, 0, 13);
    op->destination = field(decoder, 56, 8);
    set_flat_address(decoder, field(decoder, 48, 7), field(decoder, 32, 8), flag(decoder, 55));
    set_data(op, field(decoder, 40, 8));
    decode_glc(decoder);
    count_in_order(op);
}

void rdna4_decode_flat(Decoder *decoder)
{
    if (!decode_flat_row(decoder, field(decoder, 24, 2), field(decoder, 14, 8)))
        return;
    Op *op = decoder->op;
    op->immediate = signed_field(decoder, 72, 24);
    op->destination = field(decoder, 32, 8);
    set_flat_address(decoder, field(decoder, 0, 7), field(decoder, 64, 8), flag(decoder, 49));
    set_data(op, field(decoder, 55, 8));
    decode_scope(decoder);
    count_in_order(op);
}

void rdna3_decode_buffer(Decoder *decoder)
{
    if (!decoder_take_row(decoder, OP_BUFFER, MUBUF, field(decoder, 18, 8)))
        return;
    Op *op = decoder->op;
    op->immediate = field(decoder, 0, 12);
    op->destination = field(decoder, 40, 8);
    op->sources[0] = decode_source(decoder, field(decoder, 56, 8), TYPE_U32);
    op->memory.base = 4 * field(decoder, 48, 5);
    set_buffer_address(op, field(decoder, 32, 8), flag(decoder, 55), flag(decoder, 54));
    set_data(op, op->destination);
    decode_glc(decoder);
    count_in_order(op);
    decoder->unsupported |= flag(decoder, 53); /* TFE, for textures that are partly resident */
}

void rdna4_decode_buffer(Decoder *decoder)
{
    enum { FIRST_TYPED = 128, TYPED_COUNT = 16 };
    unsigned opcode = field(decoder, 14, 8);
    bool is_typed = opcode - FIRST_TYPED < TYPED_COUNT;
    if (!decoder_take_row(decoder, OP_BUFFER, is_typed ? MTBUF : MUBUF,
                          is_typed ? opcode - FIRST_TYPED : opcode))
        return;
    Op *op = decoder->op;
    op->immediate = signed_field(decoder, 72, 24);
    op->destination = field(decoder, 32, 8);
    op->sources[0] = decode_source(decoder, field(decoder, 0, 7), TYPE_U32);
    op->memory.base = field(decoder, 41, 7);
    set_buffer_address(op, field(decoder, 64, 8), flag(decoder, 63), flag(decoder, 62));
    set_data(op, op->destination);
    decode_scope(decoder);
    count_in_order(op);
    decoder->illegal |= op->immediate < 0;
    decoder->unsupported |= flag(decoder, 22);
}
