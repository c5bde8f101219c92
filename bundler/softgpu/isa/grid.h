/* A dispatch as the hardware's command processor sees it: the kernel descriptor read and checked,
 * and the state that each wave starts with. */
#pragma once

#include "softgpu/architecture.h"
#include "softgpu/isa/wave.h"

#include <stdatomic.h>

/* The layout is the code object ABI's. */
typedef struct {
    uint32_t lds_size;
    uint32_t scratch_size;
    uint32_t kernarg_size;
    uint32_t reserved;
    int64_t entry_offset;
    uint32_t more_reserved[5];
    uint32_t resources_3;
    uint32_t resources_1;
    uint32_t resources_2;
    uint16_t properties;
    uint16_t preload;
    uint32_t last_reserved;
} KernelDescriptor;

/* What a kernel may read of its own grid, in HSA's layouts. */
typedef struct {
    struct {
        uint16_t header;
        uint16_t dimensions;
        uint16_t workgroup[4];
        uint32_t grid[3];
        uint32_t scratch_size;
        uint32_t lds_size;
        uint64_t descriptor;
        uint64_t kernarg;
        uint64_t unused[2];
    } packet;
    struct {
        uint32_t before[16];
        uint32_t shared_aperture;
        uint32_t private_aperture;
        uint32_t after[46];
    } queue;
} GridPage;

/* What a kernel must do to order its accesses to memory. */
typedef struct {
    bool split;             /* a workgroup's waves may sit behind different first-level caches */
    bool stores_show_scope; /* an atomic store's bits differ from a plain one's */
    bool writes_back;       /* a release to the agent must write back the plain stores before it */
} MemoryModel;

enum { USER_SGPR_LIMIT = 32, GRID_BARRIER_COUNT = 64 };

/* It may not move once prepared. All threads share it, and change only the last group of fields. */
struct Grid {
    _Alignas(64) GridPage page;
    Allocation page_allocation;
    const Dispatch *dispatch;
    const Memory *memory;
    const Architecture *architecture;
    const Observer *observer;
    bool sramecc_off;
    KernelDescriptor descriptor;
    uint64_t entry;
    Allotment allotment; /* with the width of its waves */
    MemoryModel model;
    uint32_t user_sgprs[USER_SGPR_LIMIT];
    uint32_t lds_size;     /* as allocated */
    uint32_t scratch_size; /* likewise, for each lane */
    uint32_t wave_count;   /* in a whole workgroup */
    uint32_t workgroups[3];
    uint64_t workgroup_count;
    uint64_t instruction_limit;
    unsigned worker_count;
    const struct Worker *workers;
    double shared_at;      /* by clock_seconds */
    size_t resident_limit; /* for each worker */
    double pause_at;       /* likewise, for a survey */

    bool is_shared;   /* among threads. One starts on it alone, and may stay so */
    uint64_t atomics; /* in device memory, by lanes, while it is not */
    _Alignas(64) _Atomic uint64_t next_workgroup;
    _Alignas(64) _Atomic uint64_t first_stopped;   /* UINT64_MAX while none has */
    _Atomic uint64_t progress;                     /* grows when a worker that has waited gets on */
    _Atomic uint64_t deadlocks;                    /* how often all workers were found waiting */
    _Atomic uint64_t arrivals[GRID_BARRIER_COUNT]; /* of waves at each barrier, so far */
};

MUST_CHECK bool grid_prepare(Grid *grid, const Machine *machine, const Dispatch *dispatch,
                             Stop *stop);
/* Fills in `stop` with why the kernel cannot start, and gives false. */
PRINTF_LIKE(2, 3) bool grid_refuse(Stop *stop, const char *format, ...);

/* Gives the workgroup its place and size, and clears its LDS. Returns how many waves it has. */
uint32_t grid_start_workgroup(const Grid *grid, uint64_t number, Workgroup *workgroup);
/* Sets the registers of a wave whose `workgroup` and `index` are filled in. */
void grid_start_wave(const Grid *grid, Wave *wave);
