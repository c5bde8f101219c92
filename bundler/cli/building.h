/* What the commands that build have in common: loading a manifest, and building it. */
#pragma once

#include "build/recreate.h"
#include "cli/build_options.h"
#include "cli/command.h"
#include "cli/imaging.h"

/* For a Command's OPTIONS(...). Those that build a manifest add --target and --locked. The
 * functions below take an option that a command does not list as not given. */
#define BUILDING_OPTIONS                                                                           \
    &option_rocm, &option_cache, &option_jobs, &option_no_sandbox, &option_allow_env,              \
        IMAGING_OPTIONS

/* Loads a manifest under --target and --allow-env. All results live in the invocation's arena. */
MUST_CHECK bool building_load(Invocation *invocation, const char *path, const Manifest **manifest,
                              Error *error);

/* The same for a command that writes no record. Against a lock, one of a list of targets that has
 * no lock of its own only selects from the whole, so that the manifest's one lock holds for it. */
MUST_CHECK bool building_load_part(Invocation *invocation, const char *path, bool against_lock,
                                   const Manifest **manifest, Error *error);

/* Builds what is stale, under --locked if it was given, and adds a row for each fixture. `fixtures`
 * is manifest->build_order, or a part such as manifest_fixtures_for gives. It fails unless every
 * one is at its path and as expected, so the caller may then use them. `record` describes them. */
MUST_CHECK bool building_build(Invocation *invocation, const Manifest *manifest, Fixtures fixtures,
                               Record *record, Error *error);
/* The same in another mode than BUILD_STALE. */
MUST_CHECK bool building_build_as(Invocation *invocation, const Manifest *manifest, BuildMode mode,
                                  Fixtures fixtures, Record *record, Error *error);

/* building_options, and then the toolchain for this build, whose image may have to be fetched. */
MUST_CHECK bool building_prepare(Invocation *invocation, const Manifest *manifest,
                                 const BuildRequest *request, BuildOptions *options, Error *error);
/* build_run under the options that were given, then result_add_build. */
MUST_CHECK bool building_run(Invocation *invocation, const Manifest *manifest, BuildRequest request,
                             Build *build, Error *error);

/* Recreates the unpublished fixtures from nothing, as building_run does. A row that the result has
 * already for a fixture is replaced. A file that differs never gets the fixture's path, so checks
 * find it absent. */
MUST_CHECK bool building_recreate(Invocation *invocation, Recreation recreation, Error *error);
