/* Where blocks get their bytes. Each is followed by a gap that is in no allocation, so that an
 * overrun faults. A block has pages of its own and a wide gap, unless it is small and the program
 * holds thousands like it: then it shares a slab with them, and its gap is narrow. */
#pragma once

#include "base/list.h"

enum { SLOT_ALIGNMENT = 256, SLOT_SIZE_LIMIT = 16 * 1024 };

/* The slots of one size. */
typedef struct {
    char *fresh; /* the rest of the newest slab */
    size_t fresh_size;
    LIST(void *) freed;
} SlotSupply;

/* Start it as `{0}`. Its slabs are kept for as long as the process lives. */
typedef struct {
    Arena arena;
    size_t small_with_pages; /* how many small blocks have pages of their own */
    SlotSupply supplies[SLOT_SIZE_LIMIT / SLOT_ALIGNMENT];
} Slots;

typedef struct {
    void *start; /* NULL if the host has no memory left */
    bool in_slab;
} Slot;

/* The bytes are zeroed. */
Slot slots_take(Slots *slots, size_t size);
void slots_give_back(Slots *slots, Slot slot, size_t size);

/* Zeroed pages with a wide gap after them, or NULL. */
void *pages_map(size_t size);
/* The same at a multiple of their size, which is a power of two. */
void *pages_map_aligned(size_t size);
void pages_unmap(void *pages, size_t size);
