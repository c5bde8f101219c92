#include "cli/building.h"

#include "base/interrupt.h"
#include "base/text.h"
#include "build/lockfile.h"
#include "bundle/bundle.h"
#include "cli/outputs.h"
#include "runarea/runarea.h"

static bool load(Invocation *invocation, const char *path, ManifestOptions options,
                 const Manifest **manifest, Error *error)
{
    options.allowed_env = option_values(invocation, &option_allow_env);
    if (manifest_load(invocation->arena, path, &options, manifest, error))
        return outputs_spare_manifest(invocation, *manifest,
                                      lockfile_path(invocation->arena, *manifest), error);
    if (string_ends_with(path, ".lock") && file_is_regular(path))
        return FAIL(error, STATUS_INVALID, "%s is a lock; name the manifest beside it", path);
    if (bundle_is_one(path))
        return FAIL(error, STATUS_INVALID,
                    "%s is a bundle, not a manifest; `fixture verify` reruns its checks, and "
                    "`fixture rebuild` builds it again",
                    path);
    return file_is_regular(path) && run_area_recognise(path) &&
           FAIL(error, STATUS_INVALID,
                "%s is a run area; `fixture rebuild` builds it, and `fixture import` makes a "
                "manifest of it",
                path);
}

bool building_load(Invocation *invocation, const char *path, const Manifest **manifest,
                   Error *error)
{
    const ManifestOptions options = {.target = option_value(invocation, &option_target)};
    return load(invocation, path, options, manifest, error);
}

bool building_load_part(Invocation *invocation, const char *path, bool against_lock,
                        const Manifest **manifest, Error *error)
{
    if (!building_load(invocation, path, manifest, error))
        return false;
    const Manifest *const alone = *manifest;
    if (!against_lock || !alone->options.target ||
        !strings_contain(alone->listed_targets, alone->target) ||
        file_is_regular(lockfile_path(invocation->arena, alone)))
        return true;
    return load(invocation, path, (ManifestOptions){.only_target = alone->target}, manifest, error);
}

bool building_prepare(Invocation *invocation, const Manifest *manifest, const BuildRequest *request,
                      BuildOptions *options, Error *error)
{
    return building_options(invocation, options, error) &&
           outputs_check_fixtures(invocation, manifest, error) &&
           imaging_prepare(invocation, manifest, request, options, error);
}

bool building_run(Invocation *invocation, const Manifest *manifest, BuildRequest request,
                  Build *build, Error *error)
{
    BuildOptions options = {0};
    if (!building_prepare(invocation, manifest, &request, &options, error))
        return false;
    const bool done = build_run(invocation->arena, manifest, &options, &request, build, error);
    result_add_build(&invocation->result, build);
    if (request.expected && (!done || result_status(&invocation->result) == STATUS_NO) &&
        !interrupt_is_pending())
        imaging_advise(invocation, manifest, &request, &options);
    return done;
}

bool building_build_as(Invocation *invocation, const Manifest *manifest, BuildMode mode,
                       Fixtures fixtures, Record *record, Error *error)
{
    Arena *const arena = invocation->arena;
    const bool locked = option_given(invocation, &option_locked);
    Record lock = {0};
    const BuildRequest request = {mode, fixtures, locked ? &lock : NULL, locked};
    Build build = {0};
    if ((locked && !lockfile_read(arena, manifest, &lock, error)) ||
        !building_run(invocation, manifest, request, &build, error))
        return false;
    *record = build.record;
    return build_confirm(arena, manifest, request.expected, &build, error);
}

bool building_build(Invocation *invocation, const Manifest *manifest, Fixtures fixtures,
                    Record *record, Error *error)
{
    return building_build_as(invocation, manifest, BUILD_STALE, fixtures, record, error);
}

bool building_recreate(Invocation *invocation, Recreation recreation, Error *error)
{
    const BuildRequest request =
        recreation_request(invocation->arena, recreation, building_cache(invocation));
    if (request.fixtures.count == 0) {
        log_line(invocation->logger, LOG_NOTE, "no fixture is unpublished, so none is made");
        return true;
    }
    Build build = {0};
    return building_run(invocation, recreation.manifest, request, &build, error);
}
