/* What a kernel's name asserts about the sizes and strides that it may be given. */
#pragma once

#include "check/gemm/kernel.h"

/* NULL if all hold. Else it reads "needs m to be a multiple of 4 (AF0EM4)". */
const char *assertions_breach(Arena *arena, const GemmKernel *kernel, const GemmCheck *gemm);
/* Whether one is about a column's or a matrix's stride, so that no gap may be added. */
bool assertions_fix_strides(Arena *arena, const char *name);
