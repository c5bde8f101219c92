#include "cli/building.h"
#include "cli/checking.h"
#include "cli/commands.h"

/* Chosen checks need only their own fixtures. */
static bool build_for(Invocation *invocation, const CheckingRequest *request, Error *error)
{
    Arena *const arena = invocation->arena;
    const Manifest *const manifest = request->manifest;
    const TagFilter tags = checking_tags(invocation);
    Checks checks = {0};
    for (size_t i = 0; i < request->checks.count; i++)
        if (!tag_filter_excludes(arena, tags, request->checks.items[i]))
            LIST_ADD(arena, &checks, request->checks.items[i]);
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
    return checking_select(invocation, &request, error) && build_for(invocation, &request, error) &&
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
               "fixture test fixtures.yaml --device cpu --shard 1/2 --junit results.xml",
    .options = OPTIONS(CHECKING_OPTIONS, &option_target, &option_locked, &option_shard,
                       BUILDING_OPTIONS, &option_junit, &option_summary),
    .run = run,
};
