#include "cli/imaging.h"

#include "base/quote.h"
#include "base/text.h"
#include "build/image_choice.h"
#include "cli/build_options.h"
#include "cli/trust.h"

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

    return image_choose(invocation->arena, manifest, record, invocation->result.bundle != NULL,
                        name, error);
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

bool imaging_prepare(Invocation *invocation, const Manifest *manifest, const BuildRequest *request,
                     BuildOptions *options, Error *error)
{
    const Record *const record = request->mode == BUILD_FRESH ? request->expected : NULL;
    const bool is_recorded = record && !is_named_by_option(invocation);
    if (!imaging_choose(invocation, manifest, record, error))
        return false;
    ToolchainImage *const image = invocation->image;
    bool used = false;
    if (image && !image_enter(image, is_recorded, manifest, request, options, &used, error))
        return false;
    if (used)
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
    if (toolchain_is_recorded(manifest, options, request))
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
