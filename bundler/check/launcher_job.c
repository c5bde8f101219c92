#include "check/launcher_job.h"

#include "base/draft.h"
#include "base/path.h"
#include "base/text.h"
#include "check/supervision.h"

#include <string.h>
#include <sys/param.h>

enum { ARGUMENTS_LIMIT = 1024 * 1024 };

void LauncherJob_cleanup(LauncherJob *job)
{
    CodeObject_cleanup(&job->object);
    LoadedCode_cleanup(&job->code);
    Container_cleanup(&job->container);
}

SideFile launcher_job_side_file(Execution *execution, const char *name)
{
    return (SideFile){path_join(&execution->arena, execution->stage.side, name),
                      path_join(&execution->arena, execution->stage.side_inside, name)};
}

static bool read_kernels(LauncherJob *job, Execution *execution, Error *error)
{
    const char *const path = job->fixture->path;
    DeviceCode code;
    if (!container_open(&job->container, execution_file(execution, path), error) ||
        !container_select(&job->container, execution->placement.target, NULL, &code, error) ||
        !container_load(&job->container, &code, &job->code, error))
        return false;
    return (code_object_open(&job->object, job->code.bytes, error) &&
            code_object_kernels(&execution->arena, &job->object, &job->kernels, error)) ||
           FAIL_WITHIN(error, "%s", path);
}

bool launcher_job_open(LauncherJob *job, Execution *execution, Verdict *verdict)
{
    const Fixture *const fixture = execution->check->subject;
    job->fixture = fixture;
    if (!read_kernels(job, execution, &verdict->error))
        return REJECT_AS(verdict,
                         verdict->error.status == STATUS_UNABLE ? REASON_HOST : REASON_LOADS);
    if (!execution_open(execution, verdict))
        return false;
    if (job->container.kind == CONTAINER_CODE_OBJECT) {
        job->plan.object = execution_file_inside(execution, fixture->path);
        return true;
    }
    /* Not every runtime reads every kind of bundle, and none reads a host library. */
    const SideFile bare = launcher_job_side_file(execution, "object");
    job->plan.object = bare.inside;
    return file_write(bare.path, job->code.bytes, MODE_FILE, &verdict->error);
}

bool launcher_job_signature(LauncherJob *job, Arena *arena, const char *kernel,
                            Signature *signature, Verdict *verdict)
{
    *signature = (Signature){0};
    KernelMetadata *const metadata = &signature->metadata;
    if (!metadata_look_up(arena, &job->object, &job->lookup, kernel, metadata, &verdict->error)) {
        error_add_context(&verdict->error, "%s", job->fixture->path);
        return REJECT_AS(verdict, REASON_UNSUPPORTED);
    }
    size_t kept = 0;
    for (size_t i = 0; i < metadata->arguments.count; i++) {
        const KernelArgument argument = metadata->arguments.items[i];
        if (argument.kind && string_starts_with(argument.kind, "hidden_"))
            continue;
        metadata->arguments.items[kept++] = argument;
        signature->size = MAX(signature->size, argument.offset + argument.size);
    }
    metadata->arguments.count = kept;
    if (signature->size > ARGUMENTS_LIMIT)
        return REJECT(verdict, REASON_UNSUPPORTED,
                      "kernel %s takes %u bytes of arguments, and the limit is %d", kernel,
                      signature->size, ARGUMENTS_LIMIT);
    signature->block = ARENA_NEW(arena, uint8_t, signature->size);
    return true;
}

static bool read_marks(Execution *execution, LauncherJob *job, bool *started, Error *error)
{
    const char *file = NULL;
    if (!stage_collect_side(&execution->stage, PROGRESS_FILE, &file, error) ||
        (file && !file_read(&execution->arena, file, job->plan.steps.count, &job->marks, error)))
        return false;
    *started = file != NULL;
    /* The launcher waits for each of its dispatches, so even a GPU's can be counted. */
    if (execution->placement.device == DEVICE_GPU) {
        execution->counted = *started && job->marks.size == job->plan.steps.count;
        execution->dispatches = job->marks.size;
    }
    return true;
}

/* Of a launcher that did not finish. A runtime may tell of a fault by nothing but an error code. */
static bool judge_status(Execution *execution, Verdict *verdict)
{
    static const struct {
        LauncherStatus status;
        Reason reason;
    } reasons[] = {
        {LAUNCHER_HOST, REASON_HOST},
        {LAUNCHER_NO_DEVICE, REASON_NO_DEVICE},
        {LAUNCHER_WRONG_TARGET, REASON_WRONG_TARGET},
        {LAUNCHER_NOT_LOADED, REASON_LOADS},
        {LAUNCHER_NOT_DISPATCHED, REASON_DISPATCHES},
        {LAUNCHER_FAULT, REASON_FAULT},
    };
    const char *const said =
        strstr((const char *)execution->outcome.err.data, LAUNCHER_MESSAGE_PREFIX);
    for (size_t i = 0; said && i < COUNT_OF(reasons); i++) {
        if (execution->outcome.exit_code != (int)reasons[i].status)
            continue;
        const char *const rest = said + strlen(LAUNCHER_MESSAGE_PREFIX);
        const char *const message = arena_copy(&execution->arena, rest, strcspn(rest, "\n"));
        if (reasons[i].reason == REASON_FAULT && execution->check->expects_fault)
            execution->fault = message;
        return execution->fault || REJECT(verdict, reasons[i].reason, "%s", message);
    }
    return REJECT(verdict, REASON_EXIT, "the %s %s%s",
                  execution->options->wrapper.words.count > 0 ? "wrapped launcher" : "launcher",
                  execution_ending(execution),
                  execution->outcome.exit_code == 0 ? " before its work was done" : "");
}

bool launcher_job_run(Execution *execution, LauncherJob *job, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    if (!file_write(launcher_job_side_file(execution, PLAN_FILE).path,
                    plan_encode(arena, &job->plan), MODE_FILE, &verdict->error))
        return false;

    const bool on_cpu = execution->placement.device == DEVICE_CPU;
    const char *const runtime = on_cpu ? arena_printf(arena, "%s/" DEVICE_LIBRARY_PREFIX "%d",
                                                      execution->tools, DEVICE_NEWEST_ABI)
                                       : execution->placement.runtime;
    Strings arguments = {0};
    STRINGS_ADD(arena, &arguments, path_join(arena, execution->tools, "launcher"), runtime,
                execution->stage.side_inside);
    const bool survived = execution_run(execution, arguments, 0, verdict);
    bool started = false;
    if (!read_marks(execution, job, &started, &verdict->error) || !survived)
        return false;
    const bool done = execution->outcome.exit_code == LAUNCHER_DONE && started &&
                      job->marks.size == job->plan.steps.count;
    return (done || execution->fault || judge_status(execution, verdict)) &&
           execution_judge_expected(execution, verdict);
}

bool launcher_job_output(Execution *execution, size_t buffer, Mapping *output, Verdict *verdict)
{
    const char *file = NULL;
    if (!stage_collect_side(&execution->stage,
                            arena_printf(&execution->arena, BUFFER_FILE_FORMAT, buffer), &file,
                            &verdict->error))
        return false;
    if (!file)
        return REJECT(verdict, REASON_OUTPUT, "the launcher left no output");
    return file_map(file, output, &verdict->error);
}
