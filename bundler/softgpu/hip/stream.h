/* Streams and events: names for places in the one queue. Call these with the lock held. */
#pragma once

#include "softgpu/hip/capture.h"
#include "softgpu/memory.h"

struct Stream {
    const void *handle;
    unsigned flags;
    int priority;
    Ticket last;
    Frontier frontier;
    StreamOrder order;
};

typedef struct {
    const void *handle;
    unsigned flags;
    Ticket ticket;     /* of its latest recording; 0 if there was none */
    double seconds;    /* when the queue got there */
    Frontier frontier; /* if that recording was captured */
    TaskClock mark;
} Event;

typedef enum {
    SYNCHRONOUS,
    ASYNCHRONOUS,
    EARLY, /* it is done when the call returns, which a GPU's runtime does not promise */
} Timing;

/* The handles 0, 1 and 2 are the null stream, hipStreamLegacy and hipStreamPerThread. */
enum { STREAM_PER_THREAD = 2, DEFAULT_STREAM_COUNT = 3 };

/* What a handle means under -fgpu-default-stream=per-thread. */
static inline Stream *stream_per_thread(Stream *handle)
{
    return handle ? handle : pointer_to(STREAM_PER_THREAD);
}

/* Whether the handle is a live stream or one of the default streams. */
bool stream_is_valid(const Stream *stream);
/* NULL unless the handle is a stream that is being captured. */
Capture *stream_capture(const Stream *handle);
/* Of a valid stream. */
StreamOrder *stream_order(Stream *handle);
HipError stream_submit(Stream *stream, Work work, Timing timing);
HipError stream_wait(Stream *handle, const Event *event);

bool event_is_valid(const Event *event);
HipError event_record(Event *event, Stream *stream);

/* A function of the program's, to be called in a stream's order. It has one of the two. */
typedef struct {
    void (*function)(void *context);
    void *context;
    void (*callback)(Stream *stream, HipError status, void *context);
    Stream *stream;
} HostFunction;

/* The work borrows the call. */
Work host_function_work(const HostFunction *call);
