/* What programs and kernels have in common: one run of hipcc on a stage of their declared files. */
#pragma once

#include "build/builder.h"

/* Records the command and the inputs. `device_only` asks for --genco. */
MUST_CHECK bool compile_plan(Job *job, bool device_only, Error *error);

/* Start it as `{0}`. */
typedef struct {
    Stage stage;
    const char *file;    /* what hipcc wrote */
    Container container; /* that file, opened */
} Compiled;
void Compiled_cleanup(Compiled *compiled);

/* Runs the planned command, checks that its output has code for each target, and sets
 * product->used. A compile error is STATUS_NO, with the compiler's words. */
MUST_CHECK bool compile_run(const Job *job, Compiled *compiled, Product *product, Error *error);
