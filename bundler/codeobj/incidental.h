/* Text in a binary that tells of how it was built, and not of what it does. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* The name without the hash that clang derives from its command line, the cuid. It is `name`
 * itself if there is none. */
const char *without_cuid(Arena *arena, const char *name);

/* Whether some word of the text looks like a file's path. */
bool mentions_path(const char *text);

typedef struct {
    const char *a;
    const char *b;
} TextPair;

/* Whether two texts are the same but for one path, which it then gives. */
bool differ_in_path(Arena *arena, TextPair texts, TextPair *paths);
