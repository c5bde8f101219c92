/* What the files that read gfx9's encodings share. */
#pragma once

#include "softgpu/isa/decoder.h"
#include "softgpu/isa/gfx9/opcodes.h"

/* Operand codes. Those below 128 are the indices of a wave's scalar registers. */
enum { CODE_SDWA = 249, CODE_DPP = 250, CODE_LITERAL = 255, CODE_FIRST_VGPR = 256 };

Source gfx9_source(Decoder *decoder, unsigned code, Type type);

void gfx9_decode(Decoder *decoder);

void gfx9_decode_vop1(Decoder *decoder);
void gfx9_decode_vop2(Decoder *decoder);
void gfx9_decode_vopc(Decoder *decoder);
void gfx9_decode_vop3(Decoder *decoder);
void gfx9_decode_vop3p(Decoder *decoder);
void gfx9_decode_smem(Decoder *decoder);
void gfx9_decode_ds(Decoder *decoder);
void gfx9_decode_flat(Decoder *decoder);
void gfx9_decode_mubuf(Decoder *decoder);
