/* The files and variables that a sandbox takes for its system: this machine's, or an image's.
 *
 * A path here is absolute, and the one that a command in that system would use. Links in an image
 * are followed as they would be inside it, so none leads to a file of this machine. A NULL system
 * is this machine. Any thread may use one. */
#pragma once

#include "base/list.h"
#include "base/map.h"

#include <pthread.h>

/* The paths of a system that were used, with every link on the way to them. Start it with its lock
 * initialized. */
typedef struct {
    Arena arena;
    pthread_mutex_t lock;
    Map seen;
    Strings paths; /* in no order; some are absent */
} Footprint;
void Footprint_cleanup(Footprint *footprint);

typedef struct {
    const char *root;     /* the image's folder, with links resolved; NULL for this machine */
    const char *name;     /* of the image, for messages */
    Strings environment;  /* the image's own, as NAME=VALUE */
    Footprint *footprint; /* if set, it gains what commands look at, and what system_note is told */
    struct KnownFolders *folders;
} System;

/* It lives in the arena, and borrows its arguments. */
System system_of_image(Arena *arena, const char *root, const char *name, Strings environment);

static inline bool system_is_image(const System *system)
{
    return system && system->root;
}

/* " in the image NAME", or nothing. */
const char *system_place(Arena *arena, const System *system);

/* Where we find the file of that path, which need not exist. */
const char *system_file(Arena *arena, const System *system, const char *path);
bool system_has_file(const System *system, const char *path);
bool system_has_folder(const System *system, const char *path);
/* The path with links followed, or NULL if nothing is there. */
const char *system_resolve(Arena *arena, const System *system, const char *path);
/* As folder_match, path_find_program and variable_value. */
Strings system_match(Arena *arena, const System *system, const char *folder, const char *pattern);
const char *system_find_program(Arena *arena, const System *system, const char *name);
const char *system_variable(const System *system, const char *name);

/* Adds a path that we use ourselves to the footprint, if one is being taken. */
void system_note(const System *system, const char *path);
