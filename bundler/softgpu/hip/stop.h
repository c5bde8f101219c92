/* Puts into words why a kernel stopped. */
#pragma once

#include "softgpu/dispatch.h"
#include "softgpu/hip/module.h"

/* Logs it and ends the program. `last_words` is what the kernel last wrote to standard error,
 * as a failed assertion does, or "". */
_Noreturn void stop_program(const Stop *stop, const Function *function, const Memory *memory,
                            const char *last_words);
