/* A `run` check: a program, judged by its status, its output and what the device saw of it. */
#include "base/text.h"
#include "check/cpu_device.h"
#include "check/environment.h"
#include "check/kinds.h"
#include "check/linking.h"
#include "check/output.h"

#include <inttypes.h>
#include <string.h>

/* The expected files, read before the program runs. */
typedef struct {
    int exit_code;
    Bytes out;
    ReferenceOutput reference;
} Expected;

static bool read_file(Trial *trial, const char *path, Bytes *bytes, Verdict *verdict)
{
    if (file_read(&trial->arena, trial_file(trial, path), CHECK_OUTPUT_LIMIT, bytes,
                  &verdict->error))
        return true;
    return REJECT_AS(verdict, REASON_MISSING_INPUT);
}

static bool read_expected(Trial *trial, Expected *expected, Verdict *verdict)
{
    const RunCheck *const run = &trial->check->run;
    *expected = (Expected){.exit_code = run->exit_code};
    if (run->stdout_file && !read_file(trial, run->stdout_file, &expected->out, verdict))
        return false;
    if (!run->reference_file)
        return true;

    Bytes text;
    if (!read_file(trial, run->reference_file, &text, verdict))
        return false;
    if (!reference_output_parse(&trial->arena, text, &expected->reference))
        return REJECT(verdict, REASON_MISSING_INPUT,
                      "%s does not end in a line such as \"exit 0\", as a reference output does; "
                      "add one, or compare with stdout: {file: ...}",
                      run->reference_file);
    if (!run->has_exit_code)
        expected->exit_code = expected->reference.exit_code;
    return true;
}

static bool start(Trial *trial, int expected_exit, Verdict *verdict)
{
    Arena *const arena = &trial->arena;
    const RunCheck *const run = &trial->check->run;
    const bool on_cpu = trial->placement.device == DEVICE_CPU;
    Linking linking = trial_linking(trial, trial->check->subject->path,
                                    trial_file_inside(trial, trial->check->subject->path));
    linking.file = trial_file(trial, trial->check->subject->path);
    if (!linking_prepare(arena, &linking, &trial->command.environment, verdict)) {
        trial->unlinkable = verdict->reason == REASON_HOST;
        return false;
    }

    Strings watched = {0};
    for (size_t i = 0; i < trial->check->loads.count; i++)
        LIST_ADD(arena, &watched, trial_file_inside(trial, trial->check->loads.items[i]->path));
    if (on_cpu)
        environment_set(arena, &trial->command.environment, DEVICE_WATCH_VARIABLE,
                        strings_join(arena, watched, "\n"));
    if (!on_cpu && run->dispatches > 0)
        LIST_ADD(arena, &trial->unchecked, "dispatches");
    if (!on_cpu && trial->check->loads.count > 0)
        LIST_ADD(arena, &trial->unchecked, "loads");

    Strings arguments = {0};
    LIST_ADD(arena, &arguments, linking.path);
    strings_add_all(arena, &arguments, run->arguments);
    return trial_run(trial, arguments, expected_exit, verdict);
}

static bool judge_exit(Trial *trial, int expected, const char *source, Verdict *verdict)
{
    if (trial->outcome.exit_code == expected)
        return true;
    const char *const hidden = trial->report.hidden;
    return REJECT(verdict, REASON_EXIT, "%s %s, and %s expects %d%s%s", trial->check->subject->name,
                  trial_ending(trial), source, expected, hidden ? "\n" : "", hidden ? hidden : "");
}

static bool judge_device(Trial *trial, Verdict *verdict)
{
    Arena *const arena = &trial->arena;
    const RunCheck *const run = &trial->check->run;
    const EventLog *const seen = &trial->report;
    const char *const unfinished = unfinished_kernels_text(arena, seen);
    if (unfinished)
        return REJECT(verdict, REASON_DISPATCHES,
                      "%s ended %s; wait for it, as hipDeviceSynchronize does",
                      trial->check->subject->name, unfinished);
    if (seen->dispatches < run->dispatches)
        return REJECT(verdict, REASON_DISPATCHES,
                      "%s made %" PRIu64 " dispatch%s, and the check expects at least %" PRIu64
                      "; %s",
                      trial->check->subject->name, seen->dispatches,
                      seen->dispatches == 1 ? "" : "es", run->dispatches,
                      seen->hidden   ? seen->hidden
                      : seen->opened ? "see whether it ignores an error from HIP"
                                     : "it never used the device");

    for (size_t i = 0; i < trial->check->loads.count; i++) {
        const Fixture *const fixture = trial->check->loads.items[i];
        if (!strings_contain(seen->watched, trial_file_inside(trial, fixture->path)))
            return REJECT(verdict, REASON_LOADS, "%s did not load %s (%s); it loaded %s%s",
                          trial->check->subject->name, fixture->name, fixture->path,
                          seen->loaded.count > 0 ? "from " : "nothing",
                          strings_join(arena, seen->loaded, ", "));
    }
    Strings names = {0};
    for (size_t i = 0; i < trial->check->loads.count; i++)
        LIST_ADD(arena, &names, trial->check->loads.items[i]->name);
    if (names.count > 0)
        trial->proof = arena_printf(arena, "loaded %s", strings_join(arena, names, ", "));
    return true;
}

static bool judge_output(Trial *trial, const Expected *expected, Verdict *verdict)
{
    Arena *const arena = &trial->arena;
    const RunCheck *const run = &trial->check->run;
    const Bytes out = trial->outcome.out;
    const bool cut = trial->outcome.truncated && out.size >= CHECK_OUTPUT_LIMIT;
    const char *const text = run->stdout_contains;
    const bool lacks_text = text && !memmem(out.data, out.size, text, strlen(text));
    if (cut && (lacks_text || run->stdout_file || run->reference_file))
        return REJECT(verdict, REASON_OUTPUT,
                      "its standard output went past the limit of %d MiB, so it cannot be compared",
                      CHECK_OUTPUT_LIMIT >> 20);
    if (lacks_text)
        return REJECT(verdict, REASON_OUTPUT, "its standard output does not contain \"%s\"", text);

    const char *file = run->stdout_file;
    const char *difference = file ? output_difference(arena, out, expected->out) : NULL;
    if (!difference && run->reference_file) {
        file = run->reference_file;
        difference =
            reference_output_difference(arena, out, &expected->reference, run->reference_tolerance);
    }
    return !difference || REJECT(verdict, REASON_OUTPUT, "its standard output differs from %s %s",
                                 file, difference);
}

bool run_check_try(Trial *trial, Verdict *verdict)
{
    const char *const reference = trial->check->run.reference_file;
    Expected expected;
    return read_expected(trial, &expected, verdict) && trial_open(trial, verdict) &&
           start(trial, expected.exit_code, verdict) &&
           (!reference || judge_exit(trial, expected.reference.exit_code, reference, verdict)) &&
           judge_exit(trial, expected.exit_code, "the check", verdict) &&
           (trial->placement.device != DEVICE_CPU || judge_device(trial, verdict)) &&
           judge_output(trial, &expected, verdict);
}
