#include "softgpu/hip/order.h"

#include "softgpu/hip/call.h"
#include "softgpu/hip/runtime.h"
#include "softgpu/sanitizer/sanitizer.h"

#include <string.h>

typedef struct {
    Work work; /* but for its data */
    const Task *task;
    TaskOrder order;
    max_align_t data[];
} OrderedWork;

StreamOrder order_new_stream(bool is_non_blocking)
{
    return (StreamOrder){.number = ++runtime.order.stream_count, is_non_blocking};
}

void order_wait(StreamOrder *stream, const TaskClock *mark)
{
    if (!runtime.sanitizer)
        return;
    task_clock_join(&stream->clock, mark);
    if (!stream->is_non_blocking)
        task_clock_join(&runtime.order.blocking, mark);
}

const TaskClock *order_mark(StreamOrder *stream)
{
    DeviceOrder *order = &runtime.order;
    order_wait(stream, &order->host);
    if (!stream->is_non_blocking)
        order_wait(stream, stream->number == 0 ? &order->blocking : &order->null_stream.clock);
    return &stream->clock;
}

void order_host_after(const TaskClock *mark)
{
    if (runtime.sanitizer)
        task_clock_join(&runtime.order.host, mark);
}

void order_host_after_all(void)
{
    order_host_after(&runtime.order.all);
}

static void run(const void *data)
{
    const OrderedWork *ordered = data;
    sanitizer_begin_task(runtime.sanitizer, ordered->task, &ordered->order);
    ordered->work.run(ordered->data);
    sanitizer_end_task(runtime.sanitizer);
}

static void announce(const void *data)
{
    const OrderedWork *ordered = data;
    if (ordered->work.announce)
        ordered->work.announce(ordered->data);
}

Work order_work(Arena *arena, StreamOrder *stream, Work work)
{
    if (!runtime.sanitizer || work.kind == WORK_EVENT_RECORD)
        return work;
    /* A host function may well tell the program's threads that it has run. */
    if (work.kind == WORK_HOST) {
        order_host_after(order_mark(stream));
        return work;
    }

    Task task = {call_current(), stream->number};
    if (work.describe)
        work.describe(work.data, &task);
    size_t size = sizeof(OrderedWork) + work.size;
    OrderedWork *ordered = arena_allocate(arena, 1, size);
    ordered->work = work;
    ordered->task = finding_table_task(runtime.findings, task);
    ordered->order = task_order_new(&runtime.order.all, order_mark(stream));
    memcpy(ordered->data, work.data, work.size);
    order_wait(stream, &ordered->order.clock);
    return (Work){work.kind, run, ordered, size, announce};
}
