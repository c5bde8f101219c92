/* What the kinds that take a fixture from one existing file have in common. */
#pragma once

#include "build/builder.h"

/* Hashes the file, and records it under `name` in `files`, the job's inputs or outside. */
MUST_CHECK bool source_plan(Job *job, const char *path, const char *name, RecordFiles *files,
                            Error *error);
/* The same for the `source` of an extract or a file, wherever it lies. */
MUST_CHECK bool source_plan_declared(Job *job, Error *error);

MUST_CHECK bool source_copy(const Job *job, Product *product, Error *error);
/* The source's code object for the fixture's target. `index` is as for container_select. */
MUST_CHECK bool source_extract(const Job *job, const uint64_t *index, Product *product,
                               Error *error);
