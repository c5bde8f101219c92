/* What the files that read RDNA's encodings share. */
#pragma once

#include "softgpu/isa/encoding/decode.h"
#include "softgpu/isa/rdna/opcodes.h"

void rdna_decode(Decoder *decoder);

/* decode_vector.c */
void rdna_decode_vop1(Decoder *decoder);
void rdna_decode_vop2(Decoder *decoder);
void rdna_decode_vopc(Decoder *decoder);
void rdna_decode_vop3(Decoder *decoder);
void rdna_decode_vop3p(Decoder *decoder);
void rdna_decode_vopd(Decoder *decoder);

/* decode_memory.c */
void rdna_decode_ds(Decoder *decoder);
void rdna3_decode_smem(Decoder *decoder);
void rdna3_decode_flat(Decoder *decoder);
void rdna3_decode_buffer(Decoder *decoder);
void rdna4_decode_smem(Decoder *decoder);
void rdna4_decode_flat(Decoder *decoder);
void rdna4_decode_buffer(Decoder *decoder);

/* The counter of scalar loads and messages. */
static inline unsigned rdna_scalar_counter(const Decoder *decoder)
{
    return has_feature(decoder, FROM_RDNA4) ? KM_CNT : DS_CNT;
}
