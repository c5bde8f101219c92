/* What one run of a command found. Every form of output renders this, and none judges it anew. */
#pragma once

#include "base/json.h"
#include "result/row.h"

/* Bundle explains these. */
typedef struct {
    const char *name;
    const char *id;
    Strings signers;
    bool verified;
    const char *source;
    const char *image; /* of its toolchain; may be NULL, as the next two may */
    const char *tree;  /* the user's folder that it was unpacked into */
    const char *file;  /* that the command wrote it to */
} BundleFacts;

/* Change it only through the functions below, but for `details`. */
typedef struct {
    Arena *arena;
    BundleFacts *bundle; /* NULL if it is about none */
    Rows fixtures;
    Rows checks;
    const char *error; /* that cut the command short; may be NULL */
    struct {
        const char *message;
        const char *command; /* NULL if there is none */
    } remedy;
    Status concluded; /* apart from the rows */

    /* The members of the JSON that are one command's own. All members are printed in the order in
     * which they arose, so each of the above holds its place here until result_json fills it. */
    json_t *details;
} Result;
void Result_cleanup(Result *result);

Result result_new(Arena *arena);

BundleFacts bundle_facts(Arena *arena, const Bundle *bundle);
void result_set_bundle(Result *result, const Bundle *bundle);
/* The same for one whose tree stays in a folder of the user's. */
void result_set_unpacked_bundle(Result *result, const Bundle *bundle);
/* The same for one that the command wrote. */
void result_set_written_bundle(Result *result, const Bundle *bundle, const char *file);

/* Adds a row for each fixture of the bundle: verified, or unpublished. */
void result_add_bundled(Result *result, const Bundle *bundle);
/* Adds a row for each fixture of the build, or replaces the one that is there. */
void result_add_build(Result *result, const Build *build);
void result_add_checks(Result *result, CheckResults checks);

/* Makes the exit status at least as bad as `status`. */
void result_conclude(Result *result, Status status);
/* Concludes the error's status. Of several errors, the first is shown. */
void result_fail(Result *result, const Error *error);
void result_suggest(Result *result, const char *message, const char *command);

/* The exit status: the worst of what was concluded and of what the rows count as. */
Status result_status(const Result *result);

/* From each fixture's name to the Digest that the result gives as the right one. */
Map result_digests(const Result *result);
