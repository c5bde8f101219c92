#include "check/check.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/parallel.h"
#include "base/text.h"
#include "check/cpu_device.h"
#include "check/findings.h"
#include "check/kinds.h"
#include "check/launch_buffers.h"
#include "check/pins.h"
#include "check/placement.h"
#include "check/saving.h"
#include "check/supervision.h"

#include <stdatomic.h>
#include <sys/param.h>

enum { TAIL_SIZE = 8192 };

static bool (*const kinds[])(Execution *execution, Verdict *verdict) = {
    [CHECK_RUN] = run_check_execute,
    [CHECK_LAUNCH] = launch_check_execute,
    [CHECK_GEMM] = gemm_check_execute,
};

const char *device_choice_name(DeviceChoice choice)
{
    static const char *const names[] = {
        [DEVICE_AUTO] = "auto", [DEVICE_GPU] = "gpu", [DEVICE_CPU] = "cpu", [DEVICE_NONE] = "none"};
    return names[choice];
}

DeviceChoice device_choice_named(const char *name, DeviceChoice otherwise)
{
    for (DeviceChoice choice = DEVICE_AUTO; choice <= DEVICE_NONE; choice++)
        if (string_equal(name, device_choice_name(choice)))
            return choice;
    return otherwise;
}

typedef struct {
    Arena *arena;
    const CheckOptions *options;
    Hardware *hardware;
    Map missing;
    Memo memo;
    Map to_record;
    Map written; /* of those. While there is anything to record, the checks take turns. */
    unsigned jobs;
    LIST(CheckResult *) results; /* of the checks to run */
    atomic_size_t unfinished;    /* checks */
} Session;

static bool has_fixtures(const Session *session, Execution *execution, Verdict *verdict)
{
    Arena *const arena = &execution->arena;
    const Fixtures fixtures = fixtures_at_run_time(arena, execution->check->needs);
    Strings absent = {0};
    for (size_t i = 0; i < fixtures.count; i++) {
        const Fixture *const fixture = fixtures.items[i];
        if (map_has(&session->missing, fixture->name) ||
            !map_has(&session->options->recorded, fixture->name) ||
            !file_is_regular(execution_file(execution, fixture->path)))
            LIST_ADD(arena, &absent, arena_printf(arena, "%s (%s)", fixture->name, fixture->path));
    }
    if (absent.count == 0)
        return true;
    const char *const remedy = session->options->remedy;
    return REJECT(verdict, REASON_MISSING_INPUT, "it needs %s, which %s not here%s%s",
                  strings_join(arena, absent, " and "), absent.count == 1 ? "is" : "are",
                  remedy ? "; recreate with:\n" : "", remedy ? remedy : "");
}

static bool has_files(const Session *session, Strings paths, CheckResult *result, Verdict *verdict)
{
    for (size_t i = 0; i < paths.count; i++) {
        const char *file = NULL;
        Content content;
        if (!manifest_find_file(session->arena, session->options->manifest, paths.items[i], &file,
                                &verdict->error) ||
            !memo_digest(session->memo, file, &content, &verdict->error))
            return REJECT_AS(verdict, REASON_MISSING_INPUT);
        LIST_ADD(session->arena, &result->files, (CheckFile){paths.items[i], content.digest});
    }
    return true;
}

static bool has_expected_files(const Session *session, Execution *execution, CheckResult *result,
                               Verdict *verdict)
{
    const Strings expected = execution->check->expected;
    for (size_t i = 0; i < expected.count; i++) {
        const char *path = expected.items[i];
        if (map_has(&session->to_record, path) && !map_has(&session->written, path))
            LIST_ADD(&execution->arena, &execution->to_record, path);
        else if (!has_files(session, (Strings){&path, 1}, result, verdict))
            return !session->options->bundled &&
                   FAIL(&verdict->error, STATUS_UNABLE, "%s; `fixture test --record` writes it",
                        verdict->error.message);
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
static void conclude(Arena *arena, const Execution *execution, const Verdict *verdict,
                     CheckResult *result)
{
    result->device = execution->placement.device;
    if (result->device != DEVICE_NONE)
        result->target = arena_string(arena, target_text(execution->placement.target).id);
    result->simulated =
        result->device == DEVICE_GPU && execution->placement.runtime && !execution->placement.gpu;
    for (size_t i = 0; i < execution->events.refused.count; i++)
        LIST_ADD(arena, &result->refused, arena_string(arena, execution->events.refused.items[i]));
    const ToolchainImage *const image = execution->options->image;
    if (image && execution->system == &image->system)
        result->image =
            arena_string(arena, image->reference ? image->reference : image->system.name);
    result->sanitized = execution->sanitized;
    result->findings = findings_copy(arena, execution->events.findings);
    result->counted = execution->counted;
    result->dispatches = execution->dispatches;
    strings_add_all(arena, &result->unchecked, execution->unchecked);
    if (!verdict) {
        result->status = result->recorded.count > 0 ? CHECK_RECORDED : CHECK_PASSED;
        if (result->status == CHECK_PASSED && execution->proof)
            result->message = arena_string(arena, execution->proof);
        return;
    }
    result->status = reason_is_failure(verdict->reason) ? CHECK_FAILED : CHECK_NOT_RUN;
    result->reason = verdict->reason;
    result->message = arena_string(arena, verdict->error.message);
    result->out = tail_of(arena, execution->outcome.out);
    result->err = tail_of(arena, execution->outcome.err);
}

/* The checks that run at once share the processors that -j allows. */
static unsigned thread_share(const Session *session)
{
    const CheckOptions *const options = session->options;
    const unsigned threads = MIN(options->jobs, processor_count());
    const size_t at_once =
        options->isolated && session->jobs > 1 ? atomic_load(&session->unfinished) : 1;
    return at_once < threads ? threads / (unsigned)at_once : 1;
}

/* An image takes isolation, and one that we run in already has nothing more to offer. */
static bool has_other_system(const CheckOptions *options)
{
    return options->image && !options->image->request.entered && options->isolated;
}

/* Starts the execution over, on the same device. */
static bool try_in_image(Execution *execution, Verdict *verdict)
{
    ToolchainImage *const image = execution->options->image;
    Error absent = {0};
    if (!image_open(image, &absent))
        return REJECT(verdict, REASON_HOST, "%s\nit could run in %s", verdict->error.message,
                      absent.message);
    Stage_cleanup(&execution->stage);
    execution->command = (SandboxCommand){0};
    execution->system = &image->system;
    execution->unlinkable = false;
    *verdict = (Verdict){0};
    return kinds[execution->check->kind](execution, verdict) ||
           (execution->unlinkable &&
            FAIL_WITHIN(&verdict->error, "in the image %s too", image->system.name));
}

static bool try_check(const Session *session, Execution *execution, CheckResult *result,
                      Verdict *verdict)
{
    const Check *const check = execution->check;
    Pins pins = {0};
    if (!interrupt_check(&verdict->error) || !has_fixtures(session, execution, verdict) ||
        !has_files(session, check->inputs, result, verdict) ||
        !has_expected_files(session, execution, result, verdict) ||
        !pins_take(execution, session->memo, &pins, verdict))
        return false;
    bool passed = hardware_place(session->hardware, execution, verdict) &&
                  kinds[check->kind](execution, verdict);
    if (execution->unlinkable && has_other_system(session->options))
        passed = try_in_image(execution, verdict);
    if (!passed)
        execution_detect_host_failure(execution, verdict);
    return pins_hold(execution, session->memo, pins, verdict) && passed;
}

static Execution execution_for(const Session *session, const Check *check)
{
    /* Until something runs, it is known that nothing was dispatched. */
    return (Execution){.options = session->options,
                       .check = check,
                       .placement = {.device = DEVICE_NONE},
                       .system = session->options->system,
                       .threads = thread_share(session),
                       .counted = true};
}

/* Earlier releases read a .npy file as plain bytes. A check that passed so must still pass. */
static bool passes_as_bytes(const Session *session, Execution *first, const Verdict *as_arrays,
                            CheckResult *result)
{
    if (first->to_record.count > 0 || !launch_could_pass_as_bytes(first))
        return false;
    AUTO(Execution) execution = execution_for(session, first->check);
    execution.npy_as_bytes = true;
    CheckResult unused = {0};
    Verdict verdict = {0};
    if (!try_check(session, &execution, &unused, &verdict))
        return false;
    const char *const cause = as_arrays->error.message;
    const char *const note =
        arena_printf(&execution.arena,
                     "it passes only with its NumPy files as plain bytes, header and all; if that "
                     "is meant, give them another suffix. As arrays: %.*s",
                     (int)strcspn(cause, "\n"), cause);
    execution_prove(&execution, note);
    conclude(session->arena, &execution, NULL, result);
    return true;
}

static void run_one(void *context, size_t index)
{
    Session *const session = context;
    CheckResult *const result = session->results.items[index];
    const double began = clock_seconds();
    AUTO(Execution) execution = execution_for(session, result->check);
    Verdict verdict = {0};
    bool passed = try_check(session, &execution, result, &verdict);
    Stage_cleanup(&execution.stage);
    passed = passed && save_recordings(session->arena, &execution, result, &verdict.error);
    for (size_t i = 0; i < result->recorded.count; i++)
        map_add(session->arena, &session->written, result->recorded.items[i], NULL);

    if (passed || !passes_as_bytes(session, &execution, &verdict, result))
        conclude(session->arena, &execution, passed ? NULL : &verdict, result);
    if (result->status == CHECK_FAILED && session->options->keep.path)
        save_evidence(session->arena, &execution, result);
    session->unfinished--;
    result->seconds = clock_seconds() - began;
}

bool checks_run(Arena *arena, const CheckOptions *options, Checks checks, CheckResults *results,
                Error *error)
{
    *results = (CheckResults){0};
    const CheckFile manifest = {options->manifest->path, digest_of(options->manifest->text)};
    for (size_t i = 0; i < checks.count; i++) {
        CheckResult result = {.check = checks.items[i],
                              .status = CHECK_SKIPPED,
                              .message = tag_filter_excludes(arena, options->tags, checks.items[i]),
                              .device = DEVICE_NONE,
                              .counted = true};
        LIST_ADD(arena, &result.files, manifest);
        LIST_ADD(arena, results, result);
    }
    if (options->device == DEVICE_NONE || checks.count == 0)
        return true;
    const char *tools = NULL;
    if (!cpu_device_folder(arena, &tools, error))
        return false;

    AUTO(Hardware) hardware = {0};
    hardware_open(&hardware, options);
    /* Remembered digests serve only for the user's own tree, and only where no check can write
     * them. */
    AUTO(Memo) memo = memo_open(options->isolated && !options->bundled ? options->cache : NULL);
    Session session = {.arena = arena,
                       .options = options,
                       .hardware = &hardware,
                       .memo = memo,
                       .jobs = options->record.count > 0 ? 1 : options->jobs};
    for (size_t i = 0; i < options->record.count; i++)
        map_add(arena, &session.to_record, options->record.items[i], NULL);
    for (size_t i = 0; i < results->count; i++)
        if (!results->items[i].message)
            LIST_ADD(arena, &session.results, &results->items[i]);
    session.unfinished = session.results.count;
    for (size_t i = 0; i < options->missing.count; i++)
        map_add(arena, &session.missing, options->missing.items[i], NULL);
    parallel_for(session.results.count, session.jobs, run_one, &session);
    return interrupt_check(error);
}
