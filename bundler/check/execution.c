#include "check/execution.h"

#include "base/path.h"
#include "base/text.h"
#include "check/cpu_device.h"
#include "check/environment.h"
#include "check/lending.h"

static const char tools_inside[] = "/run/device";

void Execution_cleanup(Execution *execution)
{
    for (size_t i = 0; i < execution->mappings.count; i++)
        Mapping_cleanup(&execution->mappings.items[i]);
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

bool execution_map(Execution *execution, const char *file, Bytes *bytes, Error *error)
{
    Mapping mapping = {0};
    if (!file_map(file, &mapping, error))
        return false;
    LIST_ADD(&execution->arena, &execution->mappings, mapping);
    *bytes = mapping.bytes;
    return true;
}

void execution_prove(Execution *execution, const char *proof)
{
    execution->proof = execution->proof
                           ? arena_printf(&execution->arena, "%s\n%s", execution->proof, proof)
                           : proof;
}

bool execution_records(const Execution *execution, const char *path)
{
    return strings_contain(execution->to_record, path);
}

bool execution_record(Execution *execution, SavedFile file, Verdict *verdict)
{
    for (size_t i = 0; i < execution->recordings.count; i++) {
        const SavedFile earlier = execution->recordings.items[i];
        if (string_equal(earlier.path, file.path))
            return (bytes_equal(earlier.head, file.head) && bytes_equal(earlier.body, file.body)) ||
                   REJECT(verdict, REASON_OUTPUT,
                          "%s is expected of two outputs that differ, so it cannot be recorded",
                          file.path);
    }
    LIST_ADD(&execution->arena, &execution->recordings, file);
    return true;
}

static bool set_stage(Execution *execution, Error *error)
{
    const CheckOptions *const options = execution->options;
    const StageOptions stage = {
        .root = options->root, .mount = options->manifest->mount, .isolated = options->isolated};
    if (!stage_open(&execution->stage, stage, error))
        return false;

    Strings paths = {0};
    const Fixtures fixtures = fixtures_at_run_time(&execution->arena, execution->check->needs);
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

bool execution_wants_sanitizer(const Execution *execution)
{
    return execution->check->sanitize || execution->options->sanitize;
}

static void select_cpu(Execution *execution)
{
    Arena *const arena = &execution->arena;
    Strings *const environment = &execution->command.environment;
    const DeviceSettings settings = {execution->placement.target, execution->check->compute_units,
                                     execution_wants_sanitizer(execution)};
    cpu_device_select(arena, environment, settings, execution->tools,
                      path_join(arena, execution->stage.side_inside, EVENT_FILE));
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
