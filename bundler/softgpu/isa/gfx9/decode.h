/* What the files that read gfx9's encodings share. */
#pragma once

#include "softgpu/isa/encoding/decode.h"
#include "softgpu/isa/gfx9/opcodes.h"

void gfx9_decode(Decoder *decoder);

void gfx9_refine_wait(Decoder *decoder);
void gfx9_refine_message(Decoder *decoder);

void gfx9_decode_vop1(Decoder *decoder);
void gfx9_decode_vop2(Decoder *decoder);
void gfx9_decode_vopc(Decoder *decoder);
void gfx9_decode_vop3(Decoder *decoder);
void gfx9_decode_vop3p(Decoder *decoder);
void gfx9_decode_smem(Decoder *decoder);
void gfx9_decode_ds(Decoder *decoder);
void gfx9_decode_flat(Decoder *decoder);
void gfx9_decode_mubuf(Decoder *decoder);
