/* A HIP call, with the place in the host program that made it. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

enum { HOST_CALL_DEPTH = 12 };

typedef struct HostCall {
    const char *name;                  /* "hipMalloc" */
    uintptr_t frames[HOST_CALL_DEPTH]; /* return addresses, from the innermost; 0 after the last */
} HostCall;

/* The calls that have been made. Start it as `{0}`. Its user serialises host_calls_note. */
typedef struct {
    void *tree;
} HostCalls;
void HostCalls_cleanup(HostCalls *calls);

/* Notes the call that this thread is in, which takes a few microseconds. `name` is a literal. Calls
 * from one stack share the result, which lasts as long as `calls`. */
const HostCall *host_calls_note(HostCalls *calls, const char *name);

/* The caller, as "main+0x4c" or "libops.so+0x1a2b", and under -g its line, as "main.hip:12". Frames
 * in ROCm's headers are passed over. Either may be NULL. */
typedef struct {
    const char *function;
    const char *source;
} Caller;

Caller host_call_caller(Arena *arena, const HostCall *call);
