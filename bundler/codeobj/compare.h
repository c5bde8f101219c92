/* Why two binaries differ. */
#pragma once

#include "base/arena.h"

/* One line for a mismatch between two files of any kind, such as "only the cuid differs" or "2
 * kernels changed". NULL if they are the same or one cannot be read. */
const char *compare_summary(Arena *arena, const char *path_a, const char *path_b);
