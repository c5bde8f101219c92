#include "base/symbols.h"

#include <dlfcn.h>
#include <string.h>

const char *symbols_bind(void *library, const Symbol *symbols, size_t count, void *pointers)
{
    for (size_t i = 0; i < count; i++) {
        const void *const address = dlsym(library, symbols[i].name);
        if (!address)
            return symbols[i].name;
        memcpy((char *)pointers + symbols[i].offset, (const void *)&address, sizeof address);
    }
    return NULL;
}
