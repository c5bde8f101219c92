#include "softgpu/hip/queue.h"

#include "base/clock.h"
#include "softgpu/hip/runtime.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* A program that submits faster than the device works is held back at this many jobs. */
enum { BACKLOG_LIMIT = 16384 };

typedef struct Job {
    struct Job *next;
    void (*run)(const void *data);
    max_align_t data[];
} Job;

static bool *thread_runs_work(void)
{
    static _Thread_local bool runs_work;
    return &runs_work;
}

/* To sleep and be woken takes longer than a small launch, so a thread first watches for a while. */
static void watch_for(const _Atomic Ticket *counter, Ticket ticket)
{
    runtime_unlock();
    for (double end = clock_seconds() + 20e-6; *counter < ticket && clock_seconds() < end;)
        continue;
    runtime_lock();
}

static void run_unlocked(void (*run)(const void *data), const void *data)
{
    Queue *queue = &runtime.queue;
    queue->busy = true;
    runtime_unlock();
    *thread_runs_work() = true;
    run(data);
    *thread_runs_work() = false;
    runtime_lock();
    if (queue->skipped_wait)
        runtime_stop("a stream's callback made a HIP call that waits for the device, which HIP "
                     "does not allow");
    queue->busy = false;
    if (++queue->completed >= queue->awaited) {
        queue->awaited = UINT64_MAX;
        pthread_cond_broadcast(&queue->work_is_done);
    }
}

static void *serve(void *unused)
{
    Queue *queue = &runtime.queue;
    runtime_lock();
    for (;;) {
        if (!queue->first)
            watch_for(&queue->submitted, queue->submitted + 1);
        while (!queue->first || queue->busy)
            pthread_cond_wait(&queue->work_is_ready, &runtime.lock);
        Job *job = queue->first;
        queue->first = job->next;
        run_unlocked(job->run, job->data);
        free(job);
    }
    return unused;
}

static void start_thread(void)
{
    /* The program's signals are for its own threads. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, serve, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failure)
        runtime_give_up("the CPU device cannot start a thread: %s", strerror(failure));
    pthread_detach(thread);
    runtime.queue.has_thread = true;
}

Ticket queue_submit(Work work)
{
    Queue *queue = &runtime.queue;
    if (!queue->has_thread)
        start_thread();
    if (work.announce)
        work.announce(work.data);
    Job *job = allocated(malloc(sizeof *job + work.size));
    *job = (Job){.run = work.run};
    memcpy(job->data, work.data, work.size);
    *(queue->first ? &queue->last->next : &queue->first) = job;
    queue->last = job;
    pthread_cond_signal(&queue->work_is_ready);
    return ++queue->submitted;
}

void queue_throttle(void)
{
    if (runtime.queue.submitted - runtime.queue.completed > BACKLOG_LIMIT && !*thread_runs_work())
        queue_wait(runtime.queue.submitted - BACKLOG_LIMIT / 2);
}

void queue_perform(Work work)
{
    Queue *queue = &runtime.queue;
    if (*thread_runs_work()) {
        queue->skipped_wait = true;
        runtime_unlock();
        work.run(work.data);
        runtime_lock();
        return;
    }
    if (!queue_has_done(queue->submitted)) {
        queue_wait(queue_submit(work));
        return;
    }
    queue->submitted++;
    run_unlocked(work.run, work.data);
    if (queue->first)
        pthread_cond_signal(&queue->work_is_ready);
}

bool queue_has_done(Ticket ticket)
{
    return runtime.queue.completed >= ticket;
}

void queue_wait(Ticket ticket)
{
    if (*thread_runs_work()) {
        runtime.queue.skipped_wait |= !queue_has_done(ticket);
        return;
    }
    Queue *queue = &runtime.queue;
    if (!queue_has_done(ticket))
        watch_for(&queue->completed, ticket);
    while (!queue_has_done(ticket)) {
        queue->awaited = ticket < queue->awaited ? ticket : queue->awaited;
        pthread_cond_wait(&queue->work_is_done, &runtime.lock);
    }
}

void queue_drain(void)
{
    queue_wait(runtime.queue.submitted);
}

void queue_abandon(void)
{
    runtime.queue = (Queue){
        .submitted = runtime.queue.submitted,
        .completed = runtime.queue.submitted,
        .work_is_ready = PTHREAD_COND_INITIALIZER,
        .work_is_done = PTHREAD_COND_INITIALIZER,
    };
}
