/* The tuning parameters in a Tensile kernel's name. Each is the capitals of its own name and then
 * its value, as in ..._MT64x192x16_AF0EM4_GSU1_WG64_4_1_WGM15. */
#pragma once

#include "base/list.h"

#include <stdint.h>

/* The parts of a value: "64", "4" and "1" for WG above. There are none if the name leaves the
 * parameter out, as it does where all of a library's kernels agree. */
Strings parameter_values(Arena *arena, const char *name, const char *parameter);
/* One of those parts; 0 if there is none, or it is absurd. */
uint32_t parameter_part(Strings values, size_t index);
/* The first part. */
uint32_t parameter_number(Arena *arena, const char *name, const char *parameter);
