#include "softgpu/hip/slots.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum {
    WIDE_GAP = 16 * 1024,
    NARROW_GAP = 64, /* at least */
    SMALL_WITH_PAGES_LIMIT = 2048,
    SLAB_SIZE = 1024 * 1024,
    HUGE_PAGE_THRESHOLD = 4 * 1024 * 1024,
};

void *pages_map(size_t size)
{
    void *pages = mmap(NULL, size + WIDE_GAP, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *pages_map_aligned(size_t size)
{
    char *pages = pages_map(2 * size);
    if (!pages)
        return NULL;
    size_t before = -(uintptr_t)pages % size;
    munmap(pages, before);
    munmap(pages + before + size + WIDE_GAP, size - before);
    return pages + before;
}

void pages_unmap(void *pages, size_t size)
{
    munmap(pages, size + WIDE_GAP);
}

static bool is_small(size_t size)
{
    return size <= SLOT_SIZE_LIMIT - NARROW_GAP;
}

static size_t supply_index(size_t size)
{
    return (size + NARROW_GAP - 1) / SLOT_ALIGNMENT;
}

static void *take_from_slab(Slots *slots, size_t size)
{
    SlotSupply *supply = &slots->supplies[supply_index(size)];
    size_t stride = (supply_index(size) + 1) * SLOT_ALIGNMENT;
    if (supply->freed.count > 0)
        return memset(supply->freed.items[--supply->freed.count], 0, size);
    if (supply->fresh_size < stride) {
        char *slab = pages_map(SLAB_SIZE);
        if (!slab)
            return NULL;
        supply->fresh = slab;
        supply->fresh_size = SLAB_SIZE;
    }
    supply->fresh += stride;
    supply->fresh_size -= stride;
    return supply->fresh - stride;
}

Slot slots_take(Slots *slots, size_t size)
{
    if (is_small(size) && slots->small_with_pages == SMALL_WITH_PAGES_LIMIT)
        return (Slot){take_from_slab(slots, size), true};
    void *pages = pages_map(size);
    slots->small_with_pages += pages && is_small(size);
    if (pages && size >= HUGE_PAGE_THRESHOLD)
        madvise(pages, size, MADV_HUGEPAGE);
    return (Slot){pages, false};
}

void slots_give_back(Slots *slots, Slot slot, size_t size)
{
    if (slot.in_slab) {
        LIST_ADD(&slots->arena, &slots->supplies[supply_index(size)].freed, slot.start);
        return;
    }
    pages_unmap(slot.start, size);
    slots->small_with_pages -= is_small(size);
}
