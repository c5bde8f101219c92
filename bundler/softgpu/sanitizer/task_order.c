#include "softgpu/sanitizer/task_order.h"

void task_clock_join(TaskClock *clock, const TaskClock *other)
{
    for (unsigned i = 0; i < TIMELINE_COUNT; i++)
        if (clock->last[i] < other->last[i])
            clock->last[i] = other->last[i];
}

static unsigned choose_timeline(const TaskClock *all, const TaskClock *before)
{
    unsigned oldest = 0;
    for (unsigned i = 0; i < TIMELINE_COUNT; i++) {
        if (before->last[i] == all->last[i])
            return i;
        if (all->last[i] < all->last[oldest])
            oldest = i;
    }
    return oldest;
}

TaskOrder task_order_new(TaskClock *all, const TaskClock *before)
{
    uint64_t newest = 0;
    for (unsigned i = 0; i < TIMELINE_COUNT; i++)
        if (newest < all->last[i])
            newest = all->last[i];
    TaskOrder order = {*before, choose_timeline(all, before)};
    order.clock.last[order.timeline] = all->last[order.timeline] = newest + 1;
    return order;
}
