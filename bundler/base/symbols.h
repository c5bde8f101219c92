/* Functions of a library that is opened at run time. */
#pragma once

#include <stddef.h>

/* A function, and the offset of its pointer in the caller's structure. */
typedef struct {
    const char *name;
    size_t offset;
} Symbol;

/* Fills in the pointers from what dlopen returned. Gives the first name that it lacks, or NULL. */
const char *symbols_bind(void *library, const Symbol *symbols, size_t count, void *pointers);
