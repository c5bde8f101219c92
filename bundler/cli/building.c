#include "cli/building.h"

#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/path.h"
#include "base/quote.h"
#include "base/text.h"
#include "base/variable.h"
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
                                      building_lock_path(invocation, *manifest), error);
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

const char *building_lock_path(const Invocation *invocation, const Manifest *manifest)
{
    const char *const file = manifest->file;
    const bool is_yaml = string_ends_with(file, ".yaml") || string_ends_with(file, ".yml");
    const int stem = (int)(is_yaml ? (size_t)(strrchr(file, '.') - file) : strlen(file));
    return manifest->options.target
               ? arena_printf(invocation->arena, "%.*s.%s.lock", stem, file, manifest->target)
               : arena_printf(invocation->arena, "%.*s.lock", stem, file);
}

const char *building_lock_command(const Invocation *invocation, const Manifest *manifest)
{
    Strings words = {0};
    STRINGS_ADD(invocation->arena, &words, "fixture", "lock", manifest->file);
    if (manifest->options.target)
        STRINGS_ADD(invocation->arena, &words, "--target", manifest->target);
    return quote_command(invocation->arena, words);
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

static bool read_lock(const Invocation *invocation, const Manifest *manifest, Record *lock,
                      Error *error)
{
    const char *const path = building_lock_path(invocation, manifest);
    if (!file_is_regular(path))
        return FAIL(error, STATUS_UNABLE, "--locked needs %s; make it with: %s", path,
                    building_lock_command(invocation, manifest));
    return record_read(invocation->arena, path, lock, error);
}

/* What differs from a lock, apart from the fixtures that were built. */
static Strings lock_changes(Arena *arena, const Manifest *manifest, const Record *lock,
                            const Record *record)
{
    Strings changes =
        record_general_changes(arena, (RecordSide){lock}, (RecordSide){record, "here"});
    for (size_t i = 0; i < lock->fixtures.count; i++)
        if (!manifest_fixture(manifest, lock->fixtures.items[i]->name))
            LIST_ADD(arena, &changes,
                     arena_printf(arena, "the manifest no longer has the fixture %s",
                                  lock->fixtures.items[i]->name));
    return changes;
}

static Strings fixture_changes(Arena *arena, const Build *build)
{
    Strings changes = {0};
    for (size_t i = 0; i < build->results.count; i++) {
        const FixtureResult *const result = &build->results.items[i];
        if (result->status == OUTPUT_DIFFERS)
            LIST_ADD(arena, &changes,
                     arena_printf(arena, "%s differs: %s", result->fixture->name,
                                  causes_text(arena, result->causes)));
    }
    return changes;
}

static const char *first_lines(Arena *arena, Strings lines)
{
    enum { SHOWN = 10 };
    if (lines.count <= SHOWN)
        return strings_join(arena, lines, "\n");
    const Strings first = {lines.items, SHOWN, SHOWN};
    return arena_printf(arena, "%s\nand %zu more", strings_join(arena, first, "\n"),
                        lines.count - SHOWN);
}

bool building_build_as(Invocation *invocation, const Manifest *manifest, BuildMode mode,
                       Fixtures fixtures, Record *record, Error *error)
{
    Arena *const arena = invocation->arena;
    const bool locked = option_given(invocation, &option_locked);
    Record lock = {0};
    const BuildRequest request = {mode, fixtures, locked ? &lock : NULL, locked};
    Build build = {0};
    if ((locked && !read_lock(invocation, manifest, &lock, error)) ||
        !building_run(invocation, manifest, request, &build, error))
        return false;
    *record = build.record;

    Strings changes = locked ? lock_changes(arena, manifest, &lock, record) : (Strings){0};
    strings_add_all(arena, &changes, fixture_changes(arena, &build));
    if (changes.count == 0)
        return true;
    if (!locked)
        return FAIL(error, STATUS_NO, "%s", first_lines(arena, changes));
    return FAIL(error, STATUS_NO, "the build is not the one in %s\n%s\nif that is meant, run: %s",
                building_lock_path(invocation, manifest), first_lines(arena, changes),
                building_lock_command(invocation, manifest));
}

bool building_build(Invocation *invocation, const Manifest *manifest, Fixtures fixtures,
                    Record *record, Error *error)
{
    return building_build_as(invocation, manifest, BUILD_STALE, fixtures, record, error);
}

bool building_recreate(Invocation *invocation, Recreation recreation, Error *error)
{
    BuildRequest request = {
        .mode = BUILD_FRESH,
        .expected = recreation.record,
        .study = recreation.temporary ? cache_folder(invocation) : NULL,
    };
    const Strings carried = manifest_carried_files(invocation->arena, recreation.manifest);
    for (size_t i = 0; i < carried.count; i++)
        map_add(invocation->arena, &request.carried, carried.items[i], NULL);
    const Fixtures order = recreation.manifest->build_order;
    for (size_t i = 0; i < order.count; i++)
        if (recreation.all || !order.items[i]->publish)
            LIST_ADD(invocation->arena, &request.fixtures, order.items[i]);
    if (request.fixtures.count == 0) {
        report(invocation->reporter, REPORT_NOTE, "no fixture is unpublished, so none is made");
        return true;
    }
    Build build = {0};
    return building_run(invocation, recreation.manifest, request, &build, error);
}
