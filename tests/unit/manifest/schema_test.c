/* Holds the keys of the editors' schema to the parser's table. manifest.bats compares the values.
 */
#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "manifest/shape.h"
#include "support/unit.h"

static void assert_same_keys(Arena *arena, Strings in_schema, const char *const *const lists[3])
{
    Strings in_parser = {0};
    for (size_t i = 0; i < 3; i++)
        strings_add_words(arena, &in_parser, lists[i]);
    strings_sort_unique(&in_schema);
    strings_sort_unique(&in_parser);
    assert_string_equal(strings_join(arena, in_schema, " "), strings_join(arena, in_parser, " "));
}

#define ASSERT_SAME_KEYS(arena, in_schema, ...)                                                    \
    assert_same_keys((arena), (in_schema), (const char *const *const[3]){__VA_ARGS__})

static void assert_matches(Arena *arena, const json_t *definition, const Shape *shape)
{
    Strings keys = {0};
    json_t *const properties = json_object_get(definition, "properties");
    for (void *at = json_object_iter(properties); at; at = json_object_iter_next(properties, at))
        LIST_ADD(arena, &keys, json_object_iter_key(at));

    Strings alternatives = {0};
    const json_t *const one_of = json_object_get(definition, "oneOf");
    for (size_t i = 0; i < json_array_size(one_of); i++)
        strings_add_all(arena, &alternatives,
                        json_get_texts(arena, json_array_get(one_of, i), "required"));

    ASSERT_SAME_KEYS(arena, keys, shape->required, shape->one_of, shape->optional);
    ASSERT_SAME_KEYS(arena, json_get_texts(arena, definition, "required"), shape->required);
    ASSERT_SAME_KEYS(arena, alternatives, shape->one_of);
    assert_true(json_is_false(json_object_get(definition, "additionalProperties")));
}

static void the_schema_has_exactly_the_parsers_keys(void **state)
{
    AUTO(Arena) arena = {0};
    AUTO(Json) schema = NULL;
    Bytes text = {0};
    assert_ok(file_read(&arena, "docs/manifest.schema.json", UINT32_MAX, &text, &error));
    assert_ok(json_parse(text, "schema", &schema, &error));
    for (size_t i = 0; i < SHAPE_COUNT; i++)
        assert_matches(&arena, json_object_get(json_object_get(schema, "$defs"), shapes[i].name),
                       &shapes[i]);
}

static void the_manual_names_every_key(void **state)
{
    AUTO(Arena) arena = {0};
    Bytes manual = {0};
    assert_ok(file_read(&arena, "docs/fixture-manifest.5.scd", UINT32_MAX, &manual, &error));
    Strings keys = {0};
    for (size_t i = 0; i < SHAPE_COUNT; i++) {
        strings_add_words(&arena, &keys, shapes[i].required);
        strings_add_words(&arena, &keys, shapes[i].one_of);
        strings_add_words(&arena, &keys, shapes[i].optional);
    }
    for (size_t i = 0; i < keys.count; i++) {
        if (!strstr((const char *)manual.data, arena_printf(&arena, "*%s*", keys.items[i])))
            fail_msg("the manual lacks the key %s", keys.items[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_schema_has_exactly_the_parsers_keys),
        cmocka_unit_test(the_manual_names_every_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
