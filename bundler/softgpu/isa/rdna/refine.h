/* The `refine` functions that rows of RDNA's opcode tables name. */
#pragma once

#include "softgpu/isa/rdna/opcodes.h"

/* Waits: for several counters in one constant, and for those that the row's variant names. */
void rdna_refine_wait(Decoder *decoder);
void rdna_refine_wait_for_all(Decoder *decoder);
void rdna3_refine_wait_for_one(Decoder *decoder);
void rdna4_refine_wait_for_one(Decoder *decoder);
void rdna4_refine_wait_for_two(Decoder *decoder);

void rdna_refine_message(Decoder *decoder);
/* Only the workgroup's barrier is supported, not a named one or the trap handler's. */
void rdna_refine_barrier(Decoder *decoder);
/* A scalar conversion from the high half. */
void rdna_refine_high_source(Decoder *decoder);

void rdna_refine_relative(Decoder *decoder);
/* OP_SEL says what becomes of inactive lanes. ABS and NEG, which clang 15 may set, say nothing. */
void rdna_refine_permutation(Decoder *decoder);
/* The shift may be the high half of its register. */
void rdna_refine_alignment(Decoder *decoder);
/* NEG says which factors are signed. */
void rdna_refine_mixed_dot(Decoder *decoder);
/* An inline constant fills both halves. */
void rdna_refine_bf16_dot(Decoder *decoder);
