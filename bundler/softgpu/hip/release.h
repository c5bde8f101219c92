/* ROCm 5 changed some of its numbers under one soname, so a program's own file must tell which it
 * was compiled with. */
#pragma once

#include <stdbool.h>

/* Whether the file that holds this code was built with ROCm 5.3 or later, as far as it shows. */
bool caller_is_after_rocm_5_2(const void *caller);
