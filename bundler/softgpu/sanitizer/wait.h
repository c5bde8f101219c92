/* Finds a register, or a word of LDS, that is used while a load into it may still be under way, by
 * the counters that the code has waited for. */
#pragma once

#include "softgpu/isa/observer.h"
#include "softgpu/sanitizer/finding.h"

/* What one running workgroup has outstanding. One thread at a time may use it. */
typedef struct WaitGroup WaitGroup;

/* For a workgroup whose waves are about to start. `spare` is one that has ended, or NULL. */
WaitGroup *wait_group_start(WaitGroup *spare, FindingTable *findings, const Task *task,
                            const struct Workgroup *workgroup);
void wait_group_free(WaitGroup *group);

/* An Observer's hooks. Two give the signature of the registers that the wave is now loading. */
uint64_t wait_on_instruction(WaitGroup *group, const Wave *wave, const Op *op);
void wait_on_access(WaitGroup *group, const Wave *wave, const Op *op, const MemoryAccess *access);
uint64_t wait_on_wait(WaitGroup *group, const Wave *wave, const WaitFields *wait);
void wait_on_barrier(WaitGroup *group);
