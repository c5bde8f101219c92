#include "check/image_capture.h"

#include "base/folder.h"
#include "base/path.h"
#include "build/capture.h"
#include "check/check.h"

/* One build of every fixture, and one run of every program that a check names, in one system. */
typedef struct {
    const Manifest *manifest;
    BuildOptions options;
    const Record *expected;
    Build *build;
    CheckResults checks;
} Pass;

static bool run_programs(Arena *arena, Pass *pass, Error *error)
{
    const Record *const record = &pass->build->record;
    CheckOptions options = {
        .manifest = pass->manifest,
        .root = pass->manifest->root,
        .device = DEVICE_CPU,
        .rocm = pass->options.rocm,
        .system = &pass->options.system,
        .memory_limit = (uint64_t)CHECK_DEFAULT_MEMORY_MIB << 20,
        .jobs = pass->options.jobs,
        .isolated = true,
        .logger = pass->options.logger,
    };
    for (size_t i = 0; i < record->fixtures.count; i++)
        map_add(arena, &options.recorded, record->fixtures.items[i]->name,
                &record->fixtures.items[i]->content.digest);
    return checks_run(arena, &options, manifest_program_checks(arena, pass->manifest),
                      &pass->checks, error);
}

static bool run_pass(Arena *arena, Pass *pass, Captured *captured, Error *error)
{
    const BuildRequest request = {BUILD_FRESH, pass->manifest->build_order, pass->expected};
    pass->build = ARENA_NEW(arena, Build, 1);
    const bool built =
        build_run(arena, pass->manifest, &pass->options, &request, pass->build, error);
    bool differs = false;
    for (size_t i = 0; i < pass->build->results.count; i++)
        differs |= pass->build->results.items[i].status == OUTPUT_DIFFERS;
    if (!built || differs || pass->expected)
        captured->build = pass->build;
    if (!built || differs)
        return built && FAIL(error, STATUS_NO, "a fixture does not have the expected digest");
    return run_programs(arena, pass, error);
}

static bool compare_checks(const Pass *first, const Pass *second, Error *error)
{
    for (size_t i = 0; i < first->checks.count && i < second->checks.count; i++) {
        const CheckResult *const was = &first->checks.items[i];
        const CheckResult *const is = &second->checks.items[i];
        if (was->status != CHECK_PASSED)
            log_line(
                first->options.logger, LOG_WARNING,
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
static bool prove(Arena *arena, const Pass *first, Captured *captured, const char *scratch,
                  Error *error)
{
    const ImageRequest request = {
        .name = {IMAGE_LAYOUT, "that was captured", .path = captured->image.folder},
        .cache = scratch,
        .registry.logger = first->options.logger,
    };
    AUTO(ToolchainImage) image = {request, PTHREAD_MUTEX_INITIALIZER};
    if (!image_open(&image, error))
        return false;
    Pass second = {first->manifest, first->options, &first->build->record};
    second.options.system = image.system;
    second.options.rocm = NULL;
    return (run_pass(arena, &second, captured, error) && compare_checks(first, &second, error)) ||
           FAIL_WITHIN(error, "nothing was written, since in the captured image");
}

bool image_capture(Arena *arena, const CaptureRequest *request, Captured *captured, Error *error)
{
    AUTO(Footprint) footprint = {.lock = PTHREAD_MUTEX_INITIALIZER};
    AUTO(Scratch) scratch = {0};
    Pass first = {request->manifest, request->options};
    first.options.system.footprint = &footprint;
    ImageContents contents;
    return scratch_open(&scratch, NULL, error) && run_pass(arena, &first, captured, error) &&
           capture_contents(arena, request->manifest, &first.options, &first.options.system,
                            &first.build->record, &contents, error) &&
           image_write(&contents, path_join(arena, scratch.path, "layout"), &captured->image,
                       error) &&
           prove(arena, &first, captured, scratch.path, error) &&
           image_publish(&captured->image, &request->destination, &request->registry, error);
}
