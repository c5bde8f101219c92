/* An OCI image layout: a folder with index.json and blobs/sha256. */
#pragma once

#include "image/description.h"

const char *layout_blob_path(Arena *arena, const char *folder, Digest digest);

/* The digest of the image with that tag. With no tag it is the only image, or else "latest". */
MUST_CHECK bool layout_find(const char *folder, const char *tag, Digest *digest, Error *error);
MUST_CHECK bool layout_describe(Arena *arena, const char *folder, Digest digest,
                                ImageDescription *description, Error *error);

/* Fails unless the folder is a layout, is empty or is absent. */
MUST_CHECK bool layout_check_writable(const char *folder, Error *error);
/* Marks such a folder as a layout. */
MUST_CHECK bool layout_create(const char *folder, Error *error);
/* Gives the tag to a manifest whose blobs are in place, and keeps the layout's other images. */
MUST_CHECK bool layout_tag(const char *folder, const char *tag, Content manifest, Error *error);
