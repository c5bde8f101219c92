/* The forms of command that a run area may use. */
#include "runarea/translation.h"

#include "base/path.h"
#include "base/text.h"
#include "codeobj/target.h"
#include "runarea/shapes.h"
#include "runarea/shell_words.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

static bool fail_unknown(Error *error)
{
    return FAIL(error, STATUS_INVALID,
                "it has no known form (export PATH, mkdir, hipcc, an unbundling, "
                "prepare_gemm_isa.py), and a run area's lines are never executed");
}

static bool count_expansions(Translation *translation, uint64_t count, Error *error)
{
    translation->expansions += count;
    return translation->expansions <= TRANSLATION_EXPANSION_LIMIT ||
           FAIL(error, STATUS_INVALID, "the lines use more than the limit of %d rows and $(pwd)s",
                TRANSLATION_EXPANSION_LIMIT);
}

const char *translation_expand(const Translation *translation, const char *word)
{
    Text text = text_new(translation->arena);
    for (; *word; word++) {
        if (*word == SHELL_PWD[0])
            text_add(&text, translation->mount);
        else
            text_add_bytes(&text, word, 1);
    }
    return text.data;
}

bool translation_path(const Translation *translation, const char *word, const char **path,
                      Error *error)
{
    if (strlen(word) > TRANSLATION_TEXT_LIMIT)
        return FAIL(error, STATUS_INVALID, "a path is longer than the limit of %d bytes",
                    TRANSLATION_TEXT_LIMIT);
    *path = path_normalize(translation->arena,
                           string_starts_with(word, SHELL_PWD "/") ? word + 2 : word);
    return (path_is_plain(*path) && !strstr(*path, SHELL_PWD)) ||
           FAIL(error, STATUS_INVALID, "\"%s\" is not a path inside the checkout",
                translation_expand(translation, word));
}

/* Entries repeat each other's lines. Of two rows with one solution the script keeps the later. */
static bool add_output(Translation *translation, Output *output, Error *error)
{
    Output *const earlier = map_get(&translation->by_path, output->path);
    if (earlier && !string_equal(earlier->command, output->command))
        return FAIL(error, STATUS_INVALID, "an earlier line makes %s in another way", output->path);
    if (earlier) {
        earlier->tensile = output->tensile;
        return true;
    }
    if (translation->outputs.count >= TRANSLATION_OUTPUT_LIMIT)
        return FAIL(error, STATUS_INVALID, "the lines make more than the limit of %d files",
                    TRANSLATION_OUTPUT_LIMIT);
    map_add(translation->arena, &translation->by_path, output->path, output);
    LIST_ADD(translation->arena, &translation->outputs, output);
    return true;
}

typedef struct {
    const char *name;
    const char **value;
} LongOption;

/* Takes "--name=VALUE" and "--name VALUE". False if any word is something else. */
static bool read_options(Strings words, size_t first, const LongOption *options, size_t count)
{
    for (size_t i = first; i < words.count; i++) {
        const char *const word = words.items[i];
        const size_t length = strcspn(word, "=");
        size_t found = 0;
        while (found < count && (strlen(options[found].name) != length ||
                                 strncmp(word, options[found].name, length) != 0))
            found++;
        if (found == count || (!word[length] && i + 1 == words.count))
            return false;
        *options[found].value = word[length] ? word + length + 1 : words.items[++i];
    }
    return true;
}

static bool add_tensile(Translation *translation, const char *word, TensileRecipe recipe,
                        const char *transpose, Error *error)
{
    Output *const output = ARENA_NEW(translation->arena, Output, 1);
    *output = (Output){.kind = FIXTURE_TENSILE, .tensile = recipe};
    output->tensile.transpose = transpose;
    return translation_path(translation, word, &output->path, error) &&
           add_output(translation, output, error);
}

static bool load_shapes(Translation *translation, const char *word, const GemmShapes **rows,
                        Error *error)
{
    const char *path = NULL;
    if (!translation_path(translation, word, &path, error))
        return false;
    *rows = map_get(&translation->tables, path);
    if (*rows)
        return true;

    AUTO(Arena) scratch = {0};
    const char *file = NULL;
    Bytes text = {0};
    if (!path_resolve_within(&scratch, translation->checkout, path, &file, error) ||
        !file_read(&scratch, file, SHAPES_SIZE_LIMIT, &text, error))
        return FAIL(error, error->status, "%s; is --root the checkout's top folder?",
                    error->message);
    GemmShapes *const parsed = ARENA_NEW(translation->arena, GemmShapes, 1);
    map_add(translation->arena, &translation->tables, path, parsed);
    *rows = parsed;
    return shapes_parse(translation->arena, text, path, parsed, error);
}

static bool add_solutions(Translation *translation, const char *table, const char *folder,
                          uint64_t count, TensileRecipe recipe, Error *error)
{
    const GemmShapes *rows = NULL;
    if (!load_shapes(translation, table, &rows, error) ||
        !count_expansions(translation, MIN(count, rows->count), error))
        return false;
    for (size_t i = 0; i < count && i < rows->count; i++) {
        const GemmShape *const shape = &rows->items[i];
        const char *const path =
            arena_printf(translation->arena, "%s/sol_%" PRIu64 ".hsaco", folder, shape->solution);
        if (!add_tensile(translation, path, recipe, shape->transpose, error))
            return false;
    }
    return true;
}

static bool read_device_number(const char *text, uint32_t *number)
{
    uint64_t wide = 0;
    if (text && (!string_to_u64(text, &wide) || wide == 0 || wide > UINT16_MAX))
        return false;
    *number = (uint32_t)wide;
    return true;
}

static bool read_prepare_script(Translation *translation, Strings words, Error *error)
{
    const char *table = NULL;
    const char *folder = NULL;
    const char *top = "3";
    const char *object = NULL;
    const char *chip = NULL;
    const char *units = NULL;
    const LongOption options[] = {
        {"--csv", &table},    {"--out", &folder},     {"--top-n", &top},
        {"--chip-id", &chip}, {"--cu-count", &units}, {"--consan-object", &object},
    };
    TensileRecipe recipe = {.library = TENSILE_HIPBLASLT, .type = "SS"};
    uint64_t count = 0;
    if (words.count < 2 || !string_equal(path_name(words.items[1]), "prepare_gemm_isa.py") ||
        !read_options(words, 2, options, COUNT_OF(options)) || !string_to_u64(top, &count) ||
        (count > 0 && (!table || !folder)) || !read_device_number(chip, &recipe.chip_id) ||
        !read_device_number(units, &recipe.cu_count))
        return fail_unknown(error);

    return (count == 0 || add_solutions(translation, table, folder, count, recipe, error)) &&
           (!object || add_tensile(translation, object, recipe, "NT", error));
}

bool translation_end_lines(Translation *translation, Error *error)
{
    return !translation->packed || translation->packed->path ||
           FAIL(error, STATUS_INVALID,
                "no line unbundles %s, which --genco wrote; only a bare code object can be rebuilt",
                translation->packed->output);
}

static bool read_hipcc(Translation *translation, Strings words, Error *error)
{
    uint64_t expansions = 0;
    for (const char *at = strings_join(translation->arena, words, ""); *at; at++)
        expansions += *at == SHELL_PWD[0];

    Output *const output = ARENA_NEW(translation->arena, Output, 1);
    if (!count_expansions(translation, expansions, error) ||
        !translation_end_lines(translation, error) ||
        !translation_read_hipcc(translation, words, output, error))
        return false;
    if (output->kind == FIXTURE_KERNEL) {
        translation->packed = output;
        return true;
    }
    output->path = output->output;
    return add_output(translation, output, error);
}

static bool is_packed(const Translation *translation, const char *word)
{
    return translation->packed &&
           string_equal(path_normalize(translation->arena, word), translation->packed->output);
}

static bool read_unbundling(Translation *translation, Strings words, Error *error)
{
    Strings valued = {0};
    for (size_t i = 1; i < words.count; i++) {
        if (!string_equal(words.items[i], "--unbundle"))
            LIST_ADD(translation->arena, &valued, words.items[i]);
    }
    const char *type = "";
    const char *input = "";
    const char *entry = "";
    const char *path = "";
    const LongOption options[] = {
        {"--type", &type}, {"--input", &input}, {"--targets", &entry}, {"--output", &path}};
    if (valued.count + 2 != words.count || !read_options(valued, 0, options, COUNT_OF(options)) ||
        !string_equal(type, "o") || !is_packed(translation, input) || translation->packed->path)
        return fail_unknown(error);

    Output *const output = translation->packed;
    Target wanted = {0};
    if (!target_parse_isa(entry, &wanted) ||
        !string_equal(target_text(wanted).id, output->targets.items[0]))
        return FAIL(error, STATUS_INVALID, "it unbundles %s from a file that was built for %s",
                    entry, output->targets.items[0]);
    return translation_path(translation, path, &output->path, error) &&
           add_output(translation, output, error);
}

static bool words_equal(const char *const *words, Strings wanted)
{
    for (size_t i = 0; i < wanted.count; i++) {
        if (!string_equal(words[i], wanted.items[i]))
            return false;
    }
    return true;
}

/* if head -c 24 TMP | grep -qF __CLANG_OFFLOAD_BUNDLE__; then UNBUNDLING; else cp TMP OUT; fi */
static bool read_conditional_unbundling(Translation *translation, Strings words, Error *error)
{
    enum { TEMPORARY_AT = 4, OUTPUT_FROM_END = 3 };
    if (words.count <= TEMPORARY_AT)
        return fail_unknown(error);
    const char *const temporary = words.items[TEMPORARY_AT];
    const char *const copy = words.items[words.count - OUTPUT_FROM_END];
    Strings head = {0};
    Strings tail = {0};
    STRINGS_ADD(translation->arena, &head, "if", "head", "-c", "24", temporary, SHELL_PIPE, "grep",
                "-qF", "__CLANG_OFFLOAD_BUNDLE__", SHELL_THEN, "then");
    STRINGS_ADD(translation->arena, &tail, SHELL_THEN, "else", "cp", temporary, copy, SHELL_THEN,
                "fi");
    if (words.count <= head.count + tail.count || !words_equal(words.items, head) ||
        !words_equal(words.items + words.count - tail.count, tail) ||
        !is_packed(translation, temporary))
        return fail_unknown(error);

    const Strings inner = {words.items + head.count, words.count - head.count - tail.count};
    if (!string_equal(inner.items[0], "clang-offload-bundler") || !shell_words_are_known(inner))
        return fail_unknown(error);
    const char *copied = NULL;
    return read_unbundling(translation, inner, error) &&
           translation_path(translation, copy, &copied, error) &&
           (string_equal(copied, translation->packed->path) || fail_unknown(error));
}

/* Only the search paths, which say where ROCm is. Another variable could change the bytes. */
static bool read_export(Translation *translation, Strings words, Error *error)
{
    (void)translation;
    return (words.count == 2 && (string_starts_with(words.items[1], "PATH=") ||
                                 string_starts_with(words.items[1], "LD_LIBRARY_PATH="))) ||
           fail_unknown(error);
}

static bool read_mkdir(Translation *translation, Strings words, Error *error)
{
    for (size_t i = 1; i < words.count; i++) {
        const char *path = NULL;
        if (!translation_path(translation, words.items[i], &path, error))
            return false;
    }
    return true;
}

static bool read_removal(Translation *translation, Strings words, Error *error)
{
    const bool forced = words.count == 3 && string_equal(words.items[1], "-f");
    return ((forced || words.count == 2) && is_packed(translation, words.items[words.count - 1]) &&
            translation->packed->path &&
            !string_equal(translation->packed->path, translation->packed->output)) ||
           fail_unknown(error);
}

static bool read_command(Translation *translation, Strings words, Error *error)
{
    static const struct {
        const char *program;
        bool (*read)(Translation *translation, Strings words, Error *error);
        bool judges_syntax; /* it may hold operators or variables, and looks at them itself */
    } forms[] = {
        {"export", read_export, true},
        {"mkdir", read_mkdir},
        {"hipcc", read_hipcc},
        {"if", read_conditional_unbundling, true},
        {"clang-offload-bundler", read_unbundling},
        {"rm", read_removal},
        {"python", read_prepare_script},
        {"python3", read_prepare_script},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (string_equal(words.items[0], forms[i].program) &&
            (forms[i].judges_syntax || shell_words_are_known(words)))
            return forms[i].read(translation, words, error);
    }
    return fail_unknown(error);
}

bool translation_add_line(Translation *translation, const char *line, Error *error)
{
    ShellCommands commands = {0};
    if (!shell_split(translation->arena, line, &commands))
        return fail_unknown(error);
    for (size_t i = 0; i < commands.count; i++) {
        if (!read_command(translation, commands.items[i], error))
            return false;
    }
    return true;
}
