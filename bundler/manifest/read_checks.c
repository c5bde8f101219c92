#include "manifest/reader.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { LARGEST_GEMM_SIDE = 1024 * 1024, LARGEST_GEMM_BATCH = 65535, MOST_TAGS = 64 };
static const double default_timeout = 300;
static const double longest_timeout = 7 * 24 * 60 * 60;

static void need(CheckReader *reading, const Fixture *fixture)
{
    fixture_set_add(reading->reader->arena, &reading->needs, fixture);
}

bool read_need(CheckReader *reading, Field field, const Fixture **fixture, Error *error)
{
    if (!read_reference(reading->reader, field, fixture, error))
        return false;
    need(reading, *fixture);
    return true;
}

bool read_object(CheckReader *reading, Field field, Error *error)
{
    const Fixture **const object = &reading->check->subject;
    if (!read_need(reading, field, object, error))
        return false;
    return (*object)->kind != FIXTURE_PROGRAM ||
           FAIL_AT(error, field.node->position,
                   "\"%s\" is a program, not a code object; a \"run\" check runs one",
                   (*object)->name);
}

/* If `text` is a fixture's path, from the root or under the mount, the check needs that fixture. */
static bool need_by_path(CheckReader *reading, const char *text)
{
    const Reader *const reader = reading->reader;
    if (path_is_within(text, reader->manifest->mount))
        text += strlen(reader->manifest->mount);
    else if (string_starts_with(text, "./"))
        text++;
    else if (text[0] == '/')
        return false;

    const Fixture *const fixture = map_get(&reader->fixtures_by_path, text + (text[0] == '/'));
    if (fixture)
        need(reading, fixture);
    return fixture != NULL;
}

bool read_data_file(CheckReader *reading, Field field, const char **path, Error *error)
{
    Reader *const reader = reading->reader;
    if (!field.node)
        return true;
    if (!read_path(reader, field, "the root", path, error))
        return false;
    if (need_by_path(reading, *path))
        return true;
    LIST_ADD(reader->arena, &reading->check->inputs, *path);
    return read_input(reader, field, path, error);
}

/* An argument or a variable's value: text, or {path_of: FIXTURE}. */
static bool read_word(CheckReader *reading, Field field, const char **word, Error *error)
{
    if (!field_is(field, NODE_MAPPING)) {
        if (!field_text(field, word, error))
            return false;
        need_by_path(reading, *word);
        return true;
    }
    const Fixture *fixture = NULL;
    if (!field_has_shape(field, SHAPE_PATH_OF, error) ||
        !read_path_of(reading->reader, field_get(field, "path_of"), NULL, &fixture, word, error))
        return false;
    need(reading, fixture);
    return true;
}

/* A fixture, by its name or its path, or a file, a folder or a pattern. */
static bool read_run_input(CheckReader *reading, Field field, Error *error)
{
    const char *path = NULL;
    Files files = {0};
    if (field_is(field, NODE_MAPPING))
        return read_word(reading, field, &path, error);
    if (!read_path_or_folder(reading->reader, field, "the root", &path, error))
        return false;
    if (!need_by_path(reading, path) && !read_files(reading->reader, field, &files, error))
        return false;
    strings_add_all(reading->reader->arena, &reading->check->inputs, files.paths);
    return true;
}

static bool read_environment(CheckReader *reading, Field field, Error *error)
{
    Arena *const arena = reading->reader->arena;
    Check *const check = reading->check;
    if (!field_is_mapping(field, error))
        return false;
    for (size_t i = 0; i < field_count(field); i++) {
        const Field variable = field_at(field, i);
        const char *const name = variable.key->text;
        const char *value = "";
        if (!check_variable_name(variable.key, error) ||
            !read_word(reading, variable, &value, error))
            return false;
        LIST_ADD(arena, &check->environment, arena_printf(arena, "%s=%s", name, value));
        if (string_equal(name, "HSA_TOOLS_LIB"))
            check->needs_gpu = true;
    }
    return true;
}

static bool read_run(CheckReader *reading, Field recipe, Field expect, Error *error)
{
    RunCheck *const run = &reading->check->run;
    const Field program = field_get(recipe, "program");
    const Field arguments = field_get(recipe, "args");
    const Field inputs = field_get(recipe, "inputs");
    if (!field_has_shape(recipe, SHAPE_RUN, error) ||
        !read_need(reading, program, &reading->check->subject, error) ||
        !field_is_list(arguments, error) || !field_is_list(inputs, error))
        return false;
    const Fixture *const subject = reading->check->subject;
    if (subject->kind != FIXTURE_PROGRAM && subject->kind != FIXTURE_FILE &&
        subject->kind != FIXTURE_COMMAND)
        return FAIL_AT(
            error, program.node->position,
            "\"%s\" is a code object, not a program; a \"launch\" check runs its kernels",
            subject->name);

    for (size_t i = 0; i < field_count(arguments); i++) {
        const char *word = "";
        if (!read_word(reading, field_at(arguments, i), &word, error))
            return false;
        LIST_ADD(reading->reader->arena, &run->arguments, word);
    }
    for (size_t i = 0; i < field_count(inputs); i++) {
        if (!read_run_input(reading, field_at(inputs, i), error))
            return false;
    }
    return read_run_expect(reading, expect, error);
}

static bool read_kernel_count(Field field, uint32_t *count, Error *error)
{
    if (field_is(field, NODE_SCALAR) && strcasecmp(field.node->text, "all") == 0) {
        *count = UINT32_MAX;
        return true;
    }
    return field_u32(field, 1, UINT32_MAX, count, error) ||
           field_mismatch(field, "a whole number from 1 up, or all", error);
}

static bool read_gemm(CheckReader *reading, Field recipe, Field expect, Error *error)
{
    GemmCheck *const gemm = &reading->check->gemm;
    *gemm = (GemmCheck){.batch = 1, .kernel = "*", .count = 1};
    if (expect.node)
        return FAIL_AT(error, expect.key->position,
                       "a \"gemm\" check takes no \"expect\"; it compares with the host's product");
    if (!field_has_shape(recipe, SHAPE_GEMM, error) ||
        !read_object(reading, field_get(recipe, "object"), error))
        return false;

    gemm->transpose = reading->check->subject->tensile.transpose;
    if (!field_transpose(field_get(recipe, "transpose"), &gemm->transpose, error))
        return false;
    if (!gemm->transpose)
        return FAIL_AT(error, recipe.node->position,
                       "\"gemm\" needs the key \"transpose\", as its object is no tensile fixture");
    return field_u32(field_get(recipe, "m"), 1, LARGEST_GEMM_SIDE, &gemm->m, error) &&
           field_u32(field_get(recipe, "n"), 1, LARGEST_GEMM_SIDE, &gemm->n, error) &&
           field_u32(field_get(recipe, "k"), 1, LARGEST_GEMM_SIDE, &gemm->k, error) &&
           field_u32(field_get(recipe, "batch"), 1, LARGEST_GEMM_BATCH, &gemm->batch, error) &&
           field_line(field_get(recipe, "kernel"), &gemm->kernel, error) &&
           read_kernel_count(field_get(recipe, "count"), &gemm->count, error);
}

static bool read_timeout(Field field, double *seconds, Error *error)
{
    *seconds = default_timeout;
    return (field_amount(field, seconds, error) && *seconds > 0 && *seconds <= longest_timeout) ||
           field_mismatch(field, "a number of seconds, above 0 and up to a week", error);
}

static bool is_tag(const char *text)
{
    return *text != '-' && !strpbrk(text, ", ") && strlen(text) <= MANIFEST_NAME_LIMIT;
}

static bool read_tags(Arena *arena, Field field, Strings *tags, Error *error)
{
    if (!field_is_list(field, error))
        return false;
    if (field_count(field) > MOST_TAGS)
        return FAIL_AT(error, field.node->position, "more than the limit of %d tags", MOST_TAGS);
    for (size_t i = 0; i < field_count(field); i++) {
        const Field item = field_at(field, i);
        const char *tag = "";
        if (!field_line(item, &tag, error))
            return false;
        if (!is_tag(tag))
            return FAIL_AT(error, item.node->position,
                           "\"%s\" cannot be a tag, which is one word of at most %d bytes, with no "
                           "comma in it and no - before it",
                           tag, MANIFEST_NAME_LIMIT);
        LIST_ADD(arena, tags, tag);
    }
    return true;
}

static bool read_sanitize(const Manifest *manifest, Field entry, bool *sanitize, Error *error)
{
    const Field field = field_get(entry, "sanitize");
    const bool implied = field_get(field_get(entry, "expect"), "findings").node != NULL;
    *sanitize = manifest->sanitize || implied;
    if (!field_bool(field, sanitize, error))
        return false;
    return *sanitize || !implied ||
           FAIL_AT(error, field.node->position,
                   "\"findings\" needs the sanitizer, which this turns off; keep one");
}

bool read_check(Reader *reader, Field entry, Check *check, Error *error)
{
    static bool (*const readers[])(CheckReader *, Field recipe, Field expect, Error *) = {
        [CHECK_RUN] = read_run,
        [CHECK_LAUNCH] = read_launch,
        [CHECK_GEMM] = read_gemm,
    };
    size_t device = 0;
    if (!field_has_shape(entry, SHAPE_CHECK, error) ||
        !field_text(field_get(entry, "about"), &check->about, error) ||
        !field_choice(field_get(entry, "needs"), WORDS("any", "gpu"), &device, error) ||
        !read_tags(reader->arena, field_get(entry, "tags"), &check->tags, error) ||
        !read_sanitize(reader->manifest, entry, &check->sanitize, error) ||
        !field_u32(field_get(entry, "compute_units"), 1, DEVICE_COMPUTE_UNIT_LIMIT,
                   &check->compute_units, error) ||
        !read_timeout(field_get(entry, "timeout"), &check->timeout, error))
        return false;
    check->needs_gpu = device != 0;

    CheckReader reading = {reader, check};
    Field recipe = {0};
    check->kind = (CheckKind)field_variant(entry, SHAPE_CHECK, &recipe);
    if (!readers[check->kind](&reading, recipe, field_get(entry, "expect"), error) ||
        !read_environment(&reading, field_get(recipe, "env"), error))
        return false;
    check->needs = reading.needs.list;
    strings_sort_unique(&check->inputs);
    strings_sort_unique(&check->expected);
    return true;
}
