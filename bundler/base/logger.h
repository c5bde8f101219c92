/* How a part tells the user what it is doing, without knowing how that is shown. */
#pragma once

#include "base/attributes.h"

#include <stdint.h>

typedef enum {
    LOG_DETAIL,  /* shown under -v, as it is: a command that can be pasted */
    LOG_NOTE,    /* what is being done, and why */
    LOG_WARNING, /* something is suspect, and the work goes on */
} LogLevel;

/* Any thread may call these. A NULL logger is silent. */
typedef struct {
    void (*line)(void *context, LogLevel level, const char *text);
    void (*progress)(void *context, const char *label, uint64_t done, uint64_t total);
    void *context;
} Logger;

PRINTF_LIKE(3, 4) void log_line(const Logger *logger, LogLevel level, const char *format, ...);
/* Bytes done of long work. `total` is 0 where it is not known. Cheap enough for every piece. */
void log_progress(const Logger *logger, const char *label, uint64_t done, uint64_t total);
