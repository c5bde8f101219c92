#include "softgpu/hip/heap.h"

#include "base/arena.h"
#include "softgpu/hip/slots.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = 4096,
    SLAB_BYTES = 2 * 1024 * 1024,
    SLAB_PAGES = SLAB_BYTES / PAGE_BYTES,
    DEFAULT_HEAP_BYTES = 256 * 1024 * 1024,
};

/* ROCm 7's device library expects the host to say how many slabs of each kind its first table can
 * record. Older ones work it out to the same number. */
static void prepare_tables(uint8_t *tables)
{
    enum { KINDS = 16, COUNTER_SIZE = 128, RECORDABLE_AT = 2 * KINDS * COUNTER_SIZE };
    const uint32_t recordable = 256;
    for (size_t kind = 0; kind < KINDS; kind++)
        memcpy(tables + RECORDABLE_AT + kind * COUNTER_SIZE, &recordable, sizeof recordable);
}

void heap_open(Heap *heap, size_t least_size)
{
    size_t size = least_size + DEFAULT_HEAP_BYTES;
    uint8_t *pages = pages_map(size + SLAB_BYTES);
    if (!pages)
        return;
    heap->start = pages + -address_of(pages) % SLAB_BYTES;
    heap->page_count = size / PAGE_BYTES;
    heap->taken = allocated(calloc(heap->page_count, sizeof *heap->taken));
    heap->first_free = SLAB_PAGES;
    prepare_tables(heap->start);
}

Allocation heap_allocation(const Heap *heap)
{
    return (Allocation){address_of(heap->start), heap->page_count * PAGE_BYTES, ALLOCATION_DEVICE,
                        .label = "the heap of malloc in kernels"};
}

uint64_t heap_take(Heap *heap, uint64_t size)
{
    if (size == 0 || size > heap->page_count * PAGE_BYTES)
        return 0;
    size_t wanted = (size + PAGE_BYTES - 1) / PAGE_BYTES;
    size_t alignment = size == SLAB_BYTES ? SLAB_PAGES : 1;
    size_t first = heap->first_free;
    for (size_t page = first; page < heap->page_count;) {
        if (heap->taken[page]) {
            first = page += heap->taken[page];
            continue;
        }
        size_t aligned = first + -first % alignment;
        if (++page < aligned + wanted)
            continue;
        heap->taken[aligned] = (uint32_t)wanted;
        if (aligned == heap->first_free)
            heap->first_free = page;
        return address_of(heap->start) + aligned * PAGE_BYTES;
    }
    return 0;
}

void heap_give_back(Heap *heap, uint64_t address)
{
    uint64_t page = (address - address_of(heap->start)) / PAGE_BYTES;
    if (page >= heap->page_count || !heap->taken[page])
        return;
    heap->taken[page] = 0;
    if (page < heap->first_free)
        heap->first_free = page;
}
