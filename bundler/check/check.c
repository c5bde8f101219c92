#include "check/check.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/text.h"
#include "check/cpu_device.h"
#include "check/kinds.h"
#include "check/placement.h"

#include <sys/param.h>

enum { TAIL_SIZE = 8192 };

static bool (*const kinds[])(Trial *trial, Verdict *verdict) = {
    [CHECK_RUN] = run_check_try,
    [CHECK_LAUNCH] = launch_check_try,
    [CHECK_GEMM] = gemm_check_try,
};

const char *device_choice_name(DeviceChoice choice)
{
    static const char *const names[] = {
        [DEVICE_AUTO] = "auto", [DEVICE_GPU] = "gpu", [DEVICE_CPU] = "cpu", [DEVICE_NONE] = "none"};
    return names[choice];
}

const char *check_status_name(CheckStatus status)
{
    static const char *const names[] = {[CHECK_PASSED] = "passed",
                                        [CHECK_FAILED] = "failed",
                                        [CHECK_NOT_RUN] = "not-run",
                                        [CHECK_SKIPPED] = "skipped"};
    return names[status];
}

typedef struct {
    Arena *arena;
    const CheckOptions *options;
    Hardware *hardware;
    Map missing;
    CheckResult *results;
} Session;

static bool has_fixtures(const Session *session, Trial *trial, Verdict *verdict)
{
    Arena *const arena = &trial->arena;
    const Fixtures fixtures = fixtures_with_needs(arena, trial->check->needs);
    Strings absent = {0};
    for (size_t i = 0; i < fixtures.count; i++) {
        const Fixture *const fixture = fixtures.items[i];
        if (map_has(&session->missing, fixture->name) ||
            !file_is_regular(trial_file(trial, fixture->path)))
            LIST_ADD(arena, &absent, arena_printf(arena, "%s (%s)", fixture->name, fixture->path));
    }
    if (absent.count == 0)
        return true;
    const char *const remedy = session->options->remedy;
    return REJECT(verdict, REASON_MISSING_INPUT, "it needs %s, which %s not here%s%s",
                  strings_join(arena, absent, " and "), absent.count == 1 ? "is" : "are",
                  remedy ? "; recreate with:\n" : "", remedy ? remedy : "");
}

static bool has_files(Trial *trial, Strings paths, Verdict *verdict)
{
    for (size_t i = 0; i < paths.count; i++) {
        const char *file = NULL;
        if (!manifest_find_file(&trial->arena, trial->options->manifest, paths.items[i], &file,
                                &verdict->error))
            return REJECT_AS(verdict, REASON_MISSING_INPUT);
    }
    return true;
}

static const char *tail_of(Arena *arena, Bytes output)
{
    if (output.size == 0)
        return NULL;
    const uint64_t start = output.size - MIN(output.size, (uint64_t)TAIL_SIZE);
    Text tail = text_new(arena);
    if (start > 0)
        text_printf(&tail, "[%s left out]\n", size_text(arena, start));
    for (uint64_t i = start; i < output.size; i++) {
        if (output.data[i] == '\0')
            text_add(&tail, "\\x00");
        else
            text_add_bytes(&tail, &output.data[i], 1);
    }
    return tail.data;
}

/* `verdict` is NULL for a pass. */
static void conclude(Arena *arena, const Trial *trial, const Verdict *verdict, CheckResult *result)
{
    result->device = trial->placement.device;
    if (result->device != DEVICE_NONE)
        result->target = arena_string(arena, target_text(trial->placement.target).id);
    result->counted = trial->counted;
    result->dispatches = trial->dispatches;
    strings_add_all(arena, &result->unchecked, trial->unchecked);
    if (!verdict) {
        result->status = CHECK_PASSED;
        result->message = trial->proof ? arena_string(arena, trial->proof) : NULL;
        return;
    }
    result->status = reason_is_failure(verdict->reason) ? CHECK_FAILED : CHECK_NOT_RUN;
    result->reason = verdict->reason;
    result->message = arena_string(arena, verdict->error.message);
    result->out = tail_of(arena, trial->outcome.out);
    result->err = tail_of(arena, trial->outcome.err);
}

static void run_one(void *context, size_t index)
{
    const Session *const session = context;
    CheckResult *const result = &session->results[index];
    const Check *const check = result->check;
    const double began = clock_seconds();
    /* Until something runs, it is known that nothing was dispatched. */
    AUTO(Trial) trial = {.options = session->options,
                         .check = check,
                         .placement = {.device = DEVICE_NONE},
                         .counted = true};
    Verdict verdict = {0};
    const bool passed =
        interrupt_check(&verdict.error) && has_fixtures(session, &trial, &verdict) &&
        has_files(&trial, check->inputs, &verdict) &&
        has_files(&trial, check->expected, &verdict) &&
        hardware_place(session->hardware, &trial, &verdict) && kinds[check->kind](&trial, &verdict);
    conclude(session->arena, &trial, passed ? NULL : &verdict, result);
    result->seconds = clock_seconds() - began;
}

bool checks_run(Arena *arena, const CheckOptions *options, Checks checks, CheckResults *results,
                Error *error)
{
    *results = (CheckResults){0};
    for (size_t i = 0; i < checks.count; i++)
        LIST_ADD(arena, results,
                 (CheckResult){.check = checks.items[i],
                               .status = CHECK_SKIPPED,
                               .device = DEVICE_NONE,
                               .counted = true});
    if (options->device == DEVICE_NONE || checks.count == 0)
        return true;
    const char *tools = NULL;
    if (!cpu_device_folder(arena, &tools, error))
        return false;

    AUTO(Hardware) hardware = {0};
    hardware_open(&hardware, options);
    Session session = {
        .arena = arena, .options = options, .hardware = &hardware, .results = results->items};
    for (size_t i = 0; i < options->missing.count; i++)
        map_add(arena, &session.missing, options->missing.items[i], NULL);
    parallel_for(checks.count, options->jobs, run_one, &session);
    return interrupt_check(error);
}
