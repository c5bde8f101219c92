/* What only a TensileLite kernel's machine code says about how it must be launched. */
#pragma once

#include "check/gemm/kernel.h"

/* Completes a kernel whose name has been read. */
void gemm_kernel_read_code(GemmKernel *kernel, Bytes code);
