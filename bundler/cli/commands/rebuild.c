#include "base/path.h"
#include "base/text.h"
#include "build/area_causes.h"
#include "build/image_choice.h"
#include "build/lockfile.h"
#include "cli/building.h"
#include "cli/commands.h"
#include "cli/trust.h"
#include "runarea/runarea.h"

static const Option option_all = {
    .name = "all",
    .help = "recreate a bundle's published fixtures too",
};
static const Option option_root = {
    .name = "root",
    .value = "CHECKOUT",
    .help = "the top folder of the repository that a run area's lines ran in",
};

/* An option that was silently ignored could pass for a check that was made. */
static bool refuse_options(const Invocation *invocation, const Option *const *options,
                           const char *subject, Error *error)
{
    for (; *options; options++)
        if (option_given(invocation, *options))
            return FAIL(error, STATUS_INVALID, "--%s does not apply to %s, which is read as %s",
                        (*options)->name, invocation->operands.items[0], subject);
    return true;
}

static bool select_named(const Invocation *invocation, const Manifest *manifest, Fixtures *fixtures,
                         Error *error)
{
    const Strings operands = invocation->operands;
    const Strings names = {operands.items + 1, operands.count - 1, operands.count - 1};
    return manifest_select_fixtures(invocation->arena, manifest, names, (Shard){0}, fixtures,
                                    error);
}

static bool rebuild_bundle(Invocation *invocation, const char *path, Error *error)
{
    if (invocation->operands.count > 1)
        return FAIL(error, STATUS_INVALID,
                    "a bundle is rebuilt whole; leave out \"%s\", or rebuild its unpacked manifest",
                    invocation->operands.items[1]);

    AUTO(Bundle) bundle = {0};
    if (!refuse_options(invocation, OPTIONS(&option_root), "a bundle", error) ||
        !trust_open(invocation, path, OPEN_UNPACKED, &bundle, error))
        return false;
    result_add_bundled(&invocation->result, &bundle);
    Recreation recreation = {
        .record = &bundle.record,
        .all = option_given(invocation, &option_all),
        .temporary = !option_given(invocation, &option_into),
    };
    return trust_load_manifest(invocation, &bundle, &recreation.manifest, error) &&
           building_recreate(invocation, recreation, error);
}

static bool rebuild_manifest(Invocation *invocation, const char *path, Error *error)
{
    const Manifest *manifest = NULL;
    BuildRequest request = {.mode = BUILD_FRESH};
    if (!refuse_options(invocation, OPTIONS(&option_root, &option_into, &option_name, &option_id),
                        "a manifest", error) ||
        !building_load_part(invocation, path, true, &manifest, error) ||
        !select_named(invocation, manifest, &request.fixtures, error))
        return false;

    const char *const lock_path = lockfile_path(invocation->arena, manifest);
    Record lock = {0};
    if (file_is_regular(lock_path)) {
        if (!record_read(invocation->arena, lock_path, &lock, error))
            return false;
        request.expected = &lock;
    }
    Build build = {0};
    if (!building_run(invocation, manifest, request, &build, error))
        return false;
    return result_status(&invocation->result) != STATUS_UNABLE ||
           FAIL(error, STATUS_UNABLE,
                "there is nothing to compare the unpinned fixtures with, as %s %s; to record them, "
                "run: %s",
                lock_path, request.expected ? "does not have them" : "does not exist",
                lockfile_command(invocation->arena, manifest));
}

/* A run area does not say what its toolchain was made of, so this machine's may be the same. Its
 * image is used if that is asked for, or is at hand. */
static bool prepare_area(Invocation *invocation, const RunArea *area, const BuildRequest *request,
                         BuildOptions *options, Error *error)
{
    const bool is_asked_for = option_given(invocation, &option_pull) ||
                              option_given(invocation, &option_image) ||
                              option_given(invocation, &option_in_image);
    if (!building_options(invocation, options, error) ||
        !imaging_choose(invocation, area->manifest, NULL, error))
        return false;
    if (!is_asked_for && !image_is_at_hand(invocation->image, options))
        return true;
    return imaging_prepare(invocation, area->manifest, request, options, error);
}

static bool rebuild_run_area(Invocation *invocation, const char *path, Error *error)
{
    const char *const checkout = option_value(invocation, &option_root);
    if (!checkout)
        return FAIL(error, STATUS_INVALID,
                    "%s is read as a run area; name the repository's checkout with --root", path);

    RunArea area = {0};
    BuildOptions options = {0};
    BuildRequest request = {.mode = BUILD_FRESH};
    if (!refuse_options(invocation, OPTIONS(&option_into, &option_name, &option_id), "a run area",
                        error) ||
        !run_area_load(invocation->arena, path, checkout, option_value(invocation, &option_target),
                       invocation->logger, &area, error) ||
        !select_named(invocation, area.manifest, &request.fixtures, error) ||
        !prepare_area(invocation, &area, &request, &options, error))
        return false;

    Build build = {0};
    const bool done =
        build_run(invocation->arena, area.manifest, &options, &request, &build, error);
    area_causes_apply(invocation->arena, &area, &build);
    result_add_build(&invocation->result, &build);
    const ImageName *const image = &area.manifest->toolchain.image;
    if ((!done || result_status(&invocation->result) == STATUS_NO) &&
        image->kind == IMAGE_REGISTRY && !system_is_image(&options.system))
        imaging_suggest(invocation, "To use the toolchain of the run area's own image",
                        image->text);
    if (!done && error->status == STATUS_UNABLE && area.container_image)
        return FAIL(error, STATUS_UNABLE, "%s\nthe run area was built in the image %s",
                    error->message, area.container_image);
    return done;
}

static bool run(Invocation *invocation, Error *error)
{
    const char *const path = invocation->operands.items[0];
    /* With a key, a file that is too damaged to look like a bundle must still fail as one. */
    if (option_given(invocation, &option_public_key_if_any) || string_equal(path, "-") ||
        bundle_is_one(path))
        return rebuild_bundle(invocation, path, error);
    return run_area_recognise(path) ? rebuild_run_area(invocation, path, error)
                                    : rebuild_manifest(invocation, path, error);
}

const Command command_rebuild = {
    .name = "rebuild",
    .operands = "BUNDLE|MANIFEST|RUN-AREA [FIXTURE...]",
    .summary = "recreate fixtures from nothing, and say why any digest differs",
    .description =
        "Makes fixtures anew, with nothing taken from the cache, and compares their digests with "
        "the recorded ones. A bundle is verified and unpacked, and its unpublished fixtures are "
        "compared with its signed index. A manifest is compared with its lock. A published run "
        "area, an env.json, is built into the checkout and compared with the digests that it "
        "lists; none of its lines is executed.\n\n"
        "This machine's install is used if it is the recorded one, and otherwise the recorded "
        "image, which --pull fetches.\n\n"
        "A mismatch comes with its causes, and the file is kept beside the fixture's path, with "
        ".differs after its name. The same digest from another toolchain is a success.",
    .example = "fixture rebuild gemm.tar.zst --key release.pub --into gemm\n"
               "fixture rebuild manifests/rocblas-gemm.yaml\n"
               "fixture rebuild env.json --root aorta --pull",
    .options = OPTIONS(TRUST_OPTIONS_IF_ANY, &option_into, &option_all, &option_root,
                       &option_target, BUILDING_OPTIONS),
    .run = run,
};
