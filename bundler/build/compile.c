#include "build/compile.h"

#include "base/quote.h"
#include "base/text.h"
#include "build/diagnostics.h"
#include "build/inputs.h"
#include "build/undeclared.h"

#include <string.h>

void Compiled_cleanup(Compiled *compiled)
{
    Container_cleanup(&compiled->container);
    Stage_cleanup(&compiled->stage);
}

static Strings hipcc_opening(Arena *arena, const Fixture *fixture)
{
    Strings words = {0};
    LIST_ADD(arena, &words, "hipcc");
    if (fixture->kind == FIXTURE_KERNEL)
        LIST_ADD(arena, &words, "--genco");
    for (size_t i = 0; i < fixture->targets.count; i++)
        LIST_ADD(arena, &words,
                 arena_printf(arena, "--offload-arch=%s", fixture->targets.items[i]));
    return words;
}

static Strings clang_opening(Arena *arena, const Fixture *fixture)
{
    const CompileRecipe *const recipe = &fixture->compile;
    Strings words = {0};
    STRINGS_ADD(arena, &words, "clang", "-target", "amdgcn-amd-amdhsa",
                arena_printf(arena, "-mcpu=%s", fixture->targets.items[0]));
    /* To preprocess, clang demands device libraries that it never reads, and only hipcc knows where
     * they are. */
    if (string_ends_with(recipe->sources.items[0], ".S") &&
        !strings_contain(recipe->flags, "-nogpulib"))
        LIST_ADD(arena, &words, "-nogpulib");
    return words;
}

static Strings command_of(Arena *arena, const Fixture *fixture)
{
    const CompileRecipe *const recipe = &fixture->compile;
    Strings words = (recipe->assembles ? clang_opening : hipcc_opening)(arena, fixture);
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

bool compile_plan(Job *job, Error *error)
{
    job->made->command = command_of(job->arena, job->fixture);
    return check_sanitizer(job->fixture, error);
}

static bool run_compiler(Arena *arena, const Job *job, Stage *stage, Compilation *compilation,
                         Error *error)
{
    const BuildSession *const session = job->session;
    const Strings command = job->made->command;
    const char *driver = NULL;
    if (!toolchain_driver(arena, session->toolchain, command.items[0], &driver, error))
        return false;
    log_line(job->logger, LOG_DETAIL, "(cd %s && %s %s)",
             quote_shell(arena, session->manifest->root), quote_shell(arena, driver),
             quote_command(arena, (Strings){command.items + 1, command.count - 1}));
    if (!toolchain_compile(arena, session->toolchain, stage, command, compilation, error))
        return false;
    const Outcome *const outcome = &compilation->outcome;
    return outcome->exit_code == 0 ||
           diagnostics_fail(job, outcome, undeclared_explain(arena, job, stage, outcome), error);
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
                    "%s's output%s%s; see whether its flags ask for something else than machine "
                    "code",
                    job->made->command.items[0], named ? "" : ": ",
                    error->message + (named ? strlen(compiled->file) : 0));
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
    if (!inputs_stage(job, job->fixture->compile.output, &compiled->stage, error) ||
        !run_compiler(&arena, job, &compiled->stage, &compilation, error) ||
        !inputs_settle(job, &compiled->stage, started, &compilation, product, error) ||
        !open_output(job, compiled, error))
        return false;
    if (!job->perturbed) {
        diagnostics_warn(job, &compilation.outcome);
        check_embedded_paths(job, &compiled->container);
    }
    return true;
}
