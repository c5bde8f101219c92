/* Allocating, registering and freeing memory. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/block.h"

enum { PITCH_ALIGNMENT = 256, DEVICE_FLAG_LIMIT = 4, REGISTER_FLAG_LIMIT = 15 };
enum { ATTACH_GLOBAL = 1, ATTACH_HOST = 2 };
#define COHERENCE_FLAGS 0xc0000000U

EXPORT HipError hipMalloc(void **pointer, size_t size)
{
    return HIP_CALL(block_allocate(pointer, size, ALLOCATION_DEVICE, 0, "hipMalloc"));
}

EXPORT HipError hipExtMallocWithFlags(void **pointer, size_t size, unsigned flags)
{
    return HIP_CALL(flags > DEVICE_FLAG_LIMIT ? HIP_INVALID_VALUE
                                              : block_allocate(pointer, size, ALLOCATION_DEVICE,
                                                               flags, "hipExtMallocWithFlags"));
}

EXPORT HipError hipHostMalloc(void **pointer, size_t size, unsigned flags)
{
    return HIP_CALL((flags & COHERENCE_FLAGS) == COHERENCE_FLAGS
                        ? HIP_INVALID_VALUE
                        : block_allocate(pointer, size, ALLOCATION_PINNED, flags, "hipHostMalloc"));
}
EXPORT_AS(hipHostMalloc, hipHostAlloc);
EXPORT_AS(hipHostMalloc, hipExtHostAlloc);

EXPORT HipError hipMallocHost(void **pointer, size_t size)
{
    return hipHostMalloc(pointer, size, 0);
}
EXPORT_AS(hipMallocHost, hipMemAllocHost);

EXPORT HipError hipMallocManaged(void **pointer, size_t size, unsigned flags)
{
    return HIP_CALL(
        size == 0 || (flags != ATTACH_GLOBAL && flags != ATTACH_HOST)
            ? HIP_INVALID_VALUE
            : block_allocate(pointer, size, ALLOCATION_MANAGED, flags, "hipMallocManaged"));
}

static HipError allocate_pitched(void **pointer, size_t *pitch, HipExtent extent)
{
    if (!pitch || extent.width > SIZE_MAX - PITCH_ALIGNMENT)
        return HIP_INVALID_VALUE;
    *pitch = extent.width + -extent.width % PITCH_ALIGNMENT;
    size_t size = 0;
    if (__builtin_mul_overflow(*pitch, extent.height, &size) ||
        __builtin_mul_overflow(size, extent.depth, &size))
        return HIP_OUT_OF_MEMORY;
    return block_allocate(pointer, size, ALLOCATION_DEVICE, 0, "hipMallocPitch");
}

EXPORT HipError hipMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    return HIP_CALL(allocate_pitched(pointer, pitch, (HipExtent){width, height, 1}));
}
EXPORT_AS(hipMallocPitch, hipMemAllocPitch);

static HipError allocate_3d(HipPitchedPointer *result, HipExtent extent)
{
    if (!result)
        return HIP_INVALID_VALUE;
    *result = (HipPitchedPointer){.width = extent.width, .height = extent.height};
    return allocate_pitched(&result->pointer, &result->pitch, extent);
}

EXPORT HipError hipMalloc3D(HipPitchedPointer *result, HipExtent extent)
{
    return HIP_CALL(allocate_3d(result, extent));
}

static HipError free_block(const void *pointer, Stream *stream, Timing timing)
{
    if (!pointer)
        return HIP_SUCCESS;
    const Allocation *allocation = allocation_at(pointer);
    if (!allocation || allocation->address != address_of(pointer) ||
        allocation->kind == ALLOCATION_REGISTERED)
        return HIP_INVALID_VALUE;
    return block_release(allocation, stream, timing);
}

EXPORT HipError hipFree(void *pointer)
{
    return HIP_CALL(free_block(pointer, NULL, SYNCHRONOUS));
}
EXPORT_AS(hipFree, hipHostFree);
EXPORT_AS(hipFree, hipFreeHost);

EXPORT HipError hipFreeAsync(void *pointer, Stream *stream)
{
    return HIP_CALL(free_block(pointer, stream, ASYNCHRONOUS));
}

EXPORT HipError hipHostRegister(void *pointer, size_t size, unsigned flags)
{
    return HIP_CALL(!pointer || size == 0 || flags > REGISTER_FLAG_LIMIT
                        ? HIP_INVALID_VALUE
                        : block_register(pointer, size, flags));
}

static HipError unregister(const void *pointer)
{
    const Allocation *allocation = allocation_at(pointer);
    if (!allocation || allocation->kind != ALLOCATION_REGISTERED)
        return pointer ? HIP_HOST_MEMORY_NOT_REGISTERED : HIP_INVALID_VALUE;
    return block_release(allocation, NULL, SYNCHRONOUS);
}

EXPORT HipError hipHostUnregister(void *pointer)
{
    return HIP_CALL(unregister(pointer));
}

static HipError get_usage(size_t *unused, size_t *total)
{
    if (unused)
        *unused = runtime.memory_size - runtime.memory_used;
    if (total)
        *total = runtime.memory_size;
    return HIP_SUCCESS;
}

EXPORT HipError hipMemGetInfo(size_t *unused, size_t *total)
{
    return HIP_CALL(get_usage(unused, total));
}
