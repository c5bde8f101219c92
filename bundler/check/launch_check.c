/* A `launch` check: one kernel, with the manifest's arguments, judged by its buffers. */
#include "base/text.h"
#include "check/kinds.h"
#include "check/launch_buffers.h"
#include "check/launcher_job.h"

#include <string.h>

/* A kernel that is not extern "C" may be named as in its source, unless it is overloaded. */
static bool find_kernel(Execution *execution, const LauncherJob *job, const char **kernel,
                        Verdict *verdict)
{
    enum { NAMES_SHOWN = 8 };
    Arena *const arena = &execution->arena;
    *kernel = execution->check->launch.kernel;
    if (kernels_find(job->kernels, *kernel))
        return true;

    const char *const mangled = arena_printf(arena, "_Z%zu%s", strlen(*kernel), *kernel);
    Strings names = {0};
    Strings overloads = {0};
    for (size_t i = 0; i < job->kernels.count; i++) {
        LIST_ADD(arena, &names, job->kernels.items[i].name);
        if (string_starts_with(names.items[i], mangled))
            LIST_ADD(arena, &overloads, names.items[i]);
    }
    if (overloads.count == 1) {
        *kernel = overloads.items[0];
        return true;
    }

    const char *const near = overloads.count == 0 ? string_nearest(*kernel, names) : NULL;
    const char *advice = "see `fixture inspect` for its kernels";
    if (near)
        advice = arena_printf(arena, "did you mean \"%s\"?", near);
    else if (overloads.count > 0)
        advice = arena_printf(arena, "name one of %s", strings_join(arena, overloads, ", "));
    else if (names.count > 0 && names.count <= NAMES_SHOWN)
        advice = arena_printf(arena, "it has %s", strings_join(arena, names, ", "));
    return REJECT(verdict, REASON_DISPATCHES, "%s has no kernel \"%s\"; %s", job->fixture->path,
                  *kernel, advice);
}

static bool fits_signature(Execution *execution, const KernelMetadata *metadata, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    const LaunchCheck *const launch = &execution->check->launch;
    if (launch->arguments.count != metadata->arguments.count)
        return REJECT(verdict, REASON_DISPATCHES, "kernel %s takes %s, and the check gives %zu",
                      launch->kernel, count_text(arena, metadata->arguments.count, "argument"),
                      launch->arguments.count);
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const LaunchArgument *const given = &launch->arguments.items[i];
        const KernelArgument *const wanted = &metadata->arguments.items[i];
        if (wanted->size == (given->is_buffer ? sizeof(uint64_t) : given->value.size))
            continue;
        error_set(&verdict->error, STATUS_NO, "argument %zu of kernel %s is %s, and this is %s",
                  i + 1, launch->kernel,
                  string_equal(wanted->kind, "global_buffer")
                      ? "a buffer"
                      : count_text(arena, wanted->size, "byte"),
                  given->is_buffer ? "a buffer" : count_text(arena, given->value.size, "byte"));
        error_add_position(&verdict->error, given->position);
        return REJECT_AS(verdict, REASON_DISPATCHES);
    }

    const double items = (double)launch->block[0] * launch->block[1] * launch->block[2];
    if (metadata->max_workgroup_size > 0 && items > metadata->max_workgroup_size)
        return REJECT(verdict, REASON_DISPATCHES,
                      "the block has %.0f work-items, and kernel %s allows %u", items,
                      launch->kernel, metadata->max_workgroup_size);
    return true;
}

static bool plan_step(Execution *execution, LauncherJob *job, PlanStep step, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    const LaunchCheck *const launch = &execution->check->launch;
    Signature signature;
    if (!find_kernel(execution, job, &step.kernel, verdict) ||
        !launcher_job_signature(job, arena, step.kernel, &signature, verdict) ||
        !fits_signature(execution, &signature.metadata, verdict))
        return false;

    memcpy(step.grid, launch->grid, sizeof step.grid);
    memcpy(step.block, launch->block, sizeof step.block);
    step.arguments = (Bytes){signature.block, signature.size};
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const LaunchArgument *const argument = &launch->arguments.items[i];
        const uint32_t offset = signature.metadata.arguments.items[i].offset;
        if (argument->is_buffer)
            LIST_ADD(arena, &step.pointers, (PlanPointer){offset, (uint32_t)i});
        else
            memcpy(signature.block + offset, argument->value.data, argument->value.size);
    }
    LIST_ADD(arena, &job->plan.steps, step);
    return true;
}

bool launch_check_execute(Execution *execution, Verdict *verdict)
{
    AUTO(LauncherJob) job = {0};
    PlanStep step = {.shared = execution->check->launch.shared};
    LaunchBuffers buffers;
    if (!launch_buffers_read(execution, &buffers, &step, verdict) ||
        !launcher_job_open(&job, execution, verdict) ||
        !plan_step(execution, &job, step, verdict) ||
        !launch_buffers_write(execution, &buffers, job.plan.steps.items, &verdict->error))
        return false;
    const bool ran = launcher_job_run(execution, &job, verdict);
    if (job.marks.size == 0)
        return ran;
    Verdict later = {0};
    return launch_buffers_collect(execution, &buffers, job.plan.steps.items,
                                  ran ? verdict : &later) &&
           ran && launch_buffers_judge(execution, &buffers, verdict);
}
