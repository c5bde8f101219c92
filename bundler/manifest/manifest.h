/* A manifest, read and checked. It lives in the arena that it was loaded into, and never changes,
 * so any thread may use it. The format is described in docs/fixture-manifest.5.scd. */
#pragma once

#include "base/map.h"
#include "manifest/check.h"
#include "manifest/fixture.h"
#include "manifest/image_name.h"

enum {
    MANIFEST_SIZE_LIMIT = 16 * 1024 * 1024,
    /* Of a path. The first leaves room within PATH_MAX for the folder that holds the root. */
    MANIFEST_PATH_LIMIT = 3000,
    MANIFEST_LEVEL_LIMIT = 128,
};

/* What stands for each target under a list of them. */
#define TARGET_MARK "{target}"

typedef struct {
    const char *instruction;
    Strings flags;
    Position position;
} AssemblerProbe;

/* The `toolchain` block. */
typedef struct {
    ImageName image; /* a path in it is relative to the root */
    uint32_t clang;  /* the major version; 0 means any */
    Position clang_position;
    LIST(AssemblerProbe) assembles;
} ToolchainDemands;

typedef struct {
    const char *target; /* --target, or NULL. Fixtures with a target of their own keep it. */
    /* --target where all targets are recorded already. It changes no fixture, and only narrows what
     * the manifest_select functions give. */
    const char *only_target;
    Strings allowed_env; /* --allow-env */
    /* An `env` source that is not allowed is an error only in manifest_find_source. For commands
     * that may never open it, such as verify and list. */
    bool defer_env;
    /* The folder that the root must be, as for an unpacked bundle; NULL trusts the manifest. */
    const char *root;
} ManifestOptions;

typedef struct {
    const char *file; /* as the user named it, for messages */
    const char *root; /* absolute, with links resolved */
    const char *path; /* of the manifest itself, relative to the root */
    Bytes text;       /* the very bytes that were read */
    ManifestOptions options;

    const char *name;
    const char *about; /* NULL if there is none */
    const char *mount; /* absolute and normalized */
    /* Targets are spelled canonically. */
    Strings targets;         /* those in force: the manifest's, or the one of --target */
    const char *target;      /* the same, with commas between */
    Strings listed_targets;  /* the manifest's own if it has a list, and else none */
    const char *only_target; /* of the options */
    ToolchainDemands toolchain;
    bool sanitize; /* the default of its checks */

    Fixtures fixtures;    /* in the manifest's order */
    Fixtures build_order; /* the same, each after those that it needs */
    Checks checks;        /* in the manifest's order */

    Map fixtures_by_name;
    Map checks_by_name;
    Map mentions; /* a declared file's path, to the Position that first names it */
    Map found;    /* the same for the files that folders and patterns give */
} Manifest;

/* Any fault is STATUS_INVALID, with "file:line:column: " before it. No path leaves the root, by its
 * text or by a link. Folders and patterns are expanded now; a file that is named need not exist
 * yet. */
MUST_CHECK bool manifest_load(Arena *arena, const char *file, const ManifestOptions *options,
                              const Manifest **manifest, Error *error);
/* The same for text that would lie at `path` under `options->root`. If that is NULL the disk is
 * never touched, Manifest.root is NULL, a folder or a pattern stays as if it were one file, and the
 * manifest_find functions may not be used. */
MUST_CHECK bool manifest_parse(Arena *arena, Bytes text, const char *path,
                               const ManifestOptions *options, const Manifest **manifest,
                               Error *error);

/* NULL if there is none of that name. */
const Fixture *manifest_fixture(const Manifest *manifest, const char *name);
const Check *manifest_check(const Manifest *manifest, const char *name);

/* The absolute name of a declared source, input, data or expected file. Unless it is a regular
 * file within the root, this is STATUS_INVALID at the place that names it. */
MUST_CHECK bool manifest_find_file(Arena *arena, const Manifest *manifest, const char *path,
                                   const char **file, Error *error);
/* Refuses a private key that only a folder or a pattern declares. Ask it before a compiler or a
 * bundle gets the file. */
MUST_CHECK bool manifest_check_no_key(const Manifest *manifest, const char *path, Error *error);
/* Whether a compiler may see a file of the root that is not declared, to learn if it should be. */
bool manifest_may_show(const Manifest *manifest, const char *path);
/* As manifest_find_file, for the source of an extract or a file. `rocm` is the install's folder,
 * and is read only for SOURCE_ROCM. It is STATUS_UNABLE if the variable is unset, or if the file is
 * absent and is one that a bundle does not carry. */
MUST_CHECK bool manifest_find_source(Arena *arena, const Manifest *manifest, const Fixture *fixture,
                                     const char *rocm, const char **file, Error *error);

/* What a bundle carries besides the published fixtures, in byte order: the manifest, and every
 * declared file of the root but the source of an unpublished extract or file. */
Strings manifest_carried_files(Arena *arena, const Manifest *manifest);

/* One part in `count`, numbered from 1. `{0}` is the whole. */
typedef struct {
    uint32_t number;
    uint32_t count;
} Shard;

/* Takes "I/N". */
MUST_CHECK bool shard_parse(const char *text, Shard *shard, Error *error);

/* The fixtures of those names or stems, or all if there are no names, that fall to the shard, with
 * all that they need, in build order. Every fixture falls to one shard, by the manifest's text
 * alone. An unknown name is STATUS_INVALID, with a suggestion. */
MUST_CHECK bool manifest_select_fixtures(Arena *arena, const Manifest *manifest, Strings names,
                                         Shard shard, Fixtures *fixtures, Error *error);
/* The same with no names and no shard. */
Fixtures manifest_kept_fixtures(Arena *arena, const Manifest *manifest);
/* As manifest_select_fixtures for checks, in the manifest's order. */
MUST_CHECK bool manifest_select_checks(Arena *arena, const Manifest *manifest, Strings names,
                                       Shard shard, Checks *checks, Error *error);
/* Those whose subject is run as a program of the host. */
Checks manifest_program_checks(Arena *arena, const Manifest *manifest);

/* These fixtures and what they need when they run, each once, in build order: those whose paths
 * are compiled into them, and the shared libraries that they link. For one check, pass its `needs`.
 * The time it takes grows with the answer, not with the manifest. */
Fixtures fixtures_at_run_time(Arena *arena, Fixtures fixtures);
/* Just those libraries: what one of them reads, and is built with -shared or is named as a .so. */
Fixtures fixtures_linked_libraries(Arena *arena, Fixtures fixtures);
/* Every fixture that must be built for the checks, in build order. */
Fixtures manifest_fixtures_for(Arena *arena, Checks checks);
