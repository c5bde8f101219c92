/* Virtual memory: the program reserves addresses, makes memory, and puts the one at the other. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/block.h"
#include "softgpu/hip/queue.h"

#include <sys/mman.h>
#include <unistd.h>

#define UNUSED_PAGES (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

static const char LABEL[] = "hipMemMap";

/* hipMemGenericAllocationHandle_t. Its pages are shared, so they live on in each mapping. */
typedef struct {
    const void *handle;
    void *pages;
    size_t size;
} Physical;

static bool is_whole_pages(const void *start, size_t size)
{
    return size > 0 && (address_of(start) | size) % (size_t)getpagesize() == 0;
}

/* The properties can only name this device, and their layout differs between releases. */
EXPORT HipError hipMemGetAllocationGranularity(size_t *size, const void *properties)
{
    return HIP_CALL(properties ? STORE(size, (size_t)getpagesize()) : HIP_INVALID_VALUE);
}

static HipError create(Physical **result, size_t size)
{
    if (size > runtime.memory_size - runtime.memory_used)
        return block_refuse(size, "hipMemCreate");
    void *pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return block_refuse(size, "hipMemCreate");
    runtime.memory_used += size;
    *result = handles_add(&runtime.physicals, NULL, sizeof **result);
    **result = (Physical){*result, pages, size};
    return HIP_SUCCESS;
}

EXPORT HipError hipMemCreate(Physical **result, size_t size, const void *properties, uint64_t flags)
{
    return HIP_CALL(result && is_whole_pages(NULL, size) && properties && flags == 0
                        ? create(result, size)
                        : HIP_INVALID_VALUE);
}

static HipError release(const Physical *physical)
{
    if (!handles_find(&runtime.physicals, physical))
        return HIP_INVALID_VALUE;
    munmap(physical->pages, physical->size);
    runtime.memory_used -= physical->size;
    handles_remove(&runtime.physicals, physical);
    return HIP_SUCCESS;
}

EXPORT HipError hipMemRelease(const Physical *physical)
{
    return HIP_CALL(release(physical));
}

static HipError reserve(void **result, size_t size, size_t alignment, void *wish)
{
    size_t page = (size_t)getpagesize();
    size_t slack = alignment > page ? alignment - page : 0;
    uint8_t *pages = size <= SIZE_MAX - slack
                         ? mmap(wish, size + slack, PROT_NONE, UNUSED_PAGES, -1, 0)
                         : MAP_FAILED;
    if (pages == MAP_FAILED)
        return block_refuse(size, "hipMemAddressReserve");
    size_t before = -address_of(pages) % (slack + page);
    munmap(pages, before);
    munmap(pages + before + size, slack - before);
    *result = pages + before;
    return memory_add(&runtime.reserved, (Allocation){address_of(*result), size})
               ? HIP_SUCCESS
               : HIP_OUT_OF_MEMORY;
}

EXPORT HipError hipMemAddressReserve(void **result, size_t size, size_t alignment, void *wish,
                                     uint64_t flags)
{
    bool is_valid =
        result && is_whole_pages(NULL, size) && __builtin_popcountll(alignment) <= 1 && flags == 0;
    return HIP_CALL(is_valid ? reserve(result, size, alignment, wish) : HIP_INVALID_VALUE);
}

/* Whether the range is made of entries of the map, side by side. */
static bool is_tiled_by(const Memory *map, const void *start, size_t size)
{
    uint64_t address = address_of(start);
    while (address - address_of(start) < size) {
        const Allocation *entry = memory_find(map, address);
        if (!entry || entry->address != address)
            return false;
        address += entry->size;
    }
    return size > 0 && address - address_of(start) == size;
}

static bool is_reserved(const void *start, size_t size)
{
    const Allocation *entry = memory_find(&runtime.reserved, address_of(start));
    while (entry && entry->address + entry->size - address_of(start) < size)
        entry = memory_find(&runtime.reserved, entry->address + entry->size);
    return entry != NULL;
}

static HipError free_addresses(void *start, size_t size)
{
    const Allocation *entry = memory_find(&runtime.reserved, address_of(start));
    if (!entry || entry->address != address_of(start) || entry->size != size ||
        memory_overlaps(&runtime.mapped, address_of(start), size))
        return HIP_INVALID_VALUE;
    memory_remove(&runtime.reserved, address_of(start));
    munmap(start, size);
    return HIP_SUCCESS;
}

EXPORT HipError hipMemAddressFree(void *start, size_t size)
{
    return HIP_CALL(free_addresses(start, size));
}

/* A mapping starts without access, which is kept as its `owner`. */
static HipError map(void *start, size_t size, const Physical *physical)
{
    if (!handles_find(&runtime.physicals, physical) || size > physical->size ||
        !is_reserved(start, size) ||
        !memory_add(&runtime.mapped, (Allocation){address_of(start), size}))
        return HIP_INVALID_VALUE;
    /* From an old size of 0, this maps the same pages a second time. */
    if (mremap(physical->pages, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) != MAP_FAILED)
        return HIP_SUCCESS;
    memory_remove(&runtime.mapped, address_of(start));
    return block_refuse(size, LABEL);
}

EXPORT HipError hipMemMap(void *start, size_t size, size_t offset, const Physical *physical,
                          uint64_t flags)
{
    return HIP_CALL(is_whole_pages(start, size) && offset == 0 && flags == 0
                        ? map(start, size, physical)
                        : HIP_INVALID_VALUE);
}

static Protection access_of(const Allocation *mapping)
{
    return (Protection)address_of(mapping->owner);
}

/* Neighbours with the same access are one allocation, so that a copy or a load may span them. */
static const Allocation *run_at(uint64_t address)
{
    const Allocation *run = memory_find(&runtime.memory, address);
    return run && run->label == LABEL ? run : NULL;
}

static void add_run(uint64_t start, uint64_t end, bool read_only)
{
    allocation_expose((Allocation){start, end - start, ALLOCATION_DEVICE, read_only, LABEL});
}

static void hide(const Allocation *mapping)
{
    const Allocation *found = run_at(mapping->address);
    if (!found)
        return;
    Allocation run = *found;
    memory_remove(&runtime.memory, run.address);
    add_run(run.address, mapping->address, run.read_only);
    add_run(mapping->address + mapping->size, run.address + run.size, run.read_only);
}

static void show(const Allocation *mapping)
{
    bool read_only = access_of(mapping) == MEMORY_READ;
    uint64_t start = mapping->address;
    uint64_t end = start + mapping->size;
    const Allocation *before = run_at(start - 1);
    if (before && before->read_only == read_only) {
        start = before->address;
        memory_remove(&runtime.memory, start);
    }
    const Allocation *after = run_at(end);
    if (after && after->read_only == read_only) {
        end += after->size;
        memory_remove(&runtime.memory, after->address);
    }
    add_run(start, end, read_only);
}

typedef struct {
    const void *start;
    size_t size;
    Protection access;
    HipError *result;
} AccessChange;

static void change_access(const void *data)
{
    const AccessChange *change = data;
    runtime_lock();
    HipError result = valid_if(is_tiled_by(&runtime.mapped, change->start, change->size));
    for (size_t done = 0; result == HIP_SUCCESS && done < change->size;) {
        Allocation mapping = *memory_find(&runtime.mapped, address_of(change->start) + done);
        mapping.owner = pointer_to(change->access);
        memory_remove(&runtime.mapped, mapping.address);
        hide(&mapping);
        if (!memory_add(&runtime.mapped, mapping))
            result = block_refuse(mapping.size, LABEL);
        else if (change->access != MEMORY_NO_ACCESS)
            show(&mapping);
        done += mapping.size;
    }
    *change->result = result;
    runtime_unlock();
}

static HipError set_access(const void *start, size_t size, Protection access)
{
    HipError result = HIP_SUCCESS;
    AccessChange change = {start, size, access, &result};
    queue_perform((Work){WORK_CHORE, change_access, &change, sizeof change});
    return result;
}

EXPORT HipError hipMemSetAccess(const void *start, size_t size, const AccessGrant *grants,
                                size_t count)
{
    return HIP_CALL(count == 1 && grant_is_valid(grants) ? set_access(start, size, grants->access)
                                                         : HIP_INVALID_VALUE);
}

static HipError get_access(uint64_t *access, const void *pointer)
{
    const Allocation *mapping = memory_find(&runtime.mapped, address_of(pointer));
    return mapping ? STORE(access, access_of(mapping)) : HIP_INVALID_VALUE;
}

EXPORT HipError hipMemGetAccess(uint64_t *access, const HipLocation *location, const void *pointer)
{
    return HIP_CALL(location_is_device(location) ? get_access(access, pointer) : HIP_INVALID_VALUE);
}

static HipError unmap(void *start, size_t size)
{
    HipError result = set_access(start, size, MEMORY_NO_ACCESS);
    if (result != HIP_SUCCESS)
        return result;
    for (const Allocation *mapping = memory_from(&runtime.mapped, address_of(start));
         mapping && mapping->address - address_of(start) < size;
         mapping = memory_from(&runtime.mapped, address_of(start)))
        memory_remove(&runtime.mapped, mapping->address);
    return valid_if(mmap(start, size, PROT_NONE, UNUSED_PAGES | MAP_FIXED, -1, 0) != MAP_FAILED);
}

EXPORT HipError hipMemUnmap(void *start, size_t size)
{
    return HIP_CALL(unmap(start, size));
}
