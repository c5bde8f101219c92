#include "cli/imaging.h"

#include "base/path.h"
#include "base/quote.h"
#include "base/text.h"
#include "build/recorded.h"
#include "cli/building.h"
#include "cli/trust.h"
#include "rocm/install.h"

#include <string.h>

const Option option_image = {
    .name = "image",
    .value = "REF",
    .help = "take the toolchain from this image: a registry's reference, oci:DIR[:TAG], "
            "docker-archive:FILE, rootfs:DIR, or none for this machine's own",
};
const Option option_in_image = {
    .name = "in-image",
    .value = "REF",
    .help = "this process runs in that image already, so use the files here and record REF",
};
const Option option_pull = {
    .name = "pull",
    .help = "fetch the image from its registry if the cache lacks it, and look its tag up again",
};

/* This same command line, without some options and with more words. */
static const char *command_with(const Invocation *invocation, const Option *const *without,
                                Strings more)
{
    Arena *const arena = invocation->arena;
    Strings words = {0};
    STRINGS_ADD(arena, &words, "fixture", invocation->command->name);
    strings_add_all(arena, &words, invocation->operands);
    for (const Option *const *option = invocation->command->options; *option; option++) {
        const Option *const *dropped = without;
        while (*dropped && *dropped != *option)
            dropped++;
        if (!*dropped)
            arguments_add_given(invocation, OPTIONS(*option), &words);
    }
    strings_add_all(arena, &words, more);
    return quote_command(arena, words);
}

static bool is_named_by_option(const Invocation *invocation)
{
    return option_given(invocation, &option_image) || option_given(invocation, &option_in_image);
}

/* A digest alone does not say where the image is, and the manifest may. A bundle's manifest is a
 * stranger's, so it is not asked for a place on this machine. */
static bool name_from_record(const Invocation *invocation, ImageName declared, const char *recorded,
                             ImageName *name, Error *error)
{
    Arena *const arena = invocation->arena;
    if (!image_name_parse(arena, recorded, name, error))
        return false;
    if (name->kind != IMAGE_DIGEST || declared.kind == IMAGE_NONE)
        return true;
    if (declared.kind == IMAGE_REGISTRY)
        return image_name_parse(
            arena, registry_reference_pinned(arena, &declared.reference, recorded), name, error);
    if (!invocation->result.bundle)
        *name = declared;
    return true;
}

static bool choose_name(const Invocation *invocation, const Manifest *manifest,
                        const Record *record, ImageName *name, Error *error)
{
    const char *const named = option_value(invocation, &option_image);
    const char *const entered = option_value(invocation, &option_in_image);
    if (named && entered)
        return FAIL(error, STATUS_INVALID, "--image and --in-image exclude each other");
    if (named || entered)
        return image_name_parse(invocation->arena, named ? named : entered, name, error) ||
               FAIL_WITHIN(error, named ? "--image" : "--in-image");

    ImageName declared = manifest ? manifest->toolchain.image : (ImageName){0};
    if (declared.path && manifest->root)
        declared.path = path_join(invocation->arena, manifest->root, declared.path);
    *name = record ? (ImageName){0} : declared;
    return !record || !record->toolchain.image ||
           name_from_record(invocation, declared, record->toolchain.image, name, error);
}

bool imaging_choose(Invocation *invocation, const Manifest *manifest, const Record *record,
                    Error *error)
{
    BuildOptions options;
    Strings pull = {0};
    LIST_ADD(invocation->arena, &pull, "--pull");
    ImageRequest request = {
        .entered = option_given(invocation, &option_in_image),
        .pull = option_given(invocation, &option_pull),
        .pull_command = command_with(invocation, OPTIONS(&option_pull), pull),
    };
    if (invocation->image)
        return true;
    if (!choose_name(invocation, manifest, record, &request.name, error) ||
        !building_options(invocation, &options, error) ||
        !transferring_registry_options(invocation, &request.registry, error))
        return false;
    request.cache = options.cache;
    if (request.name.kind != IMAGE_NONE) {
        invocation->image = ARENA_NEW(invocation->arena, ToolchainImage, 1);
        *invocation->image = (ToolchainImage){request, PTHREAD_MUTEX_INITIALIZER};
    }
    return true;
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

bool imaging_prepare(Invocation *invocation, const Manifest *manifest, const BuildRequest *request,
                     BuildOptions *options, Error *error)
{
    const Record *const record = request->mode == BUILD_FRESH ? request->expected : NULL;
    const bool is_recorded = record && !is_named_by_option(invocation);
    if (!imaging_choose(invocation, manifest, record, error))
        return false;
    ToolchainImage *const image = invocation->image;
    if (!image || (is_recorded && install_is_recorded(manifest, options, request)))
        return true;

    if (!options->isolated && !image->request.entered)
        return FAIL(error, STATUS_UNABLE,
                    "--no-sandbox cannot enter the image %s. Run fixture in that container and say "
                    "so with --in-image, or use this machine's install with --image none",
                    image->request.name.text);
    if (!image_open(image, error))
        return is_recorded && FAIL_WITHIN(error, "this machine's install is not the recorded one");
    if (is_recorded)
        report(invocation->reporter, REPORT_NOTE,
               "this machine's install is not the recorded one, so the image's is used");
    options->system = image->system;
    options->image = image->reference;
    if (system_is_image(&image->system) && request->expected && (is_recorded || !options->rocm))
        options->rocm = recorded_install(&image->system, request->expected);
    json_set_text(invocation->result.details, "image", image->reference);
    return true;
}

void imaging_suggest(Invocation *invocation, const char *why, const char *image)
{
    Arena *const arena = invocation->arena;
    Strings words = {0};
    STRINGS_ADD(arena, &words, "--image", image);
    if (!string_starts_with(image, "oci:"))
        LIST_ADD(arena, &words, "--pull");
    /* The folder of --into now holds the files that differ. */
    const char *const command =
        command_with(invocation,
                     OPTIONS(&option_image, &option_in_image, &option_pull, &option_rocm,
                             &option_no_sandbox, &option_into),
                     words);
    result_suggest(&invocation->result, why, command);
}

void imaging_advise(Invocation *invocation, const Manifest *manifest, const BuildRequest *request,
                    const BuildOptions *options)
{
    const char *const image = request->expected->toolchain.image;
    const bool was_used = image && system_is_image(&options->system) &&
                          string_equal(image_digest_of(image), image_digest_of(options->image));
    if (was_used || install_is_recorded(manifest, options, request))
        return;
    if (!image)
        imaging_suggest(invocation,
                        "This is not the recorded toolchain, and the record names no image. With "
                        "one that its builder wrote with `fixture capture`, as REF",
                        "REF");
    else if (strchr(image, '@'))
        imaging_suggest(invocation, "This is not the recorded toolchain. To use that one", image);
    else
        imaging_suggest(invocation,
                        arena_printf(invocation->arena,
                                     "This is not the recorded toolchain. With a copy of the image "
                                     "%s in DIR",
                                     image),
                        "oci:DIR");
}
