/* The many spellings of memset. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/transfer.h"

static HipError fill_linear(void *to, uint64_t value, size_t value_size, size_t count,
                            Stream *stream, Timing timing)
{
    Fill fill = {{address_of(to)}, {count * value_size, 1, 1}, value, value_size};
    return count <= SIZE_MAX / value_size ? transfer_fill(fill, stream, timing) : HIP_INVALID_VALUE;
}

EXPORT HipError hipMemset(void *to, unsigned value, size_t count)
{
    return HIP_CALL(fill_linear(to, value, 1, count, NULL, SYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemset);
EXPORT_AS(hipMemset, hipMemsetD8);

EXPORT HipError hipMemsetAsync(void *to, unsigned value, size_t count, Stream *stream)
{
    return HIP_CALL(fill_linear(to, value, 1, count, stream, ASYNCHRONOUS));
}
EXPORT_AS(hipMemsetAsync, hipMemsetD8Async);

EXPORT HipError hipMemsetAsync_spt(void *to, unsigned value, size_t count, Stream *stream)
{
    return hipMemsetAsync(to, value, count, stream_per_thread(stream));
}

EXPORT HipError hipMemsetD16(void *to, uint16_t value, size_t count)
{
    return HIP_CALL(fill_linear(to, value, sizeof value, count, NULL, SYNCHRONOUS));
}

EXPORT HipError hipMemsetD16Async(void *to, uint16_t value, size_t count, Stream *stream)
{
    return HIP_CALL(fill_linear(to, value, sizeof value, count, stream, ASYNCHRONOUS));
}

EXPORT HipError hipMemsetD32(void *to, uint32_t value, size_t count)
{
    return HIP_CALL(fill_linear(to, value, sizeof value, count, NULL, SYNCHRONOUS));
}

EXPORT HipError hipMemsetD32Async(void *to, uint32_t value, size_t count, Stream *stream)
{
    return HIP_CALL(fill_linear(to, value, sizeof value, count, stream, ASYNCHRONOUS));
}

EXPORT HipError hipStreamWriteValue32(Stream *stream, void *to, uint32_t value)
{
    return HIP_CALL(fill_linear(to, value, sizeof value, 1, stream, ASYNCHRONOUS));
}

EXPORT HipError hipStreamWriteValue64(Stream *stream, void *to, uint64_t value)
{
    return HIP_CALL(fill_linear(to, value, sizeof value, 1, stream, ASYNCHRONOUS));
}

static HipError fill_box(HipPitchedPointer to, unsigned value, HipExtent extent, Stream *stream,
                         Timing timing)
{
    Fill fill = {{address_of(to.pointer), to.pitch, to.pitch * to.height}, extent, value, 1};
    return transfer_fill(fill, stream, timing);
}

EXPORT HipError hipMemset2D(void *to, size_t pitch, unsigned value, size_t width, size_t height)
{
    return HIP_CALL(fill_box((HipPitchedPointer){to, pitch}, value, (HipExtent){width, height, 1},
                             NULL, SYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemset2D);

EXPORT HipError hipMemset2DAsync(void *to, size_t pitch, unsigned value, size_t width,
                                 size_t height, Stream *stream)
{
    return HIP_CALL(fill_box((HipPitchedPointer){to, pitch}, value, (HipExtent){width, height, 1},
                             stream, ASYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemset2DAsync);

EXPORT HipError hipMemset3D(HipPitchedPointer to, unsigned value, HipExtent extent)
{
    return HIP_CALL(fill_box(to, value, extent, NULL, SYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemset3D);

EXPORT HipError hipMemset3DAsync(HipPitchedPointer to, unsigned value, HipExtent extent,
                                 Stream *stream)
{
    return HIP_CALL(fill_box(to, value, extent, stream, ASYNCHRONOUS));
}
EXPORT_PER_THREAD(hipMemset3DAsync);
