/* What each file of HIP's entry points includes. To offer another call, define it in the file of
 * its family and list it in the version script of the release that brought it. */
#pragma once

#include "softgpu/hip/call.h"
#include "softgpu/hip/runtime.h"

/* The entry points' prototypes are in ROCm's headers, and nothing here calls them by ours. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

/* Exports the variant for -fgpu-default-stream=per-thread too. It takes the handle 0 for the null
 * stream still, which orders all that the thread's own would, and more. */
#define EXPORT_PER_THREAD(function) EXPORT_AS(function, function##_spt)

/* HIP_CALL, for a call that names a device by its number. */
#define DEVICE_CALL(device, result) HIP_CALL((device) == 0 ? (result) : HIP_INVALID_DEVICE)
/* HIP_CALL, for calls on other things that have a handle. */
#define STREAM_CALL(stream, result)                                                                \
    HIP_CALL(stream_is_valid(stream) ? (result) : HIP_CONTEXT_IS_DESTROYED)
#define GRAPH_CALL(graph, result)                                                                  \
    HIP_CALL(graph_is_valid(graph, false) ? (result) : HIP_INVALID_VALUE)
#define EXECUTABLE_CALL(graph, result)                                                             \
    HIP_CALL(graph_is_valid(graph, true) ? (result) : HIP_INVALID_VALUE)
#define NODE_CALL(node, result) HIP_CALL(node_is_valid(node) ? (result) : HIP_INVALID_VALUE)
