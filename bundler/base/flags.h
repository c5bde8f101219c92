/* Reading a compiler's or a linker's command line. */
#pragma once

#include "base/list.h"

/* The values of a flag such as -I or -L, each of which is joined to it or is the next word. */
Strings flag_values(Arena *arena, Strings words, const char *flag);

/* The folders in which these flags have a compiler look for headers, in the order of its search. */
Strings flags_include_folders(Arena *arena, Strings flags);
