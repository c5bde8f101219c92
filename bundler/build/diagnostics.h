/* What hipcc printed, with its files named as the user can open them from where they stand. */
#pragma once

#include "build/builder.h"

/* Reports what a compile that succeeded had to say, if anything. */
void diagnostics_warn(const Job *job, const Outcome *outcome);
/* Fills the error for one that did not: a line that says why, then the compiler's words. False. */
MUST_CHECK bool diagnostics_fail(const Job *job, const Outcome *outcome, Error *error);

/* The sentence for a file of the root that the compiler wants and `inputs` lacks. */
const char *diagnostics_undeclared(Arena *arena, const Job *job, const char *path);

/* An absolute path as the user would type it: relative if it lies below the working directory. */
const char *path_for_user(Arena *arena, const char *path);
