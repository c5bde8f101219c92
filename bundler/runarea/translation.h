/* What a run area's shell lines would make: the step between its JSON and a manifest's text. Paths
 * are plain, and relative to the checkout. */
#pragma once

#include "base/map.h"
#include "manifest/manifest.h"
#include "runarea/artifact.h"

/* With these, a small file cannot stand for a huge manifest. */
enum {
    TRANSLATION_OUTPUT_LIMIT = 10 * 1000,
    TRANSLATION_EXPANSION_LIMIT = 20 * 1000,
    TRANSLATION_TEXT_LIMIT = 512
};

typedef struct {
    const char *name;
    const char *value; /* NULL for a bare -DNAME; it may hold SHELL_PWD */
} TranslatedDefine;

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
    LIST(TranslatedDefine) defines;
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
} Translation;

/* forms.c: adds what one line makes. The error gives the reason; the caller quotes the line. */
MUST_CHECK bool translation_add_line(Translation *translation, const char *line, Error *error);
/* Fails if the lines so far left a --genco output packed. */
MUST_CHECK bool translation_end_lines(Translation *translation, Error *error);
/* A word of a line as a path in the checkout. */
MUST_CHECK bool translation_path(const Translation *translation, const char *word,
                                 const char **path, Error *error);
/* The word with the mount in the place of SHELL_PWD. */
const char *translation_expand(const Translation *translation, const char *word);

/* hipcc_line.c */
MUST_CHECK bool translation_read_hipcc(const Translation *translation, Strings words,
                                       Output *output, Error *error);

/* includes.c: adds to `inputs` the checkout's headers that the sources include. */
void translation_find_includes(const Translation *translation, Output *output);

/* emit.c */
const char *translation_manifest_text(const Translation *translation);
