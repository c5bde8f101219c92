/* Making a signed bundle from a built tree. */
#pragma once

#include "bundle/bundle.h"
#include "manifest/manifest.h"

typedef struct {
    const Manifest *manifest;
    const Record *record; /* of all its fixtures, which are at their paths */
    const SigningKey *key;
    const char *output;
    unsigned threads; /* at least 1; the bytes do not depend on it */
    const Logger *logger;
    const char *source; /* URL@COMMIT, or NULL */
} PackRequest;

/* Fills the bundle as bundle_read would, but its record is borrowed from the request. A file whose
 * bytes are no longer those that were built, or built from, is STATUS_NO, and one that holds the
 * signing key STATUS_INVALID. */
MUST_CHECK bool bundle_pack(const PackRequest *request, Bundle *bundle, Error *error);

/* Fails, with STATUS_INVALID, unless it is URL@COMMIT with no password in it. */
MUST_CHECK bool pack_check_source(const char *source, Error *error);
