#include "base/path.h"
#include "base/text.h"
#include "build/lockfile.h"
#include "cli/building.h"
#include "cli/commands.h"
#include "cli/outputs.h"

/* A checkout may be a stranger's, so its link is followed out of the root only to a lock. */
static bool check_link(Arena *arena, const Manifest *manifest, const char *lock, Error *error)
{
    const char *const followed = path_follow(arena, lock);
    const char *folder = NULL;
    return string_equal(followed, lock) || file_kind(lock) == FILE_LOCK ||
           (!file_is_regular(lock) &&
            path_resolve(arena, path_parent(arena, followed), &folder, error) &&
            path_is_within(folder, manifest->root)) ||
           FAIL(error, STATUS_INVALID, "%s is a link to %s, which is no lock; remove the link",
                lock, followed);
}

/* A manifest keeps clear of x.lock by itself, but cannot know every x.TARGET.lock. */
static bool claim_lock(Invocation *invocation, const Manifest *manifest, const char **path,
                       Error *error)
{
    const NamedFile lock = {*path, "the lock"};
    if (!manifest_check_apart(invocation, manifest, lock, error))
        return FAIL_WITHIN(error, "the lock would overwrite %s", lock.path);
    return check_link(invocation->arena, manifest, lock.path, error) &&
           output_claim(invocation, path, lock.role, FILE_LOCK, error);
}

static bool run(Invocation *invocation, Error *error)
{
    const Manifest *manifest = NULL;
    if (!building_load(invocation, invocation->operands.items[0], &manifest, error))
        return false;

    const char *const path = lockfile_path(invocation->arena, manifest);
    const char *file = path;
    Record record = {0};
    if (!claim_lock(invocation, manifest, &file, error) ||
        !building_build(invocation, manifest, manifest->build_order, &record, error) ||
        !record_write(&record, file, error))
        return false;
    json_set_text(invocation->result.details, "lock", path);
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
