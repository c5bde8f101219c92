#include "base/logger.h"

#include "base/arena.h"

void log_line(const Logger *logger, LogLevel level, const char *format, ...)
{
    if (!logger)
        return;
    AUTO(Arena) arena = {0};
    va_list arguments;
    va_start(arguments, format);
    logger->line(logger->context, level, arena_vprintf(&arena, format, arguments));
    va_end(arguments);
}

void log_progress(const Logger *logger, const char *label, uint64_t done, uint64_t total)
{
    if (logger)
        logger->progress(logger->context, label, done, total);
}
