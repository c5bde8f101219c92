/* One thread's share of a dispatch.
 *
 * Workers claim workgroups in the grid's order, several at once if they are short. A worker runs
 * one to its end, wave by wave, before it takes the next. But when all that any worker holds seem
 * to be waiting, each takes more and gives each a turn, as a GPU would have had them running all
 * along. */
#pragma once

#include "softgpu/isa/code.h"
#include "softgpu/isa/grid.h"

/* Fill in `code` and zero the rest. */
typedef struct Worker {
    Code code;
    struct Resident *running; /* in the grid's order */
    struct Resident *spare;
    size_t running_count;

    /* Since worker_begin: */
    Grid *grid;
    uint64_t instructions;
    uint64_t started;   /* how many workgroups */
    uint64_t claimed;   /* the next that it has claimed and not started */
    uint64_t unclaimed; /* and the one after those */
    bool has_waited;
    bool done;
    uint64_t stopped; /* the first of its workgroups that did, or UINT64_MAX */
    Stop stop;        /* why */
    uint32_t stalled_rounds;
    uint64_t deadlocks;  /* of the grid's, those that it has answered */
    double idle_since;   /* 0 unless it only waits */
    double idle_seconds; /* before that */
    /* The grid's `progress` before a round in which all that it holds waited. UINT64_MAX while it
     * has no work. The other workers read this. */
    _Atomic uint64_t stalled_at;
} Worker;

void Worker_cleanup(Worker *worker);

void worker_begin(Worker *worker, Grid *grid);
/* Works until nothing is left for it, which gives true; or it has done about `instructions`, or the
 * grid's `pause_at` has come. */
bool worker_run(Worker *worker, uint64_t instructions);

typedef LIST(const Wave *) Waves;

/* Adds those that have started and not ended. */
void worker_list_waves(const Worker *worker, Arena *arena, Waves *waves);
