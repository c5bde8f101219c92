/* Questions about a pointer. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/block.h"

enum { NO_DEVICE_ID = -2 };

typedef struct {
    int type;
    int device;
    void *device_pointer;
    void *host_pointer;
    int is_managed;
    unsigned flags;
} PointerAttributes;

typedef enum {
    POINTER_CONTEXT = 1,
    POINTER_MEMORY_TYPE = 2,
    POINTER_DEVICE_POINTER = 3,
    POINTER_HOST_POINTER = 4,
    POINTER_BUFFER_ID = 7,
    POINTER_IS_MANAGED = 8,
    POINTER_DEVICE_ORDINAL = 9,
    POINTER_RANGE_START = 11,
    POINTER_RANGE_SIZE = 12,
    POINTER_MAPPED = 13,
    POINTER_LAST_ATTRIBUTE = 17,
} PointerAttribute;

static bool is_on_host(const Allocation *allocation)
{
    return allocation->kind == ALLOCATION_PINNED || allocation->kind == ALLOCATION_REGISTERED ||
           allocation->kind == ALLOCATION_MANAGED;
}

/* ROCm 6 renumbered hipMemoryType, and gave managed memory a type of its own. */
static int memory_type_of(const Allocation *allocation)
{
    if (HIP_ABI_VERSION < 6)
        return is_on_host(allocation) ? 0 : 1;
    if (allocation->kind == ALLOCATION_MANAGED)
        return 3;
    return is_on_host(allocation) ? 1 : 2;
}

static Block block_of(const Allocation *allocation)
{
    return allocation->owner ? *(const Block *)allocation->owner : (Block){0};
}

static HipError get_attributes(PointerAttributes *attributes, void *pointer)
{
    const Allocation *allocation = allocation_at(pointer);
    if (!attributes || (!pointer && HIP_ABI_VERSION < 7) || (!allocation && HIP_ABI_VERSION < 6))
        return HIP_INVALID_VALUE;
    *attributes = (PointerAttributes){.device = NO_DEVICE_ID};
    if (allocation)
        *attributes = (PointerAttributes){
            .type = memory_type_of(allocation),
            .device_pointer = pointer,
            .host_pointer = is_on_host(allocation) ? pointer : NULL,
            .is_managed = allocation->kind == ALLOCATION_MANAGED,
            .flags = block_of(allocation).flags,
        };
    return HIP_SUCCESS;
}

EXPORT HipError hipPointerGetAttributes(PointerAttributes *attributes, void *pointer)
{
    return HIP_CALL(get_attributes(attributes, pointer));
}

static HipError get_attribute(void *value, PointerAttribute attribute, void *pointer)
{
    const Allocation *allocation = allocation_at(pointer);
    if (!allocation || attribute < POINTER_CONTEXT || attribute > POINTER_LAST_ATTRIBUTE)
        return HIP_INVALID_VALUE;
    switch (attribute) {
    case POINTER_MEMORY_TYPE:
        return STORE((int *)value, memory_type_of(allocation));
    case POINTER_DEVICE_POINTER:
        return STORE((void **)value, pointer);
    case POINTER_HOST_POINTER:
        return is_on_host(allocation) ? STORE((void **)value, pointer) : HIP_INVALID_VALUE;
    case POINTER_BUFFER_ID:
        return STORE((uint32_t *)value, (uint32_t)block_of(allocation).id);
    case POINTER_IS_MANAGED:
        return STORE((bool *)value, allocation->kind == ALLOCATION_MANAGED);
    case POINTER_DEVICE_ORDINAL:
        return STORE((int *)value, 0);
    case POINTER_RANGE_START:
        return STORE((void **)value, pointer_to(allocation->address));
    case POINTER_RANGE_SIZE:
        return STORE((uint32_t *)value, (uint32_t)allocation->size);
    case POINTER_MAPPED:
        return STORE((bool *)value, true);
    default:
        runtime_stop("hipPointerGetAttribute: the CPU device does not know attribute %u",
                     attribute);
    }
}

EXPORT HipError hipPointerGetAttribute(void *value, PointerAttribute attribute, void *pointer)
{
    return HIP_CALL(get_attribute(value, attribute, pointer));
}

/* An attribute that cannot be had is passed over, as in the real runtime. */
static HipError get_each(unsigned count, const PointerAttribute *attributes, void **values,
                         void *pointer)
{
    for (size_t i = 0; i < count; i++)
        get_attribute(values[i], attributes[i], pointer);
    return HIP_SUCCESS;
}

EXPORT HipError hipDrvPointerGetAttributes(unsigned count, const PointerAttribute *attributes,
                                           void **values, void *pointer)
{
    return HIP_CALL(count > 0 && attributes && values && pointer
                        ? get_each(count, attributes, values, pointer)
                        : HIP_INVALID_VALUE);
}

static HipError get_range(void **start, size_t *size, const void *pointer)
{
    const Allocation *allocation = allocation_at(pointer);
    if (!allocation)
        return HIP_NOT_FOUND;
    if (start)
        *start = pointer_to(allocation->address);
    if (size)
        *size = allocation->size;
    return HIP_SUCCESS;
}

EXPORT HipError hipMemGetAddressRange(void **start, size_t *size, const void *pointer)
{
    return HIP_CALL(get_range(start, size, pointer));
}

EXPORT HipError hipMemPtrGetInfo(const void *pointer, size_t *size)
{
    return HIP_CALL(valid_if(size && get_range(NULL, size, pointer) == HIP_SUCCESS));
}

EXPORT HipError hipHostGetDevicePointer(void **on_device, void *pointer, unsigned flags)
{
    return HIP_CALL(flags == 0 && allocation_at(pointer) ? STORE(on_device, pointer)
                                                         : HIP_INVALID_VALUE);
}

static HipError get_host_flags(unsigned *flags, const void *pointer)
{
    const Allocation *allocation = allocation_at(pointer);
    return allocation && is_on_host(allocation) ? STORE(flags, block_of(allocation).flags)
                                                : HIP_INVALID_VALUE;
}

EXPORT HipError hipHostGetFlags(unsigned *flags, const void *pointer)
{
    return HIP_CALL(get_host_flags(flags, pointer));
}
