/* Events. Their times are the host's, and say nothing about a GPU's. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/order.h"
#include "softgpu/hip/queue.h"
#include "softgpu/hip/stream.h"

enum { EVENT_DISABLE_TIMING = 0x2, EVENT_INTERPROCESS = 0x4, EVENT_MODE_FLAGS = 0x7 };
#define EVENT_RELEASE_FLAGS 0xe0000000U

/* HIP_CALL, for a call on an event. */
#define EVENT_CALL(event, result) HIP_CALL(event_is_valid(event) ? (result) : HIP_INVALID_HANDLE)

static HipError create(Event **event, unsigned flags)
{
    if (!event || flags & ~(EVENT_MODE_FLAGS | EVENT_RELEASE_FLAGS) ||
        __builtin_popcount(flags & EVENT_RELEASE_FLAGS) > 1 ||
        (flags & EVENT_INTERPROCESS && !(flags & EVENT_DISABLE_TIMING)))
        return HIP_INVALID_VALUE;
    *event = handles_add(&runtime.events, NULL, sizeof(Event));
    (*event)->flags = flags;
    return HIP_SUCCESS;
}

EXPORT HipError hipEventCreate(Event **event)
{
    return HIP_CALL(create(event, 0));
}

EXPORT HipError hipEventCreateWithFlags(Event **event, unsigned flags)
{
    return HIP_CALL(create(event, flags));
}

static HipError destroy(Event *event)
{
    handles_remove(&runtime.events, event);
    return HIP_SUCCESS;
}

EXPORT HipError hipEventDestroy(Event *event)
{
    return EVENT_CALL(event, destroy(event));
}

EXPORT HipError hipEventRecord(Event *event, Stream *stream)
{
    return HIP_CALL(event_record(event, stream));
}
EXPORT_PER_THREAD(hipEventRecord);

EXPORT HipError hipEventRecordWithFlags(Event *event, Stream *stream, unsigned flags)
{
    return HIP_CALL(flags == 0 ? event_record(event, stream) : HIP_INVALID_VALUE);
}

static HipError query(const Event *event)
{
    if (frontier_is_live(&event->frontier))
        return HIP_CAPTURED_EVENT;
    if (!queue_has_done(event->ticket))
        return HIP_NOT_READY;
    order_host_after(&event->mark);
    return HIP_SUCCESS;
}

EXPORT HipError hipEventQuery(Event *event)
{
    return EVENT_CALL(event, query(event));
}

static HipError synchronize(const Event *event)
{
    if (frontier_is_live(&event->frontier))
        return HIP_CAPTURED_EVENT;
    order_host_after(&event->mark);
    queue_wait(event->ticket);
    return HIP_SUCCESS;
}

EXPORT HipError hipEventSynchronize(Event *event)
{
    return EVENT_CALL(event, synchronize(event));
}

static bool is_timed(const Event *event)
{
    return event_is_valid(event) && event->ticket && !(event->flags & EVENT_DISABLE_TIMING);
}

static HipError elapsed(float *milliseconds, const Event *start, const Event *stop)
{
    if (!milliseconds)
        return HIP_INVALID_VALUE;
    if (!is_timed(start) || !is_timed(stop))
        return HIP_INVALID_HANDLE;
    if (!queue_has_done(start->ticket) || !queue_has_done(stop->ticket))
        return HIP_NOT_READY;
    order_host_after(&start->mark);
    order_host_after(&stop->mark);
    *milliseconds = (float)((stop->seconds - start->seconds) * 1e3);
    return HIP_SUCCESS;
}

EXPORT HipError hipEventElapsedTime(float *milliseconds, Event *start, Event *stop)
{
    return HIP_CALL(elapsed(milliseconds, start, stop));
}
