#include "softgpu/hip/heap.h"

#include "softgpu/hip/block.h"
#include "softgpu/hip/runtime.h"
#include "softgpu/sanitizer/sanitizer.h"

#include <string.h>

enum { SLAB_BYTES = 2 * 1024 * 1024, TABLE_BYTES = 1024 * 1024 };

static const char LABEL[] = "malloc in a kernel";

/* ROCm 7's device library expects the host to say how many slabs of each kind its first table can
 * record. Older ones work it out to the same number. */
static void prepare_tables(uint8_t *tables)
{
    enum { KINDS = 16, COUNTER_SIZE = 128, RECORDABLE_AT = 2 * KINDS * COUNTER_SIZE };
    const uint32_t recordable = 256;
    for (size_t kind = 0; kind < KINDS; kind++)
        memcpy(tables + RECORDABLE_AT + kind * COUNTER_SIZE, &recordable, sizeof recordable);
}

Allocation heap_new_tables(void)
{
    uint8_t *tables = pages_map(TABLE_BYTES);
    if (!tables)
        runtime_give_up("the CPU device has no memory for %s", LABEL);
    prepare_tables(tables);
    return (Allocation){address_of(tables), TABLE_BYTES, ALLOCATION_RUNTIME,
                        .label = "the tables of malloc in kernels"};
}

/* The device library tells a large block by its starting a page, and finds a small one's slab by
 * rounding down. */
static void *take(uint64_t size)
{
    if (size > runtime.memory_size - runtime.memory_used)
        return NULL;
    void *pages = size == SLAB_BYTES ? pages_map_aligned(size) : pages_map(size);
    if (pages) {
        allocation_expose((Allocation){address_of(pages), size, ALLOCATION_DEVICE, .label = LABEL,
                                       .is_heap = true});
        if (runtime.sanitizer)
            sanitizer_on_allocate(runtime.sanitizer, allocation_at(pages));
        runtime.memory_used += size;
    }
    return pages;
}

uint64_t heap_take(uint64_t size)
{
    if (size == 0)
        return 0;
    runtime_lock();
    void *pages = take(size);
    if (!pages)
        block_refuse(size, LABEL);
    runtime_unlock();
    return address_of(pages);
}

void heap_give_back(uint64_t address)
{
    runtime_lock();
    const Allocation *block = memory_find(&runtime.memory, address);
    if (block && block->is_heap && block->address == address) {
        if (runtime.sanitizer)
            sanitizer_on_release(runtime.sanitizer, block);
        pages_unmap(pointer_to(address), block->size);
        runtime.memory_used -= block->size;
        memory_remove(&runtime.memory, address);
    }
    runtime_unlock();
}
