#include "softgpu/memory.h"

#include <stdlib.h>
#include <string.h>

void Memory_cleanup(Memory *memory)
{
    free(memory->allocations);
    *memory = (Memory){0};
}

/* The index of the first allocation that starts above `address`. */
static size_t index_above(const Memory *memory, uint64_t address)
{
    size_t low = 0;
    size_t high = memory->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (memory->allocations[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool make_room(Memory *memory)
{
    if (memory->count < memory->capacity)
        return true;
    size_t capacity = memory->capacity ? 2 * memory->capacity : 16;
    Allocation *allocations = reallocarray(memory->allocations, capacity, sizeof *allocations);
    if (!allocations)
        return false;
    memory->allocations = allocations;
    memory->capacity = capacity;
    return true;
}

bool memory_overlaps(const Memory *memory, uint64_t address, uint64_t size)
{
    size_t index = index_above(memory, address);
    return memory_find(memory, address) ||
           (index < memory->count && memory->allocations[index].address - address < size);
}

bool memory_add(Memory *memory, Allocation allocation)
{
    if (allocation.address + allocation.size <= allocation.address ||
        memory_overlaps(memory, allocation.address, allocation.size) || !make_room(memory))
        return false;

    size_t index = index_above(memory, allocation.address);
    Allocation *place = &memory->allocations[index];
    memmove(place + 1, place, (memory->count++ - index) * sizeof *place);
    allocation.read_only |= allocation.kind == ALLOCATION_CODE;
    *place = allocation;
    memory->changes++;
    return true;
}

bool memory_remove(Memory *memory, uint64_t address)
{
    size_t index = index_above(memory, address);
    if (index == 0 || memory->allocations[index - 1].address != address)
        return false;
    Allocation *next = &memory->allocations[index];
    memmove(next - 1, next, (memory->count-- - index) * sizeof *next);
    memory->changes++;
    return true;
}

const Allocation *memory_find(const Memory *memory, uint64_t address)
{
    return memory_find_range(memory, address, 1);
}

const Allocation *memory_find_range(const Memory *memory, uint64_t address, uint64_t size)
{
    size_t index = index_above(memory, address);
    if (index == 0)
        return NULL;
    const Allocation *below = &memory->allocations[index - 1];
    uint64_t offset = address - below->address;
    return offset < below->size && size <= below->size - offset ? below : NULL;
}

const Allocation *memory_nearest(const Memory *memory, uint64_t address)
{
    const Allocation *nearest = memory_find(memory, address);
    if (nearest)
        return nearest;

    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < memory->count; i++) {
        const Allocation *allocation = &memory->allocations[i];
        uint64_t last = allocation->address + allocation->size - 1;
        uint64_t distance = address > last ? address - last : allocation->address - address;
        if (allocation->kind != ALLOCATION_RUNTIME && distance < least) {
            nearest = allocation;
            least = distance;
        }
    }
    return nearest;
}
