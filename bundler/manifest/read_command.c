#include "manifest/reader.h"

#include "base/text.h"

#include <string.h>

/* bubblewrap takes 9,000 arguments, and a variable costs three. */
enum { MOST_WORDS = 1000 };

static bool check_count(Field field, Error *error)
{
    return field_count(field) <= MOST_WORDS ||
           FAIL_AT(error, field.node->position, "\"%s\" has more than the limit of %d items",
                   field.key->text, MOST_WORDS);
}

static bool read_arguments(RecipeReader *reading, Field field, Error *error)
{
    CommandRecipe *const command = &reading->fixture->command;
    if (!field_is(field, NODE_LIST) || field_count(field) == 0)
        return FAIL_AT(error, field.node->position,
                       "\"argv\" is a list of a program and its arguments, such as [python3, "
                       "gen.py]; for a line of shell, write [sh, -c, LINE]");
    if (!check_count(field, error))
        return false;
    for (size_t i = 0; i < field_count(field); i++) {
        const char *word = "";
        if (!read_recipe_word(reading, field_at(field, i), &word, error))
            return false;
        LIST_ADD(reading->reader->arena, &command->arguments, word);
    }

    const Field program = field_at(field, 0);
    Tool first = {command->arguments.items[0], program.node->position};
    if (field_is(program, NODE_SCALAR) && strchr(first.name, ' ') && !strchr(first.name, '/'))
        return FAIL_AT(error, first.position,
                       "\"%s\" is no program's name; give each argument an item of its own, with "
                       "commas between",
                       first.name);
    LIST_ADD(reading->reader->arena, &command->tools, first);
    return field_is(program, NODE_MAPPING) || field_line(program, &first.name, error);
}

static bool read_tools(RecipeReader *reading, Field field, Error *error)
{
    if (!field_is_list(field, error) || !check_count(field, error))
        return false;
    for (size_t i = 0; i < field_count(field); i++) {
        const Field item = field_at(field, i);
        Tool tool = {.position = item.node->position};
        if (!field_line(item, &tool.name, error))
            return false;
        LIST_ADD(reading->reader->arena, &reading->fixture->command.tools, tool);
    }
    return true;
}

static bool read_variables(RecipeReader *reading, Field field, Error *error)
{
    Arena *const arena = reading->reader->arena;
    if (!field_is_mapping(field, error) || !check_count(field, error))
        return false;
    for (size_t i = 0; i < field_count(field); i++) {
        const Field variable = field_at(field, i);
        const char *const name = variable.key->text;
        const char *value = "";
        if (!check_variable_name(variable.key, error))
            return false;
        if (string_equal(name, "PATH") || string_equal(name, "TMPDIR") ||
            string_starts_with(name, "CC_PRINT_"))
            return FAIL_AT(error, variable.key->position,
                           "\"env\" may not set %s, which the build relies on to know what the "
                           "command used",
                           name);
        if (!read_recipe_word(reading, variable, &value, error))
            return false;
        LIST_ADD(arena, &reading->fixture->command.environment,
                 arena_printf(arena, "%s=%s", name, value));
    }
    return true;
}

bool read_command(RecipeReader *reading, Field recipe, Error *error)
{
    return field_has_shape(recipe, SHAPE_COMMAND, error) &&
           read_arguments(reading, field_get(recipe, "argv"), error) &&
           read_recipe_inputs(reading, field_get(recipe, "inputs"), error) &&
           read_tools(reading, field_get(recipe, "tools"), error) &&
           read_variables(reading, field_get(recipe, "env"), error);
}
