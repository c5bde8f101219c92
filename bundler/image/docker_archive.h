/* What `docker save` writes: a tar, compressed or not, of manifest.json and the files that it
 * names. */
#pragma once

#include "base/logger.h"
#include "image/description.h"
#include "manifest/image_name.h"

/* Spreads the archive out in `folder`, where the layers' files then are. */
MUST_CHECK bool docker_archive_describe(Arena *arena, const ImageName *name, const char *folder,
                                        const Logger *logger, ImageDescription *description,
                                        Error *error);
