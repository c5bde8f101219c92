/* What the files that turn a document into a Manifest share. Nothing outside this part uses it.
 * Like those of field.h, the functions that take a field accept an absent one. */
#pragma once

#include "manifest/field.h"
#include "manifest/manifest.h"
#include "manifest/walk.h"

enum {
    MANIFEST_ENTRY_LIMIT = 50 * 1000, /* fixtures, and checks */
    MANIFEST_NAME_LIMIT = 200,
    MANIFEST_TARGET_LIMIT = 64,
    /* Files that folders and patterns give, in all. A record lists each, and must stay readable. */
    MANIFEST_EXPANSION_LIMIT = 200 * 1000,
};

/* What a manifest does with a path of the root. */
typedef struct {
    const char *path;
    Position position;
    const Fixture *writer; /* NULL if the file is only read */
    const char *reserved;  /* what it is, if it belongs to `fixture` itself; else NULL */
    bool may_be_folder;    /* there is no root in which to look */
} Claim;

typedef struct {
    Arena *arena;
    Manifest *manifest;
    Map fixtures_by_path;
    LIST(Claim) claims;
    uint64_t path_of_text; /* the bytes that path_of has stood for so far */

    const char *target;       /* of the instance that is being read; NULL if it has none */
    Map targets_by_stem;      /* the Strings of each fixture that is built for each target */
    uint64_t repeated_values; /* in all instances so far */
    uint64_t repeated_text;

    Strings spared;    /* the paths that no folder or pattern gives; all come before the first */
    Map spared_places; /* the same and where their links lead, once the tree is open */
    const char *lock_stem; /* what the paths of the manifest's locks start with */
    Tree tree;
    Map expansions; /* from a folder or a pattern to its Strings */
    uint64_t expanded_files;
} Reader;

/* Fixtures, each once, in the order in which they were first added. Start it as `{0}`. */
typedef struct {
    Fixtures list;
    Map names;
} FixtureSet;

void fixture_set_add(Arena *arena, FixtureSet *set, const Fixture *fixture);

/* Fails unless the source is outside the environment, or --allow-env names its variable. */
MUST_CHECK bool source_check_allowed(const Manifest *manifest, const Source *source, Error *error);

/* targets.c */

/* An entry of `fixtures` or `checks`, for one target of a list or as it stands. */
typedef struct {
    const char *name;
    const char *target; /* NULL if it stands as it is */
    Field entry;        /* with TARGET_MARK replaced; its key is the stem */
} Instance;

/* Start it as `{0}`. */
typedef struct {
    LIST(Instance) list;
    Map names;
} Instances;

/* One target, or a list of them. */
MUST_CHECK bool read_target_list(Reader *reader, Field field, Strings *targets, Error *error);
MUST_CHECK bool read_manifest_targets(Reader *reader, Field field, Error *error);
/* Those of them that --target keeps. */
Strings targets_in_force(const Reader *reader, Strings targets);
/* Adds one for each of the targets, or with NULL the entry as it stands. */
MUST_CHECK bool instances_add(Reader *reader, Field entry, const Strings *targets,
                              Instances *instances, Error *error);
const char *instance_name(Arena *arena, const char *stem, const char *target);
/* The first value with TARGET_MARK in it, other than an `about`; NULL if there is none. */
const Node *find_target_mark(const Node *node);
MUST_CHECK bool read_checks(Reader *reader, Field checks, Error *error);

/* read_paths.c */

/* A plain path that stays below its base by its text. `base` is for messages. */
MUST_CHECK bool read_path(Reader *reader, Field field, const char *base, const char **path,
                          Error *error);
/* The same, but it may be written as a folder, and is "." for the base itself. */
MUST_CHECK bool read_path_or_folder(Reader *reader, Field field, const char *base,
                                    const char **path, Error *error);
/* As read_path, for a file of the root that is read, which it declares. */
MUST_CHECK bool read_input(Reader *reader, Field field, const char **path, Error *error);
void declare_input(Reader *reader, Claim claim);
/* Holds a plain path to the limits on its depth and on each name. */
MUST_CHECK bool check_components(const char *path, Position position, Error *error);
MUST_CHECK bool read_mount(Reader *reader, Field field, Error *error);
/* Call it once the manifest's path is known. */
void spare_own_files(Reader *reader);
/* Refuses paths that collide, and links that leave the root. */
MUST_CHECK bool check_claims(Reader *reader, Error *error);

/* read_fixtures.c */

MUST_CHECK bool read_fixtures(Reader *reader, Field fixtures, Error *error);
/* The mapping of all fixtures or all checks: its count and its names. */
MUST_CHECK bool check_entries(Field entries, Error *error);
/* A fixture's name, or the stem of one for the target that is being read. */
MUST_CHECK bool read_reference(Reader *reader, Field field, const Fixture **fixture, Error *error);
/* The same, with that fixture's path: from `folder`, or under the mount if that is NULL. */
MUST_CHECK bool read_path_of(Reader *reader, Field field, const char *folder,
                             const Fixture **fixture, const char **path, Error *error);

/* read_inputs.c; its fields must be present */

/* What one item of `source` or `inputs` stands for. */
typedef struct {
    Strings paths; /* at least one, in byte order */
    bool expanded; /* it is a folder or a pattern */
} Files;

/* A file, a folder or a pattern of the root, which it declares. */
MUST_CHECK bool read_files(Reader *reader, Field field, Files *files, Error *error);

typedef struct {
    Reader *reader;
    Fixture *fixture;
    FixtureSet needs;
    FixtureSet reads;
} RecipeReader;

void recipe_need(RecipeReader *reading, const Fixture *needed, Position position);
/* Text, or {path_of: FIXTURE}, which the recipe then reads, as a path under the mount. */
MUST_CHECK bool read_recipe_word(RecipeReader *reading, Field field, const char **word,
                                 Error *error);
/* As read_files, or {path_of: FIXTURE}. The recipe then reads them. */
MUST_CHECK bool read_recipe_files(RecipeReader *reading, Field field, Files *files, Error *error);
/* A list of those, which may be absent. */
MUST_CHECK bool read_recipe_inputs(RecipeReader *reading, Field field, Error *error);

/* read_compile.c and read_command.c */

MUST_CHECK bool read_compile(RecipeReader *reading, Field entry, Field recipe, Error *error);
/* A list of flags. They may name fixtures only if `reading` has a fixture. */
MUST_CHECK bool read_flags(RecipeReader *reading, Field field, Strings *flags, Error *error);
MUST_CHECK bool read_command(RecipeReader *reading, Field recipe, Error *error);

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

/* Fills in all of a check but its name and its place. */
MUST_CHECK bool read_check(Reader *reader, Field entry, Check *check, Error *error);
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
/* All but its name. `origin` is the file that it starts as or is read from, or NULL. */
MUST_CHECK bool read_expected_array(CheckReader *reading, Field field, const char *origin,
                                    ExpectedArray *expected, Error *error);
MUST_CHECK bool read_type(Field field, const ElementType **type, Error *error);
