/* Growing arrays in an arena. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* Start one as `{0}`. Adding may move the items. */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Appends a value. `list` is a pointer, and is evaluated more than once. */
#define LIST_ADD(arena, list, ...)                                                                 \
    ((list)->items = (__typeof__((list)->items))list_reserve(                                      \
         (arena), (void *)(list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items), \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

/* Returns `items`, or a larger copy, with room for one more. */
NEVER_NULL void *list_reserve(Arena *arena, void *items, size_t count, size_t *capacity,
                              size_t size);

/* The list borrows its strings. */
typedef LIST(const char *) Strings;

/* Appends each of the arguments. */
#define STRINGS_ADD(arena, strings, ...)                                                           \
    strings_add_array((arena), (strings), (const char *const[]){__VA_ARGS__},                      \
                      COUNT_OF(((const char *const[]){__VA_ARGS__})))
void strings_add_array(Arena *arena, Strings *strings, const char *const *items, size_t count);
void strings_add_all(Arena *arena, Strings *strings, Strings more);

bool strings_contain(Strings strings, const char *string);
/* Sorts in byte order and drops repeats. */
void strings_sort_unique(Strings *strings);
const char *strings_join(Arena *arena, Strings strings, const char *separator);
/* The pieces between any of the `separators`, without the empty ones. */
Strings strings_split(Arena *arena, const char *string, const char *separators);
