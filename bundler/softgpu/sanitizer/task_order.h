/* Vector clocks that say which of the device's tasks are sure to end before another starts.
 *
 * Each task joins a timeline, all of whose earlier tasks are before it. So there are only as many
 * timelines as there are tasks that may run at once, however many streams and graphs there are. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Where more tasks may run at once, the newest is taken to be after the oldest. */
enum { TIMELINE_COUNT = 64 };

/* A set of tasks, as the number of its last one on each timeline. `{0}` is the empty set. */
typedef struct {
    uint64_t last[TIMELINE_COUNT];
} TaskClock;

typedef struct {
    TaskClock clock; /* the task, and all that are before it */
    unsigned timeline;
} TaskOrder;

void task_clock_join(TaskClock *clock, const TaskClock *other);

/* Places a new task after those of `before`, and adds it to `all`, the set of all so far. */
TaskOrder task_order_new(TaskClock *all, const TaskClock *before);
