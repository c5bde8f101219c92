/* The one error type. A function that can fail returns false and fills its last argument. */
#pragma once

#include "base/attributes.h"

#include <stdbool.h>

/* The values are the program's exit codes. */
typedef enum {
    STATUS_OK = 0,
    STATUS_NO = 1,        /* the answer is no: a compile error, a failed check, another digest */
    STATUS_INVALID = 2,   /* wrong usage or malformed input */
    STATUS_UNTRUSTED = 3, /* a bundle is not authentic, not intact or not readable as one */
    STATUS_UNABLE = 4,    /* it cannot be done on this machine */
} Status;

enum { ERROR_MESSAGE_SIZE = 8192 };

/* Owns nothing; start it as `{0}`. The message says what, where and what to do next, with no
 * closing newline. It may quote users' text as it is: whoever shows it escapes it. */
typedef struct {
    Status status;
    char message[ERROR_MESSAGE_SIZE];
} Error;

/* Each of these is false, for `return FAIL(...)`. The arguments may refer to the old message. */
#define FAIL(error, status, ...) (error_set((error), (status), __VA_ARGS__), false)
/* Appends ": " and the text of errno. */
#define FAIL_ERRNO(error, status, ...) (error_set_errno((error), (status), __VA_ARGS__), false)
/* Puts a context and ": " before a callee's message, and keeps its status. */
#define FAIL_WITHIN(error, ...) (error_add_context((error), __VA_ARGS__), false)

PRINTF_LIKE(3, 4) void error_set(Error *error, Status status, const char *format, ...);
PRINTF_LIKE(3, 4) void error_set_errno(Error *error, Status status, const char *format, ...);
PRINTF_LIKE(2, 3) void error_add_context(Error *error, const char *format, ...);

/* The status that stands when both apply: untrusted, then invalid, then no, then unable. */
Status status_worst(Status a, Status b);
