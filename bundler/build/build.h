/* Makes a manifest's fixtures, in parallel, and says what became of each. */
#pragma once

#include "base/logger.h"
#include "manifest/manifest.h"
#include "record/difference.h"
#include "sandbox/system.h"

typedef struct {
    System system;     /* where the install is sought; `{0}` is this machine */
    const char *image; /* that system's, for the record; may be NULL */
    const char *rocm;  /* --rocm, or NULL */
    const char *cache; /* the cache's folder; NULL is no cache */
    unsigned jobs;
    bool isolated;
    const Logger *logger;
} BuildOptions;

typedef enum {
    BUILD_STALE, /* takes what it can from the cache */
    BUILD_FRESH, /* makes and hashes everything anew, and compares it with what is expected */
    BUILD_TWICE, /* makes everything anew twice, and compares the two */
} BuildMode;

typedef struct {
    BuildMode mode;
    Fixtures fixtures; /* in build order; any other that they need must be at its path already */
    /* The digests to compare with, besides the manifest's own, and the place at which the toolchain
     * is shown. May be NULL. */
    const Record *expected;
    bool locked; /* any difference from `expected` counts, even where the bytes are the same */
    Map carried; /* the paths of the root's files that came out of a bundle */
    /* A cache in which to keep files that differ. NULL keeps each beside its path: PATH.differs. */
    const char *study;
} BuildRequest;

typedef enum {
    OUTPUT_BUILT,
    OUTPUT_CACHED,
    OUTPUT_REPRODUCED,
    OUTPUT_DIFFERS,  /* what was made is not at its path */
    OUTPUT_UNPINNED, /* it was made, and there is no digest to compare it with */
    OUTPUT_FAILED,   /* nothing was made */
} OutputStatus;

typedef struct {
    const Fixture *fixture;
    OutputStatus status;
    Content content;        /* of what was made */
    const Digest *expected; /* NULL if none was */
    Causes causes;          /* why it differs */
    const char *stale;      /* why the cache did not serve; may be NULL */
    const char *message;    /* why it failed, or a note; may be NULL */
    bool copied;            /* it was reproduced only from bytes that its bundle carries */
    Strings kept;           /* the differing files that were kept for study */
} FixtureResult;

/* It lives in the arena given to build_run. */
typedef struct {
    LIST(FixtureResult) results; /* of the requested fixtures, in the manifest's order */
    Record record;               /* of those that were made */
} Build;

/* Fails if any fixture failed, after making all that do not need it; `build` is filled even then.
 * A fixture that differs is a result and no failure. A file gets a fixture's path only once it is
 * whole and as expected, so an earlier output outlives any failure. */
MUST_CHECK bool build_run(Arena *arena, const Manifest *manifest, const BuildOptions *options,
                          const BuildRequest *request, Build *build, Error *error);
