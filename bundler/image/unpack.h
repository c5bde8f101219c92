/* Applying one layer to an image's folder, in flat memory. */
#pragma once

#include "image/layer_stream.h"

/* Links are followed as they would be inside the image, so nothing outside `root` is touched, and a
 * name that climbs out of it is STATUS_UNTRUSTED. Devices, pipes, owners and setuid bits are
 * dropped, and all that is made is ours to read and remove. After a failure the folder holds a
 * part. */
MUST_CHECK bool layer_unpack(LayerFile file, const char *root, Digest *diff_id, Error *error);
