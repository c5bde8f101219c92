#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Works in a copy, because `cause` and the arguments may point into the old message. */
PRINTF_LIKE(3, 0)
static void compose(Error *error, const char *cause, const char *format, va_list arguments)
{
    static const char cut_mark[] = "...";
    char message[ERROR_MESSAGE_SIZE];

    size_t length = (size_t)vsnprintf(message, sizeof message, format, arguments);
    if (*cause && length < sizeof message)
        length += (size_t)snprintf(message + length, sizeof message - length, ": %s", cause);
    if (length >= sizeof message)
        memcpy(message + sizeof message - sizeof cut_mark, cut_mark, sizeof cut_mark);
    memcpy(error->message, message, strlen(message) + 1);
}

void error_set(Error *error, Status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, "", format, arguments);
    va_end(arguments);
    error->status = status;
}

void error_set_errno(Error *error, Status status, const char *format, ...)
{
    char buffer[128];
    const int cause = errno;

    va_list arguments;
    va_start(arguments, format);
    compose(error, strerror_r(cause, buffer, sizeof buffer), format, arguments);
    va_end(arguments);
    error->status = status;
    errno = cause;
}

void error_add_context(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(error, error->message, format, arguments);
    va_end(arguments);
}

Status status_worst(Status a, Status b)
{
    static const int rank[] = {
        [STATUS_OK] = 0,      [STATUS_UNABLE] = 1,    [STATUS_NO] = 2,
        [STATUS_INVALID] = 3, [STATUS_UNTRUSTED] = 4,
    };
    return rank[a] >= rank[b] ? a : b;
}
