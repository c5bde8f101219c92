/* One thread's share of a dispatch.
 *
 * Workers take workgroups in the grid's order. A worker runs one to its end, wave by wave, before
 * it takes the next; but when all that it holds seem to be waiting, it takes more and gives each a
 * turn, as a GPU would have had them running all along. */
#pragma once

#include "softgpu/isa/code.h"
#include "softgpu/isa/grid.h"

/* Fill in `code` and zero the rest. */
typedef struct {
    Code code;
    struct Resident *running; /* in the grid's order */
    struct Resident *spare;
    size_t running_count;

    /* Since worker_begin: */
    Grid *grid;
    uint64_t instructions;
    uint64_t stopped; /* the first of its workgroups that did, or UINT64_MAX */
    Stop stop;        /* why */
    uint32_t stalled_rounds;
} Worker;

void Worker_cleanup(Worker *worker);

void worker_begin(Worker *worker, Grid *grid);
/* Works until nothing is left for it, which gives true, or it has done about `instructions`. */
bool worker_run(Worker *worker, uint64_t instructions);
