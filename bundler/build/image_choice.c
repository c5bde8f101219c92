#include "build/image_choice.h"

#include "base/path.h"
#include "base/text.h"
#include "build/recorded.h"
#include "build/session.h"

/* A digest alone does not say where the image is, and the manifest may. A bundle's manifest is a
 * stranger's, so it is not asked for a place on this machine. */
static bool name_from_record(Arena *arena, const char *recorded, ImageName declared, bool bundled,
                             ImageName *name, Error *error)
{
    if (!image_name_parse(arena, recorded, name, error))
        return false;
    if (name->kind != IMAGE_DIGEST || declared.kind == IMAGE_NONE)
        return true;
    if (declared.kind == IMAGE_REGISTRY)
        return image_name_parse(
            arena, registry_reference_pinned(arena, &declared.reference, recorded), name, error);
    if (!bundled)
        *name = declared;
    return true;
}

bool image_choose(Arena *arena, const Manifest *manifest, const Record *record, bool bundled,
                  ImageName *name, Error *error)
{
    ImageName declared = manifest ? manifest->toolchain.image : (ImageName){0};
    if (declared.path && manifest->root)
        declared.path = path_join(arena, manifest->root, declared.path);
    *name = record ? (ImageName){0} : declared;
    return !record || !record->toolchain.image ||
           name_from_record(arena, record->toolchain.image, declared, bundled, name, error);
}

/* The builder may have named one of several installs in the image. */
static const char *recorded_install(const System *system, const Record *record)
{
    AUTO(Arena) arena = {0};
    const char *const location = record->toolchain.location;
    Install install;
    Error ignored;
    return location && install_find_in(&arena, system, location, &install, &ignored) &&
                   install.hipcc
               ? location
               : NULL;
}

bool image_enter(ToolchainImage *image, bool only_if_needed, const Manifest *manifest,
                 const BuildRequest *request, BuildOptions *options, bool *used, Error *error)
{
    *used = false;
    const bool has_recorded = only_if_needed && install_is_recorded(manifest, options, request);
    /* The record identifies only some of a command's tools. */
    if (has_recorded &&
        !(fixtures_any(request->fixtures, fixture_is_command) && image_is_at_hand(image, options)))
        return true;

    if (!options->isolated && !image->request.entered)
        return FAIL(error, STATUS_UNABLE,
                    "--no-sandbox cannot enter the image %s. Run fixture in that container and say "
                    "so with --in-image, or use this machine's install with --image none",
                    image->request.name.text);
    if (!image_open(image, error))
        return only_if_needed &&
               FAIL_WITHIN(error, "this machine's install is not the recorded one");
    if (only_if_needed && !has_recorded)
        log_line(options->logger, LOG_NOTE,
                 "this machine's install is not the recorded one, so the image's is used");
    options->system = image->system;
    options->image = image->reference;
    if (system_is_image(&image->system) && request->expected && (only_if_needed || !options->rocm))
        options->rocm = recorded_install(&image->system, request->expected);
    *used = true;
    return true;
}

bool image_is_at_hand(ToolchainImage *image, const BuildOptions *options)
{
    Error absent;
    return image && !options->rocm && options->isolated && image_open(image, &absent);
}

bool toolchain_is_recorded(const Manifest *manifest, const BuildOptions *options,
                           const BuildRequest *request)
{
    const char *const image = request->expected->toolchain.image;
    const bool is_named =
        image && string_equal(image_digest_of(image), image_digest_of(options->image));
    if (image && fixtures_any(request->fixtures, fixture_is_command))
        return is_named;
    return (is_named && system_is_image(&options->system)) ||
           install_is_recorded(manifest, options, request);
}
