#include "check/exec.h"

#include "base/folder.h"
#include "base/path.h"
#include "check/cpu_device.h"
#include "check/linking.h"
#include "softgpu/report.h"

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
           code_runs_on(&code, program->name, device, verdict);
}

static bool prepare(Arena *arena, Target wanted, const char *scratch, const char *report_file,
                    Process *process, Verdict *verdict)
{
    Target device;
    Linking linking = {
        .name = process->arguments.items[0], .run = run_unconfined, .context = arena};
    if (!cpu_device_for(wanted, &device, verdict) ||
        !find_program(arena, linking.name, &linking.file, &verdict->error) ||
        !cpu_device_link(arena, scratch, &linking.device, &verdict->error))
        return false;
    linking.path = linking.file;
    cpu_device_select(arena, &process->environment, device, linking.device, report_file);
    return holds_code_for(&linking, device, verdict) &&
           linking_prepare(arena, &linking, &process->environment, verdict);
}

bool exec_on_cpu(Target target, Strings arguments, const Reporter *reporter, int *status,
                 Error *error)
{
    AUTO(Arena) arena = {0};
    AUTO(Scratch) scratch = {0};
    if (!scratch_open(&scratch, NULL, error))
        return false;
    const char *const report_file = path_join(&arena, scratch.path, "report");
    Process process = {
        .arguments = arguments, .environment = process_environment(&arena), .attached = true};
    Verdict verdict = {0};
    if (!prepare(&arena, target, scratch.path, report_file, &process, &verdict)) {
        *error = verdict.error;
        return false;
    }

    Outcome outcome;
    DeviceReport seen;
    if (!process_run(&arena, &process, &outcome, error) ||
        !device_report_read(&arena, report_file, &seen, error))
        return false;
    if (seen.unsupported)
        return FAIL(error, STATUS_UNABLE, "%s was stopped: %s", arguments.items[0],
                    seen.unsupported);
    for (size_t i = 0; i < seen.kernels.count; i++)
        report(reporter, REPORT_DETAIL, "%" PRIu64 " x %s", seen.kernels.items[i].count,
               seen.kernels.items[i].name);
    if (seen.dispatches == 0 && outcome.exit_code == 0)
        report(reporter, REPORT_NOTE, "%s made 0 dispatches", arguments.items[0]);
    *status = outcome.exit_code;
    return true;
}
