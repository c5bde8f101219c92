/* The order that a GPU's runtime would promise for the device's work, which is weaker than the
 * queue's. It is kept only for the sanitizer. Call these with the lock held.
 *
 * The host's threads count as one: what orders them is out of the runtime's sight. */
#pragma once

#include "base/arena.h"
#include "softgpu/hip/work.h"

StreamOrder order_new_stream(bool is_non_blocking);

/* Makes the work the stream's next task. The result runs it under the sanitizer. */
Work order_work(Arena *arena, StreamOrder *stream, Work work);
/* Marks the place in the stream that the next work would have, as an event does. */
const TaskClock *order_mark(StreamOrder *stream);
void order_wait(StreamOrder *stream, const TaskClock *mark);

/* The host has seen that these are done. */
void order_host_after(const TaskClock *mark);
void order_host_after_all(void);
