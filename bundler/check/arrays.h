/* The buffers and files of a check: reading them, and holding them against what is expected. Their
 * bytes last as long as the execution. */
#pragma once

#include "check/execution.h"
#include "check/npy.h"

/* Of a launch's buffers together, and of an array that has to be rearranged. */
#define ARRAY_SIZE_LIMIT (UINT64_C(16) << 30)

/* Whether the execution takes a file of that name for one of NumPy's, and not for plain bytes. */
bool is_npy(const Execution *execution, const char *name);

/* The array in the bytes of the file `name`. `type` is what it must have, or NULL. */
MUST_CHECK bool array_of_file(Execution *execution, const char *name, Bytes file,
                              const ElementType *type, Array *array, Error *error);
/* The same for a file of the root. The verdict is "missing-input". */
MUST_CHECK bool array_read(Execution *execution, const char *path, const ElementType *type,
                           Array *array, Verdict *verdict);

/* Reads an expected file, before the run. For one that is to be recorded, `wanted` is what it holds
 * until then, if that can be read. */
MUST_CHECK bool array_read_expected(Execution *execution, const ExpectedArray *expected,
                                    const ElementType *type, Array *wanted, Verdict *verdict);

/* `array` with the shape of `model`, and its type if it has none, unless it has a shape of its own
 * or the two do not fit. */
Array array_shaped_like(Array array, Array model);

/* Adds a line to `differences` if `actual` is not as expected, or records it. `noun` is "buffer" or
 * "file". Where both have a shape, those must be equal. */
MUST_CHECK bool array_compare(Execution *execution, const char *noun, const ExpectedArray *expected,
                              Array actual, Array wanted, Strings *differences, Verdict *verdict);

/* Rejects any differences, and else notes that these were as expected. */
MUST_CHECK bool arrays_conclude(Execution *execution, ExpectedArrays expected, Strings differences,
                                Verdict *verdict);

/* Offers a buffer to --keep, as NAME.npy. */
void array_keep(Execution *execution, const char *name, Array array);
