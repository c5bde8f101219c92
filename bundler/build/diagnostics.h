/* What a compiler or a command printed, with its files named as the user can open them from where
 * they stand. */
#pragma once

#include "build/builder.h"

/* Reports what a run that succeeded had to say, if anything. */
void diagnostics_warn(const Job *job, const Outcome *outcome);
/* Fills the error for one that did not: a line that says why, then the program's words. `why` is
 * that line, or NULL if those words are all that is known. False. */
MUST_CHECK bool diagnostics_fail(const Job *job, const Outcome *outcome, const char *why,
                                 Error *error);

/* A file that clang or its assembler says it cannot find. */
typedef struct {
    const char *name;   /* as the source writes it */
    const char *folder; /* of the root: where the search starts */
} MissingFile;
typedef LIST(MissingFile) MissingFiles;

MissingFiles diagnostics_missing(Arena *arena, const Job *job, const Outcome *outcome);

/* The root-relative path of a name that a program used, or NULL if it lies elsewhere. */
const char *path_in_root(Arena *arena, const Manifest *manifest, const char *name);
/* An absolute path as the user would type it: relative if it lies below the working directory. */
const char *path_for_user(Arena *arena, const char *path);
