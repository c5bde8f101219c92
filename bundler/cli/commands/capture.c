#include "build/capture.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/building.h"
#include "cli/checking.h"
#include "cli/commands.h"
#include "image/publish.h"

static const Option option_destination = {
    .name = "output",
    .letter = 'o',
    .value = "REF",
    .help = "write the image here: oci:DIR[:TAG], or a registry's reference",
    .required = true,
};

/* One build of every fixture, and one run of every program that a check names, in one system. */
typedef struct {
    BuildOptions options;
    const Record *expected;
    Build build;
    CheckResults checks;
} Pass;

static bool run_pass(Invocation *invocation, const Manifest *manifest, Pass *pass, Error *error)
{
    Arena *const arena = invocation->arena;
    const BuildRequest request = {BUILD_FRESH, manifest->build_order, pass->expected};
    const bool built = build_run(arena, manifest, &pass->options, &request, &pass->build, error);
    bool differs = false;
    for (size_t i = 0; i < pass->build.results.count; i++)
        differs |= pass->build.results.items[i].status == OUTPUT_DIFFERS;
    if (!built || differs || pass->expected)
        result_add_build(&invocation->result, &pass->build);
    if (!built || differs)
        return built && FAIL(error, STATUS_NO, "a fixture does not have the expected digest");

    Checks programs = {0};
    for (size_t i = 0; i < manifest->checks.count; i++)
        if (manifest->checks.items[i]->kind == CHECK_RUN)
            LIST_ADD(arena, &programs, manifest->checks.items[i]);
    return checking_run_in(invocation, manifest, &pass->build.record, &pass->options, programs,
                           &pass->checks, error);
}

static bool compare_checks(const Invocation *invocation, const Pass *first, const Pass *second,
                           Error *error)
{
    for (size_t i = 0; i < first->checks.count && i < second->checks.count; i++) {
        const CheckResult *const was = &first->checks.items[i];
        const CheckResult *const is = &second->checks.items[i];
        if (was->status != CHECK_PASSED)
            report(invocation->reporter, REPORT_WARNING,
                   "the image may lack what the check %s needs, since it does not pass on the CPU "
                   "device: %s",
                   was->check->name, was->message);
        else if (is->status != CHECK_PASSED)
            return FAIL(error, STATUS_NO, "the check %s no longer passes: %s", is->check->name,
                        is->message);
    }
    return true;
}

/* As a stranger would use it: unpacked anew, and with its own variables alone. */
static bool prove(Invocation *invocation, const Manifest *manifest, const Pass *first,
                  const WrittenImage *written, const char *scratch, Error *error)
{
    const ImageRequest request = {
        .name = {IMAGE_LAYOUT, "that was captured", .path = written->folder},
        .cache = scratch,
        .registry.reporter = invocation->reporter,
    };
    AUTO(ToolchainImage) image = {request, PTHREAD_MUTEX_INITIALIZER};
    if (!image_open(&image, error))
        return false;
    Pass second = {first->options, &first->build.record};
    second.options.system = image.system;
    second.options.rocm = NULL;
    return (run_pass(invocation, manifest, &second, error) &&
            compare_checks(invocation, first, &second, error)) ||
           FAIL_WITHIN(error, "nothing was written, since in the captured image");
}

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
    report(invocation->reporter, REPORT_NOTE,
           "the image reproduces every fixture; it has %s, %s, and %s compressed",
           count_text(arena, written->files, "file"), size_text(arena, written->unpacked_size),
           size_text(arena, written->layer.size));
    say(invocation, "%s\n", destination->kind == IMAGE_REGISTRY ? reference : digest);
}

static bool capture(Invocation *invocation, const Manifest *manifest, Pass *first,
                    const ImageName *destination, Error *error)
{
    Arena *const arena = invocation->arena;
    AUTO(Scratch) scratch = {0};
    RegistryOptions registry;
    ImageContents contents;
    WrittenImage written;
    if (!transferring_registry_options(invocation, &registry, error) ||
        !scratch_open(&scratch, NULL, error) || !run_pass(invocation, manifest, first, error) ||
        !capture_contents(arena, manifest, &first->options, &first->options.system,
                          &first->build.record, &contents, error) ||
        !image_write(&contents, path_join(arena, scratch.path, "layout"), &written, error) ||
        !prove(invocation, manifest, first, &written, scratch.path, error) ||
        !image_publish(&written, destination, &registry, error))
        return false;
    conclude(invocation, destination, &written);
    return true;
}

static bool run(Invocation *invocation, Error *error)
{
    AUTO(Footprint) footprint = {.lock = PTHREAD_MUTEX_INITIALIZER};
    const Manifest *manifest = NULL;
    ImageName destination;
    Pass first = {0};
    if (!image_name_parse(invocation->arena, option_value(invocation, &option_destination),
                          &destination, error) ||
        !image_check_destination(&destination, error) ||
        !building_load(invocation, invocation->operands.items[0], &manifest, error) ||
        !building_prepare(invocation, manifest, &(BuildRequest){0}, &first.options, error))
        return false;
    json_object_del(invocation->result.details, "image");
    first.options.system.footprint = &footprint;
    return capture(invocation, manifest, &first, &destination, error);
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
