/* Learning which files a sandboxed command uses, from its system calls. */
#pragma once

#include "base/process.h"

/* Told of each absolute path that the command opens, runs or asks about, as the command names it,
 * before the call goes ahead. */
typedef struct {
    void (*saw)(void *context, const char *path, bool runs);
    void *context;
} PathListener;

/* As process_run, for a process that is bubblewrap. What that does to set up is left out. It needs
 * no privilege, but Linux 5.5. */
MUST_CHECK bool trace_run(Arena *arena, const Process *process, PathListener listener,
                          Outcome *outcome, Error *error);
