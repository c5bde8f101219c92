/* For this part alone: the files of the root that a folder or a pattern stands for. */
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "base/map.h"

enum {
    WALK_FILE_LIMIT = 50 * 1000,    /* that one folder or pattern gives */
    WALK_VISIT_LIMIT = 1000 * 1000, /* names that all walks of a tree look at */
};

/* Start it with `root` and `spared` set. */
typedef struct {
    const char *root; /* absolute, with links resolved */
    /* Whether a file is to be left out, by its plain path. */
    bool (*spared)(const void *context, const char *path);
    const void *context;
    size_t visits;
} Tree;

bool is_pattern(const char *path);

/* The plain paths, in byte order, of the regular files that match and of those below a folder that
 * matches. `pattern` is plain, or "." for the root; if `literal`, it has no special character.
 * Nothing but a dot matches a name's leading dot. Links are followed, except into a folder that is
 * being walked, and one that leaves the root is STATUS_INVALID. */
MUST_CHECK bool tree_walk(Arena *arena, Tree *tree, const char *pattern, bool literal,
                          Strings *paths, Error *error);
