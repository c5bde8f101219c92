#include "softgpu/hip/executor.h"

#include "base/text.h"
#include "softgpu/hip/block.h"
#include "softgpu/hip/call.h"
#include "softgpu/hip/hostcall.h"
#include "softgpu/hip/runtime.h"
#include "softgpu/hip/stop.h"
#include "softgpu/sanitizer/sanitizer.h"
#include "softgpu/survey.h"

#include <stdlib.h>
#include <string.h>

/* Compilers round a load of arguments up, and older ones take the hidden ones to be all there. */
enum { KERNARG_SLACK = 512 };

/* What the device library's grid barrier works on. */
typedef struct {
    uint64_t other_grids;
    uint32_t grid_id;
    uint32_t grid_count;
    uint64_t earlier_work_items;
    uint64_t all_work_items;
    uint32_t barrier[2];
    uint32_t workgroup_count;
} GridSync;

typedef struct Executor {
    Machine machine;
    uint64_t unloads;
    uint64_t dispatches;
    uint8_t *kernarg;
    GridSync *grid_sync;
    Hostcall hostcall;
} Executor;

static void *map_own_pages(size_t size, bool read_only, const char *label)
{
    void *pages = pages_map(size);
    if (!pages)
        runtime_give_up("the CPU device has no memory for %s", label);
    allocation_expose((Allocation){address_of(pages), size, ALLOCATION_RUNTIME, read_only, label});
    return pages;
}

static Executor *executor_new(void)
{
    Executor *executor = allocated(calloc(1, sizeof *executor));
    executor->machine =
        (Machine){runtime.architecture, &runtime.memory, .threads = runtime.threads};
    executor->machine.resident_limit = runtime.compute_units * WORKGROUPS_PER_UNIT_LIMIT;
    if (runtime.sanitizer) {
        executor->machine.observer = sanitizer_observer(runtime.sanitizer);
        executor->machine.threads = 1;
    }
    executor->kernarg =
        map_own_pages(KERNARG_SIZE_LIMIT + KERNARG_SLACK, true, "the kernel's arguments");
    executor->grid_sync = map_own_pages(sizeof(GridSync), false, "the grid's barrier");
    return executor;
}

bool argument_is_hidden(const KernelArgument *argument)
{
    return string_starts_with(argument->kind, "hidden_");
}

static bool has_argument(const Function *function, const char *kind)
{
    for (size_t i = 0; i < function->metadata.arguments.count; i++)
        if (string_equal(function->metadata.arguments.items[i].kind, kind))
            return true;
    return false;
}

static Executor *prepare(bool calls_host)
{
    runtime_lock();
    if (!runtime.executor)
        runtime.executor = executor_new();
    Executor *executor = runtime.executor;
    if (calls_host && !executor->hostcall.buffer) {
        hostcall_open(&executor->hostcall);
        allocation_expose(hostcall_buffer(&executor->hostcall));
        allocation_expose(executor->hostcall.heap);
    }
    if (executor->unloads != runtime.unloads)
        machine_forget_code(&executor->machine);
    executor->unloads = runtime.unloads;
    runtime_unlock();
    return executor;
}

static uint64_t reset_grid_sync(GridSync *sync, const Dispatch *dispatch)
{
    *sync = (GridSync){.grid_count = 1, .all_work_items = 1, .workgroup_count = 1};
    for (size_t axis = 0; axis < 3; axis++) {
        sync->all_work_items *= dispatch->grid[axis];
        sync->workgroup_count *= dispatch->grid[axis] / dispatch->workgroup[axis];
    }
    return address_of(sync);
}

typedef struct {
    const char *kind; /* after "hidden_" */
    uint64_t value;
} HiddenValue;

static void fill_hidden_arguments(Executor *executor, const Packet *packet)
{
    const uint32_t *grid = packet->dispatch.grid;
    const uint32_t *workgroup = packet->dispatch.workgroup;
    const HiddenValue values[] = {
        {"block_count_x", grid[0] / workgroup[0]},
        {"block_count_y", grid[1] / workgroup[1]},
        {"block_count_z", grid[2] / workgroup[2]},
        {"group_size_x", workgroup[0]},
        {"group_size_y", workgroup[1]},
        {"group_size_z", workgroup[2]},
        {"remainder_x", grid[0] % workgroup[0]},
        {"remainder_y", grid[1] % workgroup[1]},
        {"remainder_z", grid[2] % workgroup[2]},
        {"global_offset_x", 0},
        {"global_offset_y", 0},
        {"global_offset_z", 0},
        {"grid_dims", 3},
        {"none", 0},
        {"hostcall_buffer", hostcall_buffer(&executor->hostcall).address},
        {"heap_v1", executor->hostcall.heap.address},
        {"multigrid_sync_arg",
         packet->cooperative ? reset_grid_sync(executor->grid_sync, &packet->dispatch) : 0},
        {"dynamic_lds_size", packet->dispatch.dynamic_lds},
        {"private_base", PRIVATE_APERTURE},
        {"shared_base", SHARED_APERTURE},
        {"queue_ptr", 0},
        {"default_queue", 0},
        {"completion_action", 0},
    };
    const KernelMetadata *metadata = &packet->function->metadata;
    for (size_t i = 0, row = 0; i < metadata->arguments.count; i++) {
        const KernelArgument *argument = &metadata->arguments.items[i];
        if (!argument_is_hidden(argument))
            continue;
        /* They mostly come in the table's order. */
        size_t tried = 0;
        for (; tried < COUNT_OF(values) &&
               strcmp(values[row].kind, argument->kind + strlen("hidden_")) != 0;
             tried++)
            row = (row + 1) % COUNT_OF(values);
        if (tried == COUNT_OF(values))
            runtime_stop("%s takes the argument %s, which the CPU device does not provide",
                         packet->function->name, argument->kind);
        memcpy(executor->kernarg + argument->offset, &values[row].value,
               argument->size < sizeof(uint64_t) ? argument->size : sizeof(uint64_t));
    }
}

static void count_unfinished(const Packet *packet, int change)
{
    Function *function = packet->function;
    if (packet->is_logged)
        runtime_count(&function->unfinished, EVENT_UNFINISHED, function->name, change);
}

static void announce(const void *packet)
{
    count_unfinished(packet, 1);
}

static void execute(const void *data)
{
    const Packet *packet = data;
    Function *function = packet->function;
    bool calls_host = has_argument(function, "hidden_hostcall_buffer");
    Executor *executor = prepare(calls_host);
    memcpy(executor->kernarg, packet->kernarg, function->kernarg_size);
    memset(executor->kernarg + function->kernarg_size, 0, KERNARG_SLACK);
    fill_hidden_arguments(executor, packet);

    Dispatch dispatch = packet->dispatch;
    dispatch.kernarg = address_of(executor->kernarg);
    dispatch.id = executor->dispatches++;
    AUTO(Survey) survey = {
        runtime_count, &function->module->loaded, function->name, {runtime.architecture}};
    dispatch.survey = survey_waves;
    dispatch.survey_context = &survey;
    if (calls_host) {
        hostcall_begin_dispatch(&executor->hostcall);
        dispatch.interrupt = hostcall_serve;
        dispatch.context = &executor->hostcall;
    }
    if (packet->is_logged)
        runtime_count(&function->dispatches, EVENT_DISPATCHED, function->name, 1);
    executor->machine.sramecc_off = function->module->object.target.sramecc == FEATURE_OFF;
    Stop stop;
    if (!machine_dispatch(&executor->machine, &dispatch, &stop)) {
        if (runtime.sanitizer)
            sanitizer_end_task(runtime.sanitizer);
        stop_program(&stop, function, &runtime.memory,
                     calls_host ? executor->hostcall.last_error_output : "");
    }
    count_unfinished(packet, -1);
}

static void describe(const void *data, Task *task)
{
    const Packet *packet = data;
    task->object = &packet->function->module->loaded;
    task->kernel = packet->function->name;
    memcpy(task->grid, packet->dispatch.grid, sizeof task->grid);
    memcpy(task->workgroup, packet->dispatch.workgroup, sizeof task->workgroup);
}

size_t packet_size(const Function *function)
{
    return sizeof(Packet) + function->kernarg_size;
}

Work packet_work(const Packet *packet)
{
    return (Work){WORK_KERNEL, execute, packet, packet_size(packet->function), announce, describe};
}
