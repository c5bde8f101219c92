/* For this part alone: what hipcc would run, learned by asking it for a dry run. */
#pragma once

#include "rocm/tools.h"

/* Files and folders have ToolFile names. */
typedef struct {
    const char *hip_version;
    const char *clang_version;
    const char *clang;
    const char *command;    /* the line that hipcc gives to clang, free of the install's location */
    Strings programs;       /* in byte order */
    Strings header_folders; /* in the order of search, as the next are */
    Strings library_folders;
} Probe;

/* Asks the memo first. All that `probe` points to lives in the arena. */
MUST_CHECK bool probe_take(Arena *arena, const Tools *tools, Probe *probe, Error *error);
