#include "base/parallel.h"

#include "base/arena.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>

typedef struct {
    void (*job)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
} Queue;

unsigned processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

static void *drain(void *context)
{
    Queue *const queue = context;
    for (size_t index = queue->next++; index < queue->count; index = queue->next++)
        queue->job(queue->context, index);
    return NULL;
}

void parallel_for(size_t count, unsigned threads, void (*job)(void *context, size_t index),
                  void *context)
{
    AUTO(Arena) arena = {0};
    Queue queue = {.job = job, .context = context, .count = count};
    const size_t wanted = MIN(count, (size_t)threads);
    pthread_t *const workers = ARENA_NEW(&arena, pthread_t, wanted);

    /* A thread that cannot be started leaves more for the others. */
    size_t started = 0;
    while (started + 1 < wanted && pthread_create(&workers[started], NULL, drain, &queue) == 0)
        started++;
    drain(&queue);
    while (started > 0)
        pthread_join(workers[--started], NULL);
}
