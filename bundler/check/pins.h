/* Holds a check to the recorded bytes of its fixtures, whoever else writes to the tree. Copies
 * would cost too much, so the files are compared before the check and again after it. */
#pragma once

#include "base/memo.h"
#include "check/execution.h"

#include <sys/stat.h>

/* A fixture, and its file as it was when it had the recorded bytes. */
typedef struct {
    const Fixture *fixture;
    struct stat status;
} Pin;

typedef LIST(Pin) Pins;

/* For both, the verdict on a file that differs is "missing-input". */
MUST_CHECK bool pins_take(Execution *execution, Memo memo, Pins *pins, Verdict *verdict);
MUST_CHECK bool pins_hold(Execution *execution, Memo memo, Pins pins, Verdict *verdict);
