/* The device's work. All streams feed one queue, which runs in the order of submission. That order
 * honours every dependency that streams and events can state, and it is the same in every run.
 *
 * A thread of the device's own runs the work, so the program goes on meanwhile, as beside a GPU.
 * Every function here is called with the runtime's lock held, and gives it up while it waits.
 *
 * The work that is running cannot wait for the queue. A callback may still come to do so, through
 * the handlers that `exit` runs, so there a wait returns at once. Such a callback may not return.
 */
#pragma once

#include "softgpu/hip/abi.h"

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
    void (*announce)(const void *data); /* called when it is submitted; may be NULL */
} Work;

typedef struct {
    struct Job *first;
    struct Job *last;
    Ticket submitted;
    Ticket completed;
    bool busy;
    bool has_thread;
    bool skipped_wait; /* the running work did */
    pthread_cond_t work_is_ready;
    pthread_cond_t work_is_done;
} Queue;

/* Copies the work's data, and never waits. */
Ticket queue_submit(Work work);
/* Returns when the work is done, and with it all that was submitted before. */
void queue_perform(Work work);

bool queue_has_done(Ticket ticket);
void queue_wait(Ticket ticket);
void queue_drain(void);
/* Waits if the program is far ahead of the device. */
void queue_throttle(void);
/* In a forked child, which has none of the parent's threads: drops the parent's work. */
void queue_abandon(void);
