/* A `launch` check: one kernel, with the manifest's arguments, judged by its buffers. */
#include "base/draft.h"
#include "base/text.h"
#include "check/elements.h"
#include "check/kinds.h"
#include "check/launcher_job.h"

#include <string.h>
#include <sys/param.h>

static const uint64_t buffers_limit = UINT64_C(16) << 30;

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

static bool write_random(const LaunchBuffer *buffer, const char *path, Error *error)
{
    enum { PIECE_SIZE = 64 * 1024 };
    AUTO(Draft) draft = {0};
    if (!draft_open(&draft, path, MODE_FILE, error))
        return false;
    uint64_t state = buffer->seed;
    uint8_t piece[PIECE_SIZE];
    for (uint64_t done = 0; done < buffer->size; done += PIECE_SIZE) {
        const uint64_t size = MIN(buffer->size - done, (uint64_t)PIECE_SIZE);
        elements_draw(buffer->type, &state, piece, size / buffer->type->size);
        if (!draft_write(&draft, (Bytes){piece, size}, error))
            return false;
    }
    return draft_commit(&draft, error);
}

/* Every argument has the buffer of its own index; that of a scalar is empty. */
static bool size_buffers(Execution *execution, PlanStep *step, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    const LaunchCheck *const launch = &execution->check->launch;
    const uint64_t memory = execution->options->memory_limit;
    const bool in_memory = execution->placement.device == DEVICE_CPU && memory > 0;
    const uint64_t limit = in_memory ? MIN(memory, buffers_limit) : buffers_limit;
    uint64_t total = 0;
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const LaunchArgument *const argument = &launch->arguments.items[i];
        PlanBuffer buffer = {.name = argument->buffer.name,
                             .size = argument->is_buffer ? argument->buffer.size : 0};
        for (size_t j = 0; j < launch->expected.count; j++)
            buffer.output |= launch->expected.items[j].argument == i;
        if (argument->is_buffer && argument->buffer.fill == BUFFER_FILE) {
            AUTO(Fd) fd = -1;
            if (!file_open(execution_file(execution, argument->buffer.file), &fd, &buffer.size,
                           &verdict->error))
                return REJECT_AS(verdict, REASON_MISSING_INPUT);
            buffer.file = execution_file_inside(execution, argument->buffer.file);
        }
        if (buffer.size > limit - total)
            return REJECT(verdict, REASON_HOST,
                          "buffer %s takes the check's buffers past the limit of %ju MiB%s",
                          argument->buffer.name, (uintmax_t)(limit >> 20),
                          limit == memory ? "; raise --memory-limit" : "");
        total += buffer.size;
        LIST_ADD(arena, &step->buffers, buffer);
    }
    return true;
}

static bool draw_buffers(Execution *execution, PlanStep *step, Error *error)
{
    const LaunchCheck *const launch = &execution->check->launch;
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const LaunchArgument *const argument = &launch->arguments.items[i];
        if (!argument->is_buffer || argument->buffer.fill != BUFFER_RANDOM)
            continue;
        const SideFile file =
            launcher_job_side_file(execution, arena_printf(&execution->arena, "random-%zu", i));
        step->buffers.items[i].file = file.inside;
        if (!write_random(&argument->buffer, file.path, error))
            return false;
    }
    return true;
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

/* `*difference` is NULL if the buffer is as expected. */
static bool compare_buffer(Execution *execution, const ExpectedBuffer *expected,
                           const char **difference, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    AUTO(Mapping) actual = {0};
    AUTO(Mapping) wanted = {0};
    *difference = NULL;
    if (!launcher_job_output(execution, expected->argument, &actual, verdict))
        return false;
    if (!expected->file) {
        const Digest digest = digest_of(actual.bytes);
        if (!digest_equal(digest, expected->sha256))
            *difference = arena_printf(
                arena, "buffer %s has another sha256\nexpected %s\n   found %s", expected->name,
                digest_text(expected->sha256).hex, digest_text(digest).hex);
        return true;
    }

    if (!file_map(execution_file(execution, expected->file), &wanted, &verdict->error))
        return REJECT_AS(verdict, REASON_MISSING_INPUT);
    const ElementComparison comparison = {.type = expected->type, .tolerance = expected->tolerance};
    const char *const how = elements_difference(arena, actual.bytes, wanted.bytes, comparison);
    if (how)
        *difference = arena_printf(arena, "buffer %s differs from %s: %s", expected->name,
                                   expected->file, how);
    return true;
}

static bool judge_buffers(Execution *execution, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    const LaunchCheck *const launch = &execution->check->launch;
    Strings names = {0};
    Strings differences = {0};
    for (size_t i = 0; i < launch->expected.count; i++) {
        const char *difference = NULL;
        if (!compare_buffer(execution, &launch->expected.items[i], &difference, verdict))
            return false;
        LIST_ADD(arena, &names, launch->expected.items[i].name);
        if (difference)
            LIST_ADD(arena, &differences, difference);
    }
    if (differences.count > 0)
        return REJECT(verdict, REASON_OUTPUT, "%s", strings_join(arena, differences, "\n"));
    execution->proof = names.count == 0 ? "it ran to its end; no buffer was compared"
                                        : arena_printf(arena, "%s %s as expected",
                                                       strings_join(arena, names, ", "),
                                                       names.count == 1 ? "is" : "are");
    return true;
}

bool launch_check_execute(Execution *execution, Verdict *verdict)
{
    AUTO(LauncherJob) job = {0};
    PlanStep step = {.shared = execution->check->launch.shared};
    return size_buffers(execution, &step, verdict) && launcher_job_open(&job, execution, verdict) &&
           plan_step(execution, &job, step, verdict) &&
           draw_buffers(execution, job.plan.steps.items, &verdict->error) &&
           launcher_job_run(execution, &job, verdict) &&
           (execution->fault || judge_buffers(execution, verdict));
}
