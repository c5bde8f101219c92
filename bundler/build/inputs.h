/* What a compiler or a command sees of the root: the fixture's inputs, and the fixtures that it
 * reads. */
#pragma once

#include "build/builder.h"

/* Hashes and records them. The fixtures among them must be at their paths. */
MUST_CHECK bool inputs_plan(Job *job, Error *error);
/* Opens a stage with copies of the very files that were planned, on which `output` is expected. */
MUST_CHECK bool inputs_stage(const Job *job, const char *output, Stage *stage, Error *error);
/* After a run on that stage, which began at `started` and succeeded: fails if it read what it may
 * not, and sets the product's `used` and lookups. */
MUST_CHECK bool inputs_settle(const Job *job, Stage *stage, Moment started,
                              Compilation *compilation, Product *product, Error *error);
