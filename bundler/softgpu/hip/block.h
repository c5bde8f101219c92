/* The memory that the program allocates or registers. Call these with the lock held. */
#pragma once

#include "softgpu/hip/stream.h"
#include "softgpu/memory.h"

/* The `owner` of such an Allocation. */
typedef struct {
    unsigned flags; /* the program's */
    bool released;  /* the queue has yet to remove it */
    bool permanent; /* a __managed__ variable */
    uint64_t id;
    uint8_t *advice; /* for each page; NULL until there is some */
} Block;

/* Zeroed pages, followed by some that are in no allocation, so that an overrun faults. NULL if the
 * host has none left. These two need no lock. */
void *pages_map(size_t size);
void pages_unmap(void *pages, size_t size);

/* The label must be a literal. A size of 0 gives NULL. */
HipError block_allocate(void **pointer, size_t size, AllocationKind kind, unsigned flags,
                        const char *label);
HipError block_register(void *pointer, size_t size, unsigned flags);
/* Frees or unregisters, once the work submitted so far is done. */
HipError block_release(const Allocation *allocation, Stream *stream, Timing timing);
/* The same for all but the permanent ones. */
void blocks_release_all(void);

/* What holds the address, be it a block or a module's variables; NULL for the program's ordinary
 * memory. It is good until the lock is next given up. */
const Allocation *allocation_at(const void *pointer);
