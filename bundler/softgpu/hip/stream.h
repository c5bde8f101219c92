/* Streams and events: names for places in the one queue. Call these with the lock held. */
#pragma once

#include "softgpu/hip/capture.h"

struct Stream {
    const void *handle;
    unsigned flags;
    int priority;
    Ticket last;
    Frontier frontier;
};

typedef struct {
    const void *handle;
    unsigned flags;
    Ticket ticket;     /* of its latest recording; 0 if there was none */
    double seconds;    /* when the queue got there */
    Frontier frontier; /* if that recording was captured */
} Event;

typedef enum { SYNCHRONOUS, ASYNCHRONOUS } Timing;

/* Whether the handle is a live stream or one of the default streams. */
bool stream_is_valid(const Stream *stream);
/* NULL unless the handle is a stream that is being captured. */
Capture *stream_capture(const Stream *handle);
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
