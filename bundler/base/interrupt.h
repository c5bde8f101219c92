/* Ctrl-C as an ordinary error.
 *
 * SIGINT, SIGTERM and SIGHUP stay blocked while a command works, so a pending signal is the only
 * flag that is needed. Long loops ask for it and fail, every scope cleans up, and then the signal
 * is let through. fd_read, fd_write and process_run ask by themselves. */
#pragma once

#include "base/error.h"

/* Call it before any thread starts. */
void interrupts_defer(void);
/* Ends the process if a signal is pending. */
void interrupts_deliver(void);

bool interrupt_is_pending(void);
/* Fails with "interrupted" if a signal is pending. */
MUST_CHECK bool interrupt_check(Error *error);
/* A new descriptor that polls as readable while a signal is pending. Never read it. */
int interrupt_open(void);
