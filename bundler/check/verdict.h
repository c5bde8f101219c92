/* Why a check did not pass. */
#pragma once

#include "base/error.h"

typedef enum {
    /* It was not run. The first is also the reason when a helper fails with a plain Error. */
    REASON_HOST,
    REASON_NO_DEVICE,
    REASON_WRONG_TARGET,
    REASON_UNSUPPORTED,
    REASON_MISSING_INPUT,
    /* It ran, and failed. */
    REASON_OUTPUT,
    REASON_EXIT,
    REASON_FAULT,
    REASON_TIMEOUT,
    REASON_HAZARD,
    REASON_DISPATCHES,
    REASON_LOADS,
} Reason;

/* Start it as `{0}`. A step of a check returns false and fills one, as others fill an Error. */
typedef struct {
    Reason reason;
    Error error;
} Verdict;

/* Both are false, for `return REJECT(...)`. */
#define REJECT(verdict, why, ...)                                                                  \
    ((verdict)->reason = (why), FAIL(&(verdict)->error, STATUS_UNABLE, __VA_ARGS__))
/* Keeps the message that a callee left in `verdict->error`. */
#define REJECT_AS(verdict, why) ((verdict)->reason = (why), false)

/* As it stands in results: "no-device". */
const char *reason_name(Reason reason);
bool reason_is_failure(Reason reason);
