/* Folders. */
#pragma once

#include "base/error.h"
#include "base/list.h"

bool folder_exists(const char *path);
/* Makes the folder and those above it, unless they exist. */
MUST_CHECK bool folder_make(const char *path, Error *error);
/* The names in a folder, in byte order, without "." and "..". */
MUST_CHECK bool folder_list(Arena *arena, const char *path, Strings *names, Error *error);
/* The paths that match a shell pattern under a folder whose own name is taken literally. */
Strings folder_match(Arena *arena, const char *folder, const char *pattern);
/* Removes all that is in a folder, as far as it can, and follows no link. */
void folder_clear(const char *path);
/* The same, and then the folder. */
void folder_remove(const char *path);

/* A private folder that clean-up removes. Start it as `{0}`. */
typedef struct {
    Arena arena;
    const char *path; /* absolute; set it to NULL after renaming the folder to keep it */
} Scratch;
void Scratch_cleanup(Scratch *scratch);

/* Under `parent`, which is made if need be. NULL means TMPDIR, or else /tmp. */
MUST_CHECK bool scratch_open(Scratch *scratch, const char *parent, Error *error);
