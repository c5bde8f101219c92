/* An image's layers, fetched side by side, checked, and unpacked in order. */
#pragma once

#include "bundle/registry/client.h"
#include "image/description.h"

typedef struct {
    const ImageDescription *description;
    const Registry *registry; /* that has the layers without a file */
    const char *downloads;    /* what an earlier try left there is taken up again */
    const char *root;
    const Logger *logger;
} Assembly;

/* No layer is unpacked before it is known to have its digest. */
MUST_CHECK bool image_assemble(const Assembly *assembly, Error *error);
