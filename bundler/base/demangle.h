/* The names that C++ symbols have in their source. */
#pragma once

#include "base/arena.h"

/* "reduce(float*)" for _Z6reducePf. NULL if the symbol is not mangled, or cannot be read. */
const char *symbol_demangled(Arena *arena, const char *symbol);
/* For messages: "reduce(float*) [_Z6reducePf]", or else the symbol alone. */
const char *symbol_text(Arena *arena, const char *symbol);
