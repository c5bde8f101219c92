#include "check/trial.h"

#include "base/path.h"
#include "base/quote.h"
#include "base/text.h"
#include "check/cpu_device.h"
#include "check/environment.h"

#include <signal.h>
#include <string.h>

static const char tools_inside[] = "/run/device";
static const char report_name[] = "report";

void Trial_cleanup(Trial *trial)
{
    Stage_cleanup(&trial->stage);
    Arena_cleanup(&trial->arena);
}

const char *trial_file(Trial *trial, const char *path)
{
    return path_join(&trial->arena, trial->options->root, path);
}

const char *trial_file_inside(Trial *trial, const char *path)
{
    return path_join(&trial->arena, trial->options->manifest->mount, path);
}

static bool set_stage(Trial *trial, Error *error)
{
    const CheckOptions *const options = trial->options;
    const StageOptions stage = {
        .root = options->root, .mount = options->manifest->mount, .isolated = options->isolated};
    if (!stage_open(&trial->stage, stage, error))
        return false;

    Strings paths = {0};
    const Fixtures fixtures = fixtures_with_needs(&trial->arena, trial->check->needs);
    for (size_t i = 0; i < fixtures.count; i++)
        LIST_ADD(&trial->arena, &paths, fixtures.items[i]->path);
    strings_add_all(&trial->arena, &paths, trial->check->inputs);
    strings_sort_unique(&paths);
    for (size_t i = 0; i < paths.count; i++)
        if (!stage_show(&trial->stage, paths.items[i], error))
            return false;
    return true;
}

/* Without isolation a command sees every file at its own path. */
static void bind_at(Trial *trial, BindKind kind, const char *source, const char *target)
{
    LIST_ADD(&trial->arena, &trial->command.binds,
             (Bind){kind, source, trial->options->isolated ? target : NULL});
}

static bool show_tools(Trial *trial, Error *error)
{
    if (!trial->options->isolated)
        return cpu_device_link(&trial->arena, trial->stage.side, &trial->tools, error);
    const char *folder = NULL;
    if (!cpu_device_folder(&trial->arena, &folder, error))
        return false;
    trial->tools = tools_inside;
    bind_at(trial, BIND_READ, folder, tools_inside);
    return true;
}

static void set_environment(Trial *trial)
{
    Arena *const arena = &trial->arena;
    Strings *const environment = &trial->command.environment;
    const Strings given = trial->check->environment;
    for (size_t i = 0; i < given.count; i++) {
        if (string_starts_with(given.items[i], "FIXTURE_DEVICE_"))
            report(trial->options->reporter, REPORT_WARNING,
                   "check %s: %s is ignored, since a check may not set up its own device",
                   trial->check->name, given.items[i]);
        else
            LIST_ADD(arena, environment, given.items[i]);
    }

    static const char *const defaults[][2] = {{"PATH", "/usr/bin:/bin"}, {"TZ", "UTC0"}};
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (!environment_get(*environment, defaults[i][0]))
            environment_set(arena, environment, defaults[i][0], defaults[i][1]);
}

static void select_cpu(Trial *trial)
{
    Arena *const arena = &trial->arena;
    Strings *const environment = &trial->command.environment;
    cpu_device_select(arena, environment, trial->placement.target, trial->tools,
                      path_join(arena, trial->stage.side_inside, report_name));
    environment_set(arena, environment, DEVICE_THREADS_VARIABLE,
                    arena_printf(arena, "%u", trial->options->jobs));
}

static void select_gpu(Trial *trial)
{
    Arena *const arena = &trial->arena;
    const Placement *const placement = &trial->placement;
    Strings *const environment = &trial->command.environment;
    install_prepare_run(arena, placement->install, &trial->command);
    if (placement->target.xnack != FEATURE_ANY && !environment_get(*environment, "HSA_XNACK"))
        environment_set(arena, environment, "HSA_XNACK",
                        placement->target.xnack == FEATURE_ON ? "1" : "0");

    const Gpu *const gpu = placement->gpu;
    if (!gpu)
        return;
    /* The runtime takes the GPUs whose files it can open, which in a sandbox is this one alone. */
    bind_at(trial, BIND_DEVICE, gpu->driver_file, "/dev/kfd");
    bind_at(trial, BIND_DEVICE, gpu->render_file,
            path_join(arena, "/dev/dri", path_name(gpu->render_file)));
    bind_at(trial, BIND_READ, "/sys", NULL);
    if (!trial->options->isolated && !environment_get(*environment, "ROCR_VISIBLE_DEVICES"))
        environment_set(arena, environment, "ROCR_VISIBLE_DEVICES",
                        arena_printf(arena, "%u", gpu->ordinal));
}

static bool run_in_sandbox(void *context, const Process *process, Outcome *outcome, Error *error)
{
    Trial *const trial = context;
    SandboxCommand command = trial->command;
    command.arguments = process->arguments;
    command.environment = process->environment;
    command.limits.seconds = process->limits.seconds;
    return sandbox_run(&trial->arena, &trial->stage, &command, outcome, error);
}

Linking trial_linking(Trial *trial, const char *name, const char *path)
{
    return (Linking){.name = name,
                     .path = path,
                     .device = trial->placement.device == DEVICE_CPU ? trial->tools : NULL,
                     .run = run_in_sandbox,
                     .context = trial};
}

static bool finds_hooks(Trial *trial, Verdict *verdict)
{
    const Strings environment = trial->command.environment;
    const char *const list = environment_get(environment, "HSA_TOOLS_LIB");
    const Strings hooks = strings_split(&trial->arena, list ? list : "", " ");
    for (size_t i = 0; i < hooks.count; i++) {
        const Linking hook = trial_linking(trial, hooks.items[i], hooks.items[i]);
        if (!linking_finds_library(&trial->arena, &hook, environment, verdict))
            return false;
    }
    return true;
}

bool trial_open(Trial *trial, Verdict *verdict)
{
    const CheckOptions *const options = trial->options;
    if (!set_stage(trial, &verdict->error) || !show_tools(trial, &verdict->error))
        return false;
    trial->command.limits = (Limits){.seconds = trial->check->timeout,
                                     .memory = options->memory_limit,
                                     .output = CHECK_OUTPUT_LIMIT};
    for (size_t i = 0; i < options->wrapper.binds.count; i++)
        LIST_ADD(&trial->arena, &trial->command.binds, options->wrapper.binds.items[i]);
    set_environment(trial);
    if (trial->placement.device == DEVICE_CPU)
        select_cpu(trial);
    else
        select_gpu(trial);
    return finds_hooks(trial, verdict);
}

static bool read_report(Trial *trial, Verdict *verdict)
{
    const char *file = NULL;
    if (!stage_collect_side(&trial->stage, report_name, &file, &verdict->error) ||
        (file && !device_report_read(&trial->arena, file, &trial->report, &verdict->error))) {
        error_add_context(&verdict->error, "the program damaged the device's report");
        return REJECT_AS(verdict, REASON_DISPATCHES);
    }
    trial->counted = true;
    trial->dispatches = trial->report.dispatches;
    return true;
}

/* The line with which the real runtime reports a fault before it aborts, or NULL. */
static const char *gpu_fault(Trial *trial)
{
    static const char words[] = "Memory access fault by GPU";
    const Bytes err = trial->outcome.err;
    const char *const line = memmem(err.data, err.size, words, strlen(words));
    return line ? arena_copy(&trial->arena, line, strcspn(line, "\n")) : NULL;
}

static void show_output(const Trial *trial, Bytes output)
{
    if (output.size > 0)
        report(trial->options->reporter, REPORT_DETAIL, "%.*s",
               (int)(output.size - (output.data[output.size - 1] == '\n')), output.data);
}

bool trial_run(Trial *trial, Strings arguments, int expected_exit, Verdict *verdict)
{
    Arena *const arena = &trial->arena;
    SandboxCommand command = trial->command;
    strings_add_all(arena, &command.arguments, trial->options->wrapper.words);
    strings_add_all(arena, &command.arguments, arguments);
    report(trial->options->reporter, REPORT_DETAIL, "%s", quote_command(arena, command.arguments));
    const bool on_cpu = trial->placement.device == DEVICE_CPU;
    trial->counted = false;
    if (!sandbox_run(arena, &trial->stage, &command, &trial->outcome, &verdict->error) ||
        (on_cpu && !read_report(trial, verdict)))
        return false;
    show_output(trial, trial->outcome.out);
    show_output(trial, trial->outcome.err);

    const DeviceReport *const seen = &trial->report;
    const char *const fault = on_cpu ? seen->fault : gpu_fault(trial);
    if (fault)
        return REJECT(verdict, REASON_FAULT, "%s", fault);
    if (seen->trap && (expected_exit == 0 || trial->outcome.exit_code != expected_exit))
        return REJECT(verdict, REASON_FAULT, "%s", seen->trap);
    if (seen->unsupported)
        return REJECT(verdict, REASON_UNSUPPORTED, "%s", seen->unsupported);
    if (seen->wrong_target)
        return REJECT(verdict, REASON_WRONG_TARGET, "%s", seen->wrong_target);
    if (trial->outcome.timed_out)
        return REJECT(verdict, REASON_TIMEOUT,
                      "it had not ended after %g s, so all its processes were stopped; if it needs "
                      "longer, raise the check's timeout",
                      trial->check->timeout);
    return true;
}

const char *trial_ending(Trial *trial)
{
    const int code = trial->outcome.exit_code;
    const char *const signal_name = code > 128 ? sigabbrev_np(code - 128) : NULL;
    if (signal_name)
        return arena_printf(&trial->arena, "was ended by SIG%s (status %d)", signal_name, code);
    return arena_printf(&trial->arena, "exited with status %d", code);
}
