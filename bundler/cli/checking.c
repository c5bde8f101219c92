#include "cli/checking.h"

#include "base/folder.h"
#include "cli/build_options.h"
#include "cli/outputs.h"

#include <inttypes.h>
#include <unistd.h>

const Option option_device = {
    .name = "device",
    .value = "auto|gpu|cpu|none",
    .help = "where checks run: auto, the default, takes a matching GPU and else the CPU; none "
            "skips them",
};

const Option option_only = {
    .name = "only",
    .value = "TAG",
    .help = "run only the checks that have one of these tags; the others are skipped",
    .repeats = true,
};

const Option option_skip = {
    .name = "skip",
    .value = "TAG",
    .help = "skip the checks that have this tag; those that need a GPU have the tag gpu",
    .repeats = true,
};

const Option option_sanitize = {
    .name = "sanitize",
    .help = "have the CPU device look for races, missing waits and uninitialized values",
};

const Option option_keep = {
    .name = "keep",
    .value = "DIR",
    .help = "save the buffers, files and output of each check that fails in DIR/CHECK",
};

const Option option_wrap = {
    .name = "wrap",
    .value = "COMMAND",
    .help = "run each check under this command, such as a simulator or a profiler",
};

const Option option_wrap_output = {
    .name = "wrap-output",
    .value = "DIR",
    .help = "a folder that the wrapping command, and so the checks, may write to",
};

const Option option_memory_limit = {
    .name = "memory-limit",
    .value = "MIB",
    .help = "the memory that each process of a check may take (default 16384; 0 is no limit)",
};

static DeviceChoice chosen_device(const Invocation *invocation)
{
    return device_choice_named(option_value(invocation, &option_device), DEVICE_AUTO);
}

bool checking_is_off(const Invocation *invocation)
{
    return chosen_device(invocation) == DEVICE_NONE;
}

/* One value may also hold several, with commas. */
static Strings given_tags(const Invocation *invocation, const Option *option)
{
    Arena *const arena = invocation->arena;
    const Strings values = option_values(invocation, option);
    Strings tags = {0};
    for (size_t i = 0; i < values.count; i++) {
        const Strings words = strings_split(arena, values.items[i], ", ");
        if (words.count == 0)
            LIST_ADD(arena, &tags, values.items[i]);
        strings_add_all(arena, &tags, words);
    }
    return tags;
}

TagFilter checking_tags(const Invocation *invocation)
{
    return (TagFilter){given_tags(invocation, &option_only), given_tags(invocation, &option_skip)};
}

static bool read_wrapper(const Invocation *invocation, Wrapper *wrapper, Error *error)
{
    const char *const command = option_value(invocation, &option_wrap);
    const char *const output = option_value(invocation, &option_wrap_output);
    if (command)
        return wrapper_parse(invocation->arena, command, output, wrapper, error);
    return !output || FAIL(error, STATUS_INVALID, "--wrap-output needs --wrap");
}

static bool read_options(const Invocation *invocation, const CheckingRequest *request,
                         CheckOptions *options, Error *error)
{
    BuildOptions shared;
    uint64_t mebibytes = CHECK_DEFAULT_MEMORY_MIB;
    if (!building_options(invocation, &shared, error) ||
        !option_number(invocation, &option_memory_limit, 0, UINT32_MAX, &mebibytes, error))
        return false;
    *options = (CheckOptions){
        .manifest = request->manifest,
        .root = request->root,
        .missing = request->missing,
        .remedy = request->remedy,
        .recorded = result_digests(&invocation->result),
        .bundled = invocation->result.bundle != NULL,
        .cache = shared.cache,
        .record = request->record,
        .tags = checking_tags(invocation),
        .sanitize = option_given(invocation, &option_sanitize),
        .device = chosen_device(invocation),
        .rocm = shared.rocm,
        .image = invocation->image,
        .memory_limit = mebibytes << 20,
        .jobs = shared.jobs,
        .isolated = shared.isolated,
        .logger = invocation->logger,
    };
    return read_wrapper(invocation, &options->wrapper, error);
}

bool checking_select(Invocation *invocation, CheckingRequest *request, Error *error)
{
    const Manifest *const manifest = request->manifest;
    const Strings names = {invocation->operands.items + 1, invocation->operands.count - 1};
    Shard shard;
    if (!building_shard(invocation, &shard, error) ||
        !manifest_select_checks(invocation->arena, manifest, names, shard, &request->checks, error))
        return false;
    if (request->checks.count == 0 && shard.count > 0 && manifest->checks.count > 0)
        log_line(invocation->logger, LOG_WARNING,
                 "shard %" PRIu32 "/%" PRIu32 " has no checks: all fall to other shards",
                 shard.number, shard.count);
    const char *const keep = option_value(invocation, &option_keep);
    if (keep && (!*keep || (access(keep, F_OK) == 0 && !folder_exists(keep))))
        return FAIL(error, STATUS_INVALID, "--keep takes a folder, and \"%s\" is none", keep);
    return tag_filter_check(checking_tags(invocation), manifest, invocation->logger, error);
}

typedef struct {
    const Invocation *invocation;
    const Manifest *manifest;
} KeepRule;

static bool may_keep(const void *context, const char **file, Error *error)
{
    const KeepRule *const rule = context;
    return output_check_late(rule->invocation, rule->manifest, file, "a file to keep", error);
}

bool checking_run(Invocation *invocation, const CheckingRequest *request, Error *error)
{
    CheckOptions options;
    CheckResults results;
    if (!read_options(invocation, request, &options, error))
        return false;
    const KeepRule rule = {invocation, request->manifest};
    options.keep = (KeepFolder){option_value(invocation, &option_keep), may_keep, &rule};
    if (!checks_run(invocation->arena, &options, request->checks, &results, error))
        return false;
    result_add_checks(&invocation->result, results);
    return true;
}
