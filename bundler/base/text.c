#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

Text text_new(Arena *arena)
{
    enum { FIRST_CAPACITY = 32 };
    return (Text){
        .arena = arena,
        .data = ARENA_NEW(arena, char, FIRST_CAPACITY),
        .capacity = FIRST_CAPACITY,
    };
}

void text_add_bytes(Text *text, const void *data, size_t size)
{
    if (size == 0)
        return;
    if (size >= text->capacity - text->length) {
        text->capacity = text->capacity * 2 + size;
        text->data = memcpy(ARENA_NEW(text->arena, char, text->capacity), text->data, text->length);
    }
    memcpy(text->data + text->length, data, size);
    text->length += size;
    text->data[text->length] = '\0';
}

void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_printf(Text *text, const char *format, ...)
{
    AUTO(Arena) scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add(text, arena_vprintf(&scratch, format, arguments));
    va_end(arguments);
}

bool string_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool string_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_take(const char **at, const char *prefix)
{
    if (!string_starts_with(*at, prefix))
        return false;
    *at += strlen(prefix);
    return true;
}

bool string_ends_with(const char *string, const char *suffix)
{
    const size_t length = strlen(string);
    const size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

const char *string_replace(Arena *arena, const char *string, const char *old, const char *new)
{
    Text replaced = text_new(arena);
    for (const char *at = strstr(string, old); at; at = strstr(string, old)) {
        text_add_bytes(&replaced, string, (size_t)(at - string));
        text_add(&replaced, new);
        string = at + strlen(old);
    }
    text_add(&replaced, string);
    return replaced.data;
}

const char *string_trim(Arena *arena, const char *string)
{
    while (isspace((unsigned char)*string))
        string++;
    size_t length = strlen(string);
    while (length > 0 && isspace((unsigned char)string[length - 1]))
        length--;
    return arena_copy(arena, string, length);
}

bool string_to_u64(const char *string, uint64_t *value)
{
    if (!isdigit((unsigned char)string[0]))
        return false;
    char *end = NULL;
    errno = 0;
    *value = strtoull(string, &end, strncasecmp(string, "0x", 2) == 0 ? 16 : 10);
    return errno == 0 && *end == '\0';
}

enum { LONGEST_WORD = 48 };

/* Counts insertions, deletions, replacements and swaps of neighbours; letter case is free. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strlen(a);
    const size_t columns = strlen(b);
    if (rows > LONGEST_WORD || columns > LONGEST_WORD)
        return SIZE_MAX;

    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {0};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const size_t replace = strncasecmp(&a[i - 1], &b[j - 1], 1) != 0;
            const size_t gap = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = MIN(gap, cost[i - 1][j - 1] + replace);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *string_nearest(const char *word, Strings candidates)
{
    const char *nearest = NULL;
    size_t bound = 2 + strlen(word) / 5;
    for (size_t i = 0; i < candidates.count; i++) {
        const size_t distance = edit_distance(word, candidates.items[i]);
        if (distance < bound) {
            bound = distance;
            nearest = candidates.items[i];
        }
    }
    return nearest;
}

const char *size_text(Arena *arena, uint64_t bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        value /= 1000;
    return arena_printf(arena, "%.*f %s", unit > 0 && value < 9.95 ? 1 : 0, value, units[unit]);
}

const char *count_text(Arena *arena, uint64_t count, const char *noun)
{
    const char *const plural = string_ends_with(noun, "ch") ? "es" : "s";
    return arena_printf(arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : plural);
}
