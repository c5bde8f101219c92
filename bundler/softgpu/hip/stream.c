#include "softgpu/hip/stream.h"

#include "base/clock.h"
#include "softgpu/hip/runtime.h"

/* The handles 0, 1 and 2 are the null stream, hipStreamLegacy and hipStreamPerThread. */
enum { DEFAULT_STREAM_COUNT = 3 };

bool stream_is_valid(const Stream *stream)
{
    return address_of(stream) < DEFAULT_STREAM_COUNT || registry_find(&runtime.streams, stream);
}

HipError stream_submit(Stream *stream, Work work, Timing timing)
{
    if (!stream_is_valid(stream))
        return HIP_CONTEXT_IS_DESTROYED;
    if (timing == SYNCHRONOUS) {
        queue_perform(work);
        return HIP_SUCCESS;
    }
    Ticket ticket = queue_submit(work);
    if (address_of(stream) >= DEFAULT_STREAM_COUNT)
        stream->last = ticket;
    return HIP_SUCCESS;
}

bool event_is_valid(const Event *event)
{
    return registry_find(&runtime.events, event) != NULL;
}

/* The event may have been destroyed since. A later recording overwrites this one in its turn. */
static void stamp(const void *data)
{
    runtime_lock();
    Event *event = registry_find(&runtime.events, *(const void *const *)data);
    if (event)
        event->seconds = clock_seconds();
    runtime_unlock();
}

HipError event_record(Event *event, Stream *stream)
{
    if (!event_is_valid(event))
        return HIP_INVALID_HANDLE;
    Work work = {stamp, (const void *)&event->handle, sizeof event->handle};
    HipError result = stream_submit(stream, work, ASYNCHRONOUS);
    if (result == HIP_SUCCESS)
        event->ticket = runtime.queue.submitted;
    return result;
}
