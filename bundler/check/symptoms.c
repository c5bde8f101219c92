#include "check/symptoms.h"

#include "base/file.h"
#include "softgpu/event_log.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char *line_with(Arena *arena, Bytes output, const char *const *phrases, size_t count)
{
    for (size_t i = 0; i < count && output.size > 0; i++) {
        const char *const text = (const char *)output.data;
        const char *const found = memmem(text, output.size, phrases[i], strlen(phrases[i]));
        if (!found)
            continue;
        const char *start = found;
        while (start > text && start[-1] != '\n' && start[-1] != '\0')
            start--;
        return arena_copy(arena, start, strcspn(start, "\n"));
    }
    return NULL;
}

const char *symptom_of_gpu_fault(Arena *arena, const Outcome *outcome)
{
    static const char *const phrases[] = {
        "Memory access fault by GPU",
        "HW Exception by GPU",
        "aborting with error : HSA_STATUS_ERROR_",
    };
    const char *const line = line_with(arena, outcome->err, phrases, COUNT_OF(phrases));
    /* A script may have joined the two streams. */
    return line ? line : line_with(arena, outcome->out, phrases, COUNT_OF(phrases));
}

bool symptom_is_trap(const char *line)
{
    return strstr(line, "HSA_STATUS_ERROR_EXCEPTION") != NULL;
}

const char *symptom_of_starved_device(Arena *arena, const Outcome *outcome)
{
    static const char *const phrases[] = {DEVICE_EVENTS_FAILURE, "fixture: out of memory"};
    return line_with(arena, outcome->err, phrases, COUNT_OF(phrases));
}

const char *symptom_of_starved_program(Arena *arena, const Outcome *outcome)
{
    /* Those of the C library, the dynamic linker, the C++ runtime, shells and the sanitizers. */
    static const char *const phrases[] = {
        "Cannot allocate memory",
        "No space left on device",
        "Disk quota exceeded",
        "failed to map segment from shared object",
        "std::bad_alloc",
        "what():  Resource temporarily unavailable",
        "fork: Resource temporarily unavailable",
        "Cannot fork",
        "Sanitizer failed to allocate",
    };
    if (outcome->exit_code == 128 + SIGXFSZ)
        return "a file went past the host's limit on sizes (ulimit -f)";
    return outcome->exit_code == 0 ? NULL
                                   : line_with(arena, outcome->err, phrases, COUNT_OF(phrases));
}

uint64_t host_memory_kills(void)
{
    static const char path[] = "/proc/vmstat";
    static const char label[] = "\noom_kill ";
    AUTO(Fd) fd = -1;
    char text[16 * 1024] = {0};
    size_t size = 0;
    Error ignored = {0};
    if (!file_open(path, &fd, NULL, &ignored) ||
        !fd_read(fd, path, text, sizeof text - 1, &size, &ignored))
        return 0;
    const char *const line = strstr(text, label);
    return line ? strtoull(line + strlen(label), NULL, 10) : 0;
}
