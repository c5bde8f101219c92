#include "manifest/reader.h"

#include "base/path.h"
#include "base/text.h"
#include "manifest/hipcc_words.h"

#include <string.h>

/* hipcc gives its shell the whole command as one argument, and Linux caps that at 128 KiB. */
enum { MOST_FOUND_SOURCES = 2000 };

bool read_flags(RecipeReader *reading, Field field, Strings *flags, Error *error)
{
    const Fixture *const fixture = reading->fixture;
    if (!field_is_list(field, error))
        return false;
    const char *previous = "";
    for (size_t i = 0; i < field_count(field); i++) {
        const Field item = field_at(field, i);
        const char *flag = "";
        if (fixture ? !read_recipe_word(reading, item, &flag, error)
                    : !field_text(item, &flag, error))
            return false;
        if (!hipcc_check_flag(flag, previous, error) ||
            (fixture && fixture->compile.assembles && !clang_check_flag(flag, error)))
            return FAIL_WITHIN_AT(error, item.node->position);
        LIST_ADD(reading->reader->arena, flags, flag);
        previous = flag;
    }
    return true;
}

static const char *suffix_of(const char *path)
{
    const char *const dot = strrchr(path_name(path), '.');
    return dot ? dot : "";
}

static bool is_assembly(const char *path)
{
    return strcasecmp(suffix_of(path), ".s") == 0;
}

/* The other files that a folder or a pattern gives are there to be included. */
static bool is_source(const char *path, const char *pattern)
{
    static const char *const suffixes[] = {".hip", ".cu", ".cpp", ".cxx", ".cc", ".c"};
    const char *const suffix = suffix_of(path);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (string_equal(suffix, suffixes[i]))
            return true;
    return is_assembly(path) || (*suffix && string_ends_with(pattern, suffix));
}

/* `seen` has the sources so far, with a value for those that were found and not named. A file that
 * is named twice is compiled twice, as its author asks. */
static bool read_source(RecipeReader *reading, Field item, Map *seen, Error *error)
{
    Arena *const arena = reading->reader->arena;
    Strings *const sources = &reading->fixture->compile.sources;
    const Position position = item.node->position;
    Files files = {0};
    size_t count = 0;
    if (!read_recipe_files(reading, item, &files, error))
        return false;
    for (size_t i = 0; i < files.paths.count; i++) {
        const char *const path = files.paths.items[i];
        if (files.expanded && !is_source(path, item.node->text))
            continue;
        count++;
        if (!hipcc_check_source(path, error))
            return FAIL_WITHIN_AT(error, position);
        if (map_add(arena, seen, path, files.expanded ? seen : NULL) ||
            !(files.expanded || map_get(seen, path)))
            LIST_ADD(arena, sources, path);
    }
    if (count == 0)
        return FAIL_AT(error, position,
                       "\"%s\" gives no source, such as a .hip or a .cpp; headers go in \"inputs\"",
                       item.node->text);
    return !files.expanded || sources->count <= MOST_FOUND_SOURCES ||
           FAIL_AT(error, position, "this makes more than the limit of %d sources for one compile",
                   MOST_FOUND_SOURCES);
}

static bool read_sources(RecipeReader *reading, Field field, Error *error)
{
    Fixture *const fixture = reading->fixture;
    const bool several = field_is(field, NODE_LIST);
    const bool is_kernel = fixture->kind == FIXTURE_KERNEL;
    Map seen = {0};
    for (size_t i = 0; i < (several ? field_count(field) : 1); i++)
        if (!read_source(reading, several ? field_at(field, i) : field, &seen, error))
            return false;

    const Strings sources = fixture->compile.sources;
    if (sources.count == 0)
        return FAIL_AT(error, field.node->position, "\"source\" needs at least one file");
    fixture->compile.assembles = is_kernel && is_assembly(sources.items[0]);
    return !is_kernel || (sources.count == 1 && (!several || field_count(field) == 1)) ||
           FAIL_AT(error, field.node->position,
                   "a kernel has one source; #include the others, and list them in \"inputs\"");
}

static bool read_string_define(Reader *reader, Field field, const Fixture *fixture, Define *define,
                               Error *error)
{
    if (!field_has_shape(field, SHAPE_DEFINE, error))
        return false;
    Field value = {0};
    field_variant(field, SHAPE_DEFINE, &value);
    if (string_equal(value.key->text, "string"))
        return field_text(value, &define->string, error);

    const bool relative = string_equal(value.key->text, "relative_path_of");
    const char *const folder = relative ? path_parent(reader->arena, fixture->path) : NULL;
    return read_path_of(reader, value, folder, &define->fixture, &define->string, error);
}

static bool read_define(Reader *reader, Field field, const Fixture *fixture, Define *define,
                        Error *error)
{
    *define = (Define){.name = field.key->text, .position = field.node->position};
    if (!is_identifier(define->name))
        return FAIL_AT(error, field.key->position,
                       "\"%s\" cannot name a macro; write NAME: VALUE, without -D", define->name);
    if (field_is(field, NODE_LIST))
        return field_mismatch(field, "a value, {string: TEXT} or {path_of: FIXTURE}", error);

    const char *value = field.node->text;
    if (!value) {
        if (!read_string_define(reader, field, fixture, define, error))
            return false;
        value = hipcc_string_literal(reader->arena, define->string);
    }
    const bool bare = field_is(field, NODE_NULL) && !*value;
    define->argument =
        arena_printf(reader->arena, "-D%s%s%s", define->name, bare ? "" : "=", value);
    return hipcc_check_word(define->argument, error) || FAIL_WITHIN_AT(error, define->position);
}

static bool read_defines(RecipeReader *reading, Field field, Error *error)
{
    Fixture *const fixture = reading->fixture;
    if (!field_is_mapping(field, error))
        return false;
    for (size_t i = 0; i < field_count(field); i++) {
        Define define = {0};
        if (!read_define(reading->reader, field_at(field, i), fixture, &define, error))
            return false;
        LIST_ADD(reading->reader->arena, &fixture->compile.defines, define);
        if (define.fixture)
            recipe_need(reading, define.fixture, define.position);
    }
    return true;
}

/* Without a root, an input that holds the path may well be a folder. */
static const char *overlapping(const RecipeReader *reading, const char *path)
{
    Strings paths = {0};
    strings_add_all(reading->reader->arena, &paths, reading->fixture->inputs);
    for (size_t i = 0; i < reading->reads.list.count; i++)
        LIST_ADD(reading->reader->arena, &paths, reading->reads.list.items[i]->path);
    for (size_t i = 0; i < paths.count; i++) {
        if (path_is_within(paths.items[i], path) ||
            (reading->reader->manifest->root && path_is_within(path, paths.items[i])))
            return paths.items[i];
    }
    return NULL;
}

/* compile_as exists only on this fixture's stage, so several fixtures may share one name. */
static bool read_output(RecipeReader *reading, Field path, Field compile_as, Error *error)
{
    CompileRecipe *const compile = &reading->fixture->compile;
    compile->output = reading->fixture->path;
    if (!read_path(reading->reader, compile_as, "the root", &compile->output, error))
        return false;
    if (!hipcc_check_output(compile->output, error))
        return FAIL_WITHIN_AT(error, (compile_as.node ? compile_as : path).node->position);
    if (!compile_as.node)
        return true;

    const char *const source = overlapping(reading, compile->output);
    return !source || FAIL_AT(error, compile_as.node->position,
                              "\"compile_as\" would overwrite the source \"%s\"", source);
}

bool read_compile(RecipeReader *reading, Field entry, Field recipe, Error *error)
{
    Fixture *const fixture = reading->fixture;
    const ShapeId shape = fixture->kind == FIXTURE_KERNEL ? SHAPE_KERNEL : SHAPE_PROGRAM;
    return field_has_shape(recipe, shape, error) &&
           read_sources(reading, field_get(recipe, "source"), error) &&
           read_recipe_inputs(reading, field_get(recipe, "inputs"), error) &&
           read_flags(reading, field_get(recipe, "flags"), &fixture->compile.flags, error) &&
           read_defines(reading, field_get(recipe, "defines"), error) &&
           read_output(reading, field_get(entry, "path"), field_get(recipe, "compile_as"), error);
}
