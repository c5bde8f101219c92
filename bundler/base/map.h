/* Look-up by string, in logarithmic time whatever the keys are. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* Start it as `{0}`. It lives in the arena given to map_add, and borrows keys and values. */
typedef struct {
    struct MapNode *root;
} Map;

/* NULL if the key is absent. */
void *map_get(const Map *map, const char *key);
bool map_has(const Map *map, const char *key);
/* Returns false, and changes nothing, if the key is there already. */
bool map_add(Arena *arena, Map *map, const char *key, void *value);
