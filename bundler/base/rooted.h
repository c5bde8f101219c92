/* Paths under a folder that stands for the root of a file system, as after chroot. */
#pragma once

#include "base/list.h"

/* The absolute path, from that root, to which `path` leads from `start`, an earlier result or "/".
 * It holds no link and no "..", so `root` followed by it stays inside. Names that are absent are
 * kept. It is NULL if links go round. `links`, unless NULL, gains those that were followed. */
const char *rooted_resolve(Arena *arena, const char *root, const char *start, const char *path,
                           Strings *links);

/* A link's target, or NULL for anything else. */
const char *link_target(Arena *arena, const char *path);
