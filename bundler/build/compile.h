/* What programs and kernels have in common: one run of a compiler on a stage of their inputs. */
#pragma once

#include "build/builder.h"

/* Records the command, which ends in -o and the output. */
MUST_CHECK bool compile_plan(Job *job, Error *error);

/* Start it as `{0}`. */
typedef struct {
    Stage stage;
    const char *file;    /* what the compiler wrote */
    Container container; /* that file, opened */
} Compiled;
void Compiled_cleanup(Compiled *compiled);

/* Runs the planned command, checks that its output has code for each target, and sets
 * product->used. A compile error is STATUS_NO, with the compiler's words. */
MUST_CHECK bool compile_run(const Job *job, Compiled *compiled, Product *product, Error *error);
