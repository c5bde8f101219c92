/* Every kernel of kernels.hip is launched as
 *
 *     KERNEL<<<GROUPS, THREADS>>>(in, out, removed)
 *
 * `in` holds INPUTS numbers. `out` starts as 2 * OUTPUTS zeros: the result, and room to work in. */
#pragma once

enum { GROUPS = 4, THREADS = 128, INPUTS = 2048, OUTPUTS = GROUPS * THREADS };

#define INPUT(index) ((index) * 2654435761U >> 24)

/* Each marks a statement that the code needs, and leaves it out if `removed` is its line. */
#define NEEDED(...)                                                                                \
    do {                                                                                           \
        if (removed != __LINE__) {                                                                 \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
    } while (0)
#define BARRIER(...) NEEDED(__VA_ARGS__)
#define FENCE(...) NEEDED(__VA_ARGS__)
#define WAIT(...) NEEDED(__VA_ARGS__)
#define ORDER(...) NEEDED(__VA_ARGS__)
#define INITIALIZE(...) NEEDED(__VA_ARGS__)
/* This one has a plain update in its place then. */
#define ATOMIC_ADD(place, value)                                                                   \
    (removed != __LINE__ ? atomicAdd(&(place), value) : (place) += (value))
