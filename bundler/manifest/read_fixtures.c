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

/* `name` is the stem of a fixture that is built for each of some targets. */
static bool resolve_stem(Reader *reader, Field field, const char *name, const Fixture **fixture,
                         Error *error)
{
    if (!reader->target)
        return FAIL_AT(error, field.node->position,
                       "\"%s\" is built for each target; put " TARGET_MARK
                       " in this fixture's path "
                       "too, or name one of them, as %s@TARGET",
                       name, name);
    *fixture =
        manifest_fixture(reader->manifest, instance_name(reader->arena, name, reader->target));
    return *fixture ||
           FAIL_AT(error, field.node->position, "\"%s\" is not built for %s, which this is for",
                   name, reader->target);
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
    if (map_has(&reader->targets_by_stem, name))
        return resolve_stem(reader, field, name, fixture, error);

    const Fixture *const at_path = map_get(&reader->fixtures_by_path, name);
    if (at_path)
        return FAIL_AT(error, field.node->position,
                       "\"%s\" is a path; write the fixture's name, \"%s\"", name, at_path->stem);
    Strings names = {0};
    for (size_t i = 0; i < reader->manifest->fixtures.count; i++) {
        const char *const stem = reader->manifest->fixtures.items[i]->stem;
        if (i == 0 || stem != names.items[names.count - 1])
            LIST_ADD(reader->arena, &names, stem);
    }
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
static bool find_own_target(Field entry, Field *target, Error *error)
{
    Field recipe = {0};
    field_variant(entry, SHAPE_FIXTURE, &recipe);
    const Field outer = field_get(entry, "target");
    const Field inner = field_get(recipe, "target");
    *target = outer.node ? outer : inner;
    return !outer.node || !inner.node ||
           FAIL_AT(error, inner.key->position, "\"target\" is on line %u already; keep one",
                   outer.key->position.line);
}

static bool read_targets(Reader *reader, Instance instance, Fixture *fixture, Error *error)
{
    const Manifest *const manifest = reader->manifest;
    Field own = {0};
    if (instance.target) {
        LIST_ADD(reader->arena, &fixture->targets, instance.target);
        return true;
    }
    if (!find_own_target(instance.entry, &own, error))
        return false;
    if (field_is(own, NODE_LIST) && fixture->kind != FIXTURE_PROGRAM &&
        fixture->kind != FIXTURE_COMMAND)
        return field_mismatch(own, "one target, such as gfx90a", error);
    if (own.node)
        return read_target_list(reader, own, &fixture->targets, error);

    fixture->targets = manifest->targets;
    const bool is_code_object = fixture->kind == FIXTURE_KERNEL ||
                                fixture->kind == FIXTURE_TENSILE ||
                                fixture->kind == FIXTURE_EXTRACT;
    return !is_code_object || manifest->listed_targets.count <= 1 ||
           FAIL_AT(error, field_get(instance.entry, "path").node->position,
                   "a code object is for one target, and the manifest lists %zu; put " TARGET_MARK
                   " in this path, or give the fixture a \"target\"",
                   manifest->listed_targets.count);
}

/* All that other fixtures may need to know of this one. */
static bool read_heading(Reader *reader, Instance instance, Fixture *fixture, Error *error)
{
    const Field entry = instance.entry;
    const Field path = field_get(entry, "path");
    const Field sha256 = field_get(entry, "sha256");
    fixture->name = instance.name;
    fixture->stem = entry.key->text;
    fixture->position = entry.key->position;
    fixture->publish = true;
    fixture->pinned = sha256.node != NULL;
    if (!read_path(reader, path, "the root", &fixture->path, error) ||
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

static bool read_kind(RecipeReader *reading, Field entry, Field recipe, Error *error)
{
    Fixture *const fixture = reading->fixture;
    switch (fixture->kind) {
    case FIXTURE_PROGRAM:
    case FIXTURE_KERNEL:
        return read_compile(reading, entry, recipe, error);
    case FIXTURE_COMMAND:
        return read_command(reading, recipe, error);
    case FIXTURE_TENSILE:
        return read_tensile(reading->reader, recipe, &fixture->tensile, error);
    case FIXTURE_EXTRACT:
        return read_copy(reading->reader, recipe, SHAPE_EXTRACT, &fixture->copy, error);
    case FIXTURE_FILE:
        break;
    }
    return read_copy(reading->reader, recipe, SHAPE_FILE, &fixture->copy, error);
}

static bool read_recipe(Reader *reader, Instance instance, Fixture *fixture, Error *error)
{
    RecipeReader reading = {reader, fixture};
    Field recipe = {0};
    reader->target = instance.target;
    fixture->kind = (FixtureKind)field_variant(instance.entry, SHAPE_FIXTURE, &recipe);
    if (!read_targets(reader, instance, fixture, error) ||
        !read_kind(&reading, instance.entry, recipe, error))
        return false;
    fixture->needs = reading.needs.list;
    fixture->reads = reading.reads.list;
    strings_sort_unique(&fixture->inputs);
    return true;
}

/* Under --target, what an earlier build left for the other targets is still no input. */
static void spare(Reader *reader, Field field)
{
    const Manifest *const manifest = reader->manifest;
    if (!field_is(field, NODE_SCALAR))
        return;
    const char *const path = field.node->text;
    Strings targets = {0};
    if (manifest->listed_targets.count > 0 && strstr(path, TARGET_MARK)) {
        strings_add_all(reader->arena, &targets, manifest->listed_targets);
        strings_add_all(reader->arena, &targets, manifest->targets);
        strings_sort_unique(&targets);
    }
    LIST_ADD(reader->arena, &reader->spared, path);
    for (size_t i = 0; i < targets.count; i++) {
        const char *const own = string_replace(reader->arena, path, TARGET_MARK, targets.items[i]);
        LIST_ADD(reader->arena, &reader->spared, own);
        reader->repeated_text += strlen(own);
    }
}

/* No bundle may carry the source of an unpublished copy just because a folder holds it. */
static bool spare_files_of(Reader *reader, Field entry, Error *error)
{
    Field recipe = {0};
    bool publish = true;
    const size_t kind = field_variant(entry, SHAPE_FIXTURE, &recipe);
    if (!field_bool(field_get(entry, "publish"), &publish, error))
        return false;
    spare(reader, field_get(entry, "path"));
    if (!publish && (kind == FIXTURE_EXTRACT || kind == FIXTURE_FILE))
        spare(reader, field_get(recipe, "source"));
    return true;
}

/* For a fixture with TARGET_MARK in its path, a `target` of its own narrows the manifest's list. */
static bool choose_targets(Reader *reader, Field entry, Strings *targets, Error *error)
{
    const Manifest *const manifest = reader->manifest;
    const Field sha256 = field_get(entry, "sha256");
    Field own = {0};
    if (!find_own_target(entry, &own, error) || !read_target_list(reader, own, targets, error))
        return false;
    for (size_t i = 0; i < targets->count; i++)
        if (!strings_contain(manifest->listed_targets, targets->items[i]))
            return FAIL_AT(error, own.node->position, "%s is not in the manifest's list of targets",
                           targets->items[i]);
    if (sha256.node && (own.node ? *targets : manifest->listed_targets).count > 1)
        return FAIL_AT(error, sha256.key->position,
                       "one \"sha256\" cannot hold for each target; `fixture lock` pins them all");
    *targets = own.node ? targets_in_force(reader, *targets) : manifest->targets;
    return true;
}

static bool add_instances(Reader *reader, Field entry, Instances *instances, Error *error)
{
    if (!field_has_shape(entry, SHAPE_FIXTURE, error) || !spare_files_of(reader, entry, error))
        return false;
    const Node *const mark =
        reader->manifest->listed_targets.count > 0 ? find_target_mark(entry.node) : NULL;
    if (!mark)
        return instances_add(reader, entry, NULL, instances, error);
    if (!find_target_mark(field_get(entry, "path").node))
        return FAIL_AT(error, mark->position,
                       TARGET_MARK
                       " stands for nothing here, as this fixture is built once; put it "
                       "in the \"path\" too");

    Strings *const targets = ARENA_NEW(reader->arena, Strings, 1);
    map_add(reader->arena, &reader->targets_by_stem, entry.key->text, targets);
    return choose_targets(reader, entry, targets, error) &&
           instances_add(reader, entry, targets, instances, error);
}

bool read_fixtures(Reader *reader, Field fixtures, Error *error)
{
    Instances instances = {0};
    if (!check_entries(fixtures, error))
        return false;
    if (field_count(fixtures) == 0)
        return FAIL_AT(error, fixtures.key->position, "\"fixtures\" needs at least one fixture");
    spare_own_files(reader);
    for (size_t i = 0; i < field_count(fixtures); i++) {
        if (!add_instances(reader, field_at(fixtures, i), &instances, error))
            return false;
    }

    /* Two passes, since a recipe may name a fixture that stands after it. */
    const size_t count = instances.list.count;
    Fixture *const all = ARENA_NEW(reader->arena, Fixture, count);
    for (size_t i = 0; i < count; i++) {
        if (!read_heading(reader, instances.list.items[i], &all[i], error))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_recipe(reader, instances.list.items[i], &all[i], error))
            return false;
    }
    return order_fixtures(reader->arena, reader->manifest, all, error);
}
