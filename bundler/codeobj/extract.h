/* Takes a code object out of a container, in flat memory, with every size and a compressed
 * bundle's hash checked. This is the part of reading containers that needs libcrypto. */
#pragma once

#include "base/digest.h"
#include "base/logger.h"
#include "codeobj/container.h"

/* The bundle's hash is known only at the end, so on failure the sink may have taken damaged bytes.
 * It is called from one thread at a time, which need not be the caller's, while another adds the
 * same bytes to `hasher`. That and `logger` may be NULL. */
MUST_CHECK bool extract_stream(const Container *container, const DeviceCode *code, Hasher *hasher,
                               Sink sink, const Logger *logger, Error *error);

/* container_load, with the hash checked. */
MUST_CHECK bool extract_load(const Container *container, const DeviceCode *code, LoadedCode *loaded,
                             Error *error);

/* The last compressed bundle that was read, whole. Start it as `{0}`. */
typedef struct {
    const OffloadBundle *bundle;
    LoadedCode loaded;
} OpenBundle;
void OpenBundle_cleanup(OpenBundle *open);

/* extract_load for a caller who visits all codes in turn: each bundle is decompressed and checked
 * once. The bytes last until the next call. */
MUST_CHECK bool extract_view(const Container *container, const DeviceCode *code, OpenBundle *open,
                             Bytes *bytes, Error *error);
