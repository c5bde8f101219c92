#include "softgpu/hip/runtime.h"

#include "base/quote.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NOTE_LIMIT = 16, THREAD_LIMIT = 1024 };

Runtime runtime = {
    .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
    .compute_units = DEVICE_DEFAULT_COMPUTE_UNITS,
    .limits = {[LIMIT_STACK] = 1024, [LIMIT_PRINTF_FIFO] = 1 << 20, [LIMIT_HEAP] = 8 << 20},
    .queue = {.work_is_ready = PTHREAD_COND_INITIALIZER, .work_is_done = PTHREAD_COND_INITIALIZER},
    .log_lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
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

/* A log with a gap could make a check pass. */
static void stop_unless_logged(bool logged, const Error *error)
{
    if (logged)
        return;
    runtime_tell(error->message);
    _exit(DEVICE_STOP_STATUS);
}

void runtime_record(DeviceEvent event, const char *text)
{
    Error error;
    pthread_mutex_lock(&runtime.log_lock);
    stop_unless_logged(event_writer_add(&runtime.event_writer, event, text, &error), &error);
    pthread_mutex_unlock(&runtime.log_lock);
}

void runtime_count(EventTally *tally, DeviceEvent event, const char *text, int64_t change)
{
    Error error;
    pthread_mutex_lock(&runtime.log_lock);
    stop_unless_logged(
        event_writer_count(&runtime.event_writer, tally, event, text, change, &error), &error);
    pthread_mutex_unlock(&runtime.log_lock);
}

void runtime_note(DeviceEvent event, const char *format, ...)
{
    AUTO(Arena) arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(&arena, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&runtime.log_lock);
    Strings *notes = &runtime.notes[event];
    bool is_news = notes->count < NOTE_LIMIT && !strings_contain(*notes, text);
    if (is_news)
        LIST_ADD(&runtime.arena, notes, arena_string(&runtime.arena, text));
    pthread_mutex_unlock(&runtime.log_lock);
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

static void read_count(const char *variable, unsigned limit, unsigned *count)
{
    const char *text = getenv(variable);
    uint64_t value = 0;
    if (!text)
        return;
    if (!string_to_u64(text, &value) || value < 1 || value > limit)
        runtime_stop("%s must be a number from 1 to %u, not \"%s\"", variable, limit, text);
    *count = (unsigned)value;
}

void runtime_read_settings(void)
{
    read_count(DEVICE_THREADS_VARIABLE, THREAD_LIMIT, &runtime.threads);
    read_count(DEVICE_COMPUTE_UNITS_VARIABLE, DEVICE_COMPUTE_UNIT_LIMIT, &runtime.compute_units);
    runtime.sanitize = string_equal(getenv(DEVICE_SANITIZE_VARIABLE), "1");
    const char *names = getenv(DEVICE_BUFFERS_VARIABLE);
    runtime.buffer_names = strings_split(&runtime.arena, names ? names : "", "\n");
    /* That is our launcher, whose lines mean nothing to a user. */
    runtime.host_calls.without_frames = names != NULL;
}

Target runtime_full_target(void)
{
    Target target = runtime.target;
    const Processor *processor = processor_named(target.processor);
    if (target.sramecc == FEATURE_ANY && processor->has_sramecc)
        target.sramecc = FEATURE_ON;
    if (target.xnack == FEATURE_ANY && processor->has_xnack)
        target.xnack = string_equal(getenv("HSA_XNACK"), "1") ? FEATURE_ON : FEATURE_OFF;
    return target;
}
