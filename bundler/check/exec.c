#include "check/exec.h"

#include "base/demangle.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"
#include "check/findings.h"
#include "check/linking.h"
#include "softgpu/event_log.h"

#include <inttypes.h>
#include <string.h>

static bool run_unconfined(void *arena, const Process *process, Outcome *outcome, Error *error)
{
    return process_run(arena, process, outcome, error);
}

static bool find_program(Arena *arena, const char *name, const char **file, Error *error)
{
    const char *const found = strchr(name, '/') ? name : path_find_program(arena, name);
    if (!found)
        return FAIL(error, STATUS_UNABLE, "cannot run %s: it is not on PATH%s", name,
                    file_is_regular(name) ? "; for the file in this folder, start with ./" : "");
    return path_resolve(arena, found, file, error);
}

static bool holds_code_for(const Linking *program, Target device, Verdict *verdict)
{
    AUTO(Container) code = {0};
    Error ignored = {0}; /* a script holds no code */
    return !container_open(&code, program->file, &ignored) ||
           cpu_device_accepts(&code, program->name, device, verdict);
}

static bool prepare(Arena *arena, DeviceSettings settings, const char *scratch,
                    const char *event_file, Process *process, Verdict *verdict)
{
    Linking linking = {
        .name = process->arguments.items[0], .run = run_unconfined, .context = arena};
    if (!cpu_device_for(settings.target, &settings.target, verdict) ||
        !find_program(arena, linking.name, &linking.file, &verdict->error) ||
        !cpu_device_link(arena, scratch, &linking.device, &verdict->error))
        return false;
    linking.path = linking.file;
    cpu_device_select(arena, &process->environment, settings, linking.device, event_file);
    return holds_code_for(&linking, settings.target, verdict) &&
           linking_prepare(arena, &linking, &process->environment, verdict);
}

/* The device has told each complaint already, unless a script sent that elsewhere. */
static void tell(Arena *arena, const EventLog *seen, const Logger *logger)
{
    for (size_t i = 0; i < seen->complaints.count; i++)
        if (seen->complaints.items[i].stream != error_stream_identity())
            log_line(logger, LOG_WARNING, "%s", seen->complaints.items[i].text);
    for (size_t i = 0; i < seen->refused.count; i++)
        log_line(logger, LOG_WARNING, "%s", seen->refused.items[i]);
    for (size_t i = 0; i < seen->kernels.count; i++)
        log_line(logger, LOG_DETAIL, "%" PRIu64 " x %s", seen->kernels.items[i].count,
                 symbol_text(arena, seen->kernels.items[i].name));
    const Strings findings = findings_lines(arena, seen->findings);
    if (findings.count > 0)
        log_line(logger, LOG_WARNING, "the sanitizer has %s\n%s",
                 count_text(arena, seen->findings.listed.count + seen->findings.omitted, "finding"),
                 strings_join(arena, findings, "\n"));
}

static void tell_unfinished(Arena *arena, const char *name, const EventLog *seen,
                            const Logger *logger)
{
    const char *const unfinished = unfinished_kernels_text(arena, seen);
    if (unfinished)
        log_line(logger, LOG_WARNING, "%s ended %s%s", name, unfinished,
                 unfinished_waves_text(arena, seen));
}

static bool judge(Arena *arena, const char *name, const EventLog *seen, int status,
                  const Logger *logger, Error *error)
{
    if (seen->unsupported || seen->exhausted)
        return FAIL(error, STATUS_UNABLE, "the CPU device stopped %s, for the reason above", name);
    if (seen->wrong_target)
        return FAIL(error, STATUS_UNABLE, "%s used code for another target, as said above", name);
    const char *const unfinished = unfinished_kernels_text(arena, seen);
    if (unfinished && status == 0)
        return FAIL(error, STATUS_UNABLE, "%s ended %s%s", name, unfinished,
                    unfinished_waves_text(arena, seen));
    tell_unfinished(arena, name, seen, logger);
    if (seen->no_memory && status != 0)
        log_line(logger, LOG_WARNING, "%s", seen->no_memory);
    if (seen->dispatches == 0 && status == 0)
        log_line(logger, LOG_NOTE, "%s made 0 dispatches", name);
    return true;
}

bool exec_on_cpu(DeviceSettings settings, Strings arguments, const Logger *logger, int *status,
                 Error *error)
{
    AUTO(Arena) arena = {0};
    AUTO(Scratch) scratch = {0};
    if (!scratch_open(&scratch, NULL, error))
        return false;
    const char *const event_file = path_join(&arena, scratch.path, "report");
    Process process = {
        .arguments = arguments, .environment = process_environment(&arena), .attached = true};
    Verdict verdict = {0};
    if (!prepare(&arena, settings, scratch.path, event_file, &process, &verdict)) {
        *error = verdict.error;
        return false;
    }

    Outcome outcome;
    EventLog seen;
    const bool ended = process_run(&arena, &process, &outcome, error);
    if ((!ended && !interrupt_is_pending()) || !event_log_read(&arena, event_file, &seen, error))
        return false;
    tell(&arena, &seen, logger);
    if (!ended) {
        tell_unfinished(&arena, arguments.items[0], &seen, logger);
        return false;
    }
    const bool hazardous = outcome.exit_code == 0 && seen.findings.listed.count > 0;
    *status = hazardous ? EXEC_HAZARD_STATUS : outcome.exit_code;
    return judge(&arena, arguments.items[0], &seen, outcome.exit_code, logger, error);
}
