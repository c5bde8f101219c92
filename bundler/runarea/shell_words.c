#include "runarea/shell_words.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* After "${": to the matching brace, through defaults such as ${A:-${B:-/opt/rocm}}. */
static bool skip_braces(const char **at)
{
    for (size_t depth = 1; depth > 0; ++*at) {
        if (!**at || strchr("(`\"'\\", **at))
            return false;
        depth += **at == '{';
        depth -= **at == '}';
    }
    return true;
}

/* After "$(": the Python one-liner that prints where ROCm is, which we find out for ourselves. */
static bool skip_rocm_query(const char **at)
{
    static const char function[] = "resolve_rocm_roots";
    if (!string_take(at, "python -c \"") && !string_take(at, "python3 -c \""))
        return false;
    const char *const program = *at;
    *at += strcspn(program, "\"$`\\");
    return memmem(program, (size_t)(*at - program), function, strlen(function)) &&
           string_take(at, "\")");
}

/* After "$". */
static bool scan_expansion(const char **at, Text *word)
{
    const size_t length = name_length(*at);
    if (string_take(at, "(pwd)") || string_take(at, "{PWD}") ||
        (length == strlen("PWD") && string_take(at, "PWD"))) {
        text_add(word, SHELL_PWD);
        return true;
    }
    text_add(word, SHELL_OPAQUE);
    if (string_take(at, "{"))
        return skip_braces(at);
    if (string_take(at, "("))
        return skip_rocm_query(at);
    *at += length;
    return length > 0;
}

static bool scan_single_quoted(const char **at, Text *word)
{
    const size_t length = strcspn(*at, "'");
    text_add_bytes(word, *at, length);
    *at += length;
    return string_take(at, "'");
}

static bool scan_double_quoted(const char **at, Text *word)
{
    while (!string_take(at, "\"")) {
        if (!**at || **at == '`')
            return false;
        if (string_take(at, "$")) {
            if (!scan_expansion(at, word))
                return false;
            continue;
        }
        if (**at == '\\' && (*at)[1] && strchr("$`\"\\", (*at)[1]))
            ++*at;
        text_add_bytes(word, (*at)++, 1);
    }
    return true;
}

static bool scan_piece(const char **at, Text *word)
{
    if (string_take(at, "'"))
        return scan_single_quoted(at, word);
    if (string_take(at, "\""))
        return scan_double_quoted(at, word);
    if (string_take(at, "$"))
        return scan_expansion(at, word);
    if (string_take(at, "\\") ? !**at : strchr("`<>(){}*?[", **at) != NULL)
        return false;
    text_add_bytes(word, (*at)++, 1);
    return true;
}

static bool scan_word(Arena *arena, const char **at, Strings *words)
{
    if (strchr("#~&", **at))
        return false;
    Text word = text_new(arena);
    while (**at && !strchr(" \t;|&", **at)) {
        if (!scan_piece(at, &word))
            return false;
    }
    LIST_ADD(arena, words, word.data);
    return true;
}

bool shell_split(Arena *arena, const char *line, ShellCommands *commands)
{
    const char *at = string_trim(arena, line);
    for (const char *byte = at; *byte; byte++) {
        if (iscntrl((unsigned char)*byte) && *byte != '\t')
            return false;
    }

    Strings words = {0};
    for (; *at; at += strspn(at, " \t")) {
        if (string_take(&at, "&&")) {
            if (words.count == 0 || !*at)
                return false;
            LIST_ADD(arena, commands, words);
            words = (Strings){0};
        } else if (string_take(&at, ";")) {
            LIST_ADD(arena, &words, SHELL_THEN);
        } else if (string_take(&at, "|")) {
            LIST_ADD(arena, &words, SHELL_PIPE);
        } else if (!scan_word(arena, &at, &words)) {
            return false;
        }
    }
    if (words.count > 0)
        LIST_ADD(arena, commands, words);
    return true;
}

bool shell_words_are_known(Strings words)
{
    for (size_t i = 0; i < words.count; i++) {
        const char *const word = words.items[i];
        if (strstr(word, SHELL_OPAQUE) || string_equal(word, SHELL_THEN) ||
            string_equal(word, SHELL_PIPE))
            return false;
    }
    return true;
}
