#include "check/supervision.h"

#include "base/path.h"
#include "base/quote.h"
#include "base/text.h"
#include "check/cpu_device.h"
#include "check/findings.h"
#include "check/symptoms.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

static const char start_mark_name[] = "started";

static bool read_events(Execution *execution, Verdict *verdict)
{
    const char *file = NULL;
    if (!stage_collect_side(&execution->stage, EVENT_FILE, &file, &verdict->error) ||
        (file && !event_log_read(&execution->arena, file, &execution->events, &verdict->error))) {
        if (verdict->error.status == STATUS_UNABLE)
            return false;
        error_add_context(&verdict->error, "the program damaged the device's report");
        return REJECT_AS(verdict, REASON_DISPATCHES);
    }
    execution->sanitized = execution_wants_sanitizer(execution);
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
    if (execution->check->expects_fault) {
        execution->fault = fault ? fault : trap;
        return true;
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
                  "longer, raise the check's timeout%s",
                  execution->check->timeout, unfinished ? " " : "", unfinished ? unfinished : "",
                  unfinished_waves_text(&execution->arena, &execution->events));
}

/* "race, wait": the kinds that were found and not expected, or the reverse. NULL if none. */
static const char *kinds_against_expectation(Execution *execution, bool found)
{
    Strings kinds = {0};
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if ((findings_of_kind(execution->events.findings, kind) > 0) == found &&
            execution->check->expects_finding[kind] != found)
            LIST_ADD(&execution->arena, &kinds, finding_kind_name(kind));
    return kinds.count > 0 ? strings_join(&execution->arena, kinds, ", ") : NULL;
}

static bool judge_findings(Execution *execution, Verdict *verdict)
{
    const char *const kinds = kinds_against_expectation(execution, true);
    return !kinds || REJECT(verdict, REASON_HAZARD,
                            "its result may differ on a GPU; the sanitizer found: %s", kinds);
}

bool execution_run(Execution *execution, Strings arguments, int expected_exit, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    SandboxCommand command = execution->command;
    command.arguments = wrapped(execution, arguments);
    log_line(execution->options->logger, LOG_DETAIL, "%s", quote_command(arena, command.arguments));
    if (execution->placement.device == DEVICE_GPU && execution_wants_sanitizer(execution))
        LIST_ADD(arena, &execution->unchecked, "sanitize");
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
           judge_time(execution, verdict) && judge_findings(execution, verdict) &&
           judge_wrapper(execution, verdict);
}

bool execution_judge_expected(Execution *execution, Verdict *verdict)
{
    if (execution->check->expects_fault && !execution->fault)
        return REJECT(verdict, REASON_FAULT,
                      "the check expects a fault, but no kernel faulted, and it %s",
                      execution_ending(execution));
    if (execution->fault)
        execution_prove(execution, arena_printf(&execution->arena, "it faulted, as expected: %s",
                                                execution->fault));
    const char *const kinds = kinds_against_expectation(execution, false);
    if (kinds && execution->sanitized)
        return REJECT(verdict, REASON_HAZARD,
                      "the check expects what the sanitizer did not find: %s", kinds);
    if (execution->events.findings.listed.count > 0)
        execution_prove(execution, "the sanitizer's findings are of the expected kinds");
    return true;
}

void execution_detect_host_failure(Execution *execution, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    const char *cause = execution->events.no_memory;
    const bool fault_is_missing =
        verdict->reason == REASON_FAULT && execution->check->expects_fault;
    if (!cause && (verdict->reason == REASON_EXIT || fault_is_missing))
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
