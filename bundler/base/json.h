/* jansson under this program's conventions. */
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"

#include <jansson.h>

/* One reference. Start it as NULL. */
typedef json_t *Json;
void Json_cleanup(Json *json);

enum { JSON_MEMORY_LIMIT_MB = 500 };

/* Refuses repeated keys, with STATUS_INVALID and "name:line:column: cause". A text whose values
 * would pass the limit is refused before any memory is taken. */
MUST_CHECK bool json_parse(Bytes text, const char *name, Json *json, Error *error);
/* The value as text, under jansson's JSON_* flags. */
const char *json_format(Arena *arena, const json_t *json, size_t flags);

/* A new string from any bytes: json_string would return NULL for those that are not UTF-8. NULL
 * gives JSON's null. */
json_t *json_text(const char *string);
json_t *json_texts(Strings strings);
/* Sets a member to a string, unless the string is NULL. */
void json_set_text(json_t *object, const char *key, const char *string);
void json_set_count(json_t *object, const char *key, uint64_t count);
/* A member's string, or NULL if it is absent or of another type. */
const char *json_get_text(const json_t *object, const char *key);
/* The same with "" for NULL. */
const char *json_text_or_empty(const json_t *object, const char *key);
/* The strings in a member's array, borrowed from it. */
Strings json_get_texts(Arena *arena, const json_t *object, const char *key);
/* Appends a new object to the array at `key`, which is made if need be, and lends it. */
json_t *json_add_row(json_t *object, const char *key);
