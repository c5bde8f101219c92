/* Where something stands in a manifest, so that an error found later can still point at it. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *file; /* as the user named it */
    unsigned line;    /* both count from 1 */
    unsigned column;
} Position;

/* Puts "file:line:column: " before the message in `error`, and keeps its status. False. */
#define FAIL_WITHIN_AT(error, position) (error_add_position((error), (position)), false)
/* STATUS_INVALID, with "file:line:column: " before the message. False. */
#define FAIL_AT(error, position, ...)                                                              \
    (error_set((error), STATUS_INVALID, __VA_ARGS__), FAIL_WITHIN_AT((error), (position)))

static inline void error_add_position(Error *error, Position position)
{
    error_add_context(error, "%s:%u:%u", position.file, position.line, position.column);
}
