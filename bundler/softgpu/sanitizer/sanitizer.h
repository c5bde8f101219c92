/* Watches the device's work for what would make a result differ on a GPU, with the detectors of
 * races, missing waits and uninitialized values.
 *
 * One thread at a time may use it, so a dispatch that it observes has one thread. That also makes
 * the run, and with it the findings, the same every time. */
#pragma once

#include "softgpu/isa/observer.h"
#include "softgpu/sanitizer/box.h"
#include "softgpu/sanitizer/finding.h"
#include "softgpu/sanitizer/task_order.h"

typedef struct Sanitizer Sanitizer;

/* It borrows both. */
Sanitizer *sanitizer_new(FindingTable *findings, const Memory *memory);
void sanitizer_free(Sanitizer *sanitizer);

/* Says that nothing has written this device memory yet. Any thread may, at any time. */
void sanitizer_on_allocate(Sanitizer *sanitizer, const Allocation *allocation);

/* All that follows is used between these two. A task is one dispatch, copy, fill or release, and
 * comes from finding_table_task. Ending it flushes the findings. */
void sanitizer_begin_task(Sanitizer *sanitizer, const Task *task, const TaskOrder *order);
void sanitizer_end_task(Sanitizer *sanitizer);

const Observer *sanitizer_observer(const Sanitizer *sanitizer);

/* Call these before the memory changes. A fill repeats a value of `size` bytes. */
void sanitizer_on_copy(Sanitizer *sanitizer, Box to, Box from);
void sanitizer_on_fill(Sanitizer *sanitizer, Box to, uint64_t value, unsigned size);
/* Call it before an allocation leaves the map. A kernel may free one too. */
void sanitizer_on_release(Sanitizer *sanitizer, const Allocation *allocation);
