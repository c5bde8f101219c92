#include "cli/building.h"
#include "cli/checking.h"
#include "cli/commands.h"

/* Chosen checks need only their own fixtures. */
static bool build_for(Invocation *invocation, const CheckingRequest *request, Error *error)
{
    const Manifest *const manifest = request->manifest;
    Shard shard;
    Checks checks;
    Record record;
    if (!building_shard(invocation, &shard, error) ||
        !manifest_select_checks(invocation->arena, manifest, request->wanted, shard, &checks,
                                error))
        return false;
    const bool whole = request->wanted.count == 0 && !option_given(invocation, &option_shard);
    return building_build(invocation, manifest,
                          whole ? manifest->build_order
                                : manifest_fixtures_for(invocation->arena, checks),
                          &record, error);
}

static bool run(Invocation *invocation, Error *error)
{
    const Strings operands = invocation->operands;
    CheckingRequest request = {0};
    if (!building_load(invocation, operands.items[0], &request.manifest, error))
        return false;
    request.root = request.manifest->root;
    strings_add_array(invocation->arena, &request.wanted, operands.items + 1, operands.count - 1);
    if (request.manifest->checks.count == 0)
        log_line(invocation->logger, LOG_WARNING, "%s has no checks", operands.items[0]);
    return build_for(invocation, &request, error) && checking_run(invocation, &request, error);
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
