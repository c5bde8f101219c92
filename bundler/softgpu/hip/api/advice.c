/* Hints about where memory should be. Host and device share all of theirs, so a hint is only noted
 * for the program to read back, page by page. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/block.h"

#include <stdlib.h>

enum { PAGE_BYTES = 4096, HOST_ID = -1, NO_ID = -2 };

/* Of each pair, the host's bit follows the device's. */
enum {
    READ_MOSTLY = 0x1,
    COARSE_GRAIN = 0x2,
    PREFERRED = 0x4,
    ACCESSED = 0x10,
    FETCHED = 0x40,
};

typedef struct {
    unsigned clear;
    unsigned set;
} Change;

typedef struct {
    uint8_t *items;
    size_t count;
} Pages;

static unsigned both_sides(unsigned bit)
{
    return bit | bit << 1;
}

static unsigned side_of(unsigned bit, int device)
{
    return device == HOST_ID ? bit << 1 : bit;
}

/* None if the range is not in one of the program's allocations. */
static Pages pages_of(const void *pointer, size_t size)
{
    const Allocation *allocation = memory_find_range(&runtime.memory, address_of(pointer), size);
    Block *block = allocation ? allocation->owner : NULL;
    if (!block || size == 0)
        return (Pages){0};
    if (!block->advice)
        block->advice = allocated(calloc(allocation->size / PAGE_BYTES + 1, 1));
    size_t offset = address_of(pointer) - allocation->address;
    size_t first = offset / PAGE_BYTES;
    return (Pages){block->advice + first, (offset + size - 1) / PAGE_BYTES - first + 1};
}

static HipError note(const void *pointer, size_t size, int device, Change change)
{
    Pages pages = pages_of(pointer, size);
    if (pages.count == 0)
        return HIP_INVALID_VALUE;
    if (device != 0 && device != HOST_ID)
        return HIP_INVALID_DEVICE;
    for (size_t i = 0; i < pages.count; i++)
        pages.items[i] = (uint8_t)((pages.items[i] & ~change.clear) | change.set);
    return HIP_SUCCESS;
}

EXPORT HipError hipMemPrefetchAsync(const void *pointer, size_t size, int device, Stream *stream)
{
    Change change = {both_sides(FETCHED), side_of(FETCHED, device)};
    return STREAM_CALL(stream, note(pointer, size, device, change));
}

EXPORT HipError hipStreamAttachMemAsync(Stream *stream, const void *pointer, size_t size)
{
    return STREAM_CALL(stream, note(pointer, size > 0 ? size : 1, 0, (Change){0}));
}

static HipError advise(const void *pointer, size_t size, int advice, int device)
{
    const struct {
        int advice;
        int device; /* some advice is about none, and ignores the one that is given */
        Change change;
    } meanings[] = {
        {1, 0, {.set = READ_MOSTLY}},
        {2, 0, {.clear = READ_MOSTLY}},
        {3, device, {both_sides(PREFERRED), side_of(PREFERRED, device)}},
        {4, 0, {.clear = both_sides(PREFERRED)}},
        {5, device, {.set = side_of(ACCESSED, device)}},
        {6, device, {.clear = side_of(ACCESSED, device)}},
        {100, 0, {.set = COARSE_GRAIN}},
        {101, 0, {.clear = COARSE_GRAIN}},
    };
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (meanings[i].advice == advice)
            return note(pointer, size, meanings[i].device, meanings[i].change);
    return HIP_INVALID_VALUE;
}

EXPORT HipError hipMemAdvise(const void *pointer, size_t size, int advice, int device)
{
    return HIP_CALL(advise(pointer, size, advice, device));
}

typedef enum {
    RANGE_READ_MOSTLY = 1,
    RANGE_PREFERRED_LOCATION = 2,
    RANGE_ACCESSED_BY = 3,
    RANGE_LAST_PREFETCH = 4,
    RANGE_COHERENCY = 100,
} RangeAttribute;

typedef enum { FINE_GRAINED, COARSE_GRAINED, MIXED_GRAINS } Coherency;

static int first_side(unsigned bits, unsigned bit)
{
    if (bits & bit)
        return 0;
    return bits & side_of(bit, HOST_ID) ? HOST_ID : NO_ID;
}

static HipError list_sides(int *ids, size_t count, unsigned bits)
{
    for (size_t i = 0; i < count; i++) {
        ids[i] = first_side(bits, ACCESSED);
        bits &= ~side_of(ACCESSED, ids[i]);
    }
    return HIP_SUCCESS;
}

static HipError get_attribute(int *values, size_t size, RangeAttribute attribute, Pages pages)
{
    if (!values || size == 0 || size % sizeof(int) != 0 || pages.count == 0 ||
        (attribute != RANGE_ACCESSED_BY && size != sizeof(int)))
        return HIP_INVALID_VALUE;
    unsigned in_all = UINT8_MAX;
    unsigned in_any = 0;
    for (size_t i = 0; i < pages.count; i++) {
        in_all &= pages.items[i];
        in_any |= pages.items[i];
    }
    switch (attribute) {
    case RANGE_READ_MOSTLY:
        return STORE(values, (in_all & READ_MOSTLY) != 0);
    case RANGE_PREFERRED_LOCATION:
        return STORE(values, first_side(in_all, PREFERRED));
    case RANGE_ACCESSED_BY:
        return list_sides(values, size / sizeof(int), in_all);
    case RANGE_LAST_PREFETCH:
        return STORE(values, first_side(in_all, FETCHED));
    case RANGE_COHERENCY:
        if ((in_all ^ in_any) & COARSE_GRAIN)
            return STORE(values, MIXED_GRAINS);
        return STORE(values, in_all & COARSE_GRAIN ? COARSE_GRAINED : FINE_GRAINED);
    default:
        return HIP_INVALID_VALUE;
    }
}

EXPORT HipError hipMemRangeGetAttribute(int *values, size_t value_size, RangeAttribute attribute,
                                        const void *pointer, size_t size)
{
    return HIP_CALL(get_attribute(values, value_size, attribute, pages_of(pointer, size)));
}

EXPORT HipError hipMemRangeGetAttributes(int **values, const size_t *value_sizes,
                                         const RangeAttribute *attributes, size_t count,
                                         const void *pointer, size_t size)
{
    HipError result = HIP_CALL(valid_if(values && value_sizes && attributes && count > 0));
    for (size_t i = 0; result == HIP_SUCCESS && i < count; i++)
        result = hipMemRangeGetAttribute(values[i], value_sizes[i], attributes[i], pointer, size);
    return result;
}
