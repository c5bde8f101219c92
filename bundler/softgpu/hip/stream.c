#include "softgpu/hip/stream.h"

#include "base/clock.h"
#include "softgpu/hip/order.h"
#include "softgpu/hip/queue.h"
#include "softgpu/hip/runtime.h"

bool stream_is_valid(const Stream *stream)
{
    return address_of(stream) < DEFAULT_STREAM_COUNT || handles_find(&runtime.streams, stream);
}

Capture *stream_capture(const Stream *handle)
{
    const Stream *stream = handles_find(&runtime.streams, handle);
    return stream ? stream->frontier.capture : NULL;
}

StreamOrder *stream_order(Stream *handle)
{
    static _Thread_local StreamOrder of_thread;
    if (address_of(handle) >= DEFAULT_STREAM_COUNT)
        return &handle->order;
    if (address_of(handle) != STREAM_PER_THREAD)
        return &runtime.order.null_stream;
    if (of_thread.number == 0)
        of_thread = order_new_stream(false);
    return &of_thread;
}

HipError stream_submit(Stream *stream, Work work, Timing timing)
{
    if (!stream_is_valid(stream))
        return HIP_CONTEXT_IS_DESTROYED;
    Capture *capture = stream_capture(stream);
    if (capture)
        return timing != ASYNCHRONOUS ? capture_invalidate(capture)
                                      : capture_add(&stream->frontier, work);
    if (!work.run)
        return HIP_SUCCESS;
    AUTO(Arena) arena = {0};
    work = order_work(&arena, stream_order(stream), work);
    if (timing == SYNCHRONOUS)
        order_host_after(&stream_order(stream)->clock);
    if (timing != ASYNCHRONOUS) {
        queue_perform(work);
        return HIP_SUCCESS;
    }
    Ticket ticket = queue_submit(work);
    if (address_of(stream) >= DEFAULT_STREAM_COUNT)
        stream->last = ticket;
    return HIP_SUCCESS;
}

/* The queue's order does the waiting. Only a wait for the stream must now include the event. */
HipError stream_wait(Stream *handle, const Event *event)
{
    if (!event_is_valid(event))
        return HIP_INVALID_HANDLE;
    Stream *stream = handles_find(&runtime.streams, handle);
    if (frontier_is_live(&event->frontier))
        return stream ? capture_join(&stream->frontier, &event->frontier) : HIP_CAPTURE_IMPLICIT;
    if (stream && stream->last < event->ticket)
        stream->last = event->ticket;
    order_wait(stream_order(handle), &event->mark);
    return HIP_SUCCESS;
}

bool event_is_valid(const Event *event)
{
    return handles_find(&runtime.events, event) != NULL;
}

/* The event may have been destroyed since. A later recording overwrites this one in its turn. */
static void stamp(const void *data)
{
    runtime_lock();
    Event *event = handles_find(&runtime.events, *(const void *const *)data);
    if (event)
        event->seconds = clock_seconds();
    runtime_unlock();
}

HipError event_record(Event *event, Stream *stream)
{
    if (!event_is_valid(event))
        return HIP_INVALID_HANDLE;
    event->frontier = stream_capture(stream) ? stream->frontier : (Frontier){0};
    if (event->frontier.capture)
        return HIP_SUCCESS;
    Work work = {WORK_EVENT_RECORD, stamp, (const void *)&event->handle, sizeof event->handle};
    HipError result = stream_submit(stream, work, ASYNCHRONOUS);
    if (result != HIP_SUCCESS)
        return result;
    event->ticket = runtime.queue.submitted;
    event->mark = *order_mark(stream_order(stream));
    return HIP_SUCCESS;
}

static void call_host(const void *data)
{
    const HostFunction *call = data;
    if (call->callback)
        call->callback(call->stream, HIP_SUCCESS, call->context);
    else
        call->function(call->context);
}

Work host_function_work(const HostFunction *call)
{
    return (Work){WORK_HOST, call_host, call, sizeof *call};
}
