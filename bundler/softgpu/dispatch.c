#include "softgpu/dispatch.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "softgpu/isa/worker.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Starting a thread takes about as long as these, so a dispatch that is shorter starts none. */
enum { INSTRUCTIONS_BEFORE_THREADS = 8000 };

typedef struct Engine {
    InstructionSet set;
    double started;
    unsigned worker_count;
    Worker workers[];
} Engine;

void Machine_cleanup(Machine *machine)
{
    for (unsigned i = 0; machine->engine && i < machine->engine->worker_count; i++)
        Worker_cleanup(&machine->engine->workers[i]);
    free(machine->engine);
    *machine = (Machine){0};
}

void machine_forget_code(Machine *machine)
{
    for (unsigned i = 0; machine->engine && i < machine->engine->worker_count; i++)
        Code_cleanup(&machine->engine->workers[i].code);
}

static bool start_engine(Machine *machine, Stop *stop)
{
    const char *wanted = getenv(HOST_PATH_VARIABLE);
    HostPath path;
    if (!host_path_find(wanted, &path)) {
        *stop = (Stop){.kind = STOP_INVALID};
        snprintf(stop->detail, sizeof stop->detail,
                 "%s is \"%.32s\"; it may be portable or, if the host has them, avx2 or avx512",
                 HOST_PATH_VARIABLE, wanted);
        return false;
    }

    unsigned count = machine->threads ? machine->threads : processor_count();
    Engine *engine = calloc(1, sizeof *engine + count * sizeof(Worker));
    if (!engine) {
        *stop = (Stop){STOP_RESOURCES, "the host has no memory left"};
        return false;
    }
    instruction_set_fill(&engine->set, machine->architecture, path);
    engine->worker_count = count;
    for (unsigned i = 0; i < count; i++)
        engine->workers[i].code = (Code){&engine->set, machine->memory, !machine->observer};
    engine->started = clock_seconds();
    machine->engine = engine;
    return true;
}

static void work_to_the_end(void *context, size_t index)
{
    Engine *engine = context;
    worker_run(&engine->workers[index], UINT64_MAX);
}

static bool are_done(const Engine *engine, const Grid *grid)
{
    for (unsigned i = 0; i < grid->worker_count; i++) {
        if (!engine->workers[i].done)
            return false;
    }
    return true;
}

/* The time between surveys grows with the machine's age, so their number grows with its logarithm.
 */
static void survey_if_due(const Engine *engine, Grid *grid, double now)
{
    const bool is_due = now >= grid->pause_at;
    if (is_due || isinf(grid->pause_at))
        grid->pause_at = now + fmax(0.1, (now - engine->started) / 32);
    if (!is_due)
        return;
    AUTO(Arena) arena = {0};
    Waves waves = {0};
    for (unsigned i = 0; i < grid->worker_count; i++)
        worker_list_waves(&engine->workers[i], &arena, &waves);
    grid->dispatch->survey(grid->dispatch, waves.items, waves.count);
}

/* An atomic among threads takes as long as an instruction, and a tenth of that for one thread. So
 * threads do not pay where atomics are many. */
static bool threads_pay(const Grid *grid, const Worker *first)
{
    uint64_t alone = first->instructions + grid->atomics / 8;
    return alone * grid->worker_count > first->instructions + grid->atomics;
}

static void work(Engine *engine, Grid *grid)
{
    Worker *first = &engine->workers[0];
    bool done = worker_run(first, INSTRUCTIONS_BEFORE_THREADS);
    while (!done) {
        double now = clock_seconds();
        if (grid->dispatch->survey)
            survey_if_due(engine, grid, now);

        if (!grid->is_shared && threads_pay(grid, first))
            grid->is_shared = true, grid->shared_at = now;
        if (grid->is_shared)
            parallel_for(grid->worker_count, grid->worker_count, work_to_the_end, engine);
        done =
            grid->is_shared ? are_done(engine, grid) : worker_run(first, 2 * first->instructions);
    }
}

bool machine_dispatch(Machine *machine, const Dispatch *dispatch, Stop *stop)
{
    Grid grid;
    if (!grid_prepare(&grid, machine, dispatch, stop))
        return false;
    if (!machine->engine && !start_engine(machine, stop))
        return false;

    Engine *engine = machine->engine;
    unsigned count = dispatch->interrupt ? 1 : engine->worker_count;
    if (grid.workgroup_count < count)
        count = (unsigned)grid.workgroup_count;
    grid.worker_count = count;
    grid.workers = engine->workers;
    for (unsigned i = 0; i < count; i++)
        worker_begin(&engine->workers[i], &grid);
    if (count > 0)
        work(engine, &grid);

    uint64_t first_stopped = atomic_load(&grid.first_stopped);
    for (unsigned i = 0; i < count; i++) {
        const Worker *worker = &engine->workers[i];
        machine->instructions += worker->instructions;
        if (first_stopped != UINT64_MAX && worker->stopped == first_stopped)
            *stop = worker->stop;
    }
    return first_stopped == UINT64_MAX;
}
