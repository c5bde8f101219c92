/* Takes a code object out of a container, in flat memory, with every size and a compressed
 * bundle's hash checked. This is the part of reading containers that needs libcrypto. */
#pragma once

#include "base/digest.h"
#include "base/reporter.h"
#include "codeobj/container.h"

/* The hash is known only at the end, so on failure the sink may have taken damaged bytes. It is
 * called from one thread at a time, which need not be the caller's. `reporter` may be NULL. */
MUST_CHECK bool extract_stream(const Container *container, const DeviceCode *code, Sink sink,
                               const Reporter *reporter, Error *error);

/* Writes it to `path` through a draft, with MODE_FILE, and describes the bytes written. `path` may
 * be the container's own file. On failure nothing at `path` has changed. */
MUST_CHECK bool extract_to_file(const Container *container, const DeviceCode *code,
                                const char *path, const Reporter *reporter, Content *content,
                                Error *error);

/* container_load, with the hash checked. */
MUST_CHECK bool extract_load(const Container *container, const DeviceCode *code, LoadedCode *loaded,
                             Error *error);
