#include "softgpu/sanitizer/sanitizer.h"

#include "softgpu/sanitizer/operand.h"
#include "softgpu/sanitizer/race.h"
#include "softgpu/sanitizer/uninitialized.h"
#include "softgpu/sanitizer/wait.h"

#include <stdlib.h>

/* A running workgroup's `observed`. */
typedef struct Watch {
    RaceGroup *races;
    bool races_hear_all;
    WaitGroup *waits;
    UninitializedGroup *values;
    uint64_t interests[WAVE_LIMIT];
    struct Watch *next; /* among the spares */
} Watch;

struct Sanitizer {
    Observer observer;
    FindingTable *findings;
    RaceDetector *races;
    Uninitialized *values;
    const Task *task;
    Watch *spares;
};

static void start_workgroup(void *context, Workgroup *workgroup)
{
    Sanitizer *sanitizer = context;
    Watch *watch = sanitizer->spares ? sanitizer->spares : allocated(calloc(1, sizeof *watch));
    sanitizer->spares = watch->next;
    watch->races = race_group_start(watch->races, sanitizer->races, workgroup);
    watch->waits = wait_group_start(watch->waits, sanitizer->findings, sanitizer->task, workgroup);
    watch->values =
        uninitialized_group_start(watch->values, sanitizer->values, sanitizer->task, workgroup);
    memset(watch->interests, UINT8_MAX, sizeof watch->interests);
    workgroup->observed = watch;
    workgroup->interests = watch->interests;
}

static void end_workgroup(void *context, const Workgroup *workgroup)
{
    Sanitizer *sanitizer = context;
    Watch *watch = workgroup->observed;
    watch->next = sanitizer->spares;
    sanitizer->spares = watch;
}

static void on_instruction(void *context, const Wave *wave, const Op *op)
{
    (void)context;
    Watch *watch = wave->workgroup->observed;
    if (op->counters || watch->races_hear_all)
        watch->races_hear_all = race_on_instruction(watch->races, wave, op);
    const uint64_t busy = wait_on_instruction(watch->waits, wave, op);
    const bool values_hear_all = uninitialized_on_instruction(watch->values, wave, op);
    watch->interests[wave->index] =
        values_hear_all || watch->races_hear_all ? UINT64_MAX : SIGNATURE_NOTABLE | busy;
}

static void on_access(void *context, const Wave *wave, const Op *op, const MemoryAccess *access)
{
    (void)context;
    Watch *watch = wave->workgroup->observed;
    watch->races_hear_all = race_on_access(watch->races, wave, op, access);
    wait_on_access(watch->waits, wave, op, access);
    if (uninitialized_on_access(watch->values, wave, op, access) || watch->races_hear_all)
        watch->interests[wave->index] = UINT64_MAX;
}

static void on_wait(void *context, const Wave *wave, const WaitFields *wait)
{
    (void)context;
    Watch *watch = wave->workgroup->observed;
    race_on_wait(watch->races, wave, wait);
    const uint64_t busy = wait_on_wait(watch->waits, wave, wait);
    if (watch->interests[wave->index] != UINT64_MAX)
        watch->interests[wave->index] = SIGNATURE_NOTABLE | busy;
}

static void on_cache(void *context, const Wave *wave, const Op *op, CacheAction action)
{
    (void)context;
    const Watch *watch = wave->workgroup->observed;
    race_on_cache(watch->races, wave, op, action);
}

static void on_barrier(void *context, const Workgroup *workgroup)
{
    (void)context;
    const Watch *watch = workgroup->observed;
    race_on_barrier(watch->races);
    wait_on_barrier(watch->waits);
}

Sanitizer *sanitizer_new(FindingTable *findings, const Memory *memory)
{
    Sanitizer *sanitizer = allocated(malloc(sizeof *sanitizer));
    *sanitizer = (Sanitizer){
        .observer = {sanitizer, start_workgroup, end_workgroup, on_instruction, on_access, on_wait,
                     on_cache, on_barrier},
        .findings = findings,
        .races = race_detector_new(findings, memory),
        .values = uninitialized_new(findings, memory),
    };
    return sanitizer;
}

void sanitizer_free(Sanitizer *sanitizer)
{
    while (sanitizer->spares) {
        Watch *watch = sanitizer->spares;
        sanitizer->spares = watch->next;
        race_group_free(watch->races);
        wait_group_free(watch->waits);
        uninitialized_group_free(watch->values);
        free(watch);
    }
    race_detector_free(sanitizer->races);
    uninitialized_free(sanitizer->values);
    free(sanitizer);
}

void sanitizer_on_allocate(Sanitizer *sanitizer, const Allocation *allocation)
{
    uninitialized_on_allocate(sanitizer->values, allocation);
}

void sanitizer_begin_task(Sanitizer *sanitizer, const Task *task, const TaskOrder *order)
{
    sanitizer->task = task;
    race_begin_task(sanitizer->races, task, order);
}

void sanitizer_end_task(Sanitizer *sanitizer)
{
    race_end_task(sanitizer->races);
    finding_table_flush(sanitizer->findings);
}

const Observer *sanitizer_observer(const Sanitizer *sanitizer)
{
    return &sanitizer->observer;
}

void sanitizer_on_copy(Sanitizer *sanitizer, Box to, Box from)
{
    race_on_copy(sanitizer->races, &to, &from);
    for (uint64_t i = 0; i < to.height * to.depth; i++)
        uninitialized_on_copy(sanitizer->values, box_row(&to, i).start, box_row(&from, i).start,
                              to.width);
}

void sanitizer_on_fill(Sanitizer *sanitizer, Box to, uint64_t value, unsigned size)
{
    race_on_fill(sanitizer->races, &to, value, size);
    for (uint64_t i = 0; i < to.height * to.depth; i++)
        uninitialized_on_fill(sanitizer->values, box_row(&to, i).start, to.width);
}

void sanitizer_on_release(Sanitizer *sanitizer, const Allocation *allocation)
{
    race_on_release(sanitizer->races, allocation);
    uninitialized_on_release(sanitizer->values, allocation->address);
}
