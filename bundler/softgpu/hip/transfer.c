#include "softgpu/hip/transfer.h"

#include "softgpu/hip/runtime.h"

#include <string.h>

typedef enum { SIDE_INVALID, SIDE_KNOWN, SIDE_PAGEABLE } Side;

static bool is_empty(HipExtent extent)
{
    return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

static bool rows_overlap(Region region, HipExtent extent)
{
    return extent.height > 1 && extent.width > region.row_pitch;
}

static Side classify(Region region, HipExtent extent)
{
    size_t rows = 0;
    size_t slices = 0;
    size_t span = 0;
    if (!region.address || __builtin_mul_overflow(extent.height - 1, region.row_pitch, &rows) ||
        __builtin_mul_overflow(extent.depth - 1, region.slice_pitch, &slices) ||
        __builtin_add_overflow(rows, slices, &span) ||
        __builtin_add_overflow(span, extent.width, &span))
        return SIDE_INVALID;
    if (!memory_find(&runtime.memory, region.address))
        return SIDE_PAGEABLE;
    const Allocation *allocation = memory_find_range(&runtime.memory, region.address, span);
    return allocation && allocation->kind != ALLOCATION_CODE ? SIDE_KNOWN : SIDE_INVALID;
}

static uint8_t *row_of(Region region, size_t row, size_t slice)
{
    return pointer_to(region.address + row * region.row_pitch + slice * region.slice_pitch);
}

static void copy_now(const void *data)
{
    const Copy *copy = data;
    for (size_t slice = 0; slice < copy->extent.depth; slice++)
        for (size_t row = 0; row < copy->extent.height; row++)
            memmove(row_of(copy->to, row, slice), row_of(copy->from, row, slice),
                    copy->extent.width);
}

HipError transfer_copy(Copy copy, Stream *stream, Timing timing)
{
    if (copy.kind > COPY_DEFAULT && copy.kind != COPY_DEVICE_TO_DEVICE_NO_CU)
        return HIP_INVALID_MEMCPY_DIRECTION;
    if (is_empty(copy.extent))
        return HIP_SUCCESS;
    if (rows_overlap(copy.to, copy.extent) || rows_overlap(copy.from, copy.extent))
        return HIP_INVALID_PITCH_VALUE;
    Side to = classify(copy.to, copy.extent);
    Side from = classify(copy.from, copy.extent);
    if (to == SIDE_INVALID || from == SIDE_INVALID)
        return HIP_INVALID_VALUE;
    /* Otherwise the pointers overrule the kind, as in the real runtime. */
    if (to == SIDE_PAGEABLE && from == SIDE_PAGEABLE && copy.kind != COPY_HOST_TO_HOST &&
        copy.kind != COPY_DEFAULT)
        return HIP_INVALID_VALUE;
    /* Programs rely on being free to reuse their ordinary memory as soon as the call returns. */
    if (to == SIDE_PAGEABLE || from == SIDE_PAGEABLE)
        timing = SYNCHRONOUS;
    return stream_submit(stream, (Work){copy_now, &copy, sizeof copy}, timing);
}

static void fill_row(uint8_t *row, const Fill *fill)
{
    size_t width = fill->extent.width;
    if (fill->value_size == 1) {
        memset(row, (uint8_t)fill->value, width);
        return;
    }
    memcpy(row, &fill->value, fill->value_size);
    for (size_t done = fill->value_size; done < width; done *= 2)
        memcpy(row + done, row, done < width - done ? done : width - done);
}

static void fill_now(const void *data)
{
    const Fill *fill = data;
    for (size_t slice = 0; slice < fill->extent.depth; slice++)
        for (size_t row = 0; row < fill->extent.height; row++)
            fill_row(row_of(fill->to, row, slice), fill);
}

HipError transfer_fill(Fill fill, Stream *stream, Timing timing)
{
    if (is_empty(fill.extent))
        return HIP_SUCCESS;
    if (rows_overlap(fill.to, fill.extent) || classify(fill.to, fill.extent) != SIDE_KNOWN)
        return HIP_INVALID_VALUE;
    return stream_submit(stream, (Work){fill_now, &fill, sizeof fill}, timing);
}
