#include "softgpu/hip/transfer.h"

#include "softgpu/hip/call.h"
#include "softgpu/hip/fatbin.h"
#include "softgpu/hip/runtime.h"
#include "softgpu/sanitizer/sanitizer.h"

#include <string.h>

typedef enum { SIDE_INVALID, SIDE_KNOWN, SIDE_PAGEABLE } Side;

Copy copy_of_bytes(void *to, const void *from, size_t size, CopyKind kind)
{
    return (Copy){{address_of(to)}, {address_of(from)}, {size, 1, 1}, kind};
}

static Region region_from(Corner corner)
{
    size_t pitch = corner.memory.pitch;
    size_t slice_pitch = pitch * corner.memory.height;
    if (corner.array || !corner.memory.pointer)
        return (Region){0, pitch, slice_pitch};
    size_t offset = corner.x + corner.y * pitch + corner.z * slice_pitch;
    return (Region){address_of(corner.memory.pointer) + offset, pitch, slice_pitch};
}

Copy copy_of_box(const Copy3d *box)
{
    return (Copy){region_from(box->to), region_from(box->from), box->extent, box->kind};
}

HipError copy_find_symbol(Copy *copy, SymbolSide side, size_t offset)
{
    Region *region = side == TO_SYMBOL ? &copy->to : &copy->from;
    void *address = NULL;
    size_t size = 0;
    HipError result = fatbin_variable(pointer_to(region->address), &address, &size);
    if (result != HIP_SUCCESS)
        return result;
    CopyKind backwards = side == TO_SYMBOL ? COPY_DEVICE_TO_HOST : COPY_HOST_TO_DEVICE;
    if (copy->kind == backwards || copy->kind == COPY_HOST_TO_HOST)
        return HIP_INVALID_MEMCPY_DIRECTION;
    if (offset > size || copy->extent.width > size - offset)
        return HIP_INVALID_VALUE;
    region->address = address_of(address) + offset;
    return HIP_SUCCESS;
}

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

static Box box_of(Region region, HipExtent extent)
{
    return (Box){region.address, region.row_pitch, region.slice_pitch,
                 extent.width,   extent.height,    extent.depth};
}

static bool is_on_device(Region region)
{
    const Allocation *allocation = memory_find(&runtime.memory, region.address);
    return allocation && allocation->kind == ALLOCATION_DEVICE;
}

/* Since ROCm 6, the host does not wait for a fill or a copy that stays within the device. */
static Timing timing_within_device(Timing timing)
{
    return timing == SYNCHRONOUS && HIP_ABI_VERSION >= 6 ? EARLY : timing;
}

static void copy_now(const void *data)
{
    const Copy *copy = data;
    if (runtime.sanitizer)
        sanitizer_on_copy(runtime.sanitizer, box_of(copy->to, copy->extent),
                          box_of(copy->from, copy->extent));
    for (size_t slice = 0; slice < copy->extent.depth; slice++)
        for (size_t row = 0; row < copy->extent.height; row++)
            memmove(row_of(copy->to, row, slice), row_of(copy->from, row, slice),
                    copy->extent.width);
}

HipError copy_work(const Copy *copy, Work *work)
{
    *work = (Work){WORK_COPY, is_empty(copy->extent) ? NULL : copy_now, copy, sizeof *copy};
    if (copy->kind > COPY_DEFAULT && copy->kind != COPY_DEVICE_TO_DEVICE_NO_CU)
        return HIP_INVALID_MEMCPY_DIRECTION;
    if (!work->run)
        return HIP_SUCCESS;
    if (rows_overlap(copy->to, copy->extent) || rows_overlap(copy->from, copy->extent))
        return HIP_INVALID_PITCH_VALUE;
    Side to = classify(copy->to, copy->extent);
    Side from = classify(copy->from, copy->extent);
    if (to == SIDE_INVALID || from == SIDE_INVALID)
        return HIP_INVALID_VALUE;
    /* Otherwise the pointers overrule the kind, as in the real runtime. */
    return valid_if(to == SIDE_KNOWN || from == SIDE_KNOWN || copy->kind == COPY_HOST_TO_HOST ||
                    copy->kind == COPY_DEFAULT);
}

HipError transfer_copy(Copy copy, Stream *stream, Timing timing)
{
    Work work;
    HipError result = copy_work(&copy, &work);
    if (result != HIP_SUCCESS)
        return result;
    if (is_on_device(copy.to) && is_on_device(copy.from))
        timing = timing_within_device(timing);
    /* Programs rely on being free to reuse their ordinary memory as soon as the call returns. */
    bool is_pageable = !memory_find(&runtime.memory, copy.to.address) ||
                       !memory_find(&runtime.memory, copy.from.address);
    return stream_submit(stream, work,
                         is_pageable && !stream_capture(stream) ? SYNCHRONOUS : timing);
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
    if (runtime.sanitizer)
        sanitizer_on_fill(runtime.sanitizer, box_of(fill->to, fill->extent), fill->value,
                          (unsigned)fill->value_size);
    for (size_t slice = 0; slice < fill->extent.depth; slice++)
        for (size_t row = 0; row < fill->extent.height; row++)
            fill_row(row_of(fill->to, row, slice), fill);
}

HipError fill_work(const Fill *fill, Work *work)
{
    *work = (Work){WORK_FILL, is_empty(fill->extent) ? NULL : fill_now, fill, sizeof *fill};
    return valid_if(!work->run || (!rows_overlap(fill->to, fill->extent) &&
                                   classify(fill->to, fill->extent) == SIDE_KNOWN));
}

HipError transfer_fill(Fill fill, Stream *stream, Timing timing)
{
    Work work;
    HipError result = fill_work(&fill, &work);
    if (is_on_device(fill.to))
        timing = timing_within_device(timing);
    return result == HIP_SUCCESS ? stream_submit(stream, work, timing) : result;
}
