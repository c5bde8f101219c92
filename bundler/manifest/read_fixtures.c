#include "manifest/reader.h"

#include "base/path.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

bool check_entries(Field entries, Error *error)
{
    if (!field_is_mapping(entries, error))
        return false;
    if (field_count(entries) > MANIFEST_ENTRY_LIMIT)
        return FAIL_AT(error, entries.key->position,
                       "more than the limit of %d %s; split the manifest", MANIFEST_ENTRY_LIMIT,
                       entries.key->text);

    for (size_t i = 0; i < field_count(entries); i++) {
        const Node *const key = field_at(entries, i).key;
        const char *name = NULL;
        if (!field_line((Field){key, key}, &name, error) || strlen(name) > MANIFEST_NAME_LIMIT ||
            strchr("-.", name[0]) || strchr(name, '/'))
            return FAIL_AT(error, key->position,
                           "a name has 1 to %d bytes, holds no / or control character, and starts "
                           "with neither - nor .",
                           MANIFEST_NAME_LIMIT);
    }
    return true;
}

bool read_reference(Reader *reader, Field field, const Fixture **fixture, Error *error)
{
    const char *name = NULL;
    if (!field.node)
        return true;
    if (!field_line(field, &name, error))
        return false;
    *fixture = manifest_fixture(reader->manifest, name);
    if (*fixture)
        return true;

    const Fixture *const at_path = map_get(&reader->fixtures_by_path, name);
    if (at_path)
        return FAIL_AT(error, field.node->position,
                       "\"%s\" is a path; write the fixture's name, \"%s\"", name, at_path->name);
    const Strings names = fixture_names(reader->arena, reader->manifest->fixtures);
    return FAIL_AT(error, field.node->position, "no fixture is named \"%s\"%s", name,
                   suggestion(reader->arena, name, names));
}

bool read_path_of(Reader *reader, Field field, const char *folder, const Fixture **fixture,
                  const char **path, Error *error)
{
    if (!read_reference(reader, field, fixture, error))
        return false;
    *path = folder ? path_between(reader->arena, folder, (*fixture)->path)
                   : path_join(reader->arena, reader->manifest->mount, (*fixture)->path);

    /* A short name for a long path is an alias by other means. */
    reader->path_of_text += strlen(*path);
    return reader->path_of_text <= MANIFEST_SIZE_LIMIT ||
           FAIL_AT(error, field.node->position, "path_of expands past the limit of %d bytes",
                   MANIFEST_SIZE_LIMIT);
}

static bool read_data_type(Reader *reader, Field field, const char **type, Error *error)
{
    if (!field_line(field, type, error))
        return false;
    char *const capitals = arena_string(reader->arena, *type);
    for (char *at = capitals; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    *type = capitals;
    return capitals[strspn(capitals, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")] == '\0' ||
           field_mismatch(field, "one of Tensile's data types, such as SS or HH", error);
}

static bool read_tensile(Reader *reader, Field recipe, TensileRecipe *tensile, Error *error)
{
    const Field chip = field_get(recipe, "chip_id");
    size_t library = 0;
    *tensile = (TensileRecipe){.type = "SS", .transpose = "NT"};
    if (!field_has_shape(recipe, SHAPE_TENSILE, error) ||
        !field_choice(field_get(recipe, "library"), WORDS("hipblaslt", "rocblas"), &library, error))
        return false;
    tensile->library = (TensileLibrary)library;

    return read_data_type(reader, field_get(recipe, "type"), &tensile->type, error) &&
           field_transpose(field_get(recipe, "transpose"), &tensile->transpose, error) &&
           (field_u32(chip, 1, UINT16_MAX, &tensile->chip_id, error) ||
            field_mismatch(chip, "a PCI device id, such as 0x75a0", error)) &&
           field_u32(field_get(recipe, "cu_count"), 1, UINT16_MAX, &tensile->cu_count, error);
}

static bool read_env_source(Reader *reader, Field field, Source *source, Error *error)
{
    const Field variable = field_get(field, "env");
    source->base = SOURCE_ENV;
    if (!field_has_shape(field, SHAPE_ENV_SOURCE, error) ||
        !field_line(variable, &source->variable, error))
        return false;
    if (!is_identifier(source->variable))
        return field_mismatch(variable, "a variable's bare name, such as HOOK_DIR", error);
    if (!read_path(reader, field_get(field, "path"), "the variable's folder", &source->path, error))
        return false;
    source->label = arena_printf(reader->arena, "$%s/%s", source->variable, source->path);
    return reader->manifest->options.defer_env ||
           source_check_allowed(reader->manifest, source, error);
}

static bool read_rocm_source(Reader *reader, Field field, Source *source, Error *error)
{
    source->base = SOURCE_ROCM;
    if (!field_has_shape(field, SHAPE_ROCM_SOURCE, error) ||
        !read_path(reader, field_get(field, "rocm"), "the ROCm folder", &source->path, error))
        return false;
    source->label = arena_printf(reader->arena, "rocm:%s", source->path);
    return true;
}

static bool read_source(Reader *reader, Field field, Source *source, Error *error)
{
    source->position = field.node->position;
    if (field_get(field, "env").node || field_get(field, "path").node)
        return read_env_source(reader, field, source, error);
    if (field_is(field, NODE_MAPPING))
        return read_rocm_source(reader, field, source, error);
    if (!read_input(reader, field, &source->path, error))
        return false;
    source->label = source->path;
    return true;
}

static bool read_copy(Reader *reader, Field recipe, ShapeId shape, CopyRecipe *copy, Error *error)
{
    const Field index = field_get(recipe, "index");
    copy->has_index = index.node != NULL;
    return field_has_shape(recipe, shape, error) &&
           read_source(reader, field_get(recipe, "source"), &copy->source, error) &&
           field_u32(index, 0, UINT32_MAX, &copy->index, error);
}

/* A compiled fixture's target may stand beside its path or beside its source. */
static bool read_targets(Reader *reader, Field entry, Field recipe, Fixture *fixture, Error *error)
{
    const Field outer = field_get(entry, "target");
    const Field inner = field_get(recipe, "target");
    if (outer.node && inner.node)
        return FAIL_AT(error, inner.key->position, "\"target\" is on line %u already; keep one",
                       outer.key->position.line);

    const Field field = outer.node ? outer : inner;
    const bool several =
        fixture->kind == FIXTURE_PROGRAM && field_is(field, NODE_LIST) && field_count(field) > 0;
    for (size_t i = 0; i < (several ? field_count(field) : 1); i++) {
        const Field item = several ? field_at(field, i) : field;
        const char *target = reader->manifest->target;
        if (!field_target(reader->arena, item, &target, error))
            return false;
        if (several && strings_contain(fixture->targets, target))
            return FAIL_AT(error, item.node->position, "duplicate target %s", target);
        LIST_ADD(reader->arena, &fixture->targets, target);
    }
    return true;
}

/* All that other fixtures may need to know of this one. */
static bool read_heading(Reader *reader, Field entry, Fixture *fixture, Error *error)
{
    const Field path = field_get(entry, "path");
    const Field sha256 = field_get(entry, "sha256");
    fixture->name = entry.key->text;
    fixture->position = entry.key->position;
    fixture->publish = true;
    fixture->pinned = sha256.node != NULL;
    if (!field_has_shape(entry, SHAPE_FIXTURE, error) ||
        !read_path(reader, path, "the root", &fixture->path, error) ||
        !field_text(field_get(entry, "about"), &fixture->about, error) ||
        !field_bool(field_get(entry, "publish"), &fixture->publish, error) ||
        !field_digest(sha256, &fixture->sha256, error))
        return false;

    Manifest *const manifest = reader->manifest;
    fixture->index = manifest->fixtures.count;
    LIST_ADD(reader->arena, &manifest->fixtures, fixture);
    map_add(reader->arena, &manifest->fixtures_by_name, fixture->name, fixture);
    map_add(reader->arena, &reader->fixtures_by_path, fixture->path, fixture);
    LIST_ADD(reader->arena, &reader->claims, (Claim){fixture->path, path.node->position, fixture});
    return true;
}

static bool read_recipe(Reader *reader, Field entry, Fixture *fixture, Error *error)
{
    Field recipe = {0};
    fixture->kind = (FixtureKind)field_variant(entry, SHAPE_FIXTURE, &recipe);
    if (!read_targets(reader, entry, recipe, fixture, error))
        return false;

    switch (fixture->kind) {
    case FIXTURE_PROGRAM:
    case FIXTURE_KERNEL:
        return read_compile(reader, entry, recipe, fixture, error);
    case FIXTURE_TENSILE:
        return read_tensile(reader, recipe, &fixture->tensile, error);
    case FIXTURE_EXTRACT:
        return read_copy(reader, recipe, SHAPE_EXTRACT, &fixture->copy, error);
    case FIXTURE_FILE:
        break;
    }
    return read_copy(reader, recipe, SHAPE_FILE, &fixture->copy, error);
}

bool read_fixtures(Reader *reader, Field fixtures, Error *error)
{
    const size_t count = field_count(fixtures);
    if (!check_entries(fixtures, error))
        return false;
    if (count == 0)
        return FAIL_AT(error, fixtures.key->position, "\"fixtures\" needs at least one fixture");

    /* Two passes, since a recipe may name a fixture that stands after it. */
    Fixture *const all = ARENA_NEW(reader->arena, Fixture, count);
    for (size_t i = 0; i < count; i++) {
        if (!read_heading(reader, field_at(fixtures, i), &all[i], error))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_recipe(reader, field_at(fixtures, i), &all[i], error))
            return false;
    }
    return order_fixtures(reader->arena, reader->manifest, all, error);
}
