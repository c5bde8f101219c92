#include "base/text.h"
#include "check/image_capture.h"
#include "cli/building.h"
#include "cli/commands.h"

static const Option option_destination = {
    .name = "output",
    .letter = 'o',
    .value = "REF",
    .help = "write the image here: oci:DIR[:TAG], or a registry's reference",
    .required = true,
};

static void conclude(Invocation *invocation, const ImageName *destination,
                     const WrittenImage *written)
{
    Arena *const arena = invocation->arena;
    const char *const digest = oci_digest(arena, written->manifest.digest);
    const char *const reference =
        destination->kind == IMAGE_REGISTRY
            ? registry_reference_pinned(arena, &destination->reference, digest)
            : destination->text;
    json_t *const json =
        allocated(json_pack("{so ss}", "reference", json_text(reference), "digest", digest));
    json_set_count(json, "size", written->layer.size);
    json_set_count(json, "unpacked_size", written->unpacked_size);
    json_set_count(json, "files", written->files);
    json_object_set_new(invocation->result.details, "image", json);
    log_line(invocation->logger, LOG_NOTE,
             "the image reproduces every fixture; it has %s, %s, and %s compressed",
             count_text(arena, written->files, "file"), size_text(arena, written->unpacked_size),
             size_text(arena, written->layer.size));
    say(invocation, "%s\n", destination->kind == IMAGE_REGISTRY ? reference : digest);
}

static bool run(Invocation *invocation, Error *error)
{
    CaptureRequest request = {0};
    if (!image_name_parse(invocation->arena, option_value(invocation, &option_destination),
                          &request.destination, error) ||
        !image_check_destination(&request.destination, error) ||
        !building_load(invocation, invocation->operands.items[0], &request.manifest, error) ||
        !building_prepare(invocation, request.manifest, &(BuildRequest){0}, &request.options,
                          error))
        return false;
    json_object_del(invocation->result.details, "image");

    Captured captured = {0};
    const bool done = transferring_registry_options(invocation, &request.registry, error) &&
                      image_capture(invocation->arena, &request, &captured, error);
    if (captured.build)
        result_add_build(&invocation->result, captured.build);
    if (done)
        conclude(invocation, &request.destination, &captured.image);
    return done;
}

const Command command_capture = {
    .name = "capture",
    .operands = "MANIFEST",
    .summary = "write a small image of the toolchain that a manifest uses",
    .description =
        "Builds every fixture and runs every check's program on the CPU device, and watches which "
        "files of the system they use. Those files and the HIP runtime become an OCI image of one "
        "layer. It is written only once every fixture has been reproduced from it, and the checks "
        "have passed in it. The same files always give the same digest, which is printed.\n\n"
        "The files come from this machine, or from the image that the manifest or --image names.",
    .example = "fixture capture fixtures.yaml -o oci:toolchain\n"
               "fixture capture fixtures.yaml -o registry.example.com/team/toolchain:v1",
    .options = OPTIONS(&option_destination, &option_target, &option_rocm, &option_cache,
                       &option_jobs, &option_allow_env, IMAGING_OPTIONS),
    .shows_own_result = true,
    .run = run,
};
