#include "cli/build_options.h"

#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "base/variable.h"

enum { JOBS_LIMIT = 1024 };

const Option option_target = {
    .name = "target",
    .value = "TARGET",
    .help =
        "use this target, such as gfx942, in place of the manifest's; of a bundle's, keep this one",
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

const char *building_cache(const Invocation *invocation)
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
        .cache = building_cache(invocation),
        .jobs = (unsigned)jobs,
        .isolated = !option_given(invocation, &option_no_sandbox),
        .logger = invocation->logger,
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
