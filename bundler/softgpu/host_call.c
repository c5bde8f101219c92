#include "softgpu/host_call.h"

#include "base/arena.h"

#include <execinfo.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* The first backtrace opens a library. Under a caller's lock, that could wait for another thread's
 * dlopen, whose constructors wait for that lock. */
__attribute__((constructor)) static void load_unwinder(void)
{
    void *frame = NULL;
    backtrace(&frame, 1);
}

void HostCalls_cleanup(HostCalls *calls)
{
    tdestroy(calls->tree, free);
    *calls = (HostCalls){0};
}

static int compare_calls(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(HostCall));
}

const HostCall *host_calls_note(HostCalls *calls, const char *name)
{
    HostCall *call = allocated(calloc(1, sizeof *call));
    call->name = name;
    if (!calls->without_frames)
        backtrace(call->frames, HOST_CALL_DEPTH);
    const HostCall *known = *(HostCall **)allocated(tsearch(call, &calls->tree, compare_calls));
    if (known != call)
        free(call);
    return known;
}
