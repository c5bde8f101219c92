#include "base/path.h"
#include "base/text.h"
#include "cli/building.h"
#include "cli/commands.h"

/* A manifest keeps clear of x.lock by itself, but cannot know every x.TARGET.lock. */
static bool check_name_is_free(Arena *arena, const Manifest *manifest, const char *lock,
                               Error *error)
{
    const char *const path = path_normalize(
        arena, path_join(arena, path_parent(arena, manifest->path), path_name(lock)));
    bool taken = map_has(&manifest->mentions, path);
    for (size_t i = 0; i < manifest->fixtures.count; i++)
        taken |= string_equal(manifest->fixtures.items[i]->path, path);
    return !taken ||
           FAIL(error, STATUS_INVALID,
                "the lock would overwrite %s, which the manifest names; rename one of them", path);
}

static bool run(Invocation *invocation, Error *error)
{
    const Manifest *manifest = NULL;
    if (!building_load(invocation, invocation->operands.items[0], &manifest, error))
        return false;

    const char *const path = building_lock_path(invocation, manifest);
    Record record = {0};
    if (!check_name_is_free(invocation->arena, manifest, path, error) ||
        !building_build(invocation, manifest, manifest->build_order, &record, error) ||
        !record_write(&record, path, error))
        return false;
    json_set_text(invocation->result, "lock", path);
    say(invocation, "wrote %s\n", path);
    return true;
}

const Command command_lock = {
    .name = "lock",
    .operands = "MANIFEST",
    .summary = "build, and record what was built from what",
    .description =
        "Builds all fixtures and writes their record beside the manifest: x.yaml gives x.lock, or "
        "x.TARGET.lock under --target. It has each fixture's digest, command and inputs, and the "
        "toolchain by the files that were really used.\n\n"
        "Commit it. build --locked then fails on any difference from it, and rebuild names the "
        "cause of a digest that differs.",
    .example = "fixture lock manifests/rocblas-gemm.yaml",
    .options = OPTIONS(&option_target, BUILDING_OPTIONS),
    .run = run,
};
