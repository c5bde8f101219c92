/* A `run` check: a program, judged by its status, its output and what the device saw of it. */
#include "base/text.h"
#include "check/cpu_device.h"
#include "check/environment.h"
#include "check/kinds.h"
#include "check/linking.h"
#include "check/output.h"
#include "check/supervision.h"

#include <inttypes.h>
#include <string.h>

/* The expected files, read before the program runs. */
typedef struct {
    int exit_code;
    Bytes out;
    Bytes err;
    ReferenceOutput reference;
} Expected;

static bool read_file(Execution *execution, const char *path, Bytes *bytes, Verdict *verdict)
{
    if (file_read(&execution->arena, execution_file(execution, path), CHECK_OUTPUT_LIMIT, bytes,
                  &verdict->error))
        return true;
    return REJECT_AS(verdict, REASON_MISSING_INPUT);
}

static bool read_expected(Execution *execution, Expected *expected, Verdict *verdict)
{
    const RunCheck *const run = &execution->check->run;
    *expected = (Expected){.exit_code = run->exit_code};
    if ((run->out.file && !read_file(execution, run->out.file, &expected->out, verdict)) ||
        (run->err.file && !read_file(execution, run->err.file, &expected->err, verdict)))
        return false;
    if (!run->reference_file)
        return true;

    Bytes text;
    if (!read_file(execution, run->reference_file, &text, verdict))
        return false;
    if (!reference_output_parse(&execution->arena, text, &expected->reference))
        return REJECT(verdict, REASON_MISSING_INPUT,
                      "%s does not end in a line such as \"exit 0\", as a reference output does; "
                      "add one, or compare with stdout: {file: ...}",
                      run->reference_file);
    if (!run->has_exit_code)
        expected->exit_code = expected->reference.exit_code;
    return true;
}

static bool start(Execution *execution, int expected_exit, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    const RunCheck *const run = &execution->check->run;
    const bool on_cpu = execution->placement.device == DEVICE_CPU;
    Linking linking =
        execution_linking(execution, execution->check->subject->path,
                          execution_file_inside(execution, execution->check->subject->path));
    linking.file = execution_file(execution, execution->check->subject->path);
    if (!linking_prepare(arena, &linking, &execution->command.environment, verdict)) {
        execution->unlinkable = verdict->reason == REASON_HOST;
        return false;
    }

    Strings watched = {0};
    for (size_t i = 0; i < execution->check->loads.count; i++)
        LIST_ADD(arena, &watched,
                 execution_file_inside(execution, execution->check->loads.items[i]->path));
    if (on_cpu)
        environment_set(arena, &execution->command.environment, DEVICE_WATCH_VARIABLE,
                        strings_join(arena, watched, "\n"));
    if (!on_cpu && run->dispatches > 0)
        LIST_ADD(arena, &execution->unchecked, "dispatches");
    if (!on_cpu && execution->check->loads.count > 0)
        LIST_ADD(arena, &execution->unchecked, "loads");

    Strings arguments = {0};
    LIST_ADD(arena, &arguments, linking.path);
    strings_add_all(arena, &arguments, run->arguments);
    return execution_run(execution, arguments, expected_exit, verdict);
}

static bool judge_exit(Execution *execution, int expected, const char *source, Verdict *verdict)
{
    if (execution->outcome.exit_code == expected || execution->check->expects_fault)
        return true;
    const char *const hidden = execution->events.hidden;
    return REJECT(verdict, REASON_EXIT, "%s %s, and %s expects %d%s%s",
                  execution->check->subject->name, execution_ending(execution), source, expected,
                  hidden ? "\n" : "", hidden ? hidden : "");
}

static bool judge_device(Execution *execution, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    const RunCheck *const run = &execution->check->run;
    const EventLog *const seen = &execution->events;
    const char *const unfinished = unfinished_kernels_text(arena, seen);
    if (unfinished)
        return REJECT(verdict, REASON_DISPATCHES,
                      "%s ended %s; wait for it, as hipDeviceSynchronize does",
                      execution->check->subject->name, unfinished);
    if (seen->dispatches < run->dispatches)
        return REJECT(verdict, REASON_DISPATCHES,
                      "%s made %" PRIu64 " dispatch%s, and the check expects at least %" PRIu64
                      "; %s",
                      execution->check->subject->name, seen->dispatches,
                      seen->dispatches == 1 ? "" : "es", run->dispatches,
                      seen->hidden   ? seen->hidden
                      : seen->opened ? "see whether it ignores an error from HIP"
                                     : "it never used the device");

    for (size_t i = 0; i < execution->check->loads.count; i++) {
        const Fixture *const fixture = execution->check->loads.items[i];
        if (!strings_contain(seen->watched, execution_file_inside(execution, fixture->path)))
            return REJECT(verdict, REASON_LOADS, "%s did not load %s (%s); it loaded %s%s",
                          execution->check->subject->name, fixture->name, fixture->path,
                          seen->loaded.count > 0 ? "from " : "nothing",
                          strings_join(arena, seen->loaded, ", "));
    }
    Strings names = {0};
    for (size_t i = 0; i < execution->check->loads.count; i++)
        LIST_ADD(arena, &names, execution->check->loads.items[i]->name);
    if (names.count > 0 && !execution->fault)
        execution->proof = arena_printf(arena, "loaded %s", strings_join(arena, names, ", "));
    return true;
}

/* What the program wrote to its standard output or error. */
typedef struct {
    const char *name;
    Bytes text;
} Stream;

static bool is_whole(const Execution *execution, Stream stream, Verdict *verdict)
{
    return !execution->outcome.truncated || stream.text.size < CHECK_OUTPUT_LIMIT ||
           REJECT(verdict, REASON_OUTPUT,
                  "its %s went past the limit of %d MiB, so it cannot be compared", stream.name,
                  CHECK_OUTPUT_LIMIT >> 20);
}

static bool has_no_difference(Stream stream, const char *file, const char *difference,
                              Verdict *verdict)
{
    return !difference || REJECT(verdict, REASON_OUTPUT, "its %s differs from %s %s", stream.name,
                                 file, difference);
}

static bool judge_stream(Execution *execution, Stream stream, ExpectedStream expected, Bytes wanted,
                         Verdict *verdict)
{
    const char *const text = expected.contains;
    if (text && !memmem(stream.text.data, stream.text.size, text, strlen(text)))
        return is_whole(execution, stream, verdict) &&
               REJECT(verdict, REASON_OUTPUT, "its %s does not contain \"%s\"", stream.name, text);
    return !expected.file ||
           (is_whole(execution, stream, verdict) &&
            has_no_difference(stream, expected.file,
                              output_difference(&execution->arena, stream.text, wanted), verdict));
}

static bool judge_reference(Execution *execution, Stream stream, const ReferenceOutput *reference,
                            Verdict *verdict)
{
    const RunCheck *const run = &execution->check->run;
    return !run->reference_file ||
           (is_whole(execution, stream, verdict) &&
            has_no_difference(stream, run->reference_file,
                              reference_output_difference(&execution->arena, stream.text, reference,
                                                          run->reference_tolerance),
                              verdict));
}

static bool judge_output(Execution *execution, const Expected *expected, Verdict *verdict)
{
    const RunCheck *const run = &execution->check->run;
    const Stream out = {"standard output", execution->outcome.out};
    const Stream err = {"standard error", execution->outcome.err};
    return judge_stream(execution, out, run->out, expected->out, verdict) &&
           judge_reference(execution, out, &expected->reference, verdict) &&
           judge_stream(execution, err, run->err, expected->err, verdict);
}

bool run_check_execute(Execution *execution, Verdict *verdict)
{
    const char *const reference = execution->check->run.reference_file;
    Expected expected;
    return read_expected(execution, &expected, verdict) && execution_open(execution, verdict) &&
           start(execution, expected.exit_code, verdict) &&
           (!reference ||
            judge_exit(execution, expected.reference.exit_code, reference, verdict)) &&
           judge_exit(execution, expected.exit_code, "the check", verdict) &&
           execution_judge_expected(execution, verdict) &&
           (execution->placement.device != DEVICE_CPU || judge_device(execution, verdict)) &&
           judge_output(execution, &expected, verdict);
}
