/* A piece of the device's work, and the state of the queue that runs it. */
#pragma once

#include "softgpu/hip/abi.h"
#include "softgpu/sanitizer/hazard.h"
#include "softgpu/sanitizer/task_order.h"

#include <pthread.h>
#include <stdbool.h>

/* A place in the queue, from 1. Nothing needs to wait for 0. */
typedef uint64_t Ticket;

/* In the order of hipGraphNodeType. The runtime's own chores are never part of a graph. */
typedef enum {
    WORK_KERNEL,
    WORK_COPY,
    WORK_FILL,
    WORK_HOST,
    WORK_GRAPH,
    WORK_EMPTY,
    WORK_EVENT_WAIT,
    WORK_EVENT_RECORD,
    WORK_CHORE,
} WorkKind;

typedef struct {
    WorkKind kind;
    void (*run)(const void *data); /* called without the lock; NULL if there is nothing to do */
    const void *data;
    size_t size;
    void (*announce)(const void *data);             /* called when it is submitted; may be NULL */
    void (*describe)(const void *data, Task *task); /* fills in what is a launch's; may be NULL */
} Work;

typedef struct {
    struct Job *first;
    struct Job *last;
    _Atomic Ticket submitted; /* these two may be watched without the lock */
    _Atomic Ticket completed;
    Ticket awaited; /* the first that a thread sleeps for */
    bool busy;
    bool has_thread;
    bool skipped_wait; /* the running work did */
    pthread_cond_t work_is_ready;
    pthread_cond_t work_is_done;
} Queue;

/* See order.h. */
typedef struct {
    TaskClock clock; /* what its next work is after */
    uint32_t number; /* 0 for the null stream, and from 1 in the order of their making */
    bool is_non_blocking;
} StreamOrder;

/* Start it as `{0}`. */
typedef struct {
    TaskClock all;
    TaskClock host;     /* what the host has waited for */
    TaskClock blocking; /* what the null stream waits for */
    StreamOrder null_stream;
    uint32_t stream_count;
} DeviceOrder;
