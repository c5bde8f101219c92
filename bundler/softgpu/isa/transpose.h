/* Loads that transpose what neighbouring lanes read, to make it a factor of a matrix instruction.
 */
#pragma once

#include "softgpu/isa/op.h"

/* By the bits of an element. Each 16 lanes read a matrix of 16 columns, row by row, and each then
 * keeps one column. */
extern const Operation transposed_lds_4, transposed_lds_6, transposed_lds_8, transposed_lds_16;
/* Each 8 lanes read a matrix of 8 columns likewise. In a wave of 64 only the first 32 lanes give
 * addresses, and the lane 32 above each takes the second half of its column. */
extern const Operation transposed_global_8, transposed_global_16, transposed_global_8_of_64,
    transposed_global_16_of_64;

/* Moves the bits of `rows`, which are as the lanes of `op` read them from memory, to where the op
 * leaves them. It does nothing for any other load. */
void transpose_loaded(const Op *op, Row *rows);
