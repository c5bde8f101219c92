/* Streams, and the host functions that run in them. */
#include "softgpu/hip/stream.h"

#include "softgpu/hip/api/api.h"
#include "softgpu/hip/order.h"
#include "softgpu/hip/queue.h"

enum { STREAM_NON_BLOCKING = 1, HIGHEST_PRIORITY = -1, LOWEST_PRIORITY = 1 };

static HipError create(Stream **result, unsigned flags, int priority)
{
    if (!result || flags > STREAM_NON_BLOCKING)
        return HIP_INVALID_VALUE;
    Stream *stream = handles_add(&runtime.streams, NULL, sizeof *stream);
    stream->flags = flags;
    stream->priority = (priority > 0) - (priority < 0);
    stream->order = order_new_stream(flags == STREAM_NON_BLOCKING);
    *result = stream;
    return HIP_SUCCESS;
}

EXPORT HipError hipStreamCreate(Stream **stream)
{
    return HIP_CALL(create(stream, 0, 0));
}

EXPORT HipError hipStreamCreateWithFlags(Stream **stream, unsigned flags)
{
    return HIP_CALL(create(stream, flags, 0));
}

EXPORT HipError hipStreamCreateWithPriority(Stream **stream, unsigned flags, int priority)
{
    return HIP_CALL(create(stream, flags, priority));
}

/* Which compute units run a workgroup cannot be seen here. */
EXPORT HipError hipExtStreamCreateWithCUMask(Stream **stream, uint32_t words, const uint32_t *mask)
{
    return HIP_CALL(words > 0 && mask ? create(stream, 0, 0) : HIP_INVALID_VALUE);
}

static HipError get_priority_range(int *least, int *greatest)
{
    if (least)
        *least = LOWEST_PRIORITY;
    if (greatest)
        *greatest = HIGHEST_PRIORITY;
    return HIP_SUCCESS;
}

EXPORT HipError hipDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    return HIP_CALL(get_priority_range(least, greatest));
}

static HipError destroy(Stream *stream)
{
    if (!handles_find(&runtime.streams, stream))
        return HIP_INVALID_HANDLE;
    if (stream_capture(stream))
        return HIP_CAPTURE_UNSUPPORTED;
    Ticket last = stream->last;
    order_host_after(&stream->order.clock);
    handles_remove(&runtime.streams, stream);
    queue_wait(last);
    return HIP_SUCCESS;
}

EXPORT HipError hipStreamDestroy(Stream *stream)
{
    return STREAM_CALL(stream, destroy(stream));
}

/* A default stream waits for all the others. */
static Stream state_of(const Stream *handle)
{
    const Stream *stream = handles_find(&runtime.streams, handle);
    return stream ? *stream : (Stream){.last = runtime.queue.submitted};
}

EXPORT HipError hipStreamGetFlags(Stream *stream, unsigned *flags)
{
    return STREAM_CALL(stream, STORE(flags, state_of(stream).flags));
}
EXPORT_PER_THREAD(hipStreamGetFlags);

EXPORT HipError hipStreamGetPriority(Stream *stream, int *priority)
{
    return STREAM_CALL(stream, STORE(priority, state_of(stream).priority));
}
EXPORT_PER_THREAD(hipStreamGetPriority);

EXPORT HipError hipStreamGetDevice(Stream *stream, int *device)
{
    return STREAM_CALL(stream, STORE(device, 0));
}

EXPORT int hipGetStreamDeviceId(Stream *stream)
{
    return STREAM_CALL(stream, HIP_SUCCESS) == HIP_SUCCESS ? 0 : -1;
}

static HipError query(Stream *stream)
{
    if (stream_capture(stream))
        return capture_invalidate(stream_capture(stream));
    if (!queue_has_done(state_of(stream).last))
        return HIP_NOT_READY;
    order_host_after(order_mark(stream_order(stream)));
    return HIP_SUCCESS;
}

EXPORT HipError hipStreamQuery(Stream *stream)
{
    return STREAM_CALL(stream, query(stream));
}
EXPORT_PER_THREAD(hipStreamQuery);

static HipError synchronize(Stream *stream)
{
    if (stream_capture(stream))
        return capture_invalidate(stream_capture(stream));
    order_host_after(order_mark(stream_order(stream)));
    queue_wait(state_of(stream).last);
    return HIP_SUCCESS;
}

EXPORT HipError hipStreamSynchronize(Stream *stream)
{
    return STREAM_CALL(stream, synchronize(stream));
}
EXPORT_PER_THREAD(hipStreamSynchronize);

EXPORT HipError hipStreamWaitEvent(Stream *stream, Event *event, unsigned flags)
{
    return STREAM_CALL(stream, flags == 0 ? stream_wait(stream, event) : HIP_INVALID_VALUE);
}
EXPORT_PER_THREAD(hipStreamWaitEvent);

static HipError submit_host_function(HostFunction call)
{
    if (!call.callback && !call.function)
        return HIP_INVALID_VALUE;
    return stream_submit(call.stream, host_function_work(&call), ASYNCHRONOUS);
}

EXPORT HipError hipStreamAddCallback(Stream *stream, void (*callback)(Stream *, HipError, void *),
                                     void *context, unsigned flags)
{
    HostFunction call = {.callback = callback, .stream = stream, .context = context};
    return HIP_CALL(flags == 0 ? submit_host_function(call) : HIP_INVALID_VALUE);
}
EXPORT_PER_THREAD(hipStreamAddCallback);

EXPORT HipError hipLaunchHostFunc(Stream *stream, void (*function)(void *), void *context)
{
    HostFunction call = {.function = function, .stream = stream, .context = context};
    return HIP_CALL(submit_host_function(call));
}
EXPORT_PER_THREAD(hipLaunchHostFunc);
