/* A HIP call, with the place in the host program that made it. */
#pragma once

#include <stdbool.h>

enum { HOST_CALL_DEPTH = 16 };

typedef struct HostCall {
    const char *name;              /* "hipMalloc" */
    void *frames[HOST_CALL_DEPTH]; /* return addresses, from the innermost; NULL after the last */
} HostCall;

/* The calls that have been made. Start it as `{0}`. Its user serialises host_calls_note. */
typedef struct {
    bool without_frames;
    void *tree;
} HostCalls;
void HostCalls_cleanup(HostCalls *calls);

/* Notes the call that this thread is in, which takes a few microseconds. `name` is a literal. Calls
 * from one stack share the result, which lasts as long as `calls`. */
const HostCall *host_calls_note(HostCalls *calls, const char *name);
