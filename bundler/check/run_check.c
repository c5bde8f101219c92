/* A `run` check: a program, judged by its status, its output and what the device saw of it. */
#include "base/text.h"
#include "check/cpu_device.h"
#include "check/environment.h"
#include "check/kinds.h"
#include "check/libraries.h"
#include "check/linking.h"
#include "check/run_outputs.h"
#include "check/supervision.h"

#include <inttypes.h>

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
    if (names.count > 0)
        execution_prove(execution,
                        arena_printf(arena, "loaded %s", strings_join(arena, names, ", ")));
    return true;
}

bool run_check_execute(Execution *execution, Verdict *verdict)
{
    const char *const reference = execution->check->run.reference_file;
    const bool has_reference = reference && !execution_records(execution, reference);
    RunOutputs outputs;
    if (!run_outputs_read(execution, &outputs, verdict) || !execution_open(execution, verdict) ||
        !libraries_offer(execution, &verdict->error) ||
        !run_outputs_prepare(execution, &verdict->error))
        return false;
    const bool survived = start(execution, outputs.exit_code, verdict);
    run_outputs_collect(execution, &outputs);
    return survived &&
           (!has_reference ||
            judge_exit(execution, outputs.reference.exit_code, reference, verdict)) &&
           judge_exit(execution, outputs.exit_code, "the check", verdict) &&
           execution_judge_expected(execution, verdict) &&
           (execution->placement.device != DEVICE_CPU || judge_device(execution, verdict)) &&
           run_outputs_judge(execution, &outputs, verdict);
}
