#include "softgpu/isa/worker.h"

#include "base/clock.h"
#include "softgpu/isa/number.h"
#include "softgpu/isa/run.h"

#include <fenv.h>
#include <sched.h>
#include <stdlib.h>

enum {
    WAVE_LIMIT = WORKGROUP_SIZE_LIMIT / (WAVE_SIZE_LIMIT / 2),
    TURN = 1 << 14,       /* instructions */
    WHOLE_TURN_USED = 64, /* how much that counts as a sign of waiting */
    /* So many instructions' worth of workgroups are claimed at once, so that the threads seldom
     * meet at the counter and each walks through memory in long stretches. */
    CLAIM = 1 << 15,
    IDLE_TURN = 512,          /* a workgroup that waits after fewer instructions did nothing else */
    BETWEEN_CLOCKS = 1 << 18, /* instructions */
    /* After a stop, earlier workgroups that still wait are given up after so many rounds. */
    STALLED_ROUND_LIMIT = 1000,
};

/* Memory for rows. It starts zeroed, so that a kernel sees nothing of the host's in it. */
typedef struct {
    void *block;
    size_t size;
} Storage;

/* A workgroup that has started, with the room that it takes. */
typedef struct Resident {
    struct Resident *next;
    Workgroup workgroup;
    bool waited;
    uint32_t wave_count;
    Wave *waves[WAVE_LIMIT];
    Storage lds;
    Storage registers[WAVE_LIMIT];
    Storage scratch[WAVE_LIMIT];
} Resident;

/* NULL if the host has no room. */
static void *storage_reserve(Storage *storage, size_t size)
{
    if (!storage->block || storage->size < size) {
        free(storage->block);
        *storage = (Storage){calloc(1, size + _Alignof(Row)), size};
        if (!storage->block)
            return NULL;
    }
    return (char *)storage->block + -address_of(storage->block) % _Alignof(Row);
}

static void free_residents(Resident *resident)
{
    while (resident) {
        Resident *next = resident->next;
        free(resident->lds.block);
        for (unsigned i = 0; i < WAVE_LIMIT; i++) {
            free(resident->registers[i].block);
            free(resident->scratch[i].block);
        }
        free(resident);
        resident = next;
    }
}

void Worker_cleanup(Worker *worker)
{
    free_residents(worker->running);
    free_residents(worker->spare);
    Code_cleanup(&worker->code);
    *worker = (Worker){0};
}

void worker_begin(Worker *worker, Grid *grid)
{
    worker->grid = grid;
    worker->instructions = worker->started = worker->claimed = worker->unclaimed = 0;
    worker->has_waited = worker->done = false;
    worker->stopped = UINT64_MAX;
    worker->stalled_rounds = 0;
    worker->deadlocks = 0;
    worker->idle_since = worker->idle_seconds = 0;
    worker->stalled_at = UINT64_MAX;
}

static void record_stop(Worker *worker, uint64_t number, const Stop *stop)
{
    if (number < worker->stopped) {
        worker->stopped = number;
        worker->stop = *stop;
    }
    uint64_t first = atomic_load(&worker->grid->first_stopped);
    while (number < first &&
           !atomic_compare_exchange_weak(&worker->grid->first_stopped, &first, number))
        continue;
}

static bool start_resident(Worker *worker, Resident *resident, uint64_t number)
{
    Grid *grid = worker->grid;
    Workgroup *workgroup = &resident->workgroup;
    *workgroup = (Workgroup){grid, worker->code.set, grid->memory, &worker->code};
    workgroup->lds = storage_reserve(&resident->lds, grid->lds_size);
    if (!workgroup->lds)
        return false;
    resident->waited = false;
    resident->wave_count = grid_start_workgroup(grid, number, workgroup);

    Op *entry = code_at(&worker->code, grid->entry, grid->allotment);
    for (uint32_t i = 0; i < resident->wave_count; i++) {
        Wave *wave = storage_reserve(&resident->registers[i], sizeof *wave);
        Row *scratch =
            storage_reserve(&resident->scratch[i], (size_t)grid->scratch_size * WAVE_SIZE_LIMIT);
        if (!wave || !scratch)
            return false;
        resident->waves[i] = wave;
        wave->workgroup = workgroup;
        wave->index = i;
        wave->next = entry;
        wave->scratch = scratch;
        grid_start_wave(grid, wave);
    }
    OBSERVE(grid->observer, start_workgroup, workgroup);
    return true;
}

/* Workgroups that each wait for the one before run best on one thread, above all on a busy host. */
static bool is_superfluous(const Worker *worker)
{
    const Grid *grid = worker->grid;
    return worker != grid->workers && !worker->running && worker->idle_seconds > 1e-3 &&
           2 * worker->idle_seconds > clock_seconds() - grid->shared_at;
}

/* Workgroups that wait for one another are claimed singly, since a claim holds up the others. */
static void claim(Worker *worker)
{
    Grid *grid = worker->grid;
    uint64_t count = 1;
    if (!worker->has_waited && worker->instructions > 0) {
        uint64_t left = grid->workgroup_count - LESSER(worker->unclaimed, grid->workgroup_count);
        uint64_t worth = CLAIM * worker->started / worker->instructions;
        count += LESSER(worth, left / (4 * grid->worker_count));
    }
    worker->claimed = atomic_fetch_add(&grid->next_workgroup, count);
    worker->unclaimed = worker->claimed + count;
}

/* Starts its next workgroup at `place`, the end of the list. False if there is none. */
static bool admit(Worker *worker, Resident **place)
{
    Grid *grid = worker->grid;
    if (worker->claimed == worker->unclaimed) {
        if (is_superfluous(worker))
            return false;
        claim(worker);
    }
    uint64_t number = worker->claimed;
    if (number >= grid->workgroup_count || number > atomic_load(&grid->first_stopped))
        return false;
    worker->claimed++;
    worker->started++;

    Resident *resident = worker->spare ? worker->spare : calloc(1, sizeof *resident);
    if (resident)
        worker->spare = resident->next, resident->next = NULL;
    if (!resident || !start_resident(worker, resident, number)) {
        free_residents(resident);
        record_stop(
            worker, number,
            &(Stop){STOP_RESOURCES, "the host has no memory for its registers and scratch"});
        return false;
    }
    *place = resident;
    worker->running_count++;
    return true;
}

static void retire(Worker *worker, Resident **place)
{
    Resident *resident = *place;
    OBSERVE(worker->grid->observer, end_workgroup, &resident->workgroup);
    *place = resident->next;
    resident->next = worker->spare;
    worker->running_count--;
    worker->spare = resident;
}

static void take_turn(Worker *worker, Wave *wave)
{
    worker->instructions += wave_run(wave, TURN);
    if (wave->state == WAVE_READY && wave_spins_too_long(wave, WHOLE_TURN_USED))
        wave->state = WAVE_WAITING;
    uint64_t limit = worker->grid->instruction_limit;
    if (limit && worker->instructions >= limit && wave->state < WAVE_ENDED)
        wave_stop(wave, wave->next, STOP_LIMIT, NULL);
}

/* Gives each of its waves a turn. False once it has ended or stopped. */
static bool advance(Worker *worker, Resident *resident)
{
    Stop stop;
    resident->workgroup.stop = &stop;
    uint32_t alive = 0;
    uint32_t at_barrier = 0;
    for (uint32_t i = 0; i < resident->wave_count; i++) {
        Wave *wave = resident->waves[i];
        if (wave->state == WAVE_READY)
            take_turn(worker, wave);
        if (wave->state == WAVE_STOPPED) {
            record_stop(worker, resident->workgroup.number, &stop);
            alive = 0;
            break;
        }
        if (wave->state == WAVE_WAITING) {
            wave->state = WAVE_READY;
            wave->spins = resident->waited = worker->has_waited = true;
        }
        alive += wave->state != WAVE_ENDED;
        at_barrier += wave_has_arrived(wave);
    }
    resident->workgroup.stop = NULL;

    if (alive > 0 && at_barrier == alive) {
        OBSERVE(worker->grid->observer, barrier, &resident->workgroup);
        for (uint32_t i = 0; i < resident->wave_count; i++) {
            wave_complete_barrier(resident->waves[i]);
            resident->waves[i]->spins = false;
        }
    }
    return alive > 0;
}

/* Doubles the workgroups that it holds, in case they wait for one that has not started. */
static void admit_more(Worker *worker)
{
    Resident **end = &worker->running;
    while (*end)
        end = &(*end)->next;
    size_t before = worker->running_count;
    while (worker->running_count < 2 * before &&
           worker->running_count < worker->grid->resident_limit && admit(worker, end))
        end = &(*end)->next;
    if (worker->running_count == before && atomic_load(&worker->grid->first_stopped) != UINT64_MAX)
        worker->stalled_rounds++;
}

static bool are_all_stalled(const Grid *grid, uint64_t progress)
{
    for (unsigned i = 0; i < grid->worker_count; i++) {
        if (atomic_load(&grid->workers[i].stalled_at) < progress)
            return false;
    }
    return true;
}

/* All that it holds waited, in a round that began at that progress. While another worker gets on,
 * that may be what they wait for, and more workgroups would only wait too. */
static void stall(Worker *worker, uint64_t progress)
{
    Grid *grid = worker->grid;
    for (Resident *resident = worker->running; resident; resident = resident->next)
        resident->waited = false;
    atomic_store(&worker->stalled_at, progress);
    if (are_all_stalled(grid, progress) &&
        atomic_compare_exchange_strong(&grid->progress, &progress, progress + 1))
        atomic_fetch_add(&grid->deadlocks, 1);

    size_t before = worker->running_count;
    if (worker->deadlocks < atomic_load(&grid->deadlocks)) {
        worker->deadlocks++;
        admit_more(worker);
    }
    if (grid->is_shared && worker->running_count == before)
        sched_yield();
}

static void note_idleness(Worker *worker, bool is_idle)
{
    if (is_idle && worker->idle_since == 0) {
        worker->idle_since = clock_seconds();
    } else if (!is_idle && worker->idle_since != 0) {
        worker->idle_seconds += clock_seconds() - worker->idle_since;
        worker->idle_since = 0;
    }
}

static void run_round(Worker *worker)
{
    Grid *grid = worker->grid;
    const uint64_t progress = atomic_load(&grid->progress);
    const uint64_t idle_limit = worker->instructions + IDLE_TURN * worker->running_count;
    bool all_waited = true;
    for (Resident **place = &worker->running; *place;) {
        Resident *resident = *place;
        bool is_abandoned = resident->workgroup.number > atomic_load(&grid->first_stopped) ||
                            worker->stalled_rounds > STALLED_ROUND_LIMIT;
        if (is_abandoned || !advance(worker, resident)) {
            retire(worker, place);
            all_waited = false;
        } else {
            all_waited &= resident->waited;
            place = &resident->next;
        }
    }
    note_idleness(worker, all_waited && worker->instructions < idle_limit);
    if (all_waited)
        stall(worker, progress);
    else if (worker->has_waited)
        atomic_fetch_add(&grid->progress, 1);
}

/* One stays for the next dispatch. */
static void drop_spares(Worker *worker)
{
    if (worker->spare) {
        free_residents(worker->spare->next);
        worker->spare->next = NULL;
    }
}

bool worker_run(Worker *worker, uint64_t instructions)
{
    /* The program may have told this thread to flush denormals or to round otherwise. */
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    atomic_store(&worker->stalled_at, 0);
    for (uint64_t last_look = 0; !worker->done && worker->instructions < instructions;) {
        worker->done = !worker->running && !admit(worker, &worker->running);
        if (!worker->done)
            run_round(worker);
        if (worker->instructions >= last_look + BETWEEN_CLOCKS) {
            last_look = worker->instructions;
            if (clock_seconds() >= worker->grid->pause_at)
                break;
        }
    }
    if (worker->done) {
        atomic_store(&worker->stalled_at, UINT64_MAX);
        drop_spares(worker);
    }
    fesetenv(&environment);
    return worker->done;
}

void worker_list_waves(const Worker *worker, Arena *arena, Waves *waves)
{
    for (const Resident *resident = worker->running; resident; resident = resident->next) {
        for (uint32_t i = 0; i < resident->wave_count; i++) {
            if (resident->waves[i]->state < WAVE_ENDED)
                LIST_ADD(arena, waves, resident->waves[i]);
        }
    }
}
