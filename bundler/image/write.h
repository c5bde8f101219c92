/* Making an image of some of a system's files. */
#pragma once

#include "base/logger.h"
#include "image/description.h"
#include "sandbox/system.h"

typedef struct {
    const System *system;
    Strings paths; /* with no link but in the last place; those that are absent are left out */
    Strings environment;
    const Logger *logger;
} ImageContents;

/* An image of one layer, in an OCI layout. */
typedef struct {
    const char *folder;
    Content manifest;
    Content configuration;
    Content layer;
    uint64_t files;
    uint64_t unpacked_size;
} WrittenImage;

/* Its digest depends on the files' names, bytes and execute bits and on the environment, and on no
 * time, owner or order. `folder` is a new one. */
MUST_CHECK bool image_write(const ImageContents *contents, const char *folder,
                            WrittenImage *written, Error *error);
