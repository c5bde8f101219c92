/* What a result says of one fixture or one check. It refers to no manifest and no bundle, since it
 * outlives them and may have been read from a file. Its texts are valid UTF-8, and each but the
 * name is NULL where there is nothing to say. */
#pragma once

#include "build/build.h"
#include "bundle/bundle.h"
#include "check/check.h"
#include "result/status.h"

typedef struct {
    const char *path;
    uint64_t size; /* if there is a digest */
    const char *sha256;
    const char *expected_sha256;
    Causes causes;
    const char *stale;
    bool copied;
    Strings kept;
} FixtureFacts;

typedef struct {
    const char *path;
    const char *sha256;
} FileFact;

/* CheckResult explains these. */
typedef struct {
    const char *kind;
    const char *reason;
    DeviceChoice device;
    const char *target;
    const char *image;
    bool simulated;
    bool counted;
    uint64_t dispatches;
    Strings unchecked;
    Strings refused;
    bool sanitized;
    Findings findings;
    LIST(FileFact) files;
    Strings recorded;
    Strings kept;
    double seconds; /* to the millisecond */
    const char *out;
    const char *err;
} CheckFacts;

/* The facts of the other sort are zero. */
typedef struct {
    const char *name;
    RowStatus status;
    const char *unknown_status; /* the word, for ROW_UNKNOWN */
    const char *message;
    FixtureFacts fixture;
    CheckFacts check;
} Row;

typedef LIST(const Row *) Rows;

/* Each copies all that it needs into the arena. */
const Row *row_of_built(Arena *arena, const FixtureResult *built);
const Row *row_of_bundled(Arena *arena, const Bundle *bundle, const RecordFixture *fixture);
const Row *row_of_check(Arena *arena, const CheckResult *checked);

const char *row_status_word(const Row *row);
Grade row_grade(const Row *row);
/* Whether it is a check's, and that ran on a device. */
bool row_has_run(const Row *row);
/* The digest that belongs at a fixture's path, which is not that of a file that differs. */
const char *row_right_sha256(const Row *row);

/* A copy as a result holds it. NULL stays NULL. */
const char *result_text(Arena *arena, const char *text);
Strings result_texts(Arena *arena, Strings texts);
