/* What the race detector's files share. */
#pragma once

#include "softgpu/sanitizer/code_walk.h"
#include "softgpu/sanitizer/guesses.h"
#include "softgpu/sanitizer/polling.h"
#include "softgpu/sanitizer/recent_tasks.h"
#include "softgpu/sanitizer/wave_order.h"

#define UNORDERED_TASKS "no event, dependency or synchronization orders them"

typedef struct {
    uint64_t task; /* its number among the recent ones */
    const Op *load;
    Selection selection;
} KnownSelection;

typedef struct RaceDetector {
    FindingTable *findings;
    const Memory *memory;
    History history;
    uint64_t wave_count; /* of all launches so far */
    GridOrder grid;
    Guesses guesses;
    Polling polling;
    KnownSelection selections[1024];
    RecentTasks tasks;
    FootprintCache footprints;
} RaceDetector;

/* A read of LDS that is yet to become records, and may never.
 *
 * While barriers have put all writes to LDS in the past, a read is quiet: it matters only if a
 * write comes before a barrier has put it in the past too. And a read that a compiler may have
 * speculated counts only in the lanes that go on to select it. */
typedef struct {
    const Wave *wave;
    const Op *op;
    uint64_t lanes;
    uint32_t size;
    uint32_t time;
    Selection selection;
    uint32_t offsets[WAVE_SIZE_LIMIT];
} HeldRead;

enum { QUIET_READ_LIMIT = 512, SPECULATED_READ_LIMIT = 16 };

typedef struct RaceGroup {
    RaceDetector *detector;
    uint64_t first_wave;
    Line *lds;
    size_t lds_lines;
    const RecentTask *met; /* another launch, whose atomic write it has read */
    uint64_t flag;         /* the address that it last polled in memory */
    uint32_t flag_size;
    uint32_t writes[WAVE_LIMIT];
    uint32_t last_lds_write[WAVE_LIMIT];
    bool is_quiet;
    size_t quiet_count;
    size_t speculated_count;
    GroupOrder order;
    HeldRead speculated[SPECULATED_READ_LIMIT];
    HeldRead quiet[QUIET_READ_LIMIT];
} RaceGroup;

/* An access that is being checked, line by line. */
typedef struct {
    RaceGroup *group;
    WaveOrder *order;
    const Wave *wave;
    const MemoryAccess *access;
    const Op *op;
    const Progress *known; /* of each wave in the workgroup, through barriers */
    bool is_cached;        /* a plain load from memory */
    bool is_exempt;        /* in the runtime's own memory, which the host has a part in */
    uint64_t line;         /* its address */
    Record own;
} Visit;

/* What is between a record and the access, where neither program order nor a barrier nor the order
 * of tasks puts the record first. */
typedef enum { OTHER_WAVE, OTHER_WORKGROUP, OTHER_TASK, ORDERED } Separation;

static inline Separation separation_from(const Visit *visit, const Record *record)
{
    const RaceGroup *group = visit->group;
    uint64_t index = record->wave - group->first_wave;
    if (index < group->order.wave_count)
        return record->wave == visit->own.wave ||
                       record->time <= visit->known[index].until[record->channel]
                   ? ORDERED
                   : OTHER_WAVE;
    const RecentTasks *tasks = &group->detector->tasks;
    if (record->wave >= tasks->current->first_wave)
        return OTHER_WORKGROUP;
    return tasks->launch_count > 0 && recent_tasks_launch_of(tasks, record->wave) ? OTHER_TASK
                                                                                  : ORDERED;
}
