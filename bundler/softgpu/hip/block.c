#include "softgpu/hip/block.h"

#include "softgpu/hip/call.h"
#include "softgpu/hip/order.h"
#include "softgpu/hip/queue.h"
#include "softgpu/hip/runtime.h"
#include "softgpu/sanitizer/sanitizer.h"

#include <stdlib.h>

static bool add(Allocation allocation, Block facts)
{
    Block *block = allocated(malloc(sizeof *block));
    *block = facts;
    block->id = ++runtime.blocks_made;
    allocation.owner = block;
    allocation.call = call_current();
    if (block->id <= runtime.buffer_names.count)
        allocation.name = runtime.buffer_names.items[block->id - 1];
    if (memory_add(&runtime.memory, allocation))
        return true;
    free(block);
    return false;
}

HipError block_refuse(size_t size, const char *call)
{
    /* Whoever asks for more means to see the error. */
    const uint64_t beyond_any_gpu = UINT64_C(512) << 30;
    if (size < beyond_any_gpu)
        runtime_note(EVENT_NO_MEMORY, "the host had no memory for a %s of %zu bytes", call, size);
    return HIP_OUT_OF_MEMORY;
}

HipError block_allocate(void **pointer, size_t size, AllocationKind kind, unsigned flags,
                        const char *label)
{
    if (!pointer)
        return HIP_INVALID_VALUE;
    *pointer = NULL;
    if (size == 0)
        return HIP_SUCCESS;
    bool fits = size <= runtime.memory_size - runtime.memory_used;
    Slot slot = fits ? slots_take(&runtime.slots, size) : (Slot){0};
    if (!slot.start)
        return block_refuse(size, label);
    if (!add((Allocation){address_of(slot.start), size, kind, .label = label},
             (Block){.flags = flags, .in_slab = slot.in_slab})) {
        slots_give_back(&runtime.slots, slot, size);
        return block_refuse(size, label);
    }
    /* The host may write to device memory that has flags. */
    if (runtime.sanitizer && kind == ALLOCATION_DEVICE && flags == 0)
        sanitizer_on_allocate(runtime.sanitizer, allocation_at(slot.start));
    runtime.memory_used += size;
    *pointer = slot.start;
    return HIP_SUCCESS;
}

HipError block_register(void *pointer, size_t size, unsigned flags)
{
    Allocation allocation = {address_of(pointer), size, ALLOCATION_REGISTERED,
                             .label = "hipHostRegister"};
    if (add(allocation, (Block){.flags = flags}))
        return HIP_SUCCESS;
    return memory_overlaps(&runtime.memory, allocation.address, size)
               ? HIP_HOST_MEMORY_ALREADY_REGISTERED
               : block_refuse(size, allocation.label);
}

static void remove_now(const void *data)
{
    const Allocation *allocation = data;
    Block *block = allocation->owner;
    if (runtime.sanitizer)
        sanitizer_on_release(runtime.sanitizer, allocation);
    runtime_lock();
    memory_remove(&runtime.memory, allocation->address);
    if (allocation->kind != ALLOCATION_REGISTERED) {
        Slot slot = {pointer_to(allocation->address), block->in_slab};
        slots_give_back(&runtime.slots, slot, allocation->size);
        runtime.memory_used -= allocation->size;
    }
    free(block->advice);
    free(block);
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
    if (timing == SYNCHRONOUS)
        order_host_after_all();
    Allocation copy = *allocation;
    return stream_submit(stream, (Work){WORK_CHORE, remove_now, &copy, sizeof copy}, timing);
}

void blocks_release_all(void)
{
    order_host_after_all();
    for (const Allocation *each = memory_from(&runtime.memory, 0); each;
         each = memory_from(&runtime.memory, each->address + 1))
        block_release(each, NULL, ASYNCHRONOUS);
    queue_drain();
}

void allocation_expose(Allocation allocation)
{
    if (allocation.size > 0 && !memory_add(&runtime.memory, allocation))
        runtime_give_up("the CPU device has no memory for %s", allocation.label);
}

const Allocation *allocation_at(const void *pointer)
{
    const Allocation *allocation = memory_find(&runtime.memory, address_of(pointer));
    return allocation && allocation->kind != ALLOCATION_CODE ? allocation : NULL;
}
