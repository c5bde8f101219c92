/* A result as --json prints it, and back. */
#pragma once

#include "result/result.h"

/* Completes `result->details`, and lends it. */
json_t *result_json(const Result *result);

/* For commands with a document of their own: a new object, and the members of a row. */
json_t *bundle_facts_json(const BundleFacts *bundle);
void fixture_row_set_json(json_t *object, const Row *row);

/* Reads the bundle's id, the rows and the error, and borrows their texts. Members may be absent, as
 * in an older release's results. Rows with no status, such as `list` prints, are left out. */
MUST_CHECK bool result_from_json(Arena *arena, const json_t *json, Result *result, Error *error);
