/* Watches a dispatch without changing it. Without one, waves take a loop that knows nothing of it,
 * and an access costs one test of a pointer. */
#pragma once

#include "softgpu/isa/op.h"

struct Workgroup;

/* Bytes that an instruction is about to read or write, and may. One whose lanes reach several
 * allocations or spaces, or whose words are checked one by one, makes several of these. */
typedef struct {
    AddressSpace space;
    Access access;
    uint32_t size;       /* in each lane */
    unsigned first_word; /* of the instruction's data, counted through both halves of a TWICE */
    uint64_t lanes;      /* a scalar instruction has lane 0 */
    uint64_t base;       /* 0 in LDS and scratch */
    const Row *offsets;  /* from `base`, for each lane */
    const Row *data;     /* a row for each word that a vector instruction writes; else unset */
} MemoryAccess;

typedef enum { CACHE_INVALIDATE, CACHE_WRITE_BACK } CacheAction;

/* Any hook may be NULL. They are called on the threads that run the waves, so by several at once.
 */
typedef struct Observer {
    void *context;
    /* Before any of its waves runs, and once none will again. The first may set `observed` and
     * `interests`. */
    void (*start_workgroup)(void *context, struct Workgroup *workgroup);
    void (*end_workgroup)(void *context, const struct Workgroup *workgroup);
    /* Before each instruction of interest. Its vector operands are those that it will use, after
     * indexing. */
    void (*instruction)(void *context, const Wave *wave, const Op *op);
    void (*access)(void *context, const Wave *wave, const Op *op, const MemoryAccess *access);
    /* The wave goes on once no counter has more operations outstanding than its limit. */
    void (*wait)(void *context, const Wave *wave, const WaitFields *wait);
    /* On the caches that `op->kind` uses, as far as `op->memory.scope`. */
    void (*cache)(void *context, const Wave *wave, const Op *op, CacheAction action);
    /* Every wave of the workgroup that has not ended is at a barrier, and they now go on. */
    void (*barrier)(void *context, const struct Workgroup *workgroup);
} Observer;

#define OBSERVE(observer, hook, ...)                                                               \
    (__builtin_expect((observer) && (observer)->hook, 0)                                           \
         ? (observer)->hook((observer)->context, __VA_ARGS__)                                      \
         : (void)0)
