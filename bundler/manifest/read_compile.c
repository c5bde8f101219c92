#include "manifest/reader.h"

#include "base/path.h"
#include "base/text.h"
#include "manifest/hipcc_words.h"

bool read_flags(Reader *reader, Field field, Strings *flags, Error *error)
{
    if (!field_is_list(field, error))
        return false;
    const char *previous = "";
    for (size_t i = 0; i < field_count(field); i++) {
        const Field item = field_at(field, i);
        const char *flag = "";
        if (!field_text(item, &flag, error))
            return false;
        if (!hipcc_check_flag(flag, previous, error))
            return FAIL_WITHIN_AT(error, item.node->position);
        LIST_ADD(reader->arena, flags, flag);
        previous = flag;
    }
    return true;
}

static bool read_sources(Reader *reader, Field field, Fixture *fixture, Error *error)
{
    const bool several = field_is(field, NODE_LIST);
    const size_t count = several ? field_count(field) : 1;
    if (count == 0)
        return FAIL_AT(error, field.node->position, "\"source\" needs at least one file");
    if (count > 1 && fixture->kind == FIXTURE_KERNEL)
        return FAIL_AT(error, field.node->position,
                       "a kernel has one source; #include the others, and list them in \"inputs\"");

    for (size_t i = 0; i < count; i++) {
        const Field item = several ? field_at(field, i) : field;
        const char *path = NULL;
        if (!read_input(reader, item, &path, error))
            return false;
        if (!hipcc_check_source(path, error))
            return FAIL_WITHIN_AT(error, item.node->position);
        LIST_ADD(reader->arena, &fixture->compile.sources, path);
    }
    return true;
}

static bool read_inputs(Reader *reader, Field field, Strings *inputs, Error *error)
{
    if (!field_is_list(field, error))
        return false;
    for (size_t i = 0; i < field_count(field); i++) {
        const char *path = NULL;
        if (!read_input(reader, field_at(field, i), &path, error))
            return false;
        LIST_ADD(reader->arena, inputs, path);
    }
    return true;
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

static bool read_defines(Reader *reader, Field field, Fixture *fixture, Error *error)
{
    if (!field_is_mapping(field, error))
        return false;
    FixtureSet needs = {0};
    for (size_t i = 0; i < field_count(field); i++) {
        Define define = {0};
        if (!read_define(reader, field_at(field, i), fixture, &define, error))
            return false;
        LIST_ADD(reader->arena, &fixture->compile.defines, define);
        if (define.fixture)
            fixture_set_add(reader->arena, &needs, define.fixture);
    }
    fixture->needs = needs.list;
    return true;
}

static const char *overlapping(Strings paths, const char *path)
{
    for (size_t i = 0; i < paths.count; i++) {
        if (path_is_within(paths.items[i], path) || path_is_within(path, paths.items[i]))
            return paths.items[i];
    }
    return NULL;
}

/* compile_as exists only on this fixture's stage, so several fixtures may share one name. */
static bool read_output(Reader *reader, Field path, Field compile_as, Fixture *fixture,
                        Error *error)
{
    CompileRecipe *const compile = &fixture->compile;
    compile->output = fixture->path;
    if (!read_path(reader, compile_as, "the root", &compile->output, error))
        return false;
    if (!hipcc_check_output(compile->output, error))
        return FAIL_WITHIN_AT(error, (compile_as.node ? compile_as : path).node->position);
    if (!compile_as.node)
        return true;

    const char *source = overlapping(compile->sources, compile->output);
    if (!source)
        source = overlapping(compile->inputs, compile->output);
    return !source || FAIL_AT(error, compile_as.node->position,
                              "\"compile_as\" would overwrite the source \"%s\"", source);
}

bool read_compile(Reader *reader, Field entry, Field recipe, Fixture *fixture, Error *error)
{
    const ShapeId shape = fixture->kind == FIXTURE_KERNEL ? SHAPE_KERNEL : SHAPE_PROGRAM;
    return field_has_shape(recipe, shape, error) &&
           read_sources(reader, field_get(recipe, "source"), fixture, error) &&
           read_inputs(reader, field_get(recipe, "inputs"), &fixture->compile.inputs, error) &&
           read_flags(reader, field_get(recipe, "flags"), &fixture->compile.flags, error) &&
           read_defines(reader, field_get(recipe, "defines"), fixture, error) &&
           read_output(reader, field_get(entry, "path"), field_get(recipe, "compile_as"), fixture,
                       error);
}
