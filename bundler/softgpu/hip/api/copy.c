/* The many spellings of a copy. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/transfer.h"

EXPORT HipError hipMemcpyWithStream(void *to, const void *from, size_t size, CopyKind kind,
                                    Stream *stream)
{
    return HIP_CALL(transfer_copy(copy_of_bytes(to, from, size, kind), stream, SYNCHRONOUS));
}

EXPORT HipError hipMemcpy(void *to, const void *from, size_t size, CopyKind kind)
{
    return HIP_CALL(transfer_copy(copy_of_bytes(to, from, size, kind), NULL, SYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpy);

EXPORT HipError hipMemcpyAsync(void *to, const void *from, size_t size, CopyKind kind,
                               Stream *stream)
{
    return HIP_CALL(transfer_copy(copy_of_bytes(to, from, size, kind), stream, ASYNCHRONOUS));
}

EXPORT HipError hipMemcpyAsync_spt(void *to, const void *from, size_t size, CopyKind kind,
                                   Stream *stream)
{
    return hipMemcpyAsync(to, from, size, kind, stream_per_thread(stream));
}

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
    Copy copy = copy_of_bytes(to, from, size, COPY_DEVICE_TO_DEVICE);
    return DEVICE_CALL(to_device | from_device, transfer_copy(copy, NULL, SYNCHRONOUS));
}

EXPORT HipError hipMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                   size_t size, Stream *stream)
{
    Copy copy = copy_of_bytes(to, from, size, COPY_DEVICE_TO_DEVICE);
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

static HipError copy_3d(const Copy3d *box, Stream *stream, Timing timing)
{
    return box ? transfer_copy(copy_of_box(box), stream, timing) : HIP_INVALID_VALUE;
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

/* hip_Memcpy2D gives each side as one of three, by the type of its memory. */
typedef struct {
    size_t x, y;
    int type;
    const void *on_host, *on_device, *array;
    size_t pitch;
} Corner2d;

typedef struct {
    Corner2d from;
    Corner2d to;
    size_t width, height;
} Copy2d;

static Region region_2d(Corner2d corner)
{
    const void *start =
        corner.type == (HIP_ABI_VERSION < 6 ? 0 : 1) ? corner.on_host : corner.on_device;
    return (Region){start ? address_of(start) + corner.x + corner.y * corner.pitch : 0,
                    corner.pitch};
}

static HipError copy_2d(const Copy2d *area, Stream *stream, Timing timing)
{
    if (!area)
        return HIP_INVALID_VALUE;
    Copy copy = {
        region_2d(area->to), region_2d(area->from), {area->width, area->height, 1}, COPY_DEFAULT};
    return transfer_copy(copy, stream, timing);
}

EXPORT HipError hipMemcpyParam2D(const Copy2d *area)
{
    return HIP_CALL(copy_2d(area, NULL, SYNCHRONOUS));
}
EXPORT_AS(hipMemcpyParam2D, hipDrvMemcpy2DUnaligned);

EXPORT HipError hipMemcpyParam2DAsync(const Copy2d *area, Stream *stream)
{
    return HIP_CALL(copy_2d(area, stream, ASYNCHRONOUS));
}

static HipError copy_symbol(Copy copy, SymbolSide side, size_t offset, Stream *stream,
                            Timing timing)
{
    HipError result = copy_find_symbol(&copy, side, offset);
    return result == HIP_SUCCESS ? transfer_copy(copy, stream, timing) : result;
}

EXPORT HipError hipMemcpyToSymbol(void *symbol, const void *from, size_t size, size_t offset,
                                  CopyKind kind)
{
    Copy copy = copy_of_bytes(symbol, from, size, kind);
    return HIP_CALL(copy_symbol(copy, TO_SYMBOL, offset, NULL, SYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpyToSymbol);

EXPORT HipError hipMemcpyToSymbolAsync(void *symbol, const void *from, size_t size, size_t offset,
                                       CopyKind kind, Stream *stream)
{
    Copy copy = copy_of_bytes(symbol, from, size, kind);
    return HIP_CALL(copy_symbol(copy, TO_SYMBOL, offset, stream, ASYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpyToSymbolAsync);

EXPORT HipError hipMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                    CopyKind kind)
{
    Copy copy = copy_of_bytes(to, symbol, size, kind);
    return HIP_CALL(copy_symbol(copy, FROM_SYMBOL, offset, NULL, SYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpyFromSymbol);

EXPORT HipError hipMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                         CopyKind kind, Stream *stream)
{
    Copy copy = copy_of_bytes(to, symbol, size, kind);
    return HIP_CALL(copy_symbol(copy, FROM_SYMBOL, offset, stream, ASYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemcpyFromSymbolAsync);
