#include "softgpu/sanitizer/recent_tasks.h"

#include "softgpu/sanitizer/atomicity.h"

#include <sys/param.h>

static void find_unordered(RecentTasks *tasks)
{
    tasks->launch_count = tasks->transfer_count = 0;
    if (memcmp(&tasks->before, &tasks->all, sizeof tasks->all) == 0)
        return;
    for (uint64_t i = tasks->count - MIN(tasks->count, RECENT_TASK_LIMIT); i < tasks->count; i++) {
        const RecentTask *task = &tasks->ring[i % RECENT_TASK_LIMIT];
        if (task->number <= tasks->before.last[task->timeline])
            continue;
        if (task->end_wave > task->first_wave)
            tasks->launches[tasks->launch_count++] = task;
        else if (task->written.width > 0 || task->read.width > 0)
            tasks->transfers[tasks->transfer_count++] = task;
    }
}

void recent_tasks_add(RecentTasks *tasks, const Task *task, const TaskOrder *order)
{
    tasks->current = &tasks->ring[tasks->count++ % RECENT_TASK_LIMIT];
    *tasks->current = (RecentTask){task, order->clock.last[order->timeline], order->timeline};
    tasks->before = order->clock;
    task_clock_join(&tasks->all, &order->clock);
    find_unordered(tasks);
}

void recent_tasks_follow(RecentTasks *tasks, const RecentTask *earlier)
{
    uint64_t *last = &tasks->before.last[earlier->timeline];
    if (*last < earlier->number) {
        *last = earlier->number;
        find_unordered(tasks);
    }
}

static void forget_box(Box *box, Stretch memory)
{
    if (box->address >= memory.start && box->address < memory.end)
        *box = (Box){0};
}

void recent_tasks_forget(RecentTasks *tasks, Stretch memory)
{
    for (uint64_t i = 0; i < MIN(tasks->count, RECENT_TASK_LIMIT); i++) {
        forget_box(&tasks->ring[i].read, memory);
        forget_box(&tasks->ring[i].written, memory);
    }
}

const RecentTask *recent_tasks_launch_of(const RecentTasks *tasks, uint64_t wave)
{
    size_t low = 0;
    for (size_t high = tasks->launch_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (wave < tasks->launches[middle]->first_wave)
            high = middle;
        else if (wave >= tasks->launches[middle]->end_wave)
            low = middle + 1;
        else
            return tasks->launches[middle];
    }
    return NULL;
}

Site recent_task_site(const RecentTask *launch, const Record *record, unsigned byte)
{
    uint64_t wave = record->wave - launch->first_wave;
    LaneLayout layout = record->layout;
    /* Rounded down also where the byte is before the layout's start. */
    int lanes = layout.size
                    ? ((int)byte - layout.start + LINE_SIZE * layout.size) / layout.size - LINE_SIZE
                    : 0;
    return (Site){
        .task = launch->task,
        .deed = record_deed(record),
        .pc = launch->entry + (uint64_t)record->pc,
        .workgroup = wave / launch->waves_per_group,
        .wave = (uint16_t)(wave % launch->waves_per_group),
        .wave_size = launch->wave_size,
        .lane = layout.size ? (uint8_t)(layout.lane + lanes) : WHOLE_WAVE,
    };
}
