/* What the fields of VOP3P mean in gfx9's matrix instructions. */
#pragma once

#include "softgpu/isa/decoder.h"

/* Each is a row's `refine`. */
void gfx9_refine_matrix(Decoder *decoder);
void gfx9_refine_sparse(Decoder *decoder);
/* CBSZ and BLGP are the formats of A and B. */
void gfx9_refine_any_format(Decoder *decoder);

/* A scaled instruction is a v_mfma_ld_scale_b32 and then an unscaled one. Its row stands this far
 * above that one's, where no opcode reaches. */
enum { LOAD_SCALE_OPCODE = 44, SCALED_OPCODES = 128 };

/* False, having done nothing, if the VOP3P instruction at hand is not such a pair. */
bool gfx9_decode_scaled_matrix(Decoder *decoder);
