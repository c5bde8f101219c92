/* The buffers of a `launch` check, from their files to the verdict. Call these in their order. */
#pragma once

#include "check/arrays.h"
#include "check/plan.h"

typedef struct {
    Array *initial; /* for each argument; only one with a file has data */
    Array *final;   /* the same, of those that were read back */
    Array *wanted;  /* for each that is expected */
} LaunchBuffers;

/* Reads the files, and gives every argument the step's buffer of its own index. That of a scalar is
 * empty. */
MUST_CHECK bool launch_buffers_read(Execution *execution, LaunchBuffers *buffers, PlanStep *step,
                                    Verdict *verdict);
/* Writes what the launcher cannot take from the root as it is. The execution is open. */
MUST_CHECK bool launch_buffers_write(Execution *execution, const LaunchBuffers *buffers,
                                     PlanStep *step, Error *error);
/* Takes the outputs of a step that finished, and offers them to --keep. */
MUST_CHECK bool launch_buffers_collect(Execution *execution, LaunchBuffers *buffers,
                                       const PlanStep *step, Verdict *verdict);
MUST_CHECK bool launch_buffers_judge(Execution *execution, const LaunchBuffers *buffers,
                                     Verdict *verdict);

/* Whether the check is a launch that names a NumPy file and compares a buffer, with sizes that
 * would fit if such files were plain bytes. */
bool launch_could_pass_as_bytes(Execution *execution);
