/* The kinds of check, one file each. The trial has its placement, and is not open yet. */
#pragma once

#include "check/trial.h"

MUST_CHECK bool run_check_try(Trial *trial, Verdict *verdict);
MUST_CHECK bool launch_check_try(Trial *trial, Verdict *verdict);
MUST_CHECK bool gemm_check_try(Trial *trial, Verdict *verdict);
