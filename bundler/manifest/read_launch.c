#include "manifest/reader.h"

#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_BLOCK = 1024, MOST_ARGUMENTS = 1024 };
static const uint64_t largest_buffer = UINT64_C(1) << 40;

/* A bare number stands for a list of one. */
static bool read_dimensions(Field field, uint32_t highest, uint32_t dimensions[3], Error *error)
{
    dimensions[0] = dimensions[1] = dimensions[2] = 1;
    if (!field_is(field, NODE_LIST))
        return field_u32(field, 1, highest, &dimensions[0], error);
    if (field_count(field) < 1 || field_count(field) > 3)
        return FAIL_AT(error, field.node->position, "\"%s\" takes 1 to 3 numbers, not %zu",
                       field.key->text, field_count(field));
    for (size_t i = 0; i < field_count(field); i++) {
        const Field item = field_at(field, i);
        if (!field_u32(item, 1, highest, &dimensions[i], error))
            return false;
        /* [1,024] is two numbers to YAML, and one to whoever wrote it. */
        if (i > 0 && item.node->text[0] == '0' && isdigit((unsigned char)item.node->text[1]))
            return FAIL_AT(error, item.node->position,
                           "%s starts with 0; write numbers without a comma between thousands",
                           item.node->text);
    }
    return true;
}

static bool read_geometry(Field recipe, LaunchCheck *launch, Error *error)
{
    const Field grid = field_get(recipe, "grid");
    const Field block = field_get(recipe, "block");
    if (!read_dimensions(grid, UINT32_MAX, launch->grid, error) ||
        !read_dimensions(block, LARGEST_BLOCK, launch->block, error))
        return false;

    const uint32_t threads = launch->block[0] * launch->block[1] * launch->block[2];
    if (threads > LARGEST_BLOCK)
        return FAIL_AT(error, block.node->position,
                       "this block has %" PRIu32 " work-items, and a GPU takes at most %d", threads,
                       LARGEST_BLOCK);
    for (size_t i = 0; i < 3; i++) {
        if ((uint64_t)launch->grid[i] * launch->block[i] > UINT32_MAX)
            return FAIL_AT(error, grid.node->position,
                           "\"grid\" counts workgroups; times \"block\" it must stay below 2^32");
    }
    return true;
}

static bool read_number(Arena *arena, Field field, Bytes *value, Error *error)
{
    const ElementType *const type = element_type_named(field.key->text);
    const char *const text = field.node->text ? field.node->text : "";
    uint64_t bits = 0;
    const bool is_float = type->class == ELEMENT_FLOAT;
    if (!element_parse(type, text, &bits))
        return field_mismatch(
            field, is_float ? "a number that it can hold" : "a whole number that it can hold",
            error);
    *value = (Bytes){(const uint8_t *)arena_copy(arena, &bits, type->size), type->size};
    return true;
}

/* Spaces may stand between the bytes. */
static bool read_hex(Arena *arena, Field field, Bytes *value, Error *error)
{
    const char *at = field.node->text ? field.node->text : "";
    uint8_t *const data = ARENA_NEW(arena, uint8_t, strlen(at) / 2 + 1);
    size_t size = 0;
    for (; *at; at += 2 + strspn(at + 2, " ")) {
        const char digits[] = {at[0], at[1], '\0'};
        if (strspn(digits, "0123456789abcdefABCDEF") != 2)
            break;
        data[size++] = (uint8_t)strtoul(digits, NULL, 16);
    }
    *value = (Bytes){data, size};
    return (size > 0 && !*at) ||
           field_mismatch(field, "pairs of hexadecimal digits in memory's order, without 0x",
                          error);
}

static bool read_buffer(CheckReader *reading, Field field, LaunchBuffer *buffer, Error *error)
{
    const Field size = field_get(field, "size");
    const Field count = field_get(field, "count");
    const Field random = field_get(field, "random");
    if (!field_has_shape(field, SHAPE_BUFFER, error) ||
        !field_line(field_get(field, "buffer"), &buffer->name, error) ||
        !read_type(field_get(field, "type"), &buffer->type, error) ||
        !read_data_file(reading, field_get(field, "file"), &buffer->file, error) ||
        !field_u64(random, 0, UINT64_MAX, &buffer->seed, error))
        return false;
    if (buffer->file && random.node)
        return FAIL_AT(error, random.key->position,
                       "\"random\" cannot stand beside \"file\"; keep one");
    if (!buffer->type && (count.node || random.node))
        return FAIL_AT(error, field.node->position,
                       "\"%s\" needs a \"type\" beside it, such as f32",
                       count.node ? "count" : "random");

    const unsigned element = buffer->type ? buffer->type->size : 1;
    if (!field_u64(size, 1, largest_buffer, &buffer->size, error) ||
        !field_u64(count, 1, largest_buffer / element, &buffer->size, error))
        return false;
    if (count.node)
        buffer->size *= element;
    if (buffer->size % element != 0)
        return field_mismatch(size, "a whole number of elements, in bytes", error);

    if (buffer->file)
        buffer->fill = BUFFER_FILE;
    else if (random.node)
        buffer->fill = BUFFER_RANDOM;
    return true;
}

static bool read_argument(CheckReader *reading, Field field, LaunchArgument *argument, Error *error)
{
    argument->position = field.node->position;
    argument->is_buffer = field_get(field, "buffer").node != NULL;
    if (argument->is_buffer)
        return read_buffer(reading, field, &argument->buffer, error);
    if (!field_is(field, NODE_MAPPING))
        return field_mismatch(field, "values with their types, such as {i32: 4}", error);
    if (!field_has_shape(field, SHAPE_SCALAR, error))
        return false;

    const Field value = field_at(field, 0);
    return string_equal(value.key->text, "bytes")
               ? read_hex(reading->reader->arena, value, &argument->value, error)
               : read_number(reading->reader->arena, value, &argument->value, error);
}

/* The index of the argument, or their count if no buffer has the name. */
static size_t find_buffer(const LaunchCheck *launch, const char *name)
{
    size_t index = 0;
    while (index < launch->arguments.count &&
           !string_equal(launch->arguments.items[index].buffer.name, name))
        index++;
    return index;
}

static bool read_arguments(CheckReader *reading, Field field, Error *error)
{
    LaunchCheck *const launch = &reading->check->launch;
    if (!field_is_list(field, error))
        return false;
    if (field_count(field) > MOST_ARGUMENTS)
        return FAIL_AT(error, field.node->position, "more than the limit of %d arguments",
                       MOST_ARGUMENTS);

    for (size_t i = 0; i < field_count(field); i++) {
        LaunchArgument argument = {0};
        if (!read_argument(reading, field_at(field, i), &argument, error))
            return false;
        if (argument.is_buffer && find_buffer(launch, argument.buffer.name) < i)
            return FAIL_AT(error, argument.position,
                           "duplicate buffer \"%s\"; name each its own way", argument.buffer.name);
        LIST_ADD(reading->reader->arena, &launch->arguments, argument);
    }
    return true;
}

static bool fail_unknown_buffer(const LaunchCheck *launch, const Node *key, Error *error)
{
    AUTO(Arena) scratch = {0};
    Strings names = {0};
    for (size_t i = 0; i < launch->arguments.count; i++) {
        if (launch->arguments.items[i].is_buffer)
            LIST_ADD(&scratch, &names, launch->arguments.items[i].buffer.name);
    }
    return FAIL_AT(error, key->position, "no buffer in \"args\" is named \"%s\"%s", key->text,
                   suggestion(&scratch, key->text, names));
}

static bool read_expected_buffer(CheckReader *reading, Field field, ExpectedArray *expected,
                                 Error *error)
{
    const LaunchCheck *const launch = &reading->check->launch;
    expected->name = field.key->text;
    expected->argument = find_buffer(launch, expected->name);
    if (expected->argument >= launch->arguments.count)
        return fail_unknown_buffer(launch, field.key, error);

    const LaunchBuffer *const buffer = &launch->arguments.items[expected->argument].buffer;
    expected->type = buffer->type;
    return read_expected_array(reading, field, buffer->file, expected, error);
}

bool read_launch(CheckReader *reading, Field recipe, Field expect, Error *error)
{
    LaunchCheck *const launch = &reading->check->launch;
    const Field buffers = field_get(expect, "buffers");
    if (!field_has_shape(recipe, SHAPE_LAUNCH, error) ||
        !read_object(reading, field_get(recipe, "object"), error) ||
        !field_line(field_get(recipe, "kernel"), &launch->kernel, error) ||
        !read_geometry(recipe, launch, error) ||
        !field_u32(field_get(recipe, "shared"), 0, INT32_MAX, &launch->shared, error) ||
        !read_arguments(reading, field_get(recipe, "args"), error) ||
        !field_has_shape(expect, SHAPE_LAUNCH_EXPECT, error) || !field_is_mapping(buffers, error) ||
        !read_expected_conduct(reading, expect, error))
        return false;

    for (size_t i = 0; i < field_count(buffers); i++) {
        ExpectedArray expected = {0};
        if (!read_expected_buffer(reading, field_at(buffers, i), &expected, error))
            return false;
        LIST_ADD(reading->reader->arena, &launch->expected, expected);
    }
    return true;
}
