/* The latest tasks, and which of them may run at the same time as the current one. A copy or a
 * fill is kept here as the boxes that it touched, so its size costs nothing. */
#pragma once

#include "softgpu/sanitizer/box.h"
#include "softgpu/sanitizer/hazard.h"
#include "softgpu/sanitizer/history.h"
#include "softgpu/sanitizer/task_order.h"

/* Older ones are taken to have ended. */
enum { RECENT_TASK_LIMIT = 4096 };

typedef struct {
    const Task *task;
    uint64_t number; /* in its TaskClock */
    unsigned timeline;

    /* Of a launch. Each workgroup takes `waves_per_group` serial numbers. */
    uint64_t first_wave;
    uint64_t end_wave;
    uint32_t waves_per_group;
    uint8_t wave_size;
    uint64_t entry;

    /* Of a copy or a fill. */
    Box read;
    Box written;
} RecentTask;

/* Start it zeroed. */
typedef struct {
    RecentTask *current;
    uint64_t count;
    TaskClock all;
    TaskClock before; /* the current one */

    /* Those that nothing orders with the current one, from the oldest. */
    size_t launch_count;
    size_t transfer_count;
    const RecentTask *launches[RECENT_TASK_LIMIT];
    const RecentTask *transfers[RECENT_TASK_LIMIT];

    RecentTask ring[RECENT_TASK_LIMIT];
} RecentTasks;

void recent_tasks_add(RecentTasks *tasks, const Task *task, const TaskOrder *order);
/* The current task has learned that this one, and its timeline so far, is before it. */
void recent_tasks_follow(RecentTasks *tasks, const RecentTask *earlier);
void recent_tasks_forget(RecentTasks *tasks, Stretch memory);

/* The launch in `launches` that the wave is of, or NULL. */
const RecentTask *recent_tasks_launch_of(const RecentTasks *tasks, uint64_t wave);

/* Where one of the launch's records touched that byte of its line. */
Site recent_task_site(const RecentTask *launch, const Record *record, unsigned byte);
