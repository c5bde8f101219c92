/* The limits of a bundle, which hold for writing as for reading. fixture-bundle(5) states them. */
#pragma once

#include "manifest/manifest.h"

#include <stdint.h>

enum {
    BUNDLE_MEMBER_LIMIT = 100 * 1000,
    BUNDLE_SIGNATURE_LIMIT = 32,
    BUNDLE_INDEX_LIMIT = 48 * 1000 * 1000,
    /* Whatever a manifest may name can be packed. */
    BUNDLE_DEPTH_LIMIT = MANIFEST_LEVEL_LIMIT,
    BUNDLE_PATH_LIMIT = MANIFEST_PATH_LIMIT,
    /* Parsed JSON takes memory by its number of values, not by its bytes. */
    BUNDLE_ENVELOPE_VALUE_LIMIT = 10 * 1000,
    BUNDLE_STATEMENT_VALUE_LIMIT = 2 * 1000 * 1000,
};

#define BUNDLE_SIZE_LIMIT UINT64_C(1000000000000)
