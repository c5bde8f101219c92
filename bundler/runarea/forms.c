/* The forms of command that a run area may use. */
#include "runarea/plan.h"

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

static bool count_expansions(Plan *plan, uint64_t count, Error *error)
{
    plan->expansions += count;
    return plan->expansions <= PLAN_EXPANSION_LIMIT ||
           FAIL(error, STATUS_INVALID, "the lines use more than the limit of %d rows and $(pwd)s",
                PLAN_EXPANSION_LIMIT);
}

const char *plan_expand(const Plan *plan, const char *word)
{
    Text text = text_new(plan->arena);
    for (; *word; word++) {
        if (*word == SHELL_PWD[0])
            text_add(&text, plan->mount);
        else
            text_add_bytes(&text, word, 1);
    }
    return text.data;
}

bool plan_path(const Plan *plan, const char *word, const char **path, Error *error)
{
    if (strlen(word) > PLAN_TEXT_LIMIT)
        return FAIL(error, STATUS_INVALID, "a path is longer than the limit of %d bytes",
                    PLAN_TEXT_LIMIT);
    *path = path_normalize(plan->arena, string_starts_with(word, SHELL_PWD "/") ? word + 2 : word);
    return (path_is_plain(*path) && !strstr(*path, SHELL_PWD)) ||
           FAIL(error, STATUS_INVALID, "\"%s\" is not a path inside the checkout",
                plan_expand(plan, word));
}

/* Entries repeat each other's lines. Of two rows with one solution the script keeps the later. */
static bool add_output(Plan *plan, Output *output, Error *error)
{
    Output *const earlier = map_get(&plan->by_path, output->path);
    if (earlier && !string_equal(earlier->command, output->command))
        return FAIL(error, STATUS_INVALID, "an earlier line makes %s in another way", output->path);
    if (earlier) {
        earlier->tensile = output->tensile;
        return true;
    }
    if (plan->outputs.count >= PLAN_OUTPUT_LIMIT)
        return FAIL(error, STATUS_INVALID, "the lines make more than the limit of %d files",
                    PLAN_OUTPUT_LIMIT);
    map_add(plan->arena, &plan->by_path, output->path, output);
    LIST_ADD(plan->arena, &plan->outputs, output);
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

static bool add_tensile(Plan *plan, const char *word, TensileRecipe recipe, const char *transpose,
                        Error *error)
{
    Output *const output = ARENA_NEW(plan->arena, Output, 1);
    *output = (Output){.kind = FIXTURE_TENSILE, .tensile = recipe};
    output->tensile.transpose = transpose;
    return plan_path(plan, word, &output->path, error) && add_output(plan, output, error);
}

static bool load_shapes(Plan *plan, const char *word, const GemmShapes **rows, Error *error)
{
    const char *path = NULL;
    if (!plan_path(plan, word, &path, error))
        return false;
    *rows = map_get(&plan->tables, path);
    if (*rows)
        return true;

    AUTO(Arena) scratch = {0};
    const char *file = NULL;
    Bytes text = {0};
    if (!path_resolve_within(&scratch, plan->checkout, path, &file, error) ||
        !file_read(&scratch, file, SHAPES_SIZE_LIMIT, &text, error))
        return FAIL(error, error->status, "%s; is --root the checkout's top folder?",
                    error->message);
    GemmShapes *const parsed = ARENA_NEW(plan->arena, GemmShapes, 1);
    map_add(plan->arena, &plan->tables, path, parsed);
    *rows = parsed;
    return shapes_parse(plan->arena, text, path, parsed, error);
}

static bool add_solutions(Plan *plan, const char *table, const char *folder, uint64_t count,
                          TensileRecipe recipe, Error *error)
{
    const GemmShapes *rows = NULL;
    if (!load_shapes(plan, table, &rows, error) ||
        !count_expansions(plan, MIN(count, rows->count), error))
        return false;
    for (size_t i = 0; i < count && i < rows->count; i++) {
        const GemmShape *const shape = &rows->items[i];
        const char *const path =
            arena_printf(plan->arena, "%s/sol_%" PRIu64 ".hsaco", folder, shape->solution);
        if (!add_tensile(plan, path, recipe, shape->transpose, error))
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

static bool read_prepare_script(Plan *plan, Strings words, Error *error)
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

    return (count == 0 || add_solutions(plan, table, folder, count, recipe, error)) &&
           (!object || add_tensile(plan, object, recipe, "NT", error));
}

bool plan_end_lines(Plan *plan, Error *error)
{
    return !plan->packed || plan->packed->path ||
           FAIL(error, STATUS_INVALID,
                "no line unbundles %s, which --genco wrote; only a bare code object can be rebuilt",
                plan->packed->output);
}

static bool read_hipcc(Plan *plan, Strings words, Error *error)
{
    uint64_t expansions = 0;
    for (const char *at = strings_join(plan->arena, words, ""); *at; at++)
        expansions += *at == SHELL_PWD[0];

    Output *const output = ARENA_NEW(plan->arena, Output, 1);
    if (!count_expansions(plan, expansions, error) || !plan_end_lines(plan, error) ||
        !plan_read_hipcc(plan, words, output, error))
        return false;
    if (output->kind == FIXTURE_KERNEL) {
        plan->packed = output;
        return true;
    }
    output->path = output->output;
    return add_output(plan, output, error);
}

static bool is_packed(const Plan *plan, const char *word)
{
    return plan->packed && string_equal(path_normalize(plan->arena, word), plan->packed->output);
}

static bool read_unbundling(Plan *plan, Strings words, Error *error)
{
    Strings valued = {0};
    for (size_t i = 1; i < words.count; i++) {
        if (!string_equal(words.items[i], "--unbundle"))
            LIST_ADD(plan->arena, &valued, words.items[i]);
    }
    const char *type = "";
    const char *input = "";
    const char *entry = "";
    const char *path = "";
    const LongOption options[] = {
        {"--type", &type}, {"--input", &input}, {"--targets", &entry}, {"--output", &path}};
    if (valued.count + 2 != words.count || !read_options(valued, 0, options, COUNT_OF(options)) ||
        !string_equal(type, "o") || !is_packed(plan, input) || plan->packed->path)
        return fail_unknown(error);

    Output *const output = plan->packed;
    Target wanted = {0};
    if (!target_parse_isa(entry, &wanted) ||
        !string_equal(target_text(wanted).id, output->targets.items[0]))
        return FAIL(error, STATUS_INVALID, "it unbundles %s from a file that was built for %s",
                    entry, output->targets.items[0]);
    return plan_path(plan, path, &output->path, error) && add_output(plan, output, error);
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
static bool read_conditional_unbundling(Plan *plan, Strings words, Error *error)
{
    enum { TEMPORARY_AT = 4, OUTPUT_FROM_END = 3 };
    if (words.count <= TEMPORARY_AT)
        return fail_unknown(error);
    const char *const temporary = words.items[TEMPORARY_AT];
    const char *const copy = words.items[words.count - OUTPUT_FROM_END];
    Strings head = {0};
    Strings tail = {0};
    STRINGS_ADD(plan->arena, &head, "if", "head", "-c", "24", temporary, SHELL_PIPE, "grep", "-qF",
                "__CLANG_OFFLOAD_BUNDLE__", SHELL_THEN, "then");
    STRINGS_ADD(plan->arena, &tail, SHELL_THEN, "else", "cp", temporary, copy, SHELL_THEN, "fi");
    if (words.count <= head.count + tail.count || !words_equal(words.items, head) ||
        !words_equal(words.items + words.count - tail.count, tail) || !is_packed(plan, temporary))
        return fail_unknown(error);

    const Strings inner = {words.items + head.count, words.count - head.count - tail.count};
    if (!string_equal(inner.items[0], "clang-offload-bundler") || !shell_words_are_known(inner))
        return fail_unknown(error);
    const char *copied = NULL;
    return read_unbundling(plan, inner, error) && plan_path(plan, copy, &copied, error) &&
           (string_equal(copied, plan->packed->path) || fail_unknown(error));
}

/* Only the search paths, which say where ROCm is. Another variable could change the bytes. */
static bool read_export(Plan *plan, Strings words, Error *error)
{
    (void)plan;
    return (words.count == 2 && (string_starts_with(words.items[1], "PATH=") ||
                                 string_starts_with(words.items[1], "LD_LIBRARY_PATH="))) ||
           fail_unknown(error);
}

static bool read_mkdir(Plan *plan, Strings words, Error *error)
{
    for (size_t i = 1; i < words.count; i++) {
        const char *path = NULL;
        if (!plan_path(plan, words.items[i], &path, error))
            return false;
    }
    return true;
}

static bool read_removal(Plan *plan, Strings words, Error *error)
{
    const bool forced = words.count == 3 && string_equal(words.items[1], "-f");
    return ((forced || words.count == 2) && is_packed(plan, words.items[words.count - 1]) &&
            plan->packed->path && !string_equal(plan->packed->path, plan->packed->output)) ||
           fail_unknown(error);
}

static bool read_command(Plan *plan, Strings words, Error *error)
{
    static const struct {
        const char *program;
        bool (*read)(Plan *plan, Strings words, Error *error);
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
            return forms[i].read(plan, words, error);
    }
    return fail_unknown(error);
}

bool plan_add_line(Plan *plan, const char *line, Error *error)
{
    ShellCommands commands = {0};
    if (!shell_split(plan->arena, line, &commands))
        return fail_unknown(error);
    for (size_t i = 0; i < commands.count; i++) {
        if (!read_command(plan, commands.items[i], error))
            return false;
    }
    return true;
}
