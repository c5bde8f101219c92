/* Putting an image that we wrote where it is wanted: in the user's layout, or in a registry. */
#pragma once

#include "bundle/registry/client.h"
#include "image/write.h"
#include "manifest/image_name.h"

/* Fails, with STATUS_INVALID, for a place to which image_publish could not write. */
MUST_CHECK bool image_check_destination(const ImageName *destination, Error *error);
/* The tag moves last, so it never names a part. */
MUST_CHECK bool image_publish(const WrittenImage *written, const ImageName *destination,
                              const RegistryOptions *options, Error *error);
