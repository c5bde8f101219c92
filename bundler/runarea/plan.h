/* What a run area's shell lines would make: the step between its JSON and a manifest's text. Paths
 * are plain, and relative to the checkout. */
#pragma once

#include "base/map.h"
#include "manifest/manifest.h"
#include "runarea/artifact.h"

/* With these, a small file cannot stand for a huge manifest. */
enum { PLAN_OUTPUT_LIMIT = 10 * 1000, PLAN_EXPANSION_LIMIT = 20 * 1000, PLAN_TEXT_LIMIT = 512 };

typedef struct {
    const char *name;
    const char *value; /* NULL for a bare -DNAME; it may hold SHELL_PWD */
} PlannedDefine;

typedef struct {
    const char *path; /* NULL for a --genco output until it is unbundled */
    const char *about;
    FixtureKind kind;
    RunAreaArtifact artifact;
    bool listed; /* artifacts_not_published names this very path */

    const char *command; /* hipcc's words, to tell a repeated line from another */
    const char *output;  /* what follows -o */
    Strings targets;
    Strings flags; /* they may hold SHELL_PWD */
    LIST(PlannedDefine) defines;
    Strings sources;
    Strings inputs;

    TensileRecipe tensile;
} Output;

typedef struct {
    Arena *arena;
    const char *checkout; /* where it is here */
    const char *name;
    const char *mount;
    const char *target;
    const char *image; /* a registry's reference, or NULL */
    LIST(Output *) outputs;
    Map by_path;
    Output *packed;      /* the last --genco output */
    Map tables;          /* each shapes CSV that has been read, by path */
    uint64_t expansions; /* the rows that --top-n has taken, and the uses of $(pwd) */
} Plan;

/* forms.c: adds what one line makes. The error gives the reason; the caller quotes the line. */
MUST_CHECK bool plan_add_line(Plan *plan, const char *line, Error *error);
/* Fails if the lines so far left a --genco output packed. */
MUST_CHECK bool plan_end_lines(Plan *plan, Error *error);
/* A word of a line as a path in the checkout. */
MUST_CHECK bool plan_path(const Plan *plan, const char *word, const char **path, Error *error);
/* The word with the mount in the place of SHELL_PWD. */
const char *plan_expand(const Plan *plan, const char *word);

/* hipcc_line.c */
MUST_CHECK bool plan_read_hipcc(const Plan *plan, Strings words, Output *output, Error *error);

/* includes.c: adds to `inputs` the checkout's headers that the sources include. */
void plan_find_includes(const Plan *plan, Output *output);

/* emit.c */
const char *plan_manifest_text(const Plan *plan);
