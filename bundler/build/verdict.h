/* Whether a product is what was expected, and if it is not, why. */
#pragma once

#include "build/builder.h"

/* An expected digest, the manifest's or the record's, that is not this one. NULL if none is. */
const Digest *verdict_objection(const Job *job, Digest digest);

/* Completes the result of a job whose product has been obtained. If its bytes are not the expected
 * ones, it is kept for study under another name, and its draft is closed. */
MUST_CHECK bool verdict_reach(const Job *job, Product *product, FixtureResult *result,
                              Error *error);
