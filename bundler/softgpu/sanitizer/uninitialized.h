/* Follows each bit that a kernel reads from LDS, scratch or device memory that nothing wrote, and
 * reports it once it decides an address or a branch, or reaches the host. */
#pragma once

#include "softgpu/isa/observer.h"
#include "softgpu/sanitizer/finding.h"

/* Which bits of the device's memory are undefined. One thread at a time may use it and its groups.
 */
typedef struct Uninitialized Uninitialized;

/* It borrows both. */
Uninitialized *uninitialized_new(FindingTable *findings, const Memory *memory);
void uninitialized_free(Uninitialized *detector);

/* Says that nothing has written this device memory yet. All other memory starts defined. Any
 * thread may, at any time. */
void uninitialized_on_allocate(Uninitialized *detector, const Allocation *allocation);
/* Call it when such an allocation leaves the map, under the same rule as memory_remove. */
void uninitialized_on_release(Uninitialized *detector, uint64_t address);

/* These take one row, while no kernel runs. Either end of a copy may be the host's own memory. */
void uninitialized_on_copy(Uninitialized *detector, uint64_t to, uint64_t from, uint64_t size);
void uninitialized_on_fill(Uninitialized *detector, uint64_t to, uint64_t size);

/* The same for one running workgroup's LDS, scratch and registers. */
typedef struct UninitializedGroup UninitializedGroup;

/* For a workgroup whose waves are about to start. `spare` is one that has ended, or NULL. */
UninitializedGroup *uninitialized_group_start(UninitializedGroup *spare, Uninitialized *detector,
                                              const Task *task, const struct Workgroup *workgroup);
void uninitialized_group_free(UninitializedGroup *group);

/* An Observer's hooks. They say whether each of the wave's instructions now matters, and not only
 * the notable ones. */
bool uninitialized_on_instruction(UninitializedGroup *group, const Wave *wave, const Op *op);
bool uninitialized_on_access(UninitializedGroup *group, const Wave *wave, const Op *op,
                             const MemoryAccess *access);
