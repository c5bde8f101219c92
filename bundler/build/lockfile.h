/* A manifest's lock, and holding a build to it. */
#pragma once

#include "build/build.h"

/* x.lock for x.yaml, or x.T.lock under --target T. */
const char *lockfile_path(Arena *arena, const Manifest *manifest);
/* The command line that writes it. */
const char *lockfile_command(Arena *arena, const Manifest *manifest);
/* For --locked. A lock that is absent is STATUS_UNABLE. */
MUST_CHECK bool lockfile_read(Arena *arena, const Manifest *manifest, Record *lock, Error *error);

/* Fails, with STATUS_NO, if a fixture differs, or if the build is in any other way not the one in
 * `lock`, which may be NULL. */
MUST_CHECK bool build_confirm(Arena *arena, const Manifest *manifest, const Record *lock,
                              const Build *build, Error *error);
