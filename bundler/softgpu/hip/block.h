/* The memory that the program allocates or registers. Call these with the lock held. */
#pragma once

#include "softgpu/hip/stream.h"
#include "softgpu/memory.h"

/* The `owner` of such an Allocation. */
typedef struct {
    unsigned flags; /* the program's */
    bool released;  /* the queue has yet to remove it */
    bool permanent; /* a __managed__ variable */
    bool in_slab;
    uint64_t id;
    uint8_t *advice; /* for each page; NULL until there is some */
} Block;

/* Notes that a call found no memory, and returns HIP's error for that. */
HipError block_refuse(size_t size, const char *call);

/* The label must be a literal. A size of 0 gives NULL. */
HipError block_allocate(void **pointer, size_t size, AllocationKind kind, unsigned flags,
                        const char *label);
HipError block_register(void *pointer, size_t size, unsigned flags);
/* Frees or unregisters, once the work submitted so far is done. */
HipError block_release(const Allocation *allocation, Stream *stream, Timing timing);
/* The same for all but the permanent ones. */
void blocks_release_all(void);

/* Lets kernels touch memory of the runtime's own or of a module, unless it is empty. */
void allocation_expose(Allocation allocation);
/* What holds the address, be it a block or a module's variables; NULL for the program's ordinary
 * memory. It is good until the lock is next given up. */
const Allocation *allocation_at(const void *pointer);
