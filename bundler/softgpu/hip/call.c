#include "softgpu/hip/call.h"

#include "base/text.h"
#include "softgpu/hip/queue.h"
#include "softgpu/sanitizer/sanitizer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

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
    pthread_mutex_lock(&runtime.log_lock);
}

static void unlock_after_fork(void)
{
    pthread_mutex_unlock(&runtime.log_lock);
    runtime_unlock();
}

static void start_sanitizer(void)
{
    if (!runtime.sanitize)
        return;
    runtime.findings = finding_table_new(runtime.architecture, runtime_count);
    runtime.sanitizer = sanitizer_new(runtime.findings, &runtime.memory);
}

static void continue_as_child(void)
{
    queue_abandon();
    runtime.executor = NULL; /* its threads stayed in the parent */
    start_sanitizer();       /* one of them may have been using the old one */
    EventWriter_cleanup(&runtime.event_writer);
    unlock_after_fork();
}

static void start(void)
{
    runtime.started = true;
    const char *events = getenv(DEVICE_EVENTS_VARIABLE);
    if (events && *events)
        runtime.event_writer.path = arena_string(&runtime.arena, events);
    const char *watched = getenv(DEVICE_WATCH_VARIABLE);
    runtime.watched = strings_split(&runtime.arena, watched ? watched : "", "\n");
    choose_target();
    runtime_read_settings();
    start_sanitizer();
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

ThreadErrors *thread_errors(void)
{
    static _Thread_local ThreadErrors errors;
    return &errors;
}

static const char **thread_call(void)
{
    static _Thread_local const char *name = "the runtime";
    return &name;
}

const HostCall *call_current(void)
{
    return host_calls_note(&runtime.host_calls, *thread_call());
}

bool call_begin(const char *name)
{
    runtime_lock();
    if (!runtime.started)
        start();
    queue_throttle();
    *thread_call() = name;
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
