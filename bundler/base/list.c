#include "base/list.h"

#include <stdlib.h>
#include <string.h>

void *list_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    *capacity = count < 2 ? 4 : count * 2;
    void *const larger = arena_allocate(arena, *capacity, size);
    if (count > 0)
        memcpy(larger, items, count * size);
    return larger;
}

void strings_add_array(Arena *arena, Strings *strings, const char *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        LIST_ADD(arena, strings, items[i]);
}

void strings_add_all(Arena *arena, Strings *strings, Strings more)
{
    strings_add_array(arena, strings, more.items, more.count);
}

bool strings_contain(Strings strings, const char *string)
{
    for (size_t i = 0; i < strings.count; i++)
        if (string && strcmp(strings.items[i], string) == 0)
            return true;
    return false;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort_unique(Strings *strings)
{
    if (strings->count == 0)
        return;
    qsort((void *)strings->items, strings->count, sizeof *strings->items, compare_strings);
    size_t kept = 1;
    for (size_t i = 1; i < strings->count; i++)
        if (strcmp(strings->items[i], strings->items[kept - 1]) != 0)
            strings->items[kept++] = strings->items[i];
    strings->count = kept;
}

const char *strings_join(Arena *arena, Strings strings, const char *separator)
{
    size_t size = 1;
    for (size_t i = 0; i < strings.count; i++)
        size += strlen(separator) + strlen(strings.items[i]);
    char *const joined = ARENA_NEW(arena, char, size);
    char *end = joined;
    for (size_t i = 0; i < strings.count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? separator : ""), strings.items[i]);
    return joined;
}

Strings strings_split(Arena *arena, const char *string, const char *separators)
{
    Strings pieces = {0};
    char *rest = NULL;
    for (const char *piece = strtok_r(arena_string(arena, string), separators, &rest); piece;
         piece = strtok_r(NULL, separators, &rest))
        LIST_ADD(arena, &pieces, piece);
    return pieces;
}
