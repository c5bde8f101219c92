/* Running an open execution's command, and judging what every kind of check has in common. */
#pragma once

#include "check/execution.h"

/* Runs a command once, under the wrapper. It rejects what no kind of check survives: a fault or a
 * finding that it does not expect, a timeout, a wrapper that did not start it, and whatever the CPU
 * device could not run. A kernel's trap is a fault unless it leads to `expected_exit`. */
MUST_CHECK bool execution_run(Execution *execution, Strings arguments, int expected_exit,
                              Verdict *verdict);

/* Rejects a run that lacks the fault or the findings that the check expects. */
MUST_CHECK bool execution_judge_expected(Execution *execution, Verdict *verdict);

/* Turns a failure that came of the host's lack of memory, threads or disk into "host". */
void execution_detect_host_failure(Execution *execution, Verdict *verdict);

/* "exited with status 3", "was ended by SIGSEGV (status 139)" */
const char *execution_ending(Execution *execution);
