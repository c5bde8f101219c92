/* Finds two accesses to one byte, of which one writes, that nothing orders: between the waves of a
 * workgroup, between workgroups, and between tasks. It goes by what orders them, never by what
 * came first in this run. One thread at a time may use it. */
#pragma once

#include "softgpu/isa/observer.h"
#include "softgpu/sanitizer/box.h"
#include "softgpu/sanitizer/finding.h"
#include "softgpu/sanitizer/task_order.h"

typedef struct RaceDetector RaceDetector;

/* It borrows both. */
RaceDetector *race_detector_new(FindingTable *findings, const Memory *memory);
void race_detector_free(RaceDetector *detector);

/* All that follows is called between these two. */
void race_begin_task(RaceDetector *detector, const Task *task, const TaskOrder *order);
void race_end_task(RaceDetector *detector);

/* Call these before the memory changes. A fill repeats a value of `size` bytes. */
void race_on_copy(RaceDetector *detector, const Box *to, const Box *from);
void race_on_fill(RaceDetector *detector, const Box *to, uint64_t value, unsigned size);
void race_on_release(RaceDetector *detector, const Allocation *allocation);

/* What it keeps of one running workgroup. */
typedef struct RaceGroup RaceGroup;

/* For a workgroup whose waves are about to start. `spare` is one that has ended, or NULL. */
RaceGroup *race_group_start(RaceGroup *spare, RaceDetector *detector,
                            const struct Workgroup *workgroup);
void race_group_free(RaceGroup *group);

/* An Observer's hooks. The first need only hear of the instructions that a counter counts, but
 * of all while the last answer of the first two is true. */
bool race_on_instruction(RaceGroup *group, const Wave *wave, const Op *op);
bool race_on_access(RaceGroup *group, const Wave *wave, const Op *op, const MemoryAccess *access);
void race_on_wait(RaceGroup *group, const Wave *wave, const WaitFields *wait);
void race_on_cache(RaceGroup *group, const Wave *wave, const Op *op, CacheAction action);
void race_on_barrier(RaceGroup *group);
