#include "check/launching.h"

#include "base/draft.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>
#include <sys/param.h>

enum { ARGUMENTS_LIMIT = 1024 * 1024 };

void Launching_cleanup(Launching *launching)
{
    CodeObject_cleanup(&launching->object);
    LoadedCode_cleanup(&launching->code);
    Container_cleanup(&launching->container);
}

SideFile launching_side_file(Execution *execution, const char *name)
{
    return (SideFile){path_join(&execution->arena, execution->stage.side, name),
                      path_join(&execution->arena, execution->stage.side_inside, name)};
}

static bool read_kernels(Launching *launching, Execution *execution, Error *error)
{
    const char *const path = launching->fixture->path;
    DeviceCode code;
    if (!container_open(&launching->container, execution_file(execution, path), error) ||
        !container_select(&launching->container, execution->placement.target, NULL, &code, error) ||
        !container_load(&launching->container, &code, &launching->code, error))
        return false;
    return (code_object_open(&launching->object, launching->code.bytes, error) &&
            code_object_kernels(&execution->arena, &launching->object, &launching->kernels,
                                error)) ||
           FAIL_WITHIN(error, "%s", path);
}

bool launching_open(Launching *launching, Execution *execution, Verdict *verdict)
{
    const Fixture *const fixture = execution->check->subject;
    launching->fixture = fixture;
    if (!read_kernels(launching, execution, &verdict->error))
        return REJECT_AS(verdict,
                         verdict->error.status == STATUS_UNABLE ? REASON_HOST : REASON_LOADS);
    if (!execution_open(execution, verdict))
        return false;
    if (launching->container.kind == CONTAINER_CODE_OBJECT) {
        launching->plan.object = execution_file_inside(execution, fixture->path);
        return true;
    }
    /* Not every runtime reads every kind of bundle, and none reads a host library. */
    const SideFile bare = launching_side_file(execution, "object");
    launching->plan.object = bare.inside;
    return file_write(bare.path, launching->code.bytes, MODE_FILE, &verdict->error);
}

bool launching_signature(Launching *launching, Arena *arena, const char *kernel,
                         Signature *signature, Verdict *verdict)
{
    *signature = (Signature){0};
    KernelMetadata *const metadata = &signature->metadata;
    if (!metadata_look_up(arena, &launching->object, &launching->lookup, kernel, metadata,
                          &verdict->error)) {
        error_add_context(&verdict->error, "%s", launching->fixture->path);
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

static bool read_marks(Execution *execution, Launching *launching, bool *started, Error *error)
{
    const char *file = NULL;
    if (!stage_collect_side(&execution->stage, PROGRESS_FILE, &file, error) ||
        (file && !file_read(&execution->arena, file, launching->plan.steps.count, &launching->marks,
                            error)))
        return false;
    *started = file != NULL;
    /* The launcher waits for each of its dispatches, so even a GPU's can be counted. */
    if (execution->placement.device == DEVICE_GPU) {
        execution->counted = *started && launching->marks.size == launching->plan.steps.count;
        execution->dispatches = launching->marks.size;
    }
    return true;
}

static bool reject_status(Execution *execution, Verdict *verdict)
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
        const char *const message = said + strlen(LAUNCHER_MESSAGE_PREFIX);
        if (execution->outcome.exit_code == (int)reasons[i].status)
            return REJECT(verdict, reasons[i].reason, "%.*s", (int)strcspn(message, "\n"), message);
    }
    return REJECT(verdict, REASON_EXIT, "the %s %s%s",
                  execution->options->wrapper.words.count > 0 ? "wrapped launcher" : "launcher",
                  execution_ending(execution),
                  execution->outcome.exit_code == 0 ? " before its work was done" : "");
}

bool launching_run(Execution *execution, Launching *launching, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    if (!file_write(launching_side_file(execution, PLAN_FILE).path,
                    plan_encode(arena, &launching->plan), MODE_FILE, &verdict->error))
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
    if (!read_marks(execution, launching, &started, &verdict->error) || !survived)
        return false;
    return (execution->outcome.exit_code == LAUNCHER_DONE && started &&
            launching->marks.size == launching->plan.steps.count) ||
           reject_status(execution, verdict);
}

bool launching_output(Execution *execution, size_t buffer, Mapping *output, Verdict *verdict)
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
