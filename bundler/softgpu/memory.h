/* The map of the memory that a kernel may touch. A device address is a host address, so pinned and
 * managed memory need no copy; whatever is not in the map, the device's own state included, faults.
 *
 * The map owns neither the bytes nor the labels. Any number of threads may look things up while one
 * adds, but nothing may be removed while another thread looks or runs a dispatch. */
#pragma once

#include "base/attributes.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    ALLOCATION_DEVICE,
    ALLOCATION_PINNED,     /* host memory that the runtime allocated */
    ALLOCATION_REGISTERED, /* host memory that the program allocated */
    ALLOCATION_MANAGED,
    ALLOCATION_CODE,    /* a module's executable segment: the only kind that the pc may enter */
    ALLOCATION_MODULE,  /* a module's other segments: descriptors, constants and globals */
    ALLOCATION_RUNTIME, /* kernel arguments, packets, the hostcall buffer */
} AllocationKind;

typedef struct {
    uint64_t address;
    uint64_t size; /* exact: a kernel's store one byte past it faults */
    AllocationKind kind;
    bool read_only;    /* code is, whatever this says */
    const char *label; /* for messages, such as "hipMalloc" */
    void *owner;       /* the caller's, never read here */

    /* For messages too. Each may be NULL. */
    const struct HostCall *call;       /* that made it */
    const char *name;                  /* the user's */
    const struct LoadedObject *object; /* whose segment it is */

    bool is_heap; /* malloc in a kernel took it */
} Allocation;

enum { MEMORY_LEVELS = 12 };
typedef struct MemoryEntry *_Atomic MemoryLink;

/* A skip list in order of address, since that can be read while it grows. Start it as `{0}`. */
typedef struct {
    MemoryLink first[MEMORY_LEVELS];
    uint64_t removals;
} Memory;

void Memory_cleanup(Memory *memory);

/* False if it is empty, overlaps another, or the host has no memory left to note it. */
MUST_CHECK bool memory_add(Memory *memory, Allocation allocation);
/* False if no allocation starts at `address`. */
bool memory_remove(Memory *memory, uint64_t address);

/* Whether any byte of the range is in an allocation. */
bool memory_overlaps(const Memory *memory, uint64_t address, uint64_t size);

/* What these return is good until it is removed. */

/* The allocation that holds `address`, or NULL. */
const Allocation *memory_find(const Memory *memory, uint64_t address);
/* The allocation that holds all of the range, or NULL. */
const Allocation *memory_find_range(const Memory *memory, uint64_t address, uint64_t size);
/* The first that starts at `address` or above, or NULL. */
const Allocation *memory_from(const Memory *memory, uint64_t address);
/* The one that holds `address`, else the closest on either side that is not the runtime's own.
 * NULL if there is none. */
const Allocation *memory_nearest(const Memory *memory, uint64_t address);

/* What a look-up found, for the next one to try first. Start it as `{0}`. */
typedef struct {
    const Allocation *allocation;
    uint64_t removals;
} MemoryHint;

/* As memory_find. */
static inline const Allocation *memory_find_again(const Memory *memory, uint64_t address,
                                                  MemoryHint *hint)
{
    const Allocation *last = hint->removals == memory->removals ? hint->allocation : NULL;
    if (!last || address - last->address >= last->size)
        *hint = (MemoryHint){memory_find(memory, address), memory->removals};
    return hint->allocation;
}

static inline uint64_t address_of(const void *pointer)
{
    return (uintptr_t)pointer;
}

static inline void *pointer_to(uint64_t address)
{
    return (void *)(uintptr_t)address;
}
