/* A published run area: the env.json of a sanitizer run, which lists the files that were not
 * published, their digests, and the shell lines that made them. The lines are read as data and
 * turned into a manifest; none is ever executed. See docs/run-areas.md. */
#pragma once

#include "base/logger.h"
#include "manifest/manifest.h"
#include "runarea/artifact.h"

enum { RUN_AREA_SIZE_LIMIT = 1024 * 1024 };

/* It lives in the arena that it was loaded into. */
typedef struct {
    /* A manifest for the checkout's top folder. Each published digest is its fixture's `sha256`,
     * and `mount` is where CI had the checkout. */
    const char *text;
    const Manifest *manifest;        /* that text, loaded */
    LIST(RunAreaArtifact) artifacts; /* one for each of manifest->fixtures, at the same index */
    const char *container_image;     /* each of these is NULL if it was not recorded */
    const char *commit;
} RunArea;

/* Whether a file's name or text says that it is a run area rather than a manifest. */
bool run_area_recognise(const char *file);

/* `checkout` is the repository's top folder. A malformed file, or a line of an unknown form, is
 * STATUS_INVALID. `target` replaces the recorded one, unless it is NULL. */
MUST_CHECK bool run_area_load(Arena *arena, const char *file, const char *checkout,
                              const char *target, const Logger *logger, RunArea *area,
                              Error *error);
