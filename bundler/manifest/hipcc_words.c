#include "manifest/hipcc_words.h"

#include "base/text.h"

#include <string.h>

static const char version_option[] = "--amdhsa-code-object-version=";

/* hipcc finds these in the middle of a word too, and then drops or replaces the word. */
static const char *const unanchored_options[] = {"--genco", version_option};

static const char *unanchored_option_at(const char *text)
{
    for (size_t i = 0; *text == '-' && i < COUNT_OF(unanchored_options); i++) {
        if (string_starts_with(text, unanchored_options[i]))
            return unanchored_options[i];
    }
    return NULL;
}

bool hipcc_check_word(const char *word, Error *error)
{
    if (!*word || strchr(word, '\n'))
        return FAIL(error, STATUS_INVALID, "hipcc's shell would lose %s",
                    *word ? "the line break in this text" : "an empty argument");
    if (word[0] == '@' || string_starts_with(word, "-Wl,@"))
        return FAIL(error, STATUS_INVALID,
                    "\"%s\" would read more arguments from a file; write them in \"flags\"", word);
    if (string_ends_with(word, ".a") || string_ends_with(word, ".lo"))
        return FAIL(error, STATUS_INVALID,
                    "hipcc takes \"%s\" for a static library and lets its shell expand it; link "
                    "one with -L and -l, and define text with {string: TEXT}",
                    word);
    for (const char *at = word; *at; at++) {
        const char *const option = unanchored_option_at(at);
        if (option)
            return FAIL(error, STATUS_INVALID, "hipcc would take \"%s\" for its own option %s",
                        word, option);
    }
    return true;
}

/* What to write in place of a flag, or NULL if it may be used. */
static const char *remedy_for(const char *flag)
{
    static const struct {
        const char *prefix;
        const char *remedy;
    } reserved[] = {
        {"-o", "the output is the fixture's \"path\""},
        {"--output", "the output is the fixture's \"path\""},
        {"--offload-arch", "use \"target\""},
        {"--no-offload-arch", "use \"target\""},
        {"--amdgpu-target", "use \"target\""},
        {"--cuda-gpu-arch", "use \"target\""},
        {"--no-cuda-gpu-arch", "use \"target\""},
        {"--genco", "make the fixture a \"kernel\""},
    };
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        if (string_starts_with(flag, reserved[i].prefix))
            return reserved[i].remedy;
    }
    return NULL;
}

bool hipcc_check_flag(const char *flag, const char *previous, Error *error)
{
    uint64_t version = 0;
    if (string_starts_with(flag, version_option) &&
        string_to_u64(flag + strlen(version_option), &version))
        return true;

    /* In `-mllvm -opt-bisect-limit=9` the second word is no -o. */
    const bool handed_on = string_equal(previous, "-mllvm") || string_equal(previous, "-Xclang");
    const bool only_looks_like_output = handed_on && string_starts_with(flag, "-o") && flag[2];
    const char *const remedy = only_looks_like_output ? NULL : remedy_for(flag);
    if (remedy)
        return FAIL(error, STATUS_INVALID, "\"flags\" may not hold \"%s\"; %s", flag, remedy);
    return hipcc_check_word(flag, error);
}

bool clang_check_flag(const char *flag, Error *error)
{
    return !(string_starts_with(flag, "-mcpu=") || string_equal(flag, "-target") ||
             string_starts_with(flag, "--target=")) ||
           FAIL(error, STATUS_INVALID, "\"flags\" may not hold \"%s\"; use \"target\"", flag);
}

static bool check_not_option(const char *path, Error *error)
{
    return (path[0] != '-' && path[0] != '@') ||
           FAIL(error, STATUS_INVALID,
                "hipcc would take \"%s\" for an option; give it a name that does not start with %c",
                path, path[0]);
}

bool hipcc_check_source(const char *path, Error *error)
{
    return check_not_option(path, error) && hipcc_check_word(path, error);
}

bool hipcc_check_output(const char *path, Error *error)
{
    const char *const special = strpbrk(path, "$`\"\\");
    if (special)
        return FAIL(error, STATUS_INVALID,
                    "hipcc's shell would expand the %c in \"%s\"; choose a name without it",
                    *special, path);
    return check_not_option(path, error);
}

static bool is_in_trigraph(const char *text, const char *at)
{
    return at > text && at[-1] == '?' && at[0] == '?' && at[1] && strchr("=/'()!<>-", at[1]);
}

const char *hipcc_string_literal(Arena *arena, const char *text)
{
    Text literal = text_new(arena);
    text_add(&literal, "\"");
    for (const char *at = text; *at; at++) {
        const unsigned char byte = (unsigned char)*at;
        if (byte < ' ' || byte == 0x7f || unanchored_option_at(at)) {
            const char octal[] = {'\\', (char)('0' + byte / 64), (char)('0' + byte / 8 % 8),
                                  (char)('0' + byte % 8)};
            text_add_bytes(&literal, octal, sizeof octal);
            continue;
        }
        if (byte == '"' || byte == '\\' || is_in_trigraph(text, at))
            text_add(&literal, "\\");
        text_add_bytes(&literal, at, 1);
    }
    text_add(&literal, "\"");
    return literal.data;
}
