/* The kinds of check, one file each. The execution has its placement, and is not open yet. */
#pragma once

#include "check/execution.h"

MUST_CHECK bool run_check_execute(Execution *execution, Verdict *verdict);
MUST_CHECK bool launch_check_execute(Execution *execution, Verdict *verdict);
MUST_CHECK bool gemm_check_execute(Execution *execution, Verdict *verdict);
