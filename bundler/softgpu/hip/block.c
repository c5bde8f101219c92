#include "softgpu/hip/block.h"

#include "softgpu/hip/runtime.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { GAP_SIZE = 16 * 1024, HUGE_PAGE_THRESHOLD = 4 * 1024 * 1024 };

void *pages_map(size_t size)
{
    void *pages = mmap(NULL, size + GAP_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void pages_unmap(void *pages, size_t size)
{
    munmap(pages, size + GAP_SIZE);
}

static bool add(Allocation allocation, unsigned flags)
{
    Block *block = allocated(malloc(sizeof *block));
    *block = (Block){.flags = flags, .id = ++runtime.memory_changes};
    allocation.owner = block;
    if (memory_add(&runtime.memory, allocation))
        return true;
    free(block);
    return false;
}

HipError block_allocate(void **pointer, size_t size, AllocationKind kind, unsigned flags,
                        const char *label)
{
    if (!pointer)
        return HIP_INVALID_VALUE;
    *pointer = NULL;
    if (size == 0)
        return HIP_SUCCESS;
    void *pages = size <= runtime.memory_size - runtime.memory_used ? pages_map(size) : NULL;
    if (!pages)
        return HIP_OUT_OF_MEMORY;
    if (!add((Allocation){address_of(pages), size, kind, .label = label}, flags)) {
        pages_unmap(pages, size);
        return HIP_OUT_OF_MEMORY;
    }
    if (size >= HUGE_PAGE_THRESHOLD)
        madvise(pages, size, MADV_HUGEPAGE);
    runtime.memory_used += size;
    *pointer = pages;
    return HIP_SUCCESS;
}

HipError block_register(void *pointer, size_t size, unsigned flags)
{
    Allocation allocation = {address_of(pointer), size, ALLOCATION_REGISTERED,
                             .label = "hipHostRegister"};
    return add(allocation, flags) ? HIP_SUCCESS : HIP_HOST_MEMORY_ALREADY_REGISTERED;
}

static void remove_now(const void *data)
{
    const Allocation *allocation = data;
    runtime_lock();
    memory_remove(&runtime.memory, allocation->address);
    runtime.memory_changes++;
    if (allocation->kind != ALLOCATION_REGISTERED) {
        pages_unmap(pointer_to(allocation->address), allocation->size);
        runtime.memory_used -= allocation->size;
    }
    free(((Block *)allocation->owner)->advice);
    free(allocation->owner);
    runtime_unlock();
}

static bool can_release(const Block *block)
{
    return block && !block->released && !block->permanent;
}

HipError block_release(const Allocation *allocation, Stream *stream, Timing timing)
{
    Block *block = allocation->owner;
    if (!can_release(block) || !stream_is_valid(stream))
        return HIP_INVALID_VALUE;
    /* A graph is launched many times, so what it allocated stays for the next. */
    if (stream_capture(stream))
        return stream_submit(stream, (Work){WORK_EMPTY}, timing);
    block->released = true;
    Allocation copy = *allocation;
    return stream_submit(stream, (Work){WORK_CHORE, remove_now, &copy, sizeof copy}, timing);
}

void blocks_release_all(void)
{
    for (size_t i = runtime.memory.count; i-- > 0;)
        block_release(&runtime.memory.allocations[i], NULL, ASYNCHRONOUS);
    queue_drain();
}

const Allocation *allocation_at(const void *pointer)
{
    const Allocation *allocation = memory_find(&runtime.memory, address_of(pointer));
    return allocation && allocation->kind != ALLOCATION_CODE ? allocation : NULL;
}
