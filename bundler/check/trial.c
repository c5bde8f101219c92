#include "check/trial.h"

#include "base/path.h"
#include "base/quote.h"
#include "base/text.h"
#include "check/cpu_device.h"
#include "check/environment.h"
#include "check/lending.h"
#include "check/symptoms.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

static const char tools_inside[] = "/run/device";
static const char report_name[] = "report";
static const char start_mark_name[] = "started";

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

/* The check's own `env` comes first. */
static void set_default(Trial *trial, const char *name, const char *value)
{
    if (!environment_get(trial->command.environment, name))
        environment_set(&trial->arena, &trial->command.environment, name, value);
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
    set_default(trial, "PATH", "/usr/bin:/bin");
    set_default(trial, "TZ", "UTC0");
}

static void select_cpu(Trial *trial)
{
    Arena *const arena = &trial->arena;
    Strings *const environment = &trial->command.environment;
    cpu_device_select(arena, environment, trial->placement.target, trial->tools,
                      path_join(arena, trial->stage.side_inside, report_name));
    environment_set(arena, environment, DEVICE_THREADS_VARIABLE,
                    arena_printf(arena, "%u", trial->threads));
}

static void select_gpu(Trial *trial)
{
    Arena *const arena = &trial->arena;
    const Placement *const placement = &trial->placement;
    if (!trial->system)
        install_prepare_run(arena, placement->install, &trial->command);
    /* ROCm 7 would otherwise leave a fault to the program, which may not look. */
    set_default(trial, "HIP_SKIP_ABORT_ON_GPU_ERROR", "0");
    if (placement->target.xnack != FEATURE_ANY)
        set_default(trial, "HSA_XNACK", placement->target.xnack == FEATURE_ON ? "1" : "0");
    if (placement->override)
        set_default(trial, OVERRIDE_VARIABLE, placement->override);

    const Gpu *const gpu = placement->gpu;
    if (!gpu)
        return;
    /* The runtime takes the GPUs whose files it can open, which in a sandbox is this one alone. */
    bind_at(trial, BIND_DEVICE, gpu->driver_file, "/dev/kfd");
    bind_at(trial, BIND_DEVICE, gpu->render_file,
            path_join(arena, "/dev/dri", path_name(gpu->render_file)));
    bind_at(trial, BIND_READ, "/sys", NULL);
    if (!trial->options->isolated)
        set_default(trial, "ROCR_VISIBLE_DEVICES", arena_printf(arena, "%u", gpu->ordinal));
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
                     .system = trial->system,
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

/* The libraries that a program was linked with lie in the install, and so does a GPU's runtime. */
static bool enter_system(Trial *trial, Verdict *verdict)
{
    Install install;
    Error absent;
    trial->command.system = trial->system;
    if (install_find_in(&trial->arena, trial->system, trial->options->rocm, &install, &absent) ||
        install_find_in(&trial->arena, trial->system, NULL, &install, &absent))
        install_prepare_run(&trial->arena, &install, &trial->command);
    if (trial->placement.device != DEVICE_CPU || !system_is_image(trial->system))
        return true;
    const Linking device =
        trial_linking(trial, "the CPU device",
                      arena_printf(&trial->arena, "%s/" DEVICE_LIBRARY_PREFIX "%d", trial->tools,
                                   DEVICE_NEWEST_ABI));
    return lend_device_libraries(&trial->arena, &device, &trial->command, verdict);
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
    return (!trial->system || enter_system(trial, verdict)) && finds_hooks(trial, verdict);
}

static bool read_report(Trial *trial, Verdict *verdict)
{
    const char *file = NULL;
    if (!stage_collect_side(&trial->stage, report_name, &file, &verdict->error) ||
        (file && !event_log_read(&trial->arena, file, &trial->report, &verdict->error))) {
        if (verdict->error.status == STATUS_UNABLE)
            return false;
        error_add_context(&verdict->error, "the program damaged the device's report");
        return REJECT_AS(verdict, REASON_DISPATCHES);
    }
    trial->counted = true;
    trial->dispatches = trial->report.dispatches;
    return true;
}

static void show_output(const Trial *trial, Bytes output)
{
    if (output.size > 0)
        report(trial->options->reporter, REPORT_DETAIL, "%.*s",
               (int)(output.size - (output.data[output.size - 1] == '\n')), output.data);
}

static Strings wrapped(Trial *trial, Strings arguments)
{
    Arena *const arena = &trial->arena;
    Strings words = {0};
    strings_add_all(arena, &words, trial->options->wrapper.words);
    if (words.count > 0)
        STRINGS_ADD(arena, &words, path_join(arena, trial->tools, "starter"),
                    path_join(arena, trial->stage.side_inside, start_mark_name));
    strings_add_all(arena, &words, arguments);
    return words;
}

/* A wrapper that exits with 0 does not hide the program's own status. */
static bool judge_wrapper(Trial *trial, Verdict *verdict)
{
    const Strings wrapper = trial->options->wrapper.words;
    const char *mark = NULL;
    Bytes status = {0};
    if (wrapper.count == 0)
        return true;
    if (!stage_collect_side(&trial->stage, start_mark_name, &mark, &verdict->error) ||
        (mark && !file_read(&trial->arena, mark, 1, &status, &verdict->error)))
        return false;
    if (status.size == 0)
        return REJECT(
            verdict, REASON_EXIT, "the wrapper %s %s before its work was done: %s",
            wrapper.items[0], trial_ending(trial),
            mark ? "it did not wait for the check's program"
                 : "it never started the check's program, which follows its own arguments");
    if (trial->outcome.exit_code == 0)
        trial->outcome.exit_code = status.data[0];
    return true;
}

static bool judge_kernels(Trial *trial, int expected_exit, Verdict *verdict)
{
    const char *fault = trial->report.fault;
    const char *trap = trial->report.trap;
    if (trial->placement.device == DEVICE_GPU) {
        const char *const line = symptom_of_gpu_fault(&trial->arena, &trial->outcome);
        *(line && symptom_is_trap(line) ? &trap : &fault) = line;
    }
    if (fault)
        return REJECT(verdict, REASON_FAULT, "%s", fault);
    if (trap && (expected_exit == 0 || trial->outcome.exit_code != expected_exit))
        return REJECT(verdict, REASON_FAULT, "%s", trap);
    return true;
}

static bool judge_device(Trial *trial, Verdict *verdict)
{
    const EventLog *const seen = &trial->report;
    if (seen->unsupported)
        return REJECT(verdict, REASON_UNSUPPORTED, "%s", seen->unsupported);
    if (seen->wrong_target)
        return REJECT(verdict, REASON_WRONG_TARGET, "%s", seen->wrong_target);
    return !seen->exhausted || REJECT(verdict, REASON_HOST, "%s", seen->exhausted);
}

static bool judge_time(Trial *trial, Verdict *verdict)
{
    if (!trial->outcome.timed_out)
        return true;
    const char *const unfinished = unfinished_kernels_text(&trial->arena, &trial->report);
    return REJECT(verdict, REASON_TIMEOUT,
                  "it had not ended after %g s, so all its processes were stopped%s%s; if it needs "
                  "longer, raise the check's timeout",
                  trial->check->timeout, unfinished ? " " : "", unfinished ? unfinished : "");
}

bool trial_run(Trial *trial, Strings arguments, int expected_exit, Verdict *verdict)
{
    Arena *const arena = &trial->arena;
    SandboxCommand command = trial->command;
    command.arguments = wrapped(trial, arguments);
    report(trial->options->reporter, REPORT_DETAIL, "%s", quote_command(arena, command.arguments));
    trial->counted = false;
    const uint64_t earlier_kills = host_memory_kills();
    if (!sandbox_run(arena, &trial->stage, &command, &trial->outcome, &verdict->error))
        return false;
    trial->killed_for_memory =
        trial->outcome.exit_code == 128 + SIGKILL && host_memory_kills() > earlier_kills;
    show_output(trial, trial->outcome.out);
    show_output(trial, trial->outcome.err);

    /* Its report then has a gap, so nothing may be concluded from it. */
    const char *const starved = symptom_of_starved_device(arena, &trial->outcome);
    if (starved)
        return REJECT(verdict, REASON_HOST, "%s", starved);
    return (trial->placement.device != DEVICE_CPU || read_report(trial, verdict)) &&
           judge_kernels(trial, expected_exit, verdict) && judge_device(trial, verdict) &&
           judge_time(trial, verdict) && judge_wrapper(trial, verdict);
}

void trial_blame_host(Trial *trial, Verdict *verdict)
{
    Arena *const arena = &trial->arena;
    const char *cause = trial->report.no_memory;
    if (!cause && verdict->reason == REASON_EXIT)
        cause = trial->killed_for_memory ? "the host ran out of memory, and killed it"
                                         : symptom_of_starved_program(arena, &trial->outcome);
    if (!cause || !reason_is_failure(verdict->reason))
        return;
    const uint64_t limit = trial->options->memory_limit;
    const char *const advice =
        limit > 0 ? arena_printf(arena, " (--memory-limit is %" PRIu64 " MiB)", limit >> 20) : "";
    (void)REJECT(verdict, REASON_HOST, "the host could not give it what it needs%s: %s\nthen: %s",
                 advice, cause, verdict->error.message);
}

const char *trial_ending(Trial *trial)
{
    const int code = trial->outcome.exit_code;
    const char *const signal_name = code > 128 ? sigabbrev_np(code - 128) : NULL;
    if (signal_name)
        return arena_printf(&trial->arena, "was ended by SIG%s (status %d)", signal_name, code);
    return arena_printf(&trial->arena, "exited with status %d", code);
}
