/* The many spellings of a copy. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/fatbin.h"
#include "softgpu/hip/transfer.h"

static Copy linear(void *to, const void *from, size_t size, CopyKind kind)
{
    return (Copy){{address_of(to)}, {address_of(from)}, {size, 1, 1}, kind};
}

EXPORT HipError hipMemcpyWithStream(void *to, const void *from, size_t size, CopyKind kind,
                                    Stream *stream)
{
    return HIP_CALL(transfer_copy(linear(to, from, size, kind), stream, SYNCHRONOUS));
}

EXPORT HipError hipMemcpy(void *to, const void *from, size_t size, CopyKind kind)
{
    return hipMemcpyWithStream(to, from, size, kind, NULL);
}
EXPORT_PER_THREAD(hipMemcpy);

EXPORT HipError hipMemcpyAsync(void *to, const void *from, size_t size, CopyKind kind,
                               Stream *stream)
{
    return HIP_CALL(transfer_copy(linear(to, from, size, kind), stream, ASYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpyAsync);

EXPORT HipError hipMemcpyDtoD(void *to, const void *from, size_t size)
{
    return hipMemcpy(to, from, size, COPY_DEVICE_TO_DEVICE);
}
EXPORT_AS(hipMemcpyDtoD, hipMemcpyDtoH);
EXPORT_AS(hipMemcpyDtoD, hipMemcpyHtoD);

EXPORT HipError hipMemcpyDtoDAsync(void *to, const void *from, size_t size, Stream *stream)
{
    return hipMemcpyAsync(to, from, size, COPY_DEVICE_TO_DEVICE, stream);
}
EXPORT_AS(hipMemcpyDtoDAsync, hipMemcpyDtoHAsync);
EXPORT_AS(hipMemcpyDtoDAsync, hipMemcpyHtoDAsync);

EXPORT HipError hipMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                              size_t size)
{
    Copy copy = linear(to, from, size, COPY_DEVICE_TO_DEVICE);
    return DEVICE_CALL(to_device | from_device, transfer_copy(copy, NULL, SYNCHRONOUS));
}

EXPORT HipError hipMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                   size_t size, Stream *stream)
{
    Copy copy = linear(to, from, size, COPY_DEVICE_TO_DEVICE);
    return DEVICE_CALL(to_device | from_device, transfer_copy(copy, stream, ASYNCHRONOUS));
}

EXPORT HipError hipMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, CopyKind kind)
{
    Copy copy = {
        {address_of(to), to_pitch}, {address_of(from), from_pitch}, {width, height, 1}, kind};
    return HIP_CALL(transfer_copy(copy, NULL, SYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpy2D);

/* NOLINTNEXTLINE(readability-function-size): HIP chose the parameters. */
EXPORT HipError hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                 size_t width, size_t height, CopyKind kind, Stream *stream)
{
    Copy copy = {
        {address_of(to), to_pitch}, {address_of(from), from_pitch}, {width, height, 1}, kind};
    return HIP_CALL(transfer_copy(copy, stream, ASYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpy2DAsync);

typedef struct {
    const void *array; /* a texture's; the device makes none */
    size_t x, y, z;
    HipPitchedPointer memory;
} Corner;

typedef struct {
    Corner from;
    Corner to;
    HipExtent extent;
    CopyKind kind;
} Copy3d;

static Region region_from(Corner corner)
{
    size_t pitch = corner.memory.pitch;
    size_t slice_pitch = pitch * corner.memory.height;
    if (corner.array || !corner.memory.pointer)
        return (Region){0, pitch, slice_pitch};
    size_t offset = corner.x + corner.y * pitch + corner.z * slice_pitch;
    return (Region){address_of(corner.memory.pointer) + offset, pitch, slice_pitch};
}

static HipError copy_3d(const Copy3d *box, Stream *stream, Timing timing)
{
    if (!box)
        return HIP_INVALID_VALUE;
    Copy copy = {region_from(box->to), region_from(box->from), box->extent, box->kind};
    return transfer_copy(copy, stream, timing);
}

EXPORT HipError hipMemcpy3D(const Copy3d *box)
{
    return HIP_CALL(copy_3d(box, NULL, SYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpy3D);

EXPORT HipError hipMemcpy3DAsync(const Copy3d *box, Stream *stream)
{
    return HIP_CALL(copy_3d(box, stream, ASYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpy3DAsync);

/* `side` is the one of the copy's regions that holds the symbol so far. */
static HipError copy_symbol(Copy *copy, Region *side, size_t offset, Stream *stream, Timing timing)
{
    void *address = NULL;
    size_t size = 0;
    HipError result = fatbin_variable(pointer_to(side->address), &address, &size);
    if (result != HIP_SUCCESS)
        return result;
    CopyKind backwards = side == &copy->to ? COPY_DEVICE_TO_HOST : COPY_HOST_TO_DEVICE;
    if (copy->kind == backwards || copy->kind == COPY_HOST_TO_HOST)
        return HIP_INVALID_MEMCPY_DIRECTION;
    if (offset > size || copy->extent.width > size - offset)
        return HIP_INVALID_VALUE;
    side->address = address_of(address) + offset;
    return transfer_copy(*copy, stream, timing);
}

EXPORT HipError hipMemcpyToSymbol(void *symbol, const void *from, size_t size, size_t offset,
                                  CopyKind kind)
{
    Copy copy = linear(symbol, from, size, kind);
    return HIP_CALL(copy_symbol(&copy, &copy.to, offset, NULL, SYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpyToSymbol);

EXPORT HipError hipMemcpyToSymbolAsync(void *symbol, const void *from, size_t size, size_t offset,
                                       CopyKind kind, Stream *stream)
{
    Copy copy = linear(symbol, from, size, kind);
    return HIP_CALL(copy_symbol(&copy, &copy.to, offset, stream, ASYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpyToSymbolAsync);

EXPORT HipError hipMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                    CopyKind kind)
{
    Copy copy = linear(to, symbol, size, kind);
    return HIP_CALL(copy_symbol(&copy, &copy.from, offset, NULL, SYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpyFromSymbol);

EXPORT HipError hipMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                         CopyKind kind, Stream *stream)
{
    Copy copy = linear(to, symbol, size, kind);
    return HIP_CALL(copy_symbol(&copy, &copy.from, offset, stream, ASYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpyFromSymbolAsync);
