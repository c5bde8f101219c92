/* What was built from what. One type serves the lock file, the signed index and the cache.
 *
 * A record holds no time, host name or checkout path, and is the same however the work was split
 * or cached. docs/building.md gives its JSON. */
#pragma once

#include "base/json.h"
#include "base/map.h"
#include "rocm/tool_file.h"

enum { RECORD_FORMAT = 1 };

typedef struct {
    const char *name;
    Content content;
} RecordFile;

/* In byte order of name, without repeats. */
typedef LIST(RecordFile) RecordFiles;

typedef struct {
    const char *name;
    const char *kind;   /* its key in the manifest, such as "program" */
    const char *path;   /* plain, and relative to the root */
    Content content;    /* of the file at `path` */
    mode_t mode;        /* MODE_FILE or MODE_PROGRAM */
    bool publish;       /* a bundle holds its bytes */
    bool compiled;      /* the record's toolchain had a part in it */
    Strings command;    /* the command line; for a kind with none, the kind and KEY=VALUE words */
    RecordFiles inputs; /* what it read of the root, by plain path */
    /* What it read elsewhere: a Tensile file's name, "rocm:PATH" or "$VARIABLE/PATH". For a
     * command, its programs. */
    RecordFiles outside;
    /* The toolchain's headers and libraries that it read, in parts that fixtures share.
     * record_used joins them. The JSON keeps no size of any ToolFile. */
    LIST(ToolFiles) used;
} RecordFixture;

typedef LIST(RecordFixture *) RecordFixtures;

typedef struct {
    const char *image;    /* REPOSITORY@DIGEST, a local image's digest alone, or NULL */
    const char *location; /* of the install; NULL, with the rest empty, if nothing was compiled */
    const char *hip_version;
    const char *clang_version;
    ToolFiles programs;
} RecordToolchain;

/* Start it as `{0}`. It lives in an arena. */
typedef struct {
    const char *name;
    const char *manifest; /* its plain path in the root */
    const char *mount;
    const char *target; /* the manifest's, with commas in a list; or --target's */
    bool retargeted;    /* --target replaced the manifest's, so load the manifest with `target` */
    bool isolated;      /* false if a compiler ran under --no-sandbox */
    RecordToolchain toolchain;
    RecordFixtures fixtures; /* in the manifest's order; use record_add */
    Map by_name;
} Record;

bool record_is_command(const RecordFixture *fixture);

/* Borrows the fixture. False, with nothing changed, if its name is taken. */
bool record_add(Arena *arena, Record *record, RecordFixture *fixture);
/* NULL if there is none of that name. */
const RecordFixture *record_find(const Record *record, const char *name);
/* Each fixture, by its path. */
Map record_paths(Arena *arena, const Record *record);
ToolFiles record_used(Arena *arena, const RecordFixture *fixture);

/* A new object. Equal records give equal objects, with their members in one order. */
json_t *record_to_json(const Record *record);
/* Trusts nothing: a malformed record, an unsafe path or two fixtures with one name or path is
 * STATUS_INVALID, and a newer format STATUS_UNABLE. Unknown fields are ignored. The record does not
 * borrow from `json`. */
MUST_CHECK bool record_from_json(Arena *arena, const json_t *json, Record *record, Error *error);

/* A record as a text of its own, such as a lock. `name` is for messages. */
const char *record_format(Arena *arena, const Record *record);
MUST_CHECK bool record_parse(Arena *arena, Bytes text, const char *name, Record *record,
                             Error *error);
MUST_CHECK bool record_read(Arena *arena, const char *path, Record *record, Error *error);
MUST_CHECK bool record_write(const Record *record, const char *path, Error *error);
