/* The operations on matrices. */
#pragma once

#include "softgpu/isa/operation.h"

/* vector/matrix.c, by the type of C and D. The op's MatrixFields say the rest. */
extern const Operation matrix_to_f16, matrix_to_bf16, matrix_to_f32, matrix_to_i32, matrix_to_f64;
