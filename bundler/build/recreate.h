/* Which of a bundle's fixtures are made again, and from what. */
#pragma once

#include "build/build.h"

/* A verified bundle that has been unpacked. */
typedef struct {
    const Manifest *manifest; /* loaded from the tree, under the record's target */
    const Record *record;
    bool all;       /* recreate the published fixtures too */
    bool temporary; /* the tree is thrown away, so differing files are kept in the cache's folder */
} Recreation;

/* The build that makes them from nothing. It may have no fixtures. `cache` may be NULL. */
BuildRequest recreation_request(Arena *arena, Recreation recreation, const char *cache);

/* The variables that their recipes read, each of which takes --allow-env. */
Strings recreation_variables(Arena *arena, Recreation recreation);
