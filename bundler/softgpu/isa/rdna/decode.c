/* Telling the encodings apart, and what is peculiar to scalar instructions. */
#include "softgpu/isa/rdna/decode.h"

#include "softgpu/isa/rdna/refine.h"

enum { WORKGROUP_BARRIER = -1 };

static const uint8_t counter_widths[] = {
    [LOAD_CNT] = 6,   [STORE_CNT] = 6,  [DS_CNT] = 6,  [KM_CNT] = 5,
    [EXPORT_CNT] = 3, [SAMPLE_CNT] = 6, [BVH_CNT] = 3,
};

static void wait_for(Decoder *decoder, unsigned counter, unsigned lowest)
{
    unsigned width = counter_widths[counter];
    decode_wait_limit(decoder, counter, field(decoder, lowest, width), width);
}

static unsigned variant_of(const Decoder *decoder)
{
    return (unsigned)decoder->op->opcode - decoder->op->instruction->opcode;
}

void rdna_refine_wait(Decoder *decoder)
{
    wait_for(decoder, EXPORT_CNT, 0);
    wait_for(decoder, DS_CNT, 4);
    wait_for(decoder, LOAD_CNT, 10);
}

void rdna_refine_wait_for_all(Decoder *decoder)
{
    memset(decoder->op->wait.limits, 0, COUNT_OF(counter_widths));
}

/* A register other than the null one would be added to the limit. */
void rdna3_refine_wait_for_one(Decoder *decoder)
{
    static const uint8_t counters[] = {STORE_CNT, LOAD_CNT, EXPORT_CNT, DS_CNT};
    wait_for(decoder, counters[variant_of(decoder)], 0);
    decoder->unsupported |= decoder->op->destination != SGPR_NULL;
}

void rdna4_refine_wait_for_one(Decoder *decoder)
{
    static const uint8_t counters[] = {LOAD_CNT,   STORE_CNT, SAMPLE_CNT, BVH_CNT,
                                       EXPORT_CNT, 0,         DS_CNT,     KM_CNT};
    wait_for(decoder, counters[variant_of(decoder)], 0);
}

void rdna4_refine_wait_for_two(Decoder *decoder)
{
    wait_for(decoder, DS_CNT, 0);
    wait_for(decoder, variant_of(decoder) ? STORE_CNT : LOAD_CNT, 8);
}

void rdna_refine_message(Decoder *decoder)
{
    decoder->op->immediate = field(decoder, 0, 8);
    decoder->op->counters = (uint8_t)(1 << rdna_scalar_counter(decoder));
}

void rdna_refine_barrier(Decoder *decoder)
{
    Op *op = decoder->op;
    if (op->encoding == SOP1)
        op->immediate = (int32_t)decode_source(decoder, field(decoder, 0, 8), TYPE_I32).constant;
    if (op->operation->writes & IMPLICIT_SCC)
        op->counters = 1 << KM_CNT;
    decoder->unsupported |= op->immediate != WORKGROUP_BARRIER;
}

void rdna_refine_high_source(Decoder *decoder)
{
    decoder->op->sources[0].part = PART_HIGH;
}

/* Of the encodings for graphics, only the opcode is read. */

static void decode_vinterp(Decoder *decoder)
{
    decoder_take_row(decoder, OP_VECTOR, VINTERP, field(decoder, 16, 7));
}

static void decode_ldsdir(Decoder *decoder)
{
    decoder_take_row(decoder, OP_LDS, LDSDIR, field(decoder, 20, 2));
}

static void decode_export(Decoder *decoder)
{
    decoder_take_row(decoder, OP_VECTOR, EXP, 0);
}

static void decode_mtbuf(Decoder *decoder)
{
    decoder_take_row(decoder, OP_BUFFER, MTBUF, field(decoder, 15, 4));
}

static void decode_mimg(Decoder *decoder)
{
    decoder_take_row(decoder, OP_BUFFER, MIMG, field(decoder, 18, 8));
}

static void decode_vimage(Decoder *decoder)
{
    decoder_take_row(decoder, OP_BUFFER, MIMG, field(decoder, 14, 8));
}

static void decode_vsample(Decoder *decoder)
{
    decoder_take_row(decoder, OP_BUFFER, VSAMPLE, field(decoder, 14, 8));
}

static const Layout layouts[] = {
    {0x3f, 7, 4, true, rdna_decode_vop1},  {0x3e, 7, 4, true, rdna_decode_vopc},
    {0x0, 1, 4, true, rdna_decode_vop2},   {0x17d, 9, 4, true, decode_sop1},
    {0x17e, 9, 4, true, decode_sopc},      {0x17f, 9, 4, false, decode_sopp},
    {0xb, 4, 4, true, decode_sopk},        {0x2, 2, 4, true, decode_sop2},
    {0x35, 6, 8, true, rdna_decode_vop3},  {0x32, 6, 8, true, rdna_decode_vopd},
    {0xcc, 8, 8, true, rdna_decode_vop3p}, {0x36, 6, 8, false, rdna_decode_ds},
    {0xcd, 8, 8, false, decode_vinterp},   {0xce, 8, 4, false, decode_ldsdir},
    {0x3e, 6, 8, false, decode_export},
};

static const Layout rdna3_layouts[] = {
    {0x3d, 6, 8, false, rdna3_decode_smem},   {0x37, 6, 8, false, rdna3_decode_flat},
    {0x38, 6, 8, false, rdna3_decode_buffer}, {0x3a, 6, 8, false, decode_mtbuf},
    {0x3c, 6, 8, false, decode_mimg},
};

static const Layout rdna4_layouts[] = {
    {0x3d, 6, 8, false, rdna4_decode_smem},    {0x3b, 6, 12, false, rdna4_decode_flat},
    {0x31, 6, 12, false, rdna4_decode_buffer}, {0x34, 6, 12, false, decode_vimage},
    {0x39, 6, 12, false, decode_vsample},
};

void rdna_decode(Decoder *decoder)
{
    if (decode_by_layout(decoder, layouts, COUNT_OF(layouts)))
        return;
    if (has_feature(decoder, FROM_RDNA4))
        decode_by_layout(decoder, rdna4_layouts, COUNT_OF(rdna4_layouts));
    else
        decode_by_layout(decoder, rdna3_layouts, COUNT_OF(rdna3_layouts));
}
