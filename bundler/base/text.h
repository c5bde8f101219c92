/* Strings: building, comparing, and reading numbers from them. */
#pragma once

#include "base/list.h"

#include <stdint.h>

/* A growing string in an arena. `data` always ends in a NUL. */
typedef struct {
    Arena *arena;
    char *data;
    size_t length;
    size_t capacity;
} Text;

Text text_new(Arena *arena);
void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const void *data, size_t size);
PRINTF_LIKE(2, 3) void text_printf(Text *text, const char *format, ...);

/* NULL equals only NULL. */
bool string_equal(const char *a, const char *b);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);
/* Moves `*at` past the prefix, if the string there starts with it. */
bool string_take(const char **at, const char *prefix);
/* A copy with `new` in the place of each `old`, which is not empty. */
const char *string_replace(Arena *arena, const char *string, const char *old, const char *new);
/* A copy without leading and trailing white space. */
const char *string_trim(Arena *arena, const char *string);

/* The whole string as a decimal number, or a hexadecimal one after 0x. No sign, no spaces. */
MUST_CHECK bool string_to_u64(const char *string, uint64_t *value);

/* The candidate that `word` most likely misspells, or NULL if none is near. */
const char *string_nearest(const char *word, Strings candidates);

/* "396 MB", "1.2 kB", "17 B". */
const char *size_text(Arena *arena, uint64_t bytes);
/* "1 check", "2 checks". */
const char *count_text(Arena *arena, uint64_t count, const char *noun);
