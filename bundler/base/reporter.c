#include "base/reporter.h"

#include "base/arena.h"

void report(const Reporter *reporter, ReportLevel level, const char *format, ...)
{
    if (!reporter)
        return;
    AUTO(Arena) arena = {0};
    va_list arguments;
    va_start(arguments, format);
    reporter->line(reporter->context, level, arena_vprintf(&arena, format, arguments));
    va_end(arguments);
}

void report_progress(const Reporter *reporter, const char *label, uint64_t done, uint64_t total)
{
    if (reporter)
        reporter->progress(reporter->context, label, done, total);
}
