/* Capturing a stream's work as a graph. A capture restricts only the streams that are part of it,
 * whatever its mode. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/stream.h"

enum { CAPTURE_MODE_COUNT = 3, PER_THREAD_STREAM = 2 };
typedef enum { CAPTURE_NONE, CAPTURE_ACTIVE, CAPTURE_INVALIDATED } CaptureStatus;

static HipError begin(Stream *stream, unsigned mode)
{
    if (address_of(stream) == PER_THREAD_STREAM)
        runtime_stop("the CPU device captures only streams that the program made, not "
                     "hipStreamPerThread");
    if (!handles_find(&runtime.streams, stream))
        return HIP_CAPTURE_UNSUPPORTED;
    if (mode >= CAPTURE_MODE_COUNT)
        return HIP_INVALID_VALUE;
    if (stream_capture(stream))
        return HIP_ILLEGAL_STATE;
    capture_begin(&stream->frontier);
    return HIP_SUCCESS;
}

EXPORT HipError hipStreamBeginCapture(Stream *stream, unsigned mode)
{
    return STREAM_CALL(stream, begin(stream, mode));
}

EXPORT HipError hipStreamBeginCapture_spt(Stream *stream, unsigned mode)
{
    return hipStreamBeginCapture(stream ? stream : pointer_to(PER_THREAD_STREAM), mode);
}

static HipError end(Stream *stream, Graph **graph)
{
    if (!graph)
        return HIP_INVALID_VALUE;
    return stream_capture(stream) ? capture_end(&stream->frontier, graph) : HIP_ILLEGAL_STATE;
}

EXPORT HipError hipStreamEndCapture(Stream *stream, Graph **graph)
{
    return STREAM_CALL(stream, end(stream, graph));
}
EXPORT_PER_THREAD(hipStreamEndCapture);

static HipError get_status(const Stream *stream, CaptureStatus *status, unsigned long long *id)
{
    const Capture *capture = stream_capture(stream);
    if (!capture)
        return STORE(status, CAPTURE_NONE);
    if (id)
        *id = capture->id;
    return STORE(status, capture->invalidated ? CAPTURE_INVALIDATED : CAPTURE_ACTIVE);
}

EXPORT HipError hipStreamGetCaptureInfo(Stream *stream, CaptureStatus *status,
                                        unsigned long long *id)
{
    return STREAM_CALL(stream, get_status(stream, status, id));
}
EXPORT_PER_THREAD(hipStreamGetCaptureInfo);

EXPORT HipError hipStreamIsCapturing(Stream *stream, CaptureStatus *status)
{
    return hipStreamGetCaptureInfo(stream, status, NULL);
}
EXPORT_PER_THREAD(hipStreamIsCapturing);

static HipError exchange_mode(unsigned *mode)
{
    static _Thread_local unsigned current;
    if (!mode || *mode >= CAPTURE_MODE_COUNT)
        return HIP_INVALID_VALUE;
    unsigned wanted = *mode;
    *mode = current;
    current = wanted;
    return HIP_SUCCESS;
}

EXPORT HipError hipThreadExchangeStreamCaptureMode(unsigned *mode)
{
    return HIP_CALL(exchange_mode(mode));
}
