#include "base/demangle.h"

#include "base/text.h"

#include <stdlib.h>

/* The C++ ABI's demangler, whose header is not for C. */
char *cxa_demangle(const char *symbol, char *buffer, size_t *size,
                   int *status) __asm__("__cxa_demangle");

const char *symbol_demangled(Arena *arena, const char *symbol)
{
    /* It reads types too, and would make "float" of a kernel named f. */
    char *const name =
        string_starts_with(symbol, "_Z") ? cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    const char *const copy = name ? arena_string(arena, name) : NULL;
    free(name);
    return copy;
}

const char *symbol_text(Arena *arena, const char *symbol)
{
    const char *const name = symbol_demangled(arena, symbol);
    return name ? arena_printf(arena, "%s [%s]", name, symbol) : symbol;
}
