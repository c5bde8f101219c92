/* Telling the encodings apart, and the counters that scalar instructions concern. */
#include "softgpu/isa/gfx9/decode.h"

void gfx9_refine_wait(Decoder *decoder)
{
    decode_wait_limit(decoder, VM_CNT, field(decoder, 0, 4) + 16U * field(decoder, 14, 2), 6);
    decode_wait_limit(decoder, EXP_CNT, field(decoder, 4, 3), 3);
    decode_wait_limit(decoder, LGKM_CNT, field(decoder, 8, 4), 4);
}

void gfx9_refine_message(Decoder *decoder)
{
    decoder->op->counters = 1 << LGKM_CNT;
}

static void decode_mtbuf(Decoder *decoder)
{
    decoder_take_row(decoder, OP_BUFFER, MTBUF, field(decoder, 15, 4));
}

static void decode_mimg(Decoder *decoder)
{
    decoder_take_row(decoder, OP_BUFFER, MIMG, field(decoder, 18, 7));
}

static const Layout layouts[] = {
    {0x3f, 7, 4, true, gfx9_decode_vop1},    {0x3e, 7, 4, true, gfx9_decode_vopc},
    {0x0, 1, 4, true, gfx9_decode_vop2},     {0x17d, 9, 4, true, decode_sop1},
    {0x17e, 9, 4, true, decode_sopc},        {0x17f, 9, 4, false, decode_sopp},
    {0xb, 4, 4, true, decode_sopk},          {0x2, 2, 4, true, decode_sop2},
    {0x1a7, 9, 8, false, gfx9_decode_vop3p}, {0x30, 6, 8, false, gfx9_decode_smem},
    {0x34, 6, 8, false, gfx9_decode_vop3},   {0x36, 6, 8, false, gfx9_decode_ds},
    {0x37, 6, 8, false, gfx9_decode_flat},   {0x38, 6, 8, false, gfx9_decode_mubuf},
    {0x3a, 6, 8, false, decode_mtbuf},       {0x3c, 6, 8, false, decode_mimg},
};

void gfx9_decode(Decoder *decoder)
{
    decode_by_layout(decoder, layouts, COUNT_OF(layouts));
}
