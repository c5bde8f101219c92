/* Independent jobs on several threads. */
#pragma once

#include <stddef.h>

/* The processors that this process may use. */
unsigned processor_count(void);

/* Calls `job` once for each index below `count`, starting them in order, on at most `threads`
 * threads, the caller's among them. Returns when all are done. */
void parallel_for(size_t count, unsigned threads, void (*job)(void *context, size_t index),
                  void *context);
