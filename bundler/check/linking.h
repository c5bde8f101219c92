/* Finding out, before a program starts, whether it can: the host's own dynamic linker is asked to
 * link it without running it, in the very place and environment in which it is to run. */
#pragma once

#include "base/process.h"
#include "check/verdict.h"
#include "sandbox/system.h"

typedef struct {
    const char *name;   /* for messages */
    const char *file;   /* as we see it */
    const char *path;   /* as a command sees it */
    const char *device; /* the CPU device's folder as a command sees it; NULL on a GPU */
    const System *system;
    /* Runs a command where the program is to run. One that is absent has exit code 127. */
    bool (*run)(void *context, const Process *process, Outcome *outcome, Error *error);
    void *context;
} Linking;

/* The verdict is "host" for a library, symbol version or interpreter that is absent, and
 * "unsupported" for a HIP call that the CPU device lacks. Where the linker would take another HIP
 * runtime than the CPU device, as DT_RPATH makes it, LD_PRELOAD in `environment` is extended. */
MUST_CHECK bool linking_prepare(Arena *arena, const Linking *linking, Strings *environment,
                                Verdict *verdict);

/* The same verdict for a library that the program will open, such as a hook, which the real runtime
 * would silently go without. Its `file` is not needed, and its `path` may be a bare name. */
MUST_CHECK bool linking_finds_library(Arena *arena, const Linking *linking, Strings environment,
                                      Verdict *verdict);

/* The sonames that such a library needs, and that are not found. */
MUST_CHECK bool linking_absent_libraries(Arena *arena, const Linking *linking, Strings environment,
                                         Strings *absent, Verdict *verdict);
