#include "build/compile.h"

#include "base/path.h"
#include "base/quote.h"
#include "base/text.h"
#include "build/diagnostics.h"

#include <string.h>

void Compiled_cleanup(Compiled *compiled)
{
    Container_cleanup(&compiled->container);
    Stage_cleanup(&compiled->stage);
}

static Strings command_of(Arena *arena, const Fixture *fixture, bool device_only)
{
    const CompileRecipe *const recipe = &fixture->compile;
    Strings words = {0};
    LIST_ADD(arena, &words, "hipcc");
    if (device_only)
        LIST_ADD(arena, &words, "--genco");
    for (size_t i = 0; i < fixture->targets.count; i++)
        LIST_ADD(arena, &words,
                 arena_printf(arena, "--offload-arch=%s", fixture->targets.items[i]));
    strings_add_all(arena, &words, recipe->flags);
    for (size_t i = 0; i < recipe->defines.count; i++)
        LIST_ADD(arena, &words, recipe->defines.items[i].argument);
    strings_add_all(arena, &words, recipe->sources);
    STRINGS_ADD(arena, &words, "-o", recipe->output);
    return words;
}

/* Whether the flag is `option` with a list that has `sanitizer` in it. */
static bool lists_sanitizer(const char *flag, const char *option, const char *sanitizer)
{
    AUTO(Arena) arena = {0};
    return string_starts_with(flag, option) &&
           strings_contain(strings_split(&arena, flag + strlen(option), ","), sanitizer);
}

static bool sanitizes_device(Strings flags)
{
    bool address = false;
    bool device = true;
    for (size_t i = 0; i < flags.count; i++) {
        const char *const flag = flags.items[i];
        if (string_equal(flag, "-Xarch_host"))
            i++;
        else if (lists_sanitizer(flag, "-fsanitize=", "address"))
            address = true;
        else if (lists_sanitizer(flag, "-fno-sanitize=", "address") ||
                 lists_sanitizer(flag, "-fno-sanitize=", "all"))
            address = false;
        else if (string_equal(flag, "-fgpu-sanitize") || string_equal(flag, "-fno-gpu-sanitize"))
            device = string_equal(flag, "-fgpu-sanitize");
    }
    return address && device;
}

/* clang only warns, and the fixture would pass for an instrumented one. */
static bool check_sanitizer(const Fixture *fixture, Error *error)
{
    if (!sanitizes_device(fixture->compile.flags))
        return true;
    for (size_t i = 0; i < fixture->targets.count; i++) {
        Target target = {0};
        if (!target_parse(fixture->targets.items[i], &target, error))
            return false;
        if (target.xnack != FEATURE_ON)
            return FAIL_AT(error, fixture->position,
                           "-fsanitize=address instruments no device code for %s; use the target "
                           "%s:xnack+, or add -fno-gpu-sanitize to check the host's code alone",
                           fixture->targets.items[i], target.processor);
    }
    return true;
}

static bool hash_input(const Job *job, const char *path, Content *content, Error *error)
{
    AUTO(Arena) arena = {0};
    const char *file = NULL;
    return manifest_find_file(&arena, job->session->manifest, path, &file, error) &&
           memo_digest(job->session->memo, file, content, error);
}

bool compile_plan(Job *job, bool device_only, Error *error)
{
    if (!check_sanitizer(job->fixture, error))
        return false;
    job->made->command = command_of(job->arena, job->fixture, device_only);

    Strings paths = {0};
    strings_add_all(job->arena, &paths, job->fixture->compile.sources);
    strings_add_all(job->arena, &paths, job->fixture->compile.inputs);
    strings_sort_unique(&paths);
    for (size_t i = 0; i < paths.count; i++) {
        RecordFile input = {.name = paths.items[i]};
        if (!hash_input(job, input.name, &input.content, error))
            return false;
        LIST_ADD(job->arena, &job->made->inputs, input);
    }
    return true;
}

static bool set_stage(const Job *job, Stage *stage, Error *error)
{
    const BuildSession *const session = job->session;
    const StageOptions options = {
        .root = session->manifest->root,
        .mount = session->manifest->mount,
        .isolated = session->options->isolated,
    };
    if (!stage_open(stage, options, error))
        return false;

    const RecordFiles inputs = job->made->inputs;
    for (size_t i = 0; i < inputs.count; i++) {
        /* The order of creation decides inode numbers, and the order in which folders list. */
        const RecordFile *const input = &inputs.items[job->perturbed ? inputs.count - 1 - i : i];
        Content staged = {0};
        if (!stage_copy(stage, input->name, &staged, error) ||
            !input_check_unchanged(input->name, input->content, staged, error))
            return false;
    }
    return stage_expect(stage, job->fixture->compile.output, error);
}

static bool run_hipcc(Arena *arena, const Job *job, Stage *stage, Compilation *compilation,
                      Error *error)
{
    const BuildSession *const session = job->session;
    Strings arguments = {0};
    strings_add_array(arena, &arguments, job->made->command.items + 1,
                      job->made->command.count - 1);
    log_line(job->logger, LOG_DETAIL, "(cd %s && %s %s)",
             quote_shell(arena, session->manifest->root),
             quote_shell(arena, session->install.hipcc), quote_command(arena, arguments));
    return toolchain_compile(arena, session->toolchain, stage, arguments, compilation, error);
}

/* Where the root itself is at the mount, the compiler sees all of it, and not a copy. */
static bool check_reading(const Job *job, Strings read, Error *error)
{
    AUTO(Arena) arena = {0};
    const RecordFiles inputs = job->made->inputs;
    Map declared = {0};
    for (size_t i = 0; i < inputs.count; i++) {
        Content now = {0};
        if (!hash_input(job, inputs.items[i].name, &now, error) ||
            !input_check_unchanged(inputs.items[i].name, inputs.items[i].content, now, error))
            return false;
        map_add(&arena, &declared, inputs.items[i].name, NULL);
    }
    for (size_t i = 0; i < read.count; i++) {
        const char *const path = path_normalize(&arena, read.items[i]);
        if (!map_has(&declared, path))
            return FAIL(error, STATUS_NO, "%s", diagnostics_undeclared(&arena, job, path));
    }
    return true;
}

/* A program without kernels has no device code at all, and runs with any device. */
static bool check_targets(const Fixture *fixture, const Container *container, Error *error)
{
    AUTO(Arena) arena = {0};
    if ((container->kind == CONTAINER_HOST || container->kind == CONTAINER_ARCHIVE) &&
        container->codes.count == 0)
        return true;
    for (size_t i = 0; i < fixture->targets.count; i++) {
        Target target = {0};
        if (!target_parse(fixture->targets.items[i], &target, error))
            return false;
        if (container_fitting(&arena, container, target).count == 0)
            return FAIL(error, STATUS_NO,
                        "hipcc built code for \"%s\" and none for %s; see whether its flags or a "
                        "wrapper around hipcc choose a target",
                        container_targets_text(&arena, container), fixture->targets.items[i]);
    }
    return true;
}

static bool open_output(const Job *job, Compiled *compiled, Error *error)
{
    if (!stage_collect(&compiled->stage, job->fixture->compile.output, &compiled->file, error))
        return false;
    if (!container_open(&compiled->container, compiled->file, error)) {
        const bool named = string_starts_with(error->message, compiled->file);
        return FAIL(error, error->status == STATUS_INVALID ? STATUS_NO : error->status,
                    "hipcc's output%s%s; see whether its flags ask for something else than machine "
                    "code",
                    named ? "" : ": ", error->message + (named ? strlen(compiled->file) : 0));
    }
    return check_targets(job->fixture, &compiled->container, error);
}

static bool bytes_hold(Bytes bytes, const char *string)
{
    return memmem(bytes.data, bytes.size, string, strlen(string)) != NULL;
}

/* Under --offload-compress, a string of the device's code does not show in the file. */
static bool container_holds(const Container *container, const char *string)
{
    bool found = bytes_hold(container->bytes, string);
    for (size_t i = 0; !found && i < container->codes.count; i++) {
        AUTO(LoadedCode) loaded = {0};
        Error ignored;
        found = container_load(container, &container->codes.items[i], &loaded, &ignored) &&
                bytes_hold(loaded.bytes, string);
    }
    return found;
}

/* A misspelled macro compiles, and the program then loads something else. */
static void check_embedded_paths(const Job *job, const Container *output)
{
    const CompileRecipe *const recipe = &job->fixture->compile;
    for (size_t i = 0; i < recipe->defines.count; i++) {
        const Define *const define = &recipe->defines.items[i];
        if (define->fixture && !container_holds(output, define->string))
            log_line(job->logger, LOG_WARNING,
                     "%s: %s does not hold the path \"%s\"; does the source use %s?",
                     job->fixture->name, job->fixture->path, define->string, define->name);
    }
}

bool compile_run(const Job *job, Compiled *compiled, Product *product, Error *error)
{
    AUTO(Arena) arena = {0};
    Compilation compilation = {0};
    const Moment started = moment_now();
    if (!set_stage(job, &compiled->stage, error) ||
        !run_hipcc(&arena, job, &compiled->stage, &compilation, error))
        return false;
    if (compilation.outcome.exit_code != 0)
        return diagnostics_fail(job, &compilation.outcome, error);
    if ((compiled->stage.claim.in_place && !check_reading(job, compilation.read, error)) ||
        !open_output(job, compiled, error))
        return false;

    if (!toolchain_lookups(&product->arena, job->session->toolchain, &compiled->stage, started,
                           &product->lookups, &compilation.used, error))
        return false;
    product->used = tool_files_copy(job->arena, compilation.used);
    if (!job->perturbed) {
        diagnostics_warn(job, &compilation.outcome);
        check_embedded_paths(job, &compiled->container);
    }
    return true;
}
