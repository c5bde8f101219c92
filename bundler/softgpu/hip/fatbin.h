/* The device code that is linked into the program and its libraries. Each source file registers
 * its own at start-up, and it is loaded when first used. Call these with the lock held. */
#pragma once

#include "softgpu/hip/module.h"

/* The kernel whose host stub is at that address. */
HipError fatbin_function(const void *stub, Function **function);
/* The device variable whose host shadow is at that address. */
HipError fatbin_variable(const void *shadow, void **address, size_t *size);
