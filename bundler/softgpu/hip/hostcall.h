/* The services that a kernel asks of the host: printf, the message of a failed assert, and memory
 * for malloc. The buffer's layout is that of ROCm's device library. A kernel can write anything
 * there, so no pointer is ever read from it. */
#pragma once

#include "base/text.h"
#include "softgpu/hip/heap.h"

/* One work-item's printf, which arrives in pieces. */
typedef struct {
    Text bytes;
    bool open;
} HostcallMessage;

/* Start it as `{0}`. */
typedef struct {
    struct HostcallBuffer *buffer;
    Allocation heap; /* the tables of the kernels' malloc */
    Arena arena;     /* of the messages */
    LIST(HostcallMessage) messages;
    LIST(size_t) spare_ids;
    char last_error_output[1024];
} Hostcall;

void hostcall_open(Hostcall *hostcall);
/* Empty until it is open. */
Allocation hostcall_buffer(const Hostcall *hostcall);
void hostcall_begin_dispatch(Hostcall *hostcall);
/* A Dispatch's `interrupt`, with the Hostcall as its context. */
bool hostcall_serve(void *context);
