/* One fixture, from its recipe to its path. */
#pragma once

#include "build/builder.h"

/* Says what will go in, but for what is staged, and writes nothing.
 * `job` starts with only its session and fixture set. */
MUST_CHECK bool job_plan(Job *job, Error *error);
/* Plans such a job, takes it from the cache or makes it, and judges it. A product that differs is
 * set aside here. */
MUST_CHECK bool job_prepare(Job *job, Product *product, FixtureResult *result, Error *error);
/* Gives the product, if its draft is still open, the fixture's path. */
MUST_CHECK bool job_deliver(const Job *job, Product *product, const FixtureResult *result,
                            Error *error);
