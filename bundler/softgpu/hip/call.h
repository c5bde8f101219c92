/* The frame around each HIP call. The first one starts the runtime. */
#pragma once

#include "softgpu/hip/runtime.h"

/* The body of a HIP call. Evaluates `result` under the lock if there is a device, and records it as
 * the thread's last error. */
#define HIP_CALL(result) call_end(call_begin(__func__) ? (result) : HIP_NO_DEVICE)
bool call_begin(const char *name);
HipError call_end(HipError result);
/* The one that this thread is in. Call it with the lock held. */
const HostCall *call_current(void);

typedef struct {
    HipError of_last_call;
    HipError last; /* what hipGetLastError gives */
} ThreadErrors;

ThreadErrors *thread_errors(void);

/* Store a call's results, unless the program gave no place for one. */
#define STORE(place, value) ((place) ? (*(place) = (value), HIP_SUCCESS) : HIP_INVALID_VALUE)
#define STORE_BOTH(place, value, other_place, other_value)                                         \
    ((place) && (other_place) ? (*(place) = (value), *(other_place) = (other_value), HIP_SUCCESS)  \
                              : HIP_INVALID_VALUE)

static inline HipError valid_if(bool condition)
{
    return condition ? HIP_SUCCESS : HIP_INVALID_VALUE;
}
