#include "cli/building.h"
#include "cli/commands.h"

static const Option option_check = {
    .name = "check",
    .help = "build twice from nothing, and fail if the two differ",
};

static bool run(Invocation *invocation, Error *error)
{
    const Strings operands = invocation->operands;
    const Strings names = {operands.items + 1, operands.count - 1, operands.count - 1};
    const BuildMode mode = option_given(invocation, &option_check) ? BUILD_TWICE : BUILD_STALE;
    const Manifest *manifest = NULL;
    Shard shard = {0};
    Fixtures fixtures = {0};
    Record record = {0};
    return building_shard(invocation, &shard, error) &&
           building_load_part(invocation, operands.items[0],
                              option_given(invocation, &option_locked), &manifest, error) &&
           manifest_select_fixtures(invocation->arena, manifest, names, shard, &fixtures, error) &&
           building_build_as(invocation, manifest, mode, fixtures, &record, error);
}

const Command command_build = {
    .name = "build",
    .operands = "MANIFEST [FIXTURE...]",
    .summary = "build the fixtures that are stale",
    .description =
        "Builds all fixtures, or the named ones and those that they need, and says why each had to "
        "be built. A compiler sees only the declared files, at a fixed path, so the bytes are the "
        "same in any checkout.\n\n"
        "A file gets a fixture's path only once it is whole and has the digest that the manifest "
        "or the lock expects. One that differs is kept beside that path, with .differs after its "
        "name.",
    .example = "fixture build manifests/rocblas-gemm.yaml\n"
               "fixture build manifests/rocblas-gemm.yaml --shard 1/3 --cache shard-1",
    .options =
        OPTIONS(&option_locked, &option_check, &option_shard, &option_target, BUILDING_OPTIONS),
    .run = run,
};
