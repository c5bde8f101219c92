#include "check/execution.h"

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
static const char event_file_name[] = "report";
static const char start_mark_name[] = "started";

void Execution_cleanup(Execution *execution)
{
    Stage_cleanup(&execution->stage);
    Arena_cleanup(&execution->arena);
}

const char *execution_file(Execution *execution, const char *path)
{
    return path_join(&execution->arena, execution->options->root, path);
}

const char *execution_file_inside(Execution *execution, const char *path)
{
    return path_join(&execution->arena, execution->options->manifest->mount, path);
}

static bool set_stage(Execution *execution, Error *error)
{
    const CheckOptions *const options = execution->options;
    const StageOptions stage = {
        .root = options->root, .mount = options->manifest->mount, .isolated = options->isolated};
    if (!stage_open(&execution->stage, stage, error))
        return false;

    Strings paths = {0};
    const Fixtures fixtures = fixtures_with_needs(&execution->arena, execution->check->needs);
    for (size_t i = 0; i < fixtures.count; i++)
        LIST_ADD(&execution->arena, &paths, fixtures.items[i]->path);
    strings_add_all(&execution->arena, &paths, execution->check->inputs);
    strings_sort_unique(&paths);
    for (size_t i = 0; i < paths.count; i++)
        if (!stage_show(&execution->stage, paths.items[i], error))
            return false;
    return true;
}

/* Without isolation a command sees every file at its own path. */
static void bind_at(Execution *execution, BindKind kind, const char *source, const char *target)
{
    LIST_ADD(&execution->arena, &execution->command.binds,
             (Bind){kind, source, execution->options->isolated ? target : NULL});
}

static bool show_tools(Execution *execution, Error *error)
{
    if (!execution->options->isolated)
        return cpu_device_link(&execution->arena, execution->stage.side, &execution->tools, error);
    const char *folder = NULL;
    if (!cpu_device_folder(&execution->arena, &folder, error))
        return false;
    execution->tools = tools_inside;
    bind_at(execution, BIND_READ, folder, tools_inside);
    return true;
}

/* The check's own `env` comes first. */
static void set_default(Execution *execution, const char *name, const char *value)
{
    if (!environment_get(execution->command.environment, name))
        environment_set(&execution->arena, &execution->command.environment, name, value);
}

static void set_environment(Execution *execution)
{
    Arena *const arena = &execution->arena;
    Strings *const environment = &execution->command.environment;
    const Strings given = execution->check->environment;
    for (size_t i = 0; i < given.count; i++) {
        if (string_starts_with(given.items[i], "FIXTURE_DEVICE_"))
            log_line(execution->options->logger, LOG_WARNING,
                     "check %s: %s is ignored, since a check may not set up its own device",
                     execution->check->name, given.items[i]);
        else
            LIST_ADD(arena, environment, given.items[i]);
    }
    set_default(execution, "PATH", "/usr/bin:/bin");
    set_default(execution, "TZ", "UTC0");
}

static void select_cpu(Execution *execution)
{
    Arena *const arena = &execution->arena;
    Strings *const environment = &execution->command.environment;
    cpu_device_select(arena, environment, execution->placement.target, execution->tools,
                      path_join(arena, execution->stage.side_inside, event_file_name));
    environment_set(arena, environment, DEVICE_THREADS_VARIABLE,
                    arena_printf(arena, "%u", execution->threads));
}

static void select_gpu(Execution *execution)
{
    Arena *const arena = &execution->arena;
    const Placement *const placement = &execution->placement;
    if (!execution->system)
        install_prepare_run(arena, placement->install, &execution->command);
    /* ROCm 7 would otherwise leave a fault to the program, which may not look. */
    set_default(execution, "HIP_SKIP_ABORT_ON_GPU_ERROR", "0");
    if (placement->target.xnack != FEATURE_ANY)
        set_default(execution, "HSA_XNACK", placement->target.xnack == FEATURE_ON ? "1" : "0");
    if (placement->override)
        set_default(execution, OVERRIDE_VARIABLE, placement->override);

    const Gpu *const gpu = placement->gpu;
    if (!gpu)
        return;
    /* The runtime takes the GPUs whose files it can open, which in a sandbox is this one alone. */
    bind_at(execution, BIND_DEVICE, gpu->driver_file, "/dev/kfd");
    bind_at(execution, BIND_DEVICE, gpu->render_file,
            path_join(arena, "/dev/dri", path_name(gpu->render_file)));
    bind_at(execution, BIND_READ, "/sys", NULL);
    if (!execution->options->isolated)
        set_default(execution, "ROCR_VISIBLE_DEVICES", arena_printf(arena, "%u", gpu->ordinal));
}

static bool run_in_sandbox(void *context, const Process *process, Outcome *outcome, Error *error)
{
    Execution *const execution = context;
    SandboxCommand command = execution->command;
    command.arguments = process->arguments;
    command.environment = process->environment;
    command.limits.seconds = process->limits.seconds;
    return sandbox_run(&execution->arena, &execution->stage, &command, outcome, error);
}

Linking execution_linking(Execution *execution, const char *name, const char *path)
{
    return (Linking){.name = name,
                     .path = path,
                     .system = execution->system,
                     .device = execution->placement.device == DEVICE_CPU ? execution->tools : NULL,
                     .run = run_in_sandbox,
                     .context = execution};
}

static bool finds_hooks(Execution *execution, Verdict *verdict)
{
    const Strings environment = execution->command.environment;
    const char *const list = environment_get(environment, "HSA_TOOLS_LIB");
    const Strings hooks = strings_split(&execution->arena, list ? list : "", " ");
    for (size_t i = 0; i < hooks.count; i++) {
        const Linking hook = execution_linking(execution, hooks.items[i], hooks.items[i]);
        if (!linking_finds_library(&execution->arena, &hook, environment, verdict))
            return false;
    }
    return true;
}

/* The libraries that a program was linked with lie in the install, and so does a GPU's runtime. */
static bool enter_system(Execution *execution, Verdict *verdict)
{
    Install install;
    Error absent;
    execution->command.system = execution->system;
    if (install_find_in(&execution->arena, execution->system, execution->options->rocm, &install,
                        &absent) ||
        install_find_in(&execution->arena, execution->system, NULL, &install, &absent))
        install_prepare_run(&execution->arena, &install, &execution->command);
    if (execution->placement.device != DEVICE_CPU || !system_is_image(execution->system))
        return true;
    const Linking device =
        execution_linking(execution, "the CPU device",
                          arena_printf(&execution->arena, "%s/" DEVICE_LIBRARY_PREFIX "%d",
                                       execution->tools, DEVICE_NEWEST_ABI));
    return lend_device_libraries(&execution->arena, &device, &execution->command, verdict);
}

bool execution_open(Execution *execution, Verdict *verdict)
{
    const CheckOptions *const options = execution->options;
    if (!set_stage(execution, &verdict->error) || !show_tools(execution, &verdict->error))
        return false;
    execution->command.limits = (Limits){.seconds = execution->check->timeout,
                                         .memory = options->memory_limit,
                                         .output = CHECK_OUTPUT_LIMIT};
    for (size_t i = 0; i < options->wrapper.binds.count; i++)
        LIST_ADD(&execution->arena, &execution->command.binds, options->wrapper.binds.items[i]);
    set_environment(execution);
    if (execution->placement.device == DEVICE_CPU)
        select_cpu(execution);
    else
        select_gpu(execution);
    return (!execution->system || enter_system(execution, verdict)) &&
           finds_hooks(execution, verdict);
}

static bool read_events(Execution *execution, Verdict *verdict)
{
    const char *file = NULL;
    if (!stage_collect_side(&execution->stage, event_file_name, &file, &verdict->error) ||
        (file && !event_log_read(&execution->arena, file, &execution->events, &verdict->error))) {
        if (verdict->error.status == STATUS_UNABLE)
            return false;
        error_add_context(&verdict->error, "the program damaged the device's report");
        return REJECT_AS(verdict, REASON_DISPATCHES);
    }
    execution->counted = true;
    execution->dispatches = execution->events.dispatches;
    return true;
}

static void show_output(const Execution *execution, Bytes output)
{
    if (output.size > 0)
        log_line(execution->options->logger, LOG_DETAIL, "%.*s",
                 (int)(output.size - (output.data[output.size - 1] == '\n')), output.data);
}

static Strings wrapped(Execution *execution, Strings arguments)
{
    Arena *const arena = &execution->arena;
    Strings words = {0};
    strings_add_all(arena, &words, execution->options->wrapper.words);
    if (words.count > 0)
        STRINGS_ADD(arena, &words, path_join(arena, execution->tools, "starter"),
                    path_join(arena, execution->stage.side_inside, start_mark_name));
    strings_add_all(arena, &words, arguments);
    return words;
}

/* A wrapper that exits with 0 does not hide the program's own status. */
static bool judge_wrapper(Execution *execution, Verdict *verdict)
{
    const Strings wrapper = execution->options->wrapper.words;
    const char *mark = NULL;
    Bytes status = {0};
    if (wrapper.count == 0)
        return true;
    if (!stage_collect_side(&execution->stage, start_mark_name, &mark, &verdict->error) ||
        (mark && !file_read(&execution->arena, mark, 1, &status, &verdict->error)))
        return false;
    if (status.size == 0)
        return REJECT(
            verdict, REASON_EXIT, "the wrapper %s %s before its work was done: %s",
            wrapper.items[0], execution_ending(execution),
            mark ? "it did not wait for the check's program"
                 : "it never started the check's program, which follows its own arguments");
    if (execution->outcome.exit_code == 0)
        execution->outcome.exit_code = status.data[0];
    return true;
}

static bool judge_kernels(Execution *execution, int expected_exit, Verdict *verdict)
{
    const char *fault = execution->events.fault;
    const char *trap = execution->events.trap;
    if (execution->placement.device == DEVICE_GPU) {
        const char *const line = symptom_of_gpu_fault(&execution->arena, &execution->outcome);
        *(line && symptom_is_trap(line) ? &trap : &fault) = line;
    }
    if (fault)
        return REJECT(verdict, REASON_FAULT, "%s", fault);
    if (trap && (expected_exit == 0 || execution->outcome.exit_code != expected_exit))
        return REJECT(verdict, REASON_FAULT, "%s", trap);
    return true;
}

static bool judge_device(Execution *execution, Verdict *verdict)
{
    const EventLog *const seen = &execution->events;
    if (seen->unsupported)
        return REJECT(verdict, REASON_UNSUPPORTED, "%s", seen->unsupported);
    if (seen->wrong_target)
        return REJECT(verdict, REASON_WRONG_TARGET, "%s", seen->wrong_target);
    return !seen->exhausted || REJECT(verdict, REASON_HOST, "%s", seen->exhausted);
}

static bool judge_time(Execution *execution, Verdict *verdict)
{
    if (!execution->outcome.timed_out)
        return true;
    const char *const unfinished = unfinished_kernels_text(&execution->arena, &execution->events);
    return REJECT(verdict, REASON_TIMEOUT,
                  "it had not ended after %g s, so all its processes were stopped%s%s; if it needs "
                  "longer, raise the check's timeout",
                  execution->check->timeout, unfinished ? " " : "", unfinished ? unfinished : "");
}

bool execution_run(Execution *execution, Strings arguments, int expected_exit, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    SandboxCommand command = execution->command;
    command.arguments = wrapped(execution, arguments);
    log_line(execution->options->logger, LOG_DETAIL, "%s", quote_command(arena, command.arguments));
    execution->counted = false;
    const uint64_t earlier_kills = host_memory_kills();
    if (!sandbox_run(arena, &execution->stage, &command, &execution->outcome, &verdict->error))
        return false;
    execution->killed_for_memory =
        execution->outcome.exit_code == 128 + SIGKILL && host_memory_kills() > earlier_kills;
    show_output(execution, execution->outcome.out);
    show_output(execution, execution->outcome.err);

    /* Its log then has a gap, so nothing may be concluded from it. */
    const char *const starved = symptom_of_starved_device(arena, &execution->outcome);
    if (starved)
        return REJECT(verdict, REASON_HOST, "%s", starved);
    return (execution->placement.device != DEVICE_CPU || read_events(execution, verdict)) &&
           judge_kernels(execution, expected_exit, verdict) && judge_device(execution, verdict) &&
           judge_time(execution, verdict) && judge_wrapper(execution, verdict);
}

void execution_detect_host_failure(Execution *execution, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    const char *cause = execution->events.no_memory;
    if (!cause && verdict->reason == REASON_EXIT)
        cause = execution->killed_for_memory
                    ? "the host ran out of memory, and killed it"
                    : symptom_of_starved_program(arena, &execution->outcome);
    if (!cause || !reason_is_failure(verdict->reason))
        return;
    const uint64_t limit = execution->options->memory_limit;
    const char *const advice =
        limit > 0 ? arena_printf(arena, " (--memory-limit is %" PRIu64 " MiB)", limit >> 20) : "";
    (void)REJECT(verdict, REASON_HOST, "the host could not give it what it needs%s: %s\nthen: %s",
                 advice, cause, verdict->error.message);
}

const char *execution_ending(Execution *execution)
{
    const int code = execution->outcome.exit_code;
    const char *const signal_name = code > 128 ? sigabbrev_np(code - 128) : NULL;
    if (signal_name)
        return arena_printf(&execution->arena, "was ended by SIG%s (status %d)", signal_name, code);
    return arena_printf(&execution->arena, "exited with status %d", code);
}
