/* For this part alone: running an install's programs, and naming the files that they report. */
#pragma once

#include "rocm/toolchain.h"

typedef struct {
    ToolchainOptions options;
    Binds binds;
    Strings parts;     /* as install_parts */
    const char *hipcc; /* as commands see it; NULL if there is none */
    Strings search;    /* the folders of PATH */
    Strings environment;
} Tools;

/* All of it lives in the arena. */
Tools tools_of(Arena *arena, ToolchainOptions options);

/* Runs one of the programs in the fixed environment, which `more` adds to or overrides. */
MUST_CHECK bool tools_run(Arena *arena, const Tools *tools, Stage *stage, Strings arguments,
                          Strings more, Outcome *outcome, Error *error);

typedef struct {
    Strings arguments;
    Strings environment;
    const char *input; /* if set, the path of a file with this text is the last argument */
} Question;

/* The same on an empty stage of its own. */
MUST_CHECK bool tools_ask(Arena *arena, const Tools *tools, Question question, Outcome *outcome,
                          Error *error);

/* The ToolFile name of an absolute path that a program reported. Links are followed only where
 * ".." demands it, so that a link that is later pointed elsewhere changes the content. */
const char *tools_name(Arena *arena, const Tools *tools, const char *inside);
/* Where we find the file of that name, and where commands do. */
const char *tools_path(Arena *arena, const Tools *tools, const char *name);
const char *tools_path_inside(Arena *arena, const Tools *tools, const char *name);
/* Whether an isolated command can see the file of that name. */
bool tools_can_see(Arena *arena, const Tools *tools, const char *name);
