/* Streams, and the host functions that run in them. */
#include "softgpu/hip/stream.h"

#include "softgpu/hip/api/api.h"

enum { STREAM_NON_BLOCKING = 1, HIGHEST_PRIORITY = -1, LOWEST_PRIORITY = 1 };

static HipError create(Stream **result, unsigned flags, int priority)
{
    if (!result || flags > STREAM_NON_BLOCKING)
        return HIP_INVALID_VALUE;
    Stream *stream = registry_add(&runtime.streams, NULL, sizeof *stream);
    stream->flags = flags;
    stream->priority = (priority > 0) - (priority < 0);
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

/* HIP_CALL, for a call on a stream. */
#define STREAM_CALL(stream, result)                                                                \
    HIP_CALL(stream_is_valid(stream) ? (result) : HIP_CONTEXT_IS_DESTROYED)

static HipError destroy(Stream *stream)
{
    if (!registry_find(&runtime.streams, stream))
        return HIP_INVALID_HANDLE;
    Ticket last = stream->last;
    registry_remove(&runtime.streams, stream);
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
    const Stream *stream = registry_find(&runtime.streams, handle);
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

/* The device offers no way to begin a capture. Libraries ask all the same. */
EXPORT HipError hipStreamIsCapturing(Stream *stream, int *status)
{
    return STREAM_CALL(stream, STORE(status, 0));
}
EXPORT_PER_THREAD(hipStreamIsCapturing);
EXPORT_AS(hipStreamIsCapturing, hipStreamGetCaptureInfo);

EXPORT HipError hipStreamQuery(Stream *stream)
{
    return STREAM_CALL(stream, queue_has_done(state_of(stream).last) ? HIP_SUCCESS : HIP_NOT_READY);
}
EXPORT_PER_THREAD(hipStreamQuery);

static HipError synchronize(const Stream *stream)
{
    queue_wait(state_of(stream).last);
    return HIP_SUCCESS;
}

EXPORT HipError hipStreamSynchronize(Stream *stream)
{
    return STREAM_CALL(stream, synchronize(stream));
}
EXPORT_PER_THREAD(hipStreamSynchronize);

/* The queue's order does the waiting. Only a wait for the stream must now include the event. */
static HipError wait_for_event(Stream *handle, const Event *event, unsigned flags)
{
    if (!event_is_valid(event))
        return HIP_INVALID_HANDLE;
    Stream *stream = registry_find(&runtime.streams, handle);
    if (stream && flags == 0 && stream->last < event->ticket)
        stream->last = event->ticket;
    return valid_if(flags == 0);
}

EXPORT HipError hipStreamWaitEvent(Stream *stream, Event *event, unsigned flags)
{
    return STREAM_CALL(stream, wait_for_event(stream, event, flags));
}
EXPORT_PER_THREAD(hipStreamWaitEvent);

typedef void StreamCallback(Stream *stream, HipError status, void *context);
typedef void HostFunction(void *context);

/* It has one of the two functions. */
typedef struct {
    StreamCallback *callback;
    HostFunction *function;
    Stream *stream;
    void *context;
} HostWork;

static void call_host(const void *data)
{
    const HostWork *work = data;
    if (work->callback)
        work->callback(work->stream, HIP_SUCCESS, work->context);
    else
        work->function(work->context);
}

static HipError submit_host_work(HostWork work)
{
    if (!work.callback && !work.function)
        return HIP_INVALID_VALUE;
    return stream_submit(work.stream, (Work){call_host, &work, sizeof work}, ASYNCHRONOUS);
}

EXPORT HipError hipStreamAddCallback(Stream *stream, StreamCallback *callback, void *context,
                                     unsigned flags)
{
    HostWork work = {.callback = callback, .stream = stream, .context = context};
    return HIP_CALL(flags == 0 ? submit_host_work(work) : HIP_INVALID_VALUE);
}
EXPORT_PER_THREAD(hipStreamAddCallback);

EXPORT HipError hipLaunchHostFunc(Stream *stream, HostFunction *function, void *context)
{
    HostWork work = {.function = function, .stream = stream, .context = context};
    return HIP_CALL(submit_host_work(work));
}
EXPORT_PER_THREAD(hipLaunchHostFunc);
