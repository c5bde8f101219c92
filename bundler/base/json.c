#include "base/json.h"

#include "base/quote.h"

#include <errno.h>
#include <stdlib.h>

void Json_cleanup(Json *json)
{
    json_decref(*json);
    *json = NULL;
}

/* About what jansson takes for a value, by the character that announces it. */
enum { COST_OBJECT = 224, COST_ARRAY = 128, COST_MEMBER = 80, COST_ITEM = 48, COST_STRING = 40 };

/* A tree takes memory by its values and not by its bytes: `{},` takes ninety times its size. */
static bool fits_memory(Bytes text)
{
    static const uint8_t costs[UINT8_MAX + 1] = {
        ['{'] = COST_OBJECT, ['['] = COST_ARRAY,  [':'] = COST_MEMBER,
        [','] = COST_ITEM,   ['"'] = COST_STRING,
    };
    const uint64_t limit = (uint64_t)JSON_MEMORY_LIMIT_MB * 1000 * 1000;
    if (text.size < limit / COST_OBJECT)
        return true;
    uint64_t cost = 0;
    bool in_string = false;
    for (uint64_t i = 0; i < text.size && cost <= limit; i++) {
        if (!in_string)
            cost += costs[text.data[i]];
        if (text.data[i] == '"')
            in_string = !in_string;
        else if (text.data[i] == '\\')
            i++;
    }
    return cost <= limit;
}

bool json_parse(Bytes text, const char *name, Json *json, Error *error)
{
    if (!fits_memory(text))
        return FAIL(error, STATUS_INVALID,
                    "%s has too many JSON values: they would take more than the limit of %d MB of "
                    "memory",
                    name, JSON_MEMORY_LIMIT_MB);
    json_error_t cause;
    errno = 0;
    *json = json_loadb((const char *)text.data, text.size, JSON_REJECT_DUPLICATES, &cause);
    /* When an allocation fails, jansson gives no cause, or blames the text. */
    if (!*json && errno == ENOMEM)
        return FAIL(error, STATUS_UNABLE, "there is not enough memory to read %s", name);
    return *json ||
           FAIL(error, STATUS_INVALID, "%s:%d:%d: %s", name, cause.line, cause.column, cause.text);
}

const char *json_format(Arena *arena, const json_t *json, size_t flags)
{
    char *const text = allocated(json_dumps(json, flags | JSON_ENCODE_ANY));
    const char *const copy = arena_string(arena, text);
    free(text);
    return copy;
}

json_t *json_text(const char *string)
{
    AUTO(Arena) arena = {0};
    if (!string)
        return json_null();
    return allocated(json_string_nocheck(is_utf8(string) ? string : quote_utf8(&arena, string)));
}

json_t *json_texts(Strings strings)
{
    json_t *const array = allocated(json_array());
    for (size_t i = 0; i < strings.count; i++)
        json_array_append_new(array, json_text(strings.items[i]));
    return array;
}

void json_set_text(json_t *object, const char *key, const char *string)
{
    if (string)
        json_object_set_new(object, key, json_text(string));
}

void json_set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, allocated(json_integer((json_int_t)count)));
}

const char *json_get_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

const char *json_text_or_empty(const json_t *object, const char *key)
{
    const char *const text = json_get_text(object, key);
    return text ? text : "";
}

Strings json_get_texts(Arena *arena, const json_t *object, const char *key)
{
    Strings strings = {0};
    const json_t *const array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            LIST_ADD(arena, &strings, json_string_value(json_array_get(array, i)));
    return strings;
}

json_t *json_add_row(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, allocated(json_array()));
    json_t *const row = allocated(json_object());
    json_array_append_new(json_object_get(object, key), row);
    return row;
}
