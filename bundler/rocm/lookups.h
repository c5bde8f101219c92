/* Where a compile looked for files. Its result depends on what it did not find as on what it read.
 *
 * clang logs only the headers that it read, and any flag that makes it say more changes its output.
 * So the searches are made again here, from the text of those headers and each job's folders. */
#pragma once

#include "rocm/toolchain.h"

/* Each list is in byte order. */
typedef struct {
    Strings absent;  /* named as ToolFiles */
    Strings present; /* likewise: what __has_include or __has_embed found */
    Strings in_root; /* plain paths, whether the stage had them or not */
} Lookups;

/* After a toolchain_compile that began at `started` and succeeded. The toolchain's files that
 * #embed or .incbin took are added to `used`. */
MUST_CHECK bool toolchain_lookups(Arena *arena, Toolchain toolchain, Stage *stage, Moment started,
                                  Lookups *lookups, ToolFiles *used, Error *error);

/* Whether a search would find a file of that name. */
bool toolchain_has_file(Toolchain toolchain, const char *name);
