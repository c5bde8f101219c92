#include "base/path.h"
#include "cli/building.h"
#include "cli/checking.h"
#include "cli/commands.h"
#include "cli/outputs.h"

static const Option option_record = {
    .name = "record",
    .help = "write the expected files of the checks that are named or, with none named, those that "
            "are absent",
};

/* Those that no tag leaves out. */
static Checks checks_to_run(const Invocation *invocation, Checks selected)
{
    const TagFilter tags = checking_tags(invocation);
    Checks checks = {0};
    for (size_t i = 0; i < selected.count; i++)
        if (!tag_filter_excludes(invocation->arena, tags, selected.items[i]))
            LIST_ADD(invocation->arena, &checks, selected.items[i]);
    return checks;
}

static bool choose_recordings(const Invocation *invocation, Checks checks, CheckingRequest *request,
                              Error *error)
{
    Arena *const arena = invocation->arena;
    const bool named = invocation->operands.count > 1;
    if (!option_given(invocation, &option_record))
        return true;
    for (size_t i = 0; i < checks.count; i++) {
        const Strings expected = checks.items[i]->expected;
        for (size_t j = 0; j < expected.count; j++)
            if (named || !file_is_regular(path_join(arena, request->root, expected.items[j])))
                LIST_ADD(arena, &request->record, expected.items[j]);
    }
    strings_sort_unique(&request->record);
    if (request->record.count == 0)
        log_line(invocation->logger, LOG_NOTE, "nothing to record: %s",
                 named ? "no check that is to run has an expected \"file\""
                       : "no expected file is absent; name a check to write its files anew");
    return outputs_check_expected(invocation, request->manifest, request->record, error) ||
           FAIL_WITHIN(error, "--record");
}

/* Chosen checks need only their own fixtures. */
static bool build_for(Invocation *invocation, const CheckingRequest *request, Checks checks,
                      Error *error)
{
    Arena *const arena = invocation->arena;
    const Manifest *const manifest = request->manifest;
    const bool whole = invocation->operands.count == 1 && checks.count == request->checks.count &&
                       !option_given(invocation, &option_shard);
    Record record;
    return building_build(invocation, manifest,
                          whole ? manifest_kept_fixtures(arena, manifest)
                                : manifest_fixtures_for(arena, checks),
                          &record, error);
}

static bool run(Invocation *invocation, Error *error)
{
    const char *const file = invocation->operands.items[0];
    CheckingRequest request = {0};
    if (!building_load_part(invocation, file, option_given(invocation, &option_locked),
                            &request.manifest, error))
        return false;
    request.root = request.manifest->root;
    if (request.manifest->checks.count == 0)
        log_line(invocation->logger, LOG_WARNING, "%s has no checks", file);
    if (!checking_select(invocation, &request, error))
        return false;
    const Checks checks = checks_to_run(invocation, request.checks);
    return choose_recordings(invocation, checks, &request, error) &&
           build_for(invocation, &request, checks, error) &&
           checking_run(invocation, &request, error);
}

const Command command_test = {
    .name = "test",
    .operands = "MANIFEST [CHECK...]",
    .summary = "build, then run the checks",
    .description =
        "Builds what is stale, and then runs the manifest's checks, or those that are named, each "
        "in a sandbox of its own. A check runs on a GPU of its target if there is one, and "
        "otherwise on the CPU device, which executes the same machine code.\n\n"
        "The status is 1 if a check failed, and else 4 if one could not be run here.",
    .example = "fixture test fixtures.yaml\n"
               "fixture test fixtures.yaml --skip gpu --sanitize --keep failed\n"
               "fixture test fixtures.yaml --device cpu --shard 1/2 --junit results.xml",
    .options = OPTIONS(CHECKING_OPTIONS, &option_record, &option_target, &option_locked,
                       &option_shard, BUILDING_OPTIONS, &option_junit, &option_summary),
    .run = run,
};
