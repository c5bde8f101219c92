/* How a part tells the user what it is doing, without knowing how that is shown. */
#pragma once

#include "base/attributes.h"

#include <stdint.h>

typedef enum {
    REPORT_DETAIL,  /* shown under -v, as it is: a command that can be pasted */
    REPORT_NOTE,    /* what is being done, and why */
    REPORT_WARNING, /* something is suspect, and the work goes on */
} ReportLevel;

/* Any thread may call these. A NULL reporter is silent. */
typedef struct {
    void (*line)(void *context, ReportLevel level, const char *text);
    void (*progress)(void *context, const char *label, uint64_t done, uint64_t total);
    void *context;
} Reporter;

PRINTF_LIKE(3, 4) void report(const Reporter *reporter, ReportLevel level, const char *format, ...);
/* Bytes done of long work. `total` is 0 where it is not known. Cheap enough for every piece. */
void report_progress(const Reporter *reporter, const char *label, uint64_t done, uint64_t total);
