/* Which of an object's kernels a `gemm` check runs. */
#pragma once

#include "check/gemm/call.h"

typedef struct {
    LIST(GemmCall) calls;
    size_t passed_over; /* variants that fit too, which only a pattern selects */
} GemmChoice;

/* With no kernel that fits, the verdict is "unsupported", and tells why the nearest does not. */
MUST_CHECK bool gemm_choose(Arena *arena, const GemmCheck *gemm, LauncherJob *job,
                            GemmChoice *choice, Verdict *verdict);
