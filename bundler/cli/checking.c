#include "cli/checking.h"

#include "base/quote.h"
#include "base/text.h"
#include "cli/building.h"
#include "cli/results/results.h"

#include <inttypes.h>
#include <math.h>

enum { DEFAULT_MEMORY_MIB = 16 * 1024 };

const Option option_device = {
    .name = "device",
    .value = "auto|gpu|cpu|none",
    .help = "where checks run: auto, the default, takes a matching GPU and else the CPU; none "
            "skips them",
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
    for (DeviceChoice choice = DEVICE_AUTO; choice <= DEVICE_NONE; choice++)
        if (string_equal(option_value(invocation, &option_device), device_choice_name(choice)))
            return choice;
    return DEVICE_AUTO;
}

bool checking_is_off(const Invocation *invocation)
{
    return chosen_device(invocation) == DEVICE_NONE;
}

static bool read_wrapper(const Invocation *invocation, Wrapper *wrapper, Error *error)
{
    const char *const command = option_value(invocation, &option_wrap);
    const char *const output = option_value(invocation, &option_wrap_output);
    if (command)
        return wrapper_parse(invocation->arena, command, output, wrapper, error);
    return !output || FAIL(error, STATUS_INVALID, "--wrap-output needs --wrap");
}

/* The checks are held to the very digests that the result gives. */
static Map recorded_digests(Arena *arena, const json_t *result)
{
    Map recorded = {0};
    const Rows rows = result_rows(arena, result, "fixtures");
    for (size_t i = 0; i < rows.count; i++) {
        const json_t *const row = rows.items[i];
        const char *const key = row_has_status(row, "differs") ? "expected_sha256" : "sha256";
        Digest *const digest = ARENA_NEW(arena, Digest, 1);
        if (digest_parse(row_text(row, key), digest))
            map_add(arena, &recorded, row_text(row, "name"), digest);
    }
    return recorded;
}

static bool read_options(const Invocation *invocation, const CheckingRequest *request,
                         CheckOptions *options, Error *error)
{
    BuildOptions shared;
    uint64_t mebibytes = DEFAULT_MEMORY_MIB;
    if (!building_options(invocation, &shared, error) ||
        !option_number(invocation, &option_memory_limit, 0, UINT32_MAX, &mebibytes, error))
        return false;
    const bool is_bundle = json_object_get(invocation->result, "bundle") != NULL;
    *options = (CheckOptions){
        .manifest = request->manifest,
        .root = request->root,
        .missing = request->missing,
        .remedy = request->remedy,
        .recorded = recorded_digests(invocation->arena, invocation->result),
        .cache = shared.isolated && !is_bundle ? shared.cache : NULL,
        .device = chosen_device(invocation),
        .rocm = shared.rocm,
        .memory_limit = mebibytes << 20,
        .jobs = shared.jobs,
        .isolated = shared.isolated,
        .reporter = invocation->reporter,
    };
    if (invocation->image && !invocation->image->request.entered && shared.isolated)
        options->image = invocation->image;
    return read_wrapper(invocation, &options->wrapper, error);
}

static void add_row(Invocation *invocation, const CheckResult *result)
{
    json_t *const row = json_add_row(invocation->result, "checks");
    json_set_text(row, "name", result->check->name);
    json_set_text(row, "kind", check_kind_name(result->check->kind));
    json_set_text(row, "status", check_status_name(result->status));
    if (result->status == CHECK_FAILED || result->status == CHECK_NOT_RUN) {
        json_set_text(row, "reason", reason_name(result->reason));
        invocation_conclude(invocation, result->status == CHECK_FAILED ? STATUS_NO : STATUS_UNABLE);
    }
    json_set_text(row, "message", result->message);
    json_set_text(row, "device", device_choice_name(result->device));
    json_set_text(row, "target", result->target);
    json_set_text(row, "image", result->image);
    if (result->simulated)
        json_object_set_new(row, "simulated", json_true());
    if (result->counted)
        json_set_count(row, "dispatches", result->dispatches);
    else
        json_object_set_new(row, "dispatches", json_null());
    json_object_set_new(row, "unchecked", json_texts(result->unchecked));
    if (result->refused.count > 0)
        json_object_set_new(row, "refused", json_texts(result->refused));
    json_t *const files = allocated(json_object());
    for (size_t i = 0; i < result->files.count; i++)
        json_set_text(files, quote_utf8(invocation->arena, result->files.items[i].path),
                      digest_text(result->files.items[i].digest).hex);
    json_object_set_new(row, "files", files);
    if (result->status != CHECK_SKIPPED)
        json_object_set_new(row, "seconds", json_real(round(result->seconds * 1000) / 1000));
    json_set_text(row, "stdout", result->out);
    json_set_text(row, "stderr", result->err);
}

bool checking_run(Invocation *invocation, const CheckingRequest *request, Error *error)
{
    Arena *const arena = invocation->arena;
    CheckOptions options;
    Shard shard;
    Checks checks;
    CheckResults results;
    if (!read_options(invocation, request, &options, error) ||
        !building_shard(invocation, &shard, error) ||
        !manifest_select_checks(arena, request->manifest, request->wanted, shard, &checks, error) ||
        !checks_run(arena, &options, checks, &results, error))
        return false;
    if (checks.count == 0 && shard.count > 0 && request->manifest->checks.count > 0)
        report(invocation->reporter, REPORT_WARNING,
               "shard %" PRIu32 "/%" PRIu32 " has no checks: all fall to other shards",
               shard.number, shard.count);
    json_object_set_new(invocation->result, "checks", json_array());
    for (size_t i = 0; i < results.count; i++)
        add_row(invocation, &results.items[i]);
    return true;
}

bool checking_run_in(const Invocation *invocation, const Manifest *manifest, const Record *record,
                     const BuildOptions *build, Checks checks, CheckResults *results, Error *error)
{
    CheckOptions options = {
        .manifest = manifest,
        .root = manifest->root,
        .device = DEVICE_CPU,
        .rocm = build->rocm,
        .system = &build->system,
        .memory_limit = (uint64_t)DEFAULT_MEMORY_MIB << 20,
        .jobs = build->jobs,
        .isolated = true,
        .reporter = invocation->reporter,
    };
    for (size_t i = 0; i < record->fixtures.count; i++)
        map_add(invocation->arena, &options.recorded, record->fixtures.items[i]->name,
                &record->fixtures.items[i]->content.digest);
    return checks_run(invocation->arena, &options, checks, results, error);
}
