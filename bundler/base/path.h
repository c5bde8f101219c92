/* File names. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* `name` under `folder`, or `name` itself if it is absolute. */
const char *path_join(Arena *arena, const char *folder, const char *name);
/* The folder that holds `path`: "." for a bare name. */
const char *path_parent(Arena *arena, const char *path);
/* The last component. It points into `path`. */
const char *path_name(const char *path);
/* Without "." and empty components, and with ".." folded where the text allows it. */
const char *path_normalize(Arena *arena, const char *path);
/* Whether the path is relative, with no empty, "." or ".." component. */
bool path_is_plain(const char *path);
/* Whether `path` is `folder` or lies below it. Both are normalized. */
bool path_is_within(const char *path, const char *folder);
/* Orders "a/b" before "a.b", so that whatever lies below a path comes straight after it. */
int path_compare(const char *a, const char *b);
/* The way from `folder` to `path`. Both are normalized, and start at the same place. */
const char *path_between(Arena *arena, const char *folder, const char *path);

/* The absolute name of something that exists, with links followed. */
MUST_CHECK bool path_resolve(Arena *arena, const char *path, const char **resolved, Error *error);
/* The same for `name` under `base`, which it may not leave by ".." or by a link. Its last
 * components need not exist, so this serves for outputs too. */
MUST_CHECK bool path_resolve_within(Arena *arena, const char *base, const char *name,
                                    const char **resolved, Error *error);

/* The name that opening `path` would reach: itself, unless it is a link. That need not exist. */
const char *path_follow(Arena *arena, const char *path);

/* The executable that `name` means under the caller's PATH, or NULL. */
const char *path_find_program(Arena *arena, const char *name);
/* A file that is installed with this program, by its name under the prefix: the folder above the
 * one that holds the running executable. */
MUST_CHECK bool path_of_installed(Arena *arena, const char *name, const char **path, Error *error);
