/* A hipcc line as a program or a kernel. Any other order of arguments changes the bytes, so the aim
 * is a recipe from which the very same line is built again. */
#include "runarea/translation.h"

#include "base/text.h"
#include "codeobj/target.h"
#include "manifest/field.h"
#include "manifest/hipcc_words.h"

#include <string.h>

enum { MOST_WORDS = 1000 };

/* The order in which a manifest's command has them. */
typedef enum { PART_GENCO, PART_TARGET, PART_FLAG, PART_SOURCE, PART_OUTPUT } Part;

static const char target_option[] = "--offload-arch=";

static bool is_source(const char *word)
{
    static const char *const extensions[] = {".hip", ".cpp", ".cxx", ".cc", ".cu", ".c"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (word[0] != '-' && string_ends_with(word, extensions[i]))
            return true;
    }
    return false;
}

static Part part_of(const char *word, const char *previous)
{
    if (string_equal(word, "-o") || string_equal(previous, "-o"))
        return PART_OUTPUT;
    if (string_equal(word, "--genco"))
        return PART_GENCO;
    if (string_starts_with(word, target_option))
        return PART_TARGET;
    return is_source(word) && !string_equal(previous, "-include") ? PART_SOURCE : PART_FLAG;
}

static bool add_targets(const Translation *translation, const char *list, Output *output,
                        Error *error)
{
    const Strings ids = strings_split(translation->arena, list, ",");
    for (size_t i = 0; i < ids.count; i++) {
        Target target = {0};
        if (!target_parse(ids.items[i], &target, error))
            return false;
        if (!strings_contain(output->targets, target_text(target).id))
            LIST_ADD(translation->arena, &output->targets,
                     arena_string(translation->arena, target_text(target).id));
    }
    return true;
}

static bool read_file_word(const Translation *translation, const char *word, Output *output,
                           const char **path, Error *error)
{
    if (!translation_path(translation, word, path, error))
        return false;
    if (!string_equal(word, *path))
        output->artifact.irreproducible =
            "its hipcc line spells a path otherwise than a manifest does, and newer clangs put the "
            "command line into the bytes";
    return true;
}

static bool add_word(const Translation *translation, const char *word, const char *previous,
                     Output *output, Error *error)
{
    const char *path = NULL;
    switch (part_of(word, previous)) {
    case PART_GENCO:
        output->kind = FIXTURE_KERNEL;
        return true;
    case PART_TARGET:
        return add_targets(translation, word + strlen(target_option), output, error);
    case PART_FLAG:
        LIST_ADD(translation->arena, &output->flags, word);
        return hipcc_check_flag(translation_expand(translation, word), previous, error);
    case PART_SOURCE:
        if (!read_file_word(translation, word, output, &path, error))
            return false;
        LIST_ADD(translation->arena, &output->sources, path);
        return hipcc_check_source(path, error);
    case PART_OUTPUT:
        break;
    }
    return !string_equal(previous, "-o") ||
           (read_file_word(translation, word, output, &output->output, error) &&
            hipcc_check_output(output->output, error));
}

static TranslatedDefine split_define(Arena *arena, const char *word)
{
    if (!string_starts_with(word, "-D"))
        return (TranslatedDefine){""};
    const char *const name = word + strlen("-D");
    const size_t length = strcspn(name, "=");
    return (TranslatedDefine){arena_copy(arena, name, length),
                              name[length] ? name + length + 1 : NULL};
}

/* Defines follow the flags in a manifest's command, so only the last run of them may move. */
static void separate_defines(Arena *arena, Output *output)
{
    Map names = {0};
    size_t first = output->flags.count;
    for (; first > 0; first--) {
        const TranslatedDefine define = split_define(arena, output->flags.items[first - 1]);
        if (!is_identifier(define.name) || !map_add(arena, &names, define.name, NULL))
            break;
    }
    for (size_t i = first; i < output->flags.count; i++)
        LIST_ADD(arena, &output->defines, split_define(arena, output->flags.items[i]));
    output->flags.count = first;
}

bool translation_read_hipcc(const Translation *translation, Strings words, Output *output,
                            Error *error)
{
    if (words.count > MOST_WORDS)
        return FAIL(error, STATUS_INVALID, "it has more than the limit of %d words", MOST_WORDS);

    *output =
        (Output){.kind = FIXTURE_PROGRAM, .command = strings_join(translation->arena, words, "\n")};
    Part reached = PART_GENCO;
    for (size_t i = 1; i < words.count; i++) {
        const Part part = part_of(words.items[i], words.items[i - 1]);
        if (part < reached)
            output->artifact.irreproducible = "its hipcc line has its arguments in another order "
                                              "than a manifest gives, and newer clangs put the "
                                              "command line into the bytes";
        reached = part;
        if (!add_word(translation, words.items[i], words.items[i - 1], output, error))
            return false;
    }
    separate_defines(translation->arena, output);

    if (output->targets.count == 0)
        return FAIL(error, STATUS_INVALID,
                    "it has no --offload-arch, so its target was that of the machine that ran it");
    if (output->sources.count == 0 || !output->output)
        return FAIL(error, STATUS_INVALID, "it needs a HIP source and -o");
    return output->kind == FIXTURE_PROGRAM ||
           (output->sources.count == 1 && output->targets.count == 1) ||
           FAIL(error, STATUS_INVALID, "a --genco line takes one source and one target");
}
