/* The operations on matrices. */
#pragma once

#include "softgpu/isa/operation.h"

/* vector/matrix.c */
extern const Operation matrix_to_f32, matrix_to_i32, matrix_to_f64;
