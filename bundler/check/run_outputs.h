/* What the program of a `run` check prints and writes. Call these in their order. */
#pragma once

#include "check/arrays.h"
#include "check/output.h"

/* A file that the program is to write. */
typedef struct {
    Array wanted;
    Bytes bytes;
    const char *absence; /* why there are no bytes, or NULL */
} WrittenFile;

typedef struct {
    int exit_code; /* that is expected */
    Bytes out;     /* these three are the expected files' */
    Bytes err;
    ReferenceOutput reference;
    WrittenFile *files; /* for each of the check's */
} RunOutputs;

/* Reads the expected files. */
MUST_CHECK bool run_outputs_read(Execution *execution, RunOutputs *outputs, Verdict *verdict);
/* Makes room for the files on the stage of the open execution. */
MUST_CHECK bool run_outputs_prepare(Execution *execution, Error *error);
/* Takes the files that the program wrote, however it ended, and offers them to --keep. */
void run_outputs_collect(Execution *execution, RunOutputs *outputs);
MUST_CHECK bool run_outputs_judge(Execution *execution, const RunOutputs *outputs,
                                  Verdict *verdict);
