#include "check/launch_buffers.h"

#include "base/draft.h"
#include "check/launcher_job.h"

#include <sys/param.h>
#include <sys/stat.h>

static bool plan_buffers(Execution *execution, LaunchBuffers *buffers, PlanStep *step,
                         Verdict *verdict)
{
    const LaunchCheck *const launch = &execution->check->launch;
    const uint64_t memory = execution->options->memory_limit;
    const bool in_memory = execution->placement.device == DEVICE_CPU && memory > 0;
    const uint64_t limit = in_memory ? MIN(memory, ARRAY_SIZE_LIMIT) : ARRAY_SIZE_LIMIT;
    /* An uninitialized value is found as it reaches the host, and --keep must not change that. */
    const bool reads_all = execution->options->keep.path || execution_wants_sanitizer(execution);
    uint64_t total = 0;
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const LaunchBuffer *const given = &launch->arguments.items[i].buffer;
        Array *const initial = &buffers->initial[i];
        initial->type = given->type;
        if (given->file && !array_read(execution, given->file, given->type, initial, verdict))
            return false;
        const PlanBuffer buffer = {
            .size = given->file ? initial->data.size : given->size,
            .name = given->name,
            .file = given->file ? execution_file_inside(execution, given->file) : NULL,
            .output = given->name && reads_all,
        };
        if (buffer.size > limit - total)
            return REJECT(verdict, REASON_HOST,
                          "buffer %s takes the check's buffers past the limit of %ju MiB%s",
                          given->name, (uintmax_t)(limit >> 20),
                          limit == memory ? "; raise --memory-limit" : "");
        total += buffer.size;
        LIST_ADD(&execution->arena, &step->buffers, buffer);
    }
    return true;
}

bool launch_buffers_read(Execution *execution, LaunchBuffers *buffers, PlanStep *step,
                         Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    const LaunchCheck *const launch = &execution->check->launch;
    *buffers = (LaunchBuffers){ARENA_NEW(arena, Array, launch->arguments.count),
                               ARENA_NEW(arena, Array, launch->arguments.count),
                               ARENA_NEW(arena, Array, launch->expected.count)};
    if (!plan_buffers(execution, buffers, step, verdict))
        return false;
    for (size_t i = 0; i < launch->expected.count; i++) {
        const ExpectedArray *const expected = &launch->expected.items[i];
        const ElementType *const type =
            expected->type ? expected->type : buffers->initial[expected->argument].type;
        step->buffers.items[expected->argument].output = true;
        if (!array_read_expected(execution, expected, type, &buffers->wanted[i], verdict))
            return false;
    }
    return true;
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

bool launch_buffers_write(Execution *execution, const LaunchBuffers *buffers, PlanStep *step,
                          Error *error)
{
    const LaunchCheck *const launch = &execution->check->launch;
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const LaunchBuffer *const given = &launch->arguments.items[i].buffer;
        if (given->fill != BUFFER_RANDOM && !is_npy(execution, given->file))
            continue;
        const SideFile file =
            launcher_job_side_file(execution, arena_printf(&execution->arena, "initial-%zu", i));
        step->buffers.items[i].file = file.inside;
        if (given->file ? !file_write(file.path, buffers->initial[i].data, MODE_FILE, error)
                        : !write_random(given, file.path, error))
            return false;
    }
    return true;
}

bool launch_buffers_collect(Execution *execution, LaunchBuffers *buffers, const PlanStep *step,
                            Verdict *verdict)
{
    const ExpectedArrays expected = execution->check->launch.expected;
    for (size_t i = 0; i < step->buffers.count; i++) {
        Mapping output = {0};
        if (!step->buffers.items[i].output)
            continue;
        if (!launcher_job_output(execution, i, &output, verdict))
            return false;
        LIST_ADD(&execution->arena, &execution->mappings, output);

        /* A buffer has no shape of its own: it takes that of its expected file, or of its first. */
        Array final = {buffers->initial[i].type, .data = output.bytes};
        for (size_t j = 0; j < expected.count; j++) {
            if (expected.items[j].argument != i)
                continue;
            final.type = buffers->wanted[j].type;
            final = array_shaped_like(final, buffers->wanted[j]);
        }
        buffers->final[i] = array_shaped_like(final, buffers->initial[i]);
        array_keep(execution, step->buffers.items[i].name, buffers->final[i]);
    }
    return true;
}

bool launch_buffers_judge(Execution *execution, const LaunchBuffers *buffers, Verdict *verdict)
{
    const ExpectedArrays expected = execution->check->launch.expected;
    Strings differences = {0};
    for (size_t i = 0; i < expected.count; i++)
        if (!array_compare(execution, "buffer", &expected.items[i],
                           buffers->final[expected.items[i].argument], buffers->wanted[i],
                           &differences, verdict))
            return false;
    if (expected.count == 0)
        execution_prove(execution, "it ran to its end; no buffer was compared");
    return arrays_conclude(execution, expected, differences, verdict);
}

static uint64_t size_as_bytes(Execution *execution, const char *path)
{
    struct stat status;
    return stat(execution_file(execution, path), &status) == 0 ? (uint64_t)status.st_size
                                                               : UINT64_MAX;
}

bool launch_could_pass_as_bytes(Execution *execution)
{
    const LaunchCheck *const launch = &execution->check->launch;
    bool names_numpy = false;
    for (size_t i = 0; i < launch->arguments.count; i++)
        names_numpy |= is_numpy_name(launch->arguments.items[i].buffer.file);
    for (size_t i = 0; i < launch->expected.count; i++) {
        const ExpectedArray *const expected = &launch->expected.items[i];
        const LaunchBuffer *const given = &launch->arguments.items[expected->argument].buffer;
        const uint64_t size = given->file ? size_as_bytes(execution, given->file) : given->size;
        if (expected->file && size_as_bytes(execution, expected->file) != size)
            return false;
        names_numpy |= is_numpy_name(expected->file);
    }
    return names_numpy && launch->expected.count > 0;
}
