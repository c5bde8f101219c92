/* A file that a run area lists, and did not publish. */
#pragma once

#include "base/digest.h"

typedef struct {
    const char *fixture; /* its name in the manifest */
    bool published;      /* false where the digest is null or absent */
    Digest sha256;
    /* Why no rebuild can be expected to match the digest, as a sentence without a full stop; NULL
     * if one can. */
    const char *irreproducible;
} RunAreaArtifact;
