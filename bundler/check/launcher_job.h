/* What the `launch` and `gemm` checks share: a fixture's kernels, and running the launcher. */
#pragma once

#include "check/execution.h"
#include "check/plan.h"
#include "codeobj/container.h"
#include "codeobj/metadata.h"

/* Start it as `{0}`. What it does not own lives in the execution's arena. */
typedef struct {
    const Fixture *fixture;
    Container container;
    LoadedCode code;
    CodeObject object;
    Kernels kernels;
    MetadataLookup lookup;

    Plan plan;
    Bytes marks; /* once run: a StepMark for each step that finished */
} LauncherJob;
void LauncherJob_cleanup(LauncherJob *job);

/* Opens the execution, and makes its subject's code for its device the plan's object. */
MUST_CHECK bool launcher_job_open(LauncherJob *job, Execution *execution, Verdict *verdict);

/* The arguments that a caller gives: all but the hidden ones. */
typedef struct {
    KernelMetadata metadata; /* with those arguments alone */
    uint8_t *block;          /* zeroed, and large enough for them */
    uint32_t size;
} Signature;

MUST_CHECK bool launcher_job_signature(LauncherJob *job, Arena *arena, const char *kernel,
                                       Signature *signature, Verdict *verdict);

/* Names a new file that the launcher can read. */
typedef struct {
    const char *path;   /* as we see it */
    const char *inside; /* as the launcher does */
} SideFile;

SideFile launcher_job_side_file(Execution *execution, const char *name);

/* Runs the plan. It holds only if every step finished, or the check has the fault that it expects.
 */
MUST_CHECK bool launcher_job_run(Execution *execution, LauncherJob *job, Verdict *verdict);
/* An output buffer, as the first step that differs left it. */
MUST_CHECK bool launcher_job_output(Execution *execution, size_t buffer, Mapping *output,
                                    Verdict *verdict);
