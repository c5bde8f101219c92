/* Runs a planned fixture's builder. */
#pragma once

#include "build/builder.h"

/* Replaces the product with a new one, in a draft beside the fixture's path. */
MUST_CHECK bool job_make(const Job *job, Product *product, Error *error);
/* Makes a planned fixture once more, at a later second, on one processor and from a stage that was
 * set in another order. */
MUST_CHECK bool job_make_again(const Job *job, Product *product, Error *error);
