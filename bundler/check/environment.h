/* Editing a list of NAME=VALUE strings. A list that is edited must be the caller's own. */
#pragma once

#include "base/list.h"

/* NULL if it is not set. */
const char *environment_get(Strings environment, const char *name);
void environment_set(Arena *arena, Strings *environment, const char *name, const char *value);
/* Makes `item` the first of a variable that is a list with colons. */
void environment_prepend(Arena *arena, Strings *environment, const char *name, const char *item);
