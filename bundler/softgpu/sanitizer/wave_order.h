/* Which accesses of a launch are before a wave's next one, by the memory model in LLVM's
 * AMDGPUUsage: through barriers, and through a release with its acquire.
 *
 * A barrier orders the LDS accesses that a wave has waited for. It orders those to memory as they
 * are, unless the workgroup is split over caches. Between workgroups, a write hands on what was
 * complete and written back when it was issued. A wave that reads its value atomically may then
 * overwrite that, but has to invalidate its cache before it reads it with a plain load.
 *
 * One more pattern is taken for an acquire: a wave invalidates its cache, announces its arrival,
 * and loads nothing until it hears of the others'. Where all do so, no cache can hold an old value.
 * ROCm's grid barrier relies on that, and so does the usual code for a reduction's last block. */
#pragma once

#include "softgpu/isa/grid.h"
#include "softgpu/sanitizer/operand.h"
#include "softgpu/sanitizer/releases.h"

enum { OUTSTANDING_LIMIT = 64 };

/* What the workgroups of a launch share. */
typedef struct {
    MemoryModel model;
    const Family *family;
    Releases releases;
    Release arriving; /* at the grid's barrier */
    Release passed;
    uint32_t barrier_count;
} GridOrder;

typedef struct {
    uint32_t issued;
    uint32_t complete; /* the time up to which all are */
    uint32_t times[OUTSTANDING_LIMIT];
} OrderCounter;

typedef enum { CACHE_IN_USE, CACHE_EMPTY, CACHE_EMPTY_ON_ARRIVAL } CacheState;

typedef struct {
    struct GroupOrder *group;
    const Wave *wave; /* NULL until it has issued something */
    uint32_t index;
    uint32_t now;
    Progress issued; /* its last access in each channel */
    uint8_t counter_of[CHANNEL_COUNT];
    uint32_t last_store;   /* the time of its last store that is no update */
    uint32_t written_back; /* the time of its last write-back */
    CacheState cache;

    const Progress *passed;  /* for each wave of the workgroup: what is before its last barrier */
    const Progress *visible; /* and of that, what its plain loads from memory see */
    bool has_arrived;
    bool is_behind; /* it has yet to pass a barrier at which all have arrived */
    uint32_t grid_barrier_count;
    bool is_at_grid_barrier;

    Release observed; /* what it has learned of through atomic reads */
    Release nearby;   /* of that, what it learned within the workgroup */
    Release acquired; /* and what its plain loads from memory see */

    Release released; /* its last release, which was made of the next two */
    Release inherited;
    Progress flushed;

    /* These have no value to start with. */
    OrderCounter counters[COUNTER_LIMIT];
    Progress at_invalidation[WAVE_LIMIT];
} WaveOrder;

typedef struct GroupOrder {
    GridOrder *grid;
    size_t first_wave; /* its number in the launch */
    uint32_t wave_count;
    uint32_t barrier_count;
    Release observed; /* by any of its waves, before the last barrier */
    Release acquired;
    Release arriving_observed;
    Release arriving_acquired;
    Release released;  /* `flushed`, as of when it was last asked for */
    bool awaits_fence; /* a barrier has ordered accesses that are not in `flushed` */
    Progress arriving[WAVE_LIMIT];
    Progress passed[2][WAVE_LIMIT]; /* the last two barriers */
    Progress flushed[WAVE_LIMIT];   /* what is before a barrier, and has reached the agent */
    Progress in_release[WAVE_LIMIT];
    WaveOrder waves[WAVE_LIMIT];
} GroupOrder;

void grid_order_start(GridOrder *order, const Grid *grid);
void group_order_start(GroupOrder *group, GridOrder *grid, size_t first_wave, uint32_t wave_count);
/* All of its waves that have not ended have arrived at a barrier. */
void group_order_pass_barrier(GroupOrder *group);

/* Before each instruction that a counter counts. */
void wave_order_issue(WaveOrder *order, const Wave *wave, const Op *op);
void wave_order_wait(WaveOrder *order, const Wave *wave, const WaitFields *wait);
void wave_order_maintain_cache(WaveOrder *order, const Op *op, CacheAction action);

Channel wave_order_channel(const WaveOrder *order, const Op *op, AddressSpace space);
/* Notes that the instruction just issued has made an access. */
void wave_order_access(WaveOrder *order, const Op *op, Channel channel);

/* What a write to memory would hand to other workgroups now. One that is `in_bulk` is hardly a
 * flag unless it follows a fence, and may hand on fewer of the wave's loads, which saves
 * room. */
Release wave_order_release(WaveOrder *order, bool in_bulk);
/* The wave has read a value that came with `release`. */
void wave_order_observe(WaveOrder *order, Release release, bool is_nearby);
