/* Allocation in a stream's order. A pool keeps nothing back, so it is little more than a name. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/block.h"
#include "softgpu/hip/queue.h"

#include <string.h>

/* The first three attributes are ints that allow kinds of reuse; the others are 64-bit counts. */
enum { FIRST_REUSE_POLICY = 1, LAST_REUSE_POLICY = 3, RELEASE_THRESHOLD = 4 };
enum { LAST_POOL_ATTRIBUTE = 8 };

typedef struct {
    const void *handle;
    uint64_t settings[RELEASE_THRESHOLD + 1];
} Pool;

static Pool *new_pool(const void *key)
{
    Pool *pool = handles_add(&runtime.pools, key, sizeof *pool);
    for (size_t policy = FIRST_REUSE_POLICY; policy <= LAST_REUSE_POLICY; policy++)
        pool->settings[policy] = 1;
    return pool;
}

/* The default pool's handle is the registry's own address. */
static Pool *find_pool(const void *handle)
{
    Pool *pool = handles_find(&runtime.pools, handle);
    return !pool && handle == &runtime.pools ? new_pool(handle) : pool;
}

EXPORT HipError hipDeviceGetDefaultMemPool(const void **pool, int device)
{
    return DEVICE_CALL(device, STORE(pool, &runtime.pools));
}

EXPORT HipError hipDeviceGetMemPool(const void **pool, int device)
{
    return DEVICE_CALL(device,
                       STORE(pool, runtime.current_pool ? runtime.current_pool : &runtime.pools));
}

static HipError make_current(const void *pool)
{
    if (!find_pool(pool))
        return HIP_INVALID_VALUE;
    runtime.current_pool = pool;
    return HIP_SUCCESS;
}

EXPORT HipError hipDeviceSetMemPool(int device, const void *pool)
{
    return DEVICE_CALL(device, make_current(pool));
}

/* A device always has full access to its own pools. */

EXPORT HipError hipMemPoolSetAccess(const void *pool, const AccessGrant *grants, size_t count)
{
    return HIP_CALL(valid_if(find_pool(pool) && count == 1 && grant_is_valid(grants) &&
                             grants->access == MEMORY_READ_WRITE));
}

EXPORT HipError hipMemPoolGetAccess(Protection *access, const void *pool,
                                    const HipLocation *location)
{
    return HIP_CALL(find_pool(pool) && location_is_device(location)
                        ? STORE(access, MEMORY_READ_WRITE)
                        : HIP_INVALID_VALUE);
}

EXPORT HipError hipMemPoolCreate(const void **pool, const void *properties)
{
    return HIP_CALL(properties ? STORE(pool, new_pool(NULL)) : HIP_INVALID_VALUE);
}

static HipError destroy(const void *pool)
{
    if (pool == &runtime.pools || !find_pool(pool))
        return HIP_INVALID_VALUE;
    if (runtime.current_pool == pool)
        runtime.current_pool = NULL;
    handles_remove(&runtime.pools, pool);
    return HIP_SUCCESS;
}

EXPORT HipError hipMemPoolDestroy(const void *pool)
{
    return HIP_CALL(destroy(pool));
}

EXPORT HipError hipMemPoolTrimTo(const void *pool)
{
    return HIP_CALL(valid_if(find_pool(pool) != NULL));
}

static Pool *pool_with_setting(const void *handle, int attribute, const char *call)
{
    if (attribute > RELEASE_THRESHOLD && attribute <= LAST_POOL_ATTRIBUTE)
        runtime_stop("%s: the CPU device does not count a pool's memory", call);
    bool is_setting = attribute >= FIRST_REUSE_POLICY && attribute <= RELEASE_THRESHOLD;
    return is_setting ? find_pool(handle) : NULL;
}

static size_t setting_size(int attribute)
{
    return attribute == RELEASE_THRESHOLD ? sizeof(uint64_t) : sizeof(int);
}

static HipError set_attribute(const void *handle, int attribute, const void *value)
{
    Pool *pool = pool_with_setting(handle, attribute, "hipMemPoolSetAttribute");
    return valid_if(pool && value &&
                    memcpy(&pool->settings[attribute], value, setting_size(attribute)));
}

EXPORT HipError hipMemPoolSetAttribute(const void *pool, int attribute, const void *value)
{
    return HIP_CALL(set_attribute(pool, attribute, value));
}

static HipError get_attribute(const void *handle, int attribute, void *value)
{
    const Pool *pool = pool_with_setting(handle, attribute, "hipMemPoolGetAttribute");
    return valid_if(pool && value &&
                    memcpy(value, &pool->settings[attribute], setting_size(attribute)));
}

EXPORT HipError hipMemPoolGetAttribute(const void *pool, int attribute, void *value)
{
    return HIP_CALL(get_attribute(pool, attribute, value));
}

static HipError allocate(void **pointer, size_t size, const void *pool, const Stream *stream)
{
    if (!find_pool(pool) || !stream_is_valid(stream))
        return HIP_INVALID_VALUE;
    /* What the program has already freed in the stream's order is its to use again. */
    if (size > runtime.memory_size - runtime.memory_used)
        queue_drain();
    return block_allocate(pointer, size, ALLOCATION_DEVICE, 0, "hipMallocAsync");
}

EXPORT HipError hipMallocFromPoolAsync(void **pointer, size_t size, const void *pool,
                                       Stream *stream)
{
    return HIP_CALL(allocate(pointer, size, pool, stream));
}

EXPORT HipError hipMallocAsync(void **pointer, size_t size, Stream *stream)
{
    return HIP_CALL(allocate(pointer, size, &runtime.pools, stream));
}
