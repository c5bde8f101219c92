/* The device's work. All streams feed one queue, which runs in the order of submission. That order
 * honours every dependency that streams and events can state, and it is the same in every run.
 *
 * A thread of the device's own runs the work, so the program goes on meanwhile, as beside a GPU.
 * Every function here is called with the runtime's lock held, and gives it up while it waits.
 *
 * The work that is running cannot wait for the queue. A callback may still come to do so, through
 * the handlers that `exit` runs, so there a wait returns at once. Such a callback may not return.
 */
#pragma once

#include "softgpu/hip/work.h"

/* Copies the work's data, and never waits. */
Ticket queue_submit(Work work);
/* Returns when the work is done, and with it all that was submitted before. */
void queue_perform(Work work);

bool queue_has_done(Ticket ticket);
void queue_wait(Ticket ticket);
void queue_drain(void);
/* Waits if the program is far ahead of the device. */
void queue_throttle(void);
/* In a forked child, which has none of the parent's threads: drops the parent's work. */
void queue_abandon(void);
