#include "build/make.h"

#include "base/interrupt.h"

#include <sched.h>
#include <time.h>

bool job_make(const Job *job, Product *product, Error *error)
{
    Product_cleanup(product);
    *product = (Product){0};
    return draft_open(&product->draft, job->output, job->made->mode | MODE_EXACT, error) &&
           job->builder->make(job, product, error);
}

/* __TIME__ counts in seconds, and its clock may lag by a tick. */
static void await_next_second(void)
{
    const struct timespec pause = {.tv_nsec = 20 * 1000 * 1000};
    const time_t start = time(NULL);
    while (time(NULL) == start && !interrupt_is_pending())
        nanosleep(&pause, NULL);
}

bool job_make_again(const Job *job, Product *product, Error *error)
{
    Job again = *job;
    again.perturbed = true;
    if (!fixture_is_staged(job->fixture))
        return job_make(&again, product, error);

    /* Children inherit this thread's processors, and linkers choose their threads by them. */
    await_next_second();
    cpu_set_t all;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    const bool narrowed =
        sched_getaffinity(0, sizeof all, &all) == 0 && sched_setaffinity(0, sizeof one, &one) == 0;
    const bool made = job_make(&again, product, error);
    if (narrowed)
        sched_setaffinity(0, sizeof all, &all);
    return made;
}
