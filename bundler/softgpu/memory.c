#include "softgpu/memory.h"

#include <stdlib.h>

typedef struct MemoryEntry {
    Allocation allocation;
    MemoryLink next[]; /* one for each of its levels */
} MemoryEntry;

void Memory_cleanup(Memory *memory)
{
    for (MemoryEntry *entry = memory->first[0], *next = NULL; entry; entry = next) {
        next = entry->next[0];
        free(entry);
    }
    *memory = (Memory){.removals = memory->removals + 1};
}

/* Each level has a quarter of the entries of the one below, however the addresses are spaced. */
static size_t levels_for(uint64_t address)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = address * golden_ratio;
    hash = (hash ^ hash >> 32) * golden_ratio;
    return 1 + (size_t)__builtin_clzll(hash | UINT64_MAX >> 2 * (MEMORY_LEVELS - 1)) / 2;
}

/* The last allocation that starts at `address` or below, and the first above. Either may be NULL.
 */
typedef struct {
    const Allocation *below;
    const Allocation *above;
} Neighbours;

static Neighbours neighbours_of(const Memory *memory, uint64_t address)
{
    const MemoryLink *links = memory->first;
    const Allocation *below = NULL;
    const MemoryEntry *next = NULL;
    for (size_t level = MEMORY_LEVELS; level-- > 0;) {
        for (next = links[level]; next && next->allocation.address <= address;
             next = links[level]) {
            below = &next->allocation;
            links = next->next;
        }
    }
    return (Neighbours){below, next ? &next->allocation : NULL};
}

/* On each level, the link to the first entry that starts at `address` or above. */
static void find_links(Memory *memory, uint64_t address, MemoryLink *found[MEMORY_LEVELS])
{
    MemoryLink *links = memory->first;
    for (size_t level = MEMORY_LEVELS; level-- > 0;) {
        for (MemoryEntry *next = links[level]; next && next->allocation.address < address;
             next = links[level])
            links = next->next;
        found[level] = &links[level];
    }
}

bool memory_overlaps(const Memory *memory, uint64_t address, uint64_t size)
{
    Neighbours near = neighbours_of(memory, address);
    return (near.below && address - near.below->address < near.below->size) ||
           (near.above && near.above->address - address < size);
}

bool memory_add(Memory *memory, Allocation allocation)
{
    if (allocation.address + allocation.size <= allocation.address ||
        memory_overlaps(memory, allocation.address, allocation.size))
        return false;
    size_t levels = levels_for(allocation.address);
    MemoryEntry *entry = malloc(sizeof *entry + levels * sizeof(MemoryLink));
    if (!entry)
        return false;
    allocation.read_only |= allocation.kind == ALLOCATION_CODE;
    entry->allocation = allocation;

    /* From the bottom up, so that a reader who finds it on one level can go on to those below. */
    MemoryLink *links[MEMORY_LEVELS];
    find_links(memory, allocation.address, links);
    size_t level = 0;
    do {
        entry->next[level] = *links[level];
        *links[level] = entry;
    } while (++level < levels);
    return true;
}

bool memory_remove(Memory *memory, uint64_t address)
{
    MemoryLink *links[MEMORY_LEVELS];
    find_links(memory, address, links);
    MemoryEntry *entry = *links[0];
    if (!entry || entry->allocation.address != address)
        return false;
    for (size_t level = 0; level < MEMORY_LEVELS && *links[level] == entry; level++)
        *links[level] = entry->next[level];
    free(entry);
    memory->removals++;
    return true;
}

const Allocation *memory_find(const Memory *memory, uint64_t address)
{
    return memory_find_range(memory, address, 1);
}

const Allocation *memory_find_range(const Memory *memory, uint64_t address, uint64_t size)
{
    const Allocation *below = neighbours_of(memory, address).below;
    if (!below)
        return NULL;
    uint64_t offset = address - below->address;
    return offset < below->size && size <= below->size - offset ? below : NULL;
}

const Allocation *memory_from(const Memory *memory, uint64_t address)
{
    Neighbours near = neighbours_of(memory, address);
    return near.below && near.below->address == address ? near.below : near.above;
}

const Allocation *memory_nearest(const Memory *memory, uint64_t address)
{
    const Allocation *holder = memory_find(memory, address);
    if (holder)
        return holder;

    Neighbours near = neighbours_of(memory, address);
    while (near.below && near.below->kind == ALLOCATION_RUNTIME)
        near.below =
            near.below->address > 0 ? neighbours_of(memory, near.below->address - 1).below : NULL;
    while (near.above && near.above->kind == ALLOCATION_RUNTIME)
        near.above = neighbours_of(memory, near.above->address).above;
    if (!near.below || !near.above)
        return near.below ? near.below : near.above;
    uint64_t last = near.below->address + near.below->size - 1;
    return address - last <= near.above->address - address ? near.below : near.above;
}
