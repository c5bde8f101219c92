/* Why two records differ, in plain words. */
#pragma once

#include "record/record.h"

typedef enum {
    CAUSE_SOURCE,
    CAUSE_LIBRARY, /* an input from outside the root */
    CAUSE_TOOLCHAIN,
    CAUSE_COMMAND,
    CAUSE_MOUNT,
    CAUSE_NONDETERMINISM,
    CAUSE_UNKNOWN,
} CauseKind;

const char *cause_kind_name(CauseKind kind);

typedef struct {
    CauseKind kind;
    const char *message; /* "kernels/common.h changed" */
} Cause;

typedef LIST(Cause) Causes;

PRINTF_LIKE(4, 5)
void causes_add(Arena *arena, Causes *causes, CauseKind kind, const char *format, ...);
/* Sets "causes" in a fixture's row of a result, as [{"kind": ..., "message": ...}]. */
void causes_set_json(json_t *row, Causes causes);
/* Reads them back, and borrows their messages. */
Causes causes_from_json(Arena *arena, const json_t *row);
/* The messages, with semicolons between. */
const char *causes_text(Arena *arena, Causes causes);

/* One of two records that are compared. */
typedef struct {
    const Record *record;
    /* How messages point at it: "here", "in b.lock". The earlier side may leave it NULL, which
     * gives "built with clang 15.0.6, here 22.1.8". */
    const char *label;
} RecordSide;

/* All that differs in how the two made the fixture of this name, which both must have. It does not
 * look at the outputs, so it is empty when the same went in. Isolation is not compared. */
Causes record_causes(Arena *arena, RecordSide before, RecordSide after, const char *name);
/* The same, and then what leaves the bytes alone: its path, its mode and `publish`. */
Causes record_changes(Arena *arena, RecordSide before, RecordSide after, const char *name);
/* How the names, the manifests' paths, the mounts, the targets and the images differ. */
Strings record_general_changes(Arena *arena, RecordSide before, RecordSide after);

typedef struct {
    const char *name;
    const RecordFixture *before; /* NULL if it was added */
    const RecordFixture *after;  /* NULL if it was removed */
    bool same_bytes;             /* both have it, with one digest */
    Causes causes;               /* never empty */
} FixtureDifference;

typedef struct {
    Strings general;                  /* as record_general_changes */
    LIST(FixtureDifference) fixtures; /* those that differ in any way, the later record's first */
} RecordDifference;

/* Both lists are empty exactly when the records agree in all but isolation and order. */
RecordDifference record_difference(Arena *arena, RecordSide before, RecordSide after);
