/* Streams and events: names for places in the one queue. Call these with the lock held. */
#pragma once

#include "softgpu/hip/queue.h"

typedef struct {
    const void *handle;
    unsigned flags;
    int priority;
    Ticket last;
} Stream;

typedef struct {
    const void *handle;
    unsigned flags;
    Ticket ticket;  /* of its latest recording; 0 if there was none */
    double seconds; /* when the queue got there */
} Event;

typedef enum { SYNCHRONOUS, ASYNCHRONOUS } Timing;

/* Whether the handle is a live stream or one of the default streams. */
bool stream_is_valid(const Stream *stream);
HipError stream_submit(Stream *stream, Work work, Timing timing);

bool event_is_valid(const Event *event);
HipError event_record(Event *event, Stream *stream);
