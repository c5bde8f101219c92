#include "manifest/field.h"

#include "base/text.h"
#include "codeobj/target.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool field_is(Field field, NodeKind kind)
{
    return field.node && field.node->kind == kind;
}

size_t field_count(Field field)
{
    return field.node ? field.node->count : 0;
}

Field field_at(Field field, size_t index)
{
    if (field.node->kind == NODE_LIST)
        return (Field){field.key, field.node->items[index]};
    return (Field){node_key(field.node, index), node_value(field.node, index)};
}

Field field_get(Field mapping, const char *key)
{
    for (size_t i = 0; field_is(mapping, NODE_MAPPING) && i < mapping.node->count; i++) {
        if (string_equal(node_key(mapping.node, i)->text, key))
            return field_at(mapping, i);
    }
    return (Field){0};
}

static const char *name_of(Arena *arena, Field field)
{
    return field.key ? arena_printf(arena, "\"%s\"", field.key->text) : "a manifest";
}

static const char *description_of(Arena *arena, const Node *node)
{
    enum { LONGEST_SHOWN = 100 };
    if (!node->text)
        return node->kind == NODE_LIST ? "a list" : "a mapping";
    if (!*node->text)
        return "nothing";
    return strlen(node->text) > LONGEST_SHOWN ? "this long text"
                                              : arena_printf(arena, "\"%s\"", node->text);
}

bool field_mismatch(Field field, const char *wanted, Error *error)
{
    AUTO(Arena) scratch = {0};
    return FAIL_AT(error, field.node->position, "%s must be %s, not %s", name_of(&scratch, field),
                   wanted, description_of(&scratch, field.node));
}

bool field_is_list(Field field, Error *error)
{
    return !field.node || field_is(field, NODE_NULL) || field_is(field, NODE_LIST) ||
           field_mismatch(field, "a list, such as [a, b]", error);
}

bool field_is_mapping(Field field, Error *error)
{
    return !field.node || field_is(field, NODE_NULL) || field_is(field, NODE_MAPPING) ||
           field_mismatch(field, "a mapping of keys to values", error);
}

static bool words_contain(const char *const *words, const char *word)
{
    for (; words && *words; words++) {
        if (string_equal(*words, word))
            return true;
    }
    return false;
}

static const char *one_of_text(Arena *arena, const char *const *words)
{
    Strings all = {0};
    strings_add_words(arena, &all, words);
    return arena_printf(arena, "one of %s", strings_join(arena, all, ", "));
}

const char *suggestion(Arena *arena, const char *word, Strings candidates)
{
    enum { MOST_LISTED = 12 };
    const char *const nearest = string_nearest(word, candidates);
    if (nearest)
        return arena_printf(arena, "; did you mean \"%s\"?", nearest);
    if (candidates.count == 0 || candidates.count > MOST_LISTED)
        return "";
    return arena_printf(arena, "; the choices are: %s", strings_join(arena, candidates, ", "));
}

static bool check_key(const Node *key, const Shape *shape, Error *error)
{
    if (words_contain(shape->required, key->text) || words_contain(shape->one_of, key->text) ||
        words_contain(shape->optional, key->text) ||
        (shape->ignored_prefix && string_starts_with(key->text, shape->ignored_prefix)))
        return true;

    AUTO(Arena) scratch = {0};
    Strings known = {0};
    strings_add_words(&scratch, &known, shape->required);
    strings_add_words(&scratch, &known, shape->one_of);
    strings_add_words(&scratch, &known, shape->optional);
    const char *const advice = strchr(key->text, ':') ? "; put a space after the colon"
                                                      : suggestion(&scratch, key->text, known);
    return FAIL_AT(error, key->position, "unknown key \"%s\"%s", key->text, advice);
}

bool field_has_shape(Field field, ShapeId id, Error *error)
{
    if (!field.node)
        return true;
    if (!field_is_mapping(field, error))
        return false;

    const Shape *const shape = &shapes[id];
    const Node *chosen = NULL;
    for (size_t i = 0; i < field.node->count; i++) {
        const Node *const key = node_key(field.node, i);
        if (!check_key(key, shape, error))
            return false;
        if (!words_contain(shape->one_of, key->text))
            continue;
        if (chosen)
            return FAIL_AT(error, key->position, "\"%s\" cannot stand beside \"%s\"; keep one",
                           key->text, chosen->text);
        chosen = key;
    }

    AUTO(Arena) scratch = {0};
    for (const char *const *key = shape->required; key && *key; key++) {
        if (!field_get(field, *key).node)
            return FAIL_AT(error, field.node->position, "%s needs the key \"%s\"",
                           name_of(&scratch, field), *key);
    }
    if (shape->one_of && !chosen)
        return FAIL_AT(error, field.node->position, "%s needs %s", name_of(&scratch, field),
                       one_of_text(&scratch, shape->one_of));
    return true;
}

size_t field_variant(Field field, ShapeId shape, Field *value)
{
    const char *const *const keys = shapes[shape].one_of;
    size_t index = 0;
    while (keys[index + 1] && !field_get(field, keys[index]).node)
        index++;
    *value = field_get(field, keys[index]);
    return index;
}

bool field_text(Field field, const char **text, Error *error)
{
    if (!field.node)
        return true;
    if (!field.node->text)
        return field_mismatch(field, "text", error);
    *text = field.node->text;
    return true;
}

bool field_line(Field field, const char **text, Error *error)
{
    if (!field.node)
        return true;
    if (!field.node->text || !*field.node->text)
        return field_mismatch(field, "text", error);
    for (const char *at = field.node->text; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            return field_mismatch(field, "one line with no control character", error);
    }
    *text = field.node->text;
    return true;
}

static bool find_word(const Node *node, const char *const *words, size_t *index)
{
    for (size_t i = 0; node->text && words[i]; i++) {
        if (strcasecmp(node->text, words[i]) == 0) {
            *index = i;
            return true;
        }
    }
    return false;
}

bool field_choice(Field field, const char *const *words, size_t *index, Error *error)
{
    AUTO(Arena) scratch = {0};
    return !field.node || find_word(field.node, words, index) ||
           field_mismatch(field, one_of_text(&scratch, words), error);
}

bool field_bool(Field field, bool *value, Error *error)
{
    size_t index = 0;
    if (!field.node)
        return true;
    if (!find_word(field.node, WORDS("false", "true", "no", "yes", "off", "on"), &index))
        return field_mismatch(field, "true or false", error);
    *value = index % 2 == 1;
    return true;
}

bool field_transpose(Field field, const char **transpose, Error *error)
{
    static const char *const layouts[] = {"NN", "NT", "TN", "TT", NULL};
    size_t index = 0;
    if (!field_choice(field, layouts, &index, error))
        return false;
    if (field.node)
        *transpose = layouts[index];
    return true;
}

bool field_u64(Field field, uint64_t lowest, uint64_t highest, uint64_t *value, Error *error)
{
    if (!field.node)
        return true;
    if (field.node->text && string_to_u64(field.node->text, value) && *value >= lowest &&
        *value <= highest)
        return true;
    AUTO(Arena) scratch = {0};
    return field_mismatch(
        field,
        arena_printf(&scratch, "a whole number from %" PRIu64 " to %" PRIu64, lowest, highest),
        error);
}

bool field_u32(Field field, uint32_t lowest, uint32_t highest, uint32_t *value, Error *error)
{
    uint64_t wide = *value;
    if (!field_u64(field, lowest, highest, &wide, error))
        return false;
    *value = (uint32_t)wide;
    return true;
}

bool field_amount(Field field, double *value, Error *error)
{
    if (!field.node)
        return true;
    const char *const text = field.node->text ? field.node->text : "";
    char *end = NULL;
    *value = strtod(text, &end);
    return (end != text && !*end && isfinite(*value) && *value >= 0) ||
           field_mismatch(field, "a number from 0 up", error);
}

bool field_digest(Field field, Digest *digest, Error *error)
{
    static const char prefix[] = "sha256:";
    if (!field.node)
        return true;
    const char *hex = field.node->text ? field.node->text : "";
    if (string_starts_with(hex, prefix))
        hex += strlen(prefix);
    return digest_parse(hex, digest) || field_mismatch(field, "64 hexadecimal digits", error);
}

bool field_target(Arena *arena, Field field, const char **target, Error *error)
{
    if (!field.node)
        return true;
    if (!field_is(field, NODE_SCALAR))
        return field_mismatch(field, "one target, such as gfx90a", error);
    Target parsed = {0};
    if (!target_parse(field.node->text, &parsed, error))
        return FAIL_WITHIN_AT(error, field.node->position);
    *target = arena_string(arena, target_text(parsed).id);
    return true;
}

bool is_identifier(const char *text)
{
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    return end != text && !*end && !isdigit((unsigned char)*text);
}

bool check_variable_name(const Node *key, Error *error)
{
    return is_identifier(key->text) ||
           FAIL_AT(error, key->position, "\"%s\" cannot name a variable; write NAME: VALUE",
                   key->text);
}
