/* What an isolated command sees, as bubblewrap's options. */
#pragma once

#include "sandbox/command.h"
#include "sandbox/stage.h"

MUST_CHECK bool view_describe(Arena *arena, const Stage *stage, const SandboxCommand *command,
                              Strings *options, Error *error);

/* Whether a path that the command names is its system's own file, and not one of its stage, a
 * temporary one or one that is shown from elsewhere. */
bool view_takes_from_system(const SandboxCommand *command, const char *path);

/* Whether a command sees this absolute path without a bind. */
bool sandbox_shows(const char *path);
