#include "check/environment.h"

#include "base/text.h"

#include <string.h>

static bool sets(const char *entry, const char *name)
{
    return string_starts_with(entry, name) && entry[strlen(name)] == '=';
}

const char *environment_get(Strings environment, const char *name)
{
    for (size_t i = 0; i < environment.count; i++)
        if (sets(environment.items[i], name))
            return environment.items[i] + strlen(name) + 1;
    return NULL;
}

void environment_set(Arena *arena, Strings *environment, const char *name, const char *value)
{
    size_t kept = 0;
    for (size_t i = 0; i < environment->count; i++)
        if (!sets(environment->items[i], name))
            environment->items[kept++] = environment->items[i];
    environment->count = kept;
    LIST_ADD(arena, environment, arena_printf(arena, "%s=%s", name, value));
}

void environment_prepend(Arena *arena, Strings *environment, const char *name, const char *item)
{
    const char *const rest = environment_get(*environment, name);
    environment_set(arena, environment, name,
                    rest && *rest ? arena_printf(arena, "%s:%s", item, rest) : item);
}
