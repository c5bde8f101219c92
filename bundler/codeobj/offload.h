/* The formats of clang's offload bundler. Messages do not name the container. */
#pragma once

#include "codeobj/container.h"

bool is_offload_bundle(Bytes bytes);

/* Adds to the container the codes of the bundle that `bytes`, a part of it, starts with.
 * `*stored_size` is where that bundle ends. No byte after it is read. */
MUST_CHECK bool offload_read(Container *container, Bytes bytes, uint64_t *stored_size,
                             Error *error);
/* The same for bundles in a row, with any number of zeros around them. */
MUST_CHECK bool offload_read_all(Container *container, Bytes bytes, Error *error);
