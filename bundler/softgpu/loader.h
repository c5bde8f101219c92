/* Lays a linked code object out in memory, as the ROCm loader does. */
#pragma once

#include "codeobj/code_object.h"
#include "softgpu/memory.h"

/* Start it as `{0}`. It may not move once it is open. */
typedef struct LoadedObject {
    Arena arena;
    Bytes file; /* the code object's own */
    void *pages;
    size_t size;
    uint64_t base;             /* add it to an address in the object */
    LIST(Allocation) segments; /* ready for a Memory; they do not overlap */
    ElfSymbols symbols;        /* the dynamic ones; their names live in the object */
} LoadedObject;
void LoadedObject_cleanup(LoadedObject *loaded);

/* A file whose `bytes` hold the object, so that its pages can be read when they are first used.
 * With an `fd` of -1, all is copied at once. */
typedef struct {
    int fd;
    const uint8_t *bytes;
} Backing;

MUST_CHECK bool loaded_object_open(LoadedObject *loaded, const CodeObject *object, Backing backing,
                                   Error *error);

/* A variable that lies wholly in a segment of data. False if there is none of that name. */
MUST_CHECK bool loaded_object_find_variable(const LoadedObject *loaded, const char *name,
                                            void **address, size_t *size);
/* Makes the kernels find the __managed__ variable `name` at `storage`. At first it is in the
 * object, as the variable NAME.managed. */
void loaded_object_move_managed(const LoadedObject *loaded, const char *name, void *storage);

#define MANAGED_SUFFIX ".managed"
