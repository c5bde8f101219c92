/* The folder that --into names. A bundle is unpacked elsewhere, and moved there once it holds. */
#pragma once

#include "bundle/bundle.h"

/* Fails if the folder holds anything but unchanged files of this bundle. */
MUST_CHECK bool destination_check(const char *into, const Bundle *bundle, Error *error);
/* An existing folder to unpack in, from which files can be renamed into place, or else NULL. */
const char *destination_workplace(Arena *arena, const char *into);
/* Moves the bundle's tree there, and points `bundle->tree` at it. */
MUST_CHECK bool destination_fill(const char *into, Bundle *bundle, Error *error);
