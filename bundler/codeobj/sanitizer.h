/* Device code that was built with -fsanitize=address. */
#pragma once

#include "codeobj/code_object.h"

/* Follows the file's name. */
#define SANITIZED_CODE_PROBLEM                                                                     \
    "has kernels with AddressSanitizer, which the CPU device does not support; run it on a GPU, "  \
    "or build it with -fno-gpu-sanitize"

/* Only code for xnack+ can be. */
bool code_object_is_sanitized(const CodeObject *object);
