/* What the files that turn a document into a Manifest share. Nothing outside this part uses it.
 * Like those of field.h, the functions that take a field accept an absent one. */
#pragma once

#include "manifest/field.h"
#include "manifest/manifest.h"

enum {
    MANIFEST_ENTRY_LIMIT = 50 * 1000, /* fixtures, and checks */
    MANIFEST_NAME_LIMIT = 200,
};

/* What a manifest does with a path of the root. */
typedef struct {
    const char *path;
    Position position;
    const Fixture *writer; /* NULL if the file is only read */
    const char *reserved;  /* what it is, if it belongs to `fixture` itself; else NULL */
} Claim;

typedef struct {
    Arena *arena;
    Manifest *manifest;
    Map fixtures_by_path;
    LIST(Claim) claims;
    uint64_t path_of_text; /* the bytes that path_of has stood for so far */
} Reader;

/* Fixtures, each once, in the order in which they were first added. Start it as `{0}`. */
typedef struct {
    Fixtures list;
    Map names;
} FixtureSet;

void fixture_set_add(Arena *arena, FixtureSet *set, const Fixture *fixture);

/* Fails unless the source is outside the environment, or --allow-env names its variable. */
MUST_CHECK bool source_check_allowed(const Manifest *manifest, const Source *source, Error *error);

/* read_paths.c */

/* A plain path that stays below its base by its text. `base` is for messages. */
MUST_CHECK bool read_path(Reader *reader, Field field, const char *base, const char **path,
                          Error *error);
/* The same for a file of the root that is read, which it declares. */
MUST_CHECK bool read_input(Reader *reader, Field field, const char **path, Error *error);
MUST_CHECK bool read_mount(Reader *reader, Field field, Error *error);
/* Refuses paths that collide, and links that leave the root. */
MUST_CHECK bool check_claims(Reader *reader, Error *error);

/* read_fixtures.c */

MUST_CHECK bool read_fixtures(Reader *reader, Field fixtures, Error *error);
/* The mapping of all fixtures or all checks: its count and its names. */
MUST_CHECK bool check_entries(Field entries, Error *error);
/* A fixture's name. */
MUST_CHECK bool read_reference(Reader *reader, Field field, const Fixture **fixture, Error *error);
/* The same, with that fixture's path: from `folder`, or under the mount if that is NULL. */
MUST_CHECK bool read_path_of(Reader *reader, Field field, const char *folder,
                             const Fixture **fixture, const char **path, Error *error);

/* read_compile.c */

MUST_CHECK bool read_compile(Reader *reader, Field entry, Field recipe, Fixture *fixture,
                             Error *error);
MUST_CHECK bool read_flags(Reader *reader, Field field, Strings *flags, Error *error);

/* order.c */

/* Fills in the build order and each rank, or refuses a cycle. `fixtures` is the array that
 * Manifest.fixtures points into. */
MUST_CHECK bool order_fixtures(Arena *arena, Manifest *manifest, Fixture *fixtures, Error *error);

/* read_checks.c and read_launch.c */

typedef struct {
    Reader *reader;
    Check *check;
    FixtureSet needs;
} CheckReader;

MUST_CHECK bool read_checks(Reader *reader, Field checks, Error *error);
MUST_CHECK bool read_launch(CheckReader *reading, Field recipe, Field expect, Error *error);
/* The check's subject: the name of a fixture that can be loaded as a module. */
MUST_CHECK bool read_object(CheckReader *reading, Field field, Error *error);
/* A file that the check reads: one of the root, or a fixture's. */
MUST_CHECK bool read_data_file(CheckReader *reading, Field field, const char **path, Error *error);
/* The name of a fixture, which the check then needs. */
MUST_CHECK bool read_need(CheckReader *reading, Field field, const Fixture **fixture, Error *error);

/* read_expect.c */

MUST_CHECK bool read_run_expect(CheckReader *reading, Field expect, Error *error);
/* The `fault` and `findings` of either kind's `expect`. */
MUST_CHECK bool read_expected_conduct(CheckReader *reading, Field expect, Error *error);
MUST_CHECK bool read_expected_file(CheckReader *reading, Field field, const char **path,
                                   Error *error);
/* The `abs` and `rel` of a mapping. */
MUST_CHECK bool read_tolerance(Field mapping, Tolerance *tolerance, Error *error);
