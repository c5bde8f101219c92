/* How to launch one GEMM kernel: its grid, its buffers and its arguments. */
#pragma once

#include "check/gemm/kernel.h"
#include "check/launcher_job.h"

typedef struct {
    GemmForm form;
    /* Each Tensor is the buffer of that index, still without its files. Workspaces follow. */
    PlanStep step;
    const char *text; /* the grid and the arguments, for a person */
} GemmCall;

/* The kernel's arguments choose the convention. One that it does not know, or the want of one that
 * the product needs, makes the verdict "unsupported", with that argument's name. */
MUST_CHECK bool gemm_call_make(Arena *arena, const GemmCheck *gemm, const GemmKernel *kernel,
                               const Signature *signature, GemmCall *call, Verdict *verdict);

/* Whether the arguments are those of ROCm 5's rocBLAS, whose one object holds every variant. */
bool gemm_call_is_tensile5(const KernelMetadata *metadata);
