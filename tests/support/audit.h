/* Checks what an op says of the registers that it reads and writes. */
#pragma once

#include "softgpu/isa/wave.h"

/* Tries an ALU op on copies of the wave. Fails the test if it changes a register that it does not
 * list as written, or if one that it does not list changes its results. */
void audit_operands(const Wave *wave, const Op *op, const char *mnemonic);
