#include "softgpu/hip/runtime.h"

#include "base/quote.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { THREAD_LIMIT = 1024, NOTE_LIMIT = 16 };

Runtime runtime = {
    .lock = PTHREAD_MUTEX_INITIALIZER,
    .limits = {[LIMIT_STACK] = 1024, [LIMIT_PRINTF_FIFO] = 1 << 20, [LIMIT_HEAP] = 8 << 20},
    .queue = {.work_is_ready = PTHREAD_COND_INITIALIZER, .work_is_done = PTHREAD_COND_INITIALIZER},
    .report_lock = PTHREAD_MUTEX_INITIALIZER,
};

void runtime_lock(void)
{
    pthread_mutex_lock(&runtime.lock);
}

void runtime_unlock(void)
{
    pthread_mutex_unlock(&runtime.lock);
}

void runtime_tell(const char *message)
{
    AUTO(Arena) arena = {0};
    fflush(stdout);
    fprintf(stderr, "%s\n", quote_terminal(&arena, message));
}

/* A report with a gap could make a check pass. */
static void stop_unless_reported(bool reported, const Error *error)
{
    if (reported)
        return;
    runtime_tell(error->message);
    _exit(DEVICE_STOP_STATUS);
}

void runtime_record(DeviceEvent event, const char *text)
{
    Error error;
    pthread_mutex_lock(&runtime.report_lock);
    stop_unless_reported(event_writer_add(&runtime.report, event, text, &error), &error);
    pthread_mutex_unlock(&runtime.report_lock);
}

void runtime_count(EventTally *tally, DeviceEvent event, const char *kernel, int change)
{
    Error error;
    pthread_mutex_lock(&runtime.report_lock);
    stop_unless_reported(event_writer_count(&runtime.report, tally, event, kernel, change, &error),
                         &error);
    pthread_mutex_unlock(&runtime.report_lock);
}

void runtime_note(DeviceEvent event, const char *format, ...)
{
    AUTO(Arena) arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&arena, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&runtime.report_lock);
    Strings *notes = &runtime.notes[event];
    bool is_news = notes->count < NOTE_LIMIT && !strings_contain(*notes, text);
    if (is_news)
        LIST_ADD(&runtime.arena, notes, arena_string(&runtime.arena, text));
    pthread_mutex_unlock(&runtime.report_lock);
    if (is_news)
        runtime_record(event, text);
}

void runtime_complain(DeviceEvent event, const char *message)
{
    runtime_record(event, message);
    runtime_tell(message);
}

void runtime_end(DeviceEvent event, const char *format, ...)
{
    AUTO(Arena) arena = {0};
    va_list arguments;
    va_start(arguments, format);
    runtime_complain(event, arena_vprintf(&arena, format, arguments));
    va_end(arguments);
    _exit(DEVICE_STOP_STATUS);
}

void runtime_abort(DeviceEvent event, const char *message, const char *last_words)
{
    AUTO(Arena) arena = {0};
    runtime_record(event,
                   *last_words ? arena_printf(&arena, "%s: %s", message, last_words) : message);
    runtime_tell(message);
    abort();
}

static void choose_target(void)
{
    const char *text = getenv(DEVICE_TARGET_VARIABLE);
    Error error = {0};
    if (!text)
        runtime_stop("the CPU device has no target; run the program with `fixture exec --target`, "
                     "or set " DEVICE_TARGET_VARIABLE);
    if (!target_parse(text, &runtime.target, &error))
        runtime_stop(DEVICE_TARGET_VARIABLE ": %s", error.message);
    runtime.architecture = architecture_find(runtime.target.processor);
    if (!runtime.architecture)
        runtime_stop("the CPU device runs %s, but not %s",
                     strings_join(&runtime.arena, architecture_names(&runtime.arena), ", "),
                     runtime.target.processor);
}

static void choose_threads(void)
{
    const char *text = getenv(DEVICE_THREADS_VARIABLE);
    uint64_t count = 0;
    if (text && (!string_to_u64(text, &count) || count < 1 || count > THREAD_LIMIT))
        runtime_stop(DEVICE_THREADS_VARIABLE " must be a number from 1 to %d, not \"%s\"",
                     THREAD_LIMIT, text);
    runtime.threads = (unsigned)count;
}

static uint64_t usable_memory(void)
{
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize();
    struct rlimit limit;
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur < physical)
        return limit.rlim_cur;
    return physical;
}

/* A list of devices ends at the first that does not exist, so ours must come first. */
static bool is_hidden_by(const char *variable)
{
    const char *list = getenv(variable);
    if (!list)
        return false;
    const char *first = arena_copy(&runtime.arena, list, strcspn(list, ","));
    if (string_equal(string_trim(&runtime.arena, first), "0"))
        return false;
    runtime_record(EVENT_HIDDEN,
                   arena_printf(&runtime.arena, "%s=\"%s\" hides the device", variable, list));
    return true;
}

static void lock_for_fork(void)
{
    runtime_lock();
    pthread_mutex_lock(&runtime.report_lock);
}

static void unlock_after_fork(void)
{
    pthread_mutex_unlock(&runtime.report_lock);
    runtime_unlock();
}

static void continue_as_child(void)
{
    queue_abandon();
    runtime.executor = NULL; /* its threads stayed in the parent */
    unlock_after_fork();
}

static void start(void)
{
    runtime.started = true;
    const char *report = getenv(DEVICE_REPORT_VARIABLE);
    if (report && *report)
        runtime.report.path = arena_string(&runtime.arena, report);
    const char *watched = getenv(DEVICE_WATCH_VARIABLE);
    runtime.watched = strings_split(&runtime.arena, watched ? watched : "", "\n");
    choose_target();
    choose_threads();
    runtime.memory_size = usable_memory();
    runtime_record(EVENT_OPENED, target_text(runtime.target).id);

    const char *own_list =
        getenv("HIP_VISIBLE_DEVICES") ? "HIP_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES";
    runtime.visible = !is_hidden_by("ROCR_VISIBLE_DEVICES") && !is_hidden_by(own_list);
    pthread_atfork(lock_for_fork, unlock_after_fork, continue_as_child);
}

/* A kernel that the program never waited for still runs, and may still fault. */
__attribute__((destructor)) static void finish(void)
{
    runtime_lock();
    queue_drain();
    runtime_unlock();
}

Target runtime_full_target(void)
{
    Target target = runtime.target;
    if (target.sramecc == FEATURE_ANY)
        target.sramecc = FEATURE_ON;
    if (target.xnack == FEATURE_ANY)
        target.xnack = string_equal(getenv("HSA_XNACK"), "1") ? FEATURE_ON : FEATURE_OFF;
    return target;
}

ThreadErrors *thread_errors(void)
{
    static _Thread_local ThreadErrors errors;
    return &errors;
}

bool call_begin(void)
{
    runtime_lock();
    if (!runtime.started)
        start();
    queue_throttle();
    return runtime.visible;
}

HipError call_end(HipError result)
{
    runtime_unlock();
    /* Before ROCm 7, each call replaced the last error, even with success. */
    ThreadErrors *errors = thread_errors();
    errors->of_last_call = result;
    if (HIP_ABI_VERSION < 7 || (result != HIP_SUCCESS && result != HIP_NOT_READY))
        errors->last = result;
    return result;
}
