/* For this part alone: hipcc is often a chain of scripts, and no log names the links of it. */
#pragma once

#include "rocm/tools.h"

/* Adds the other parts of hipcc that the scripts among `names` mention, the files that clang's
 * configuration files among them include, and likewise for those. */
void scripts_add_parts(Arena *arena, const Tools *tools, Strings *names);
