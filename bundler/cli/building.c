#include "cli/building.h"

#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/quote.h"
#include "base/text.h"
#include "base/variable.h"
#include "build/lockfile.h"
#include "bundle/bundle.h"
#include "cli/outputs.h"
#include "runarea/runarea.h"

#include <string.h>

enum { JOBS_LIMIT = 1024 };

const Option option_target = {
    .name = "target",
    .value = "TARGET",
    .help = "use this target, such as gfx942, in place of the manifest's",
};
const Option option_rocm = {
    .name = "rocm",
    .value = "DIR",
    .help = "the ROCm install; otherwise ROCM_PATH, ROCM_HOME, /opt/rocm or the hipcc on PATH",
};
const Option option_cache = {
    .name = "cache",
    .value = "DIR",
    .help = "the cache's folder; otherwise FIXTURE_CACHE, or fixture in the XDG cache",
};
const Option option_jobs = {
    .name = "jobs",
    .letter = 'j',
    .value = "N",
    .help = "work on N things at once; otherwise on one for each processor",
};
const Option option_no_sandbox = {
    .name = "no-sandbox",
    .help = "run without isolation or cache, where the system refuses namespaces",
};
const Option option_allow_env = {
    .name = "allow-env",
    .value = "VAR",
    .help = "let the manifest read files from the folder that this variable names",
    .repeats = true,
};
const Option option_shard = {
    .name = "shard",
    .value = "I/N",
    .help = "do part I of N, counted from 1; every machine splits the work alike",
};
const Option option_locked = {
    .name = "locked",
    .help = "fail on any difference from the manifest's lock",
};

static const char *cache_folder(const Invocation *invocation)
{
    const char *const given = option_value(invocation, &option_cache);
    const char *const named = given ? given : variable_value("FIXTURE_CACHE");
    const char *const caches = variable_value("XDG_CACHE_HOME");
    const char *const home = variable_value("HOME");
    if (named)
        return named;
    if (caches && caches[0] == '/')
        return path_join(invocation->arena, caches, "fixture");
    return home ? path_join(invocation->arena, home, ".cache/fixture") : NULL;
}

bool building_options(const Invocation *invocation, BuildOptions *options, Error *error)
{
    uint64_t jobs = processor_count();
    if (!option_number(invocation, &option_jobs, 1, JOBS_LIMIT, &jobs, error))
        return false;
    *options = (BuildOptions){
        .rocm = option_value(invocation, &option_rocm),
        .cache = cache_folder(invocation),
        .jobs = (unsigned)jobs,
        .isolated = !option_given(invocation, &option_no_sandbox),
        .reporter = invocation->reporter,
    };
    return !string_equal(options->cache, "") ||
           FAIL(error, STATUS_INVALID, "--cache needs a folder's name, and this one is empty");
}

bool building_shard(const Invocation *invocation, Shard *shard, Error *error)
{
    const char *const text = option_value(invocation, &option_shard);
    *shard = (Shard){0};
    return !text || shard_parse(text, shard, error);
}

bool building_load(Invocation *invocation, const char *path, const Manifest **manifest,
                   Error *error)
{
    const ManifestOptions options = {
        .target = option_value(invocation, &option_target),
        .allowed_env = option_values(invocation, &option_allow_env),
    };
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
        recreation_request(invocation->arena, recreation, cache_folder(invocation));
    if (request.fixtures.count == 0) {
        report(invocation->reporter, REPORT_NOTE, "no fixture is unpublished, so none is made");
        return true;
    }
    Build build = {0};
    return building_run(invocation, recreation.manifest, request, &build, error);
}
