/* For this part alone: the files that one compile read, from the logs that clang kept of it. */
#pragma once

#include "rocm/jobs.h"
#include "rocm/tools.h"

typedef struct {
    ToolFiles outside; /* names and roles only; in no order, and with repeats */
    Strings read;      /* as in Compilation */
    Jobs jobs;
    Strings headers;     /* as clang named them */
    Strings passed_over; /* where the linker sought a library before it found one of the system */
} Usage;

/* The variables that make clang keep those logs in the stage's side folder. They change no byte of
 * its output, as -MD, -H and -v would. */
Strings usage_environment(Arena *arena, const Stage *stage);

/* Whether clang ran a job on the stage. */
bool usage_is_logged(Stage *stage);
MUST_CHECK bool usage_read(Arena *arena, const Tools *tools, Stage *stage, Usage *usage,
                           Error *error);

/* The plain path in the root of a file that a compiler named, or NULL if it lies elsewhere. */
const char *usage_root_path(Arena *arena, const Tools *tools, const Stage *stage, const char *path);
