/* A command that every check runs under, such as a simulator or a profiler. */
#pragma once

#include "sandbox/sandbox.h"

/* `{0}` is none. */
typedef struct {
    Strings words; /* with absolute paths, since a check has another working directory */
    Binds binds;   /* what the sandbox must show for it */
} Wrapper;

/* Splits `command` as a shell would, but runs nothing. The sandbox will show its program, the
 * libraries installed beside that, and each file that an argument names. `output` is a folder that
 * it may write to, or NULL. */
MUST_CHECK bool wrapper_parse(Arena *arena, const char *command, const char *output,
                              Wrapper *wrapper, Error *error);
