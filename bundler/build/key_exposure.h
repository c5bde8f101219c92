/* Keeps a signing key away from the compilers, which could copy it into a fixture. */
#pragma once

#include "manifest/manifest.h"

/* Fails, with STATUS_INVALID, if the file lies in the system, the install or the image that the
 * manifest's compilers see. `rocm` is --rocm, or NULL. */
MUST_CHECK bool key_check_unexposed(Arena *arena, const char *key, const Manifest *manifest,
                                    const char *rocm, ImageName image, Error *error);
