/* Writing what a check gave, once its stage is closed. */
#pragma once

#include "check/execution.h"

/* Writes the expected files of a check that passed, and lists them in the result. */
MUST_CHECK bool save_recordings(Arena *arena, const Execution *execution, CheckResult *result,
                                Error *error);

/* Writes the output and the evidence of a check that failed to its folder under `keep`, and lists
 * them in the result. What cannot be written is a warning. */
void save_evidence(Arena *arena, Execution *execution, CheckResult *result);
