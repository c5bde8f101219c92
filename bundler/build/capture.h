/* What an image needs, besides the files that a build and its checks were seen to use. */
#pragma once

#include "build/build.h"
#include "image/write.h"

/* `system` has the footprint of both, and `record` is the build's. It adds what lets the install be
 * found again, and the real HIP runtime, which a check on the CPU device never loads. */
MUST_CHECK bool capture_contents(Arena *arena, const Manifest *manifest,
                                 const BuildOptions *options, const System *system,
                                 const Record *record, ImageContents *contents, Error *error);
