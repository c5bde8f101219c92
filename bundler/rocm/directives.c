#include "rocm/directives.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const char *skip_blanks(const char *at)
{
    do
        at += strspn(at, " \t");
    while (string_take(&at, "\\\n") || string_take(&at, "\\\r\n"));
    return at;
}

static bool is_word(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static void add_operand(Arena *arena, const char *at, Directive directive, Directives *found)
{
    at = skip_blanks(at);
    string_take(&at, "\\"); /* of a quote inside asm("...") */
    directive.quoted = *at == '"';
    if (directive.quoted || *at == '<')
        directive.name = arena_copy(arena, at + 1, strcspn(at + 1, "\">\\\n"));
    if (directive.name ? *directive.name != '\0'
                       : is_word(*at) || directive.kind == DIRECTIVE_INCBIN)
        LIST_ADD(arena, found, directive);
}

/* What follows the # of a line that starts with one, or NULL. */
static const char *after_hash(const char *line)
{
    string_take(&line, "\xef\xbb\xbf");
    line = skip_blanks(line);
    return *line == '#' ? skip_blanks(line + 1) : NULL;
}

/* The end of a line, with those that continue it. */
static const char *line_end(const char *line)
{
    const char *end = strchrnul(line, '\n');
    while (*end && end - line >= 2 && (end[-1] == '\\' || (end[-1] == '\r' && end[-2] == '\\')))
        end = strchrnul(end + 1, '\n');
    return end;
}

static void add_tests(Arena *arena, const char *line, const char *end, Directives *found)
{
    static const char mark[] = "__has_";
    for (const char *at = line; (at = memmem(at, (size_t)(end - at), mark, strlen(mark)));) {
        at += strlen(mark);
        const bool embeds = string_take(&at, "embed");
        if (!embeds && !string_take(&at, "include"))
            continue;
        const Directive test = {embeds ? DIRECTIVE_HAS_EMBED : DIRECTIVE_HAS_INCLUDE,
                                .next = string_take(&at, "_next")};
        if (*skip_blanks(at) == '(')
            add_operand(arena, skip_blanks(at) + 1, test, found);
    }
}

static void add_line(Arena *arena, const char *at, const char *end, Directives *found)
{
    if (string_take(&at, "include")) {
        const Directive include = {DIRECTIVE_INCLUDE, .next = string_take(&at, "_next")};
        add_operand(arena, at, include, found);
    } else if (string_take(&at, "embed")) {
        add_operand(arena, at, (Directive){DIRECTIVE_EMBED}, found);
    } else if (!string_take(&at, "define") || !string_starts_with(skip_blanks(at), "__has_")) {
        add_tests(arena, at, end, found);
    }
}

Directives directives_find(Arena *arena, const char *text)
{
    static const char incbin[] = ".incbin";
    Directives found = {0};
    for (const char *line = text, *end = NULL; *line; line = end + (*end != '\0')) {
        end = line_end(line);
        const char *const directive = after_hash(line);
        if (directive)
            add_line(arena, directive, end, &found);
    }
    for (const char *at = strstr(text, incbin); at; at = strstr(at + 1, incbin))
        add_operand(arena, at + strlen(incbin), (Directive){DIRECTIVE_INCBIN}, &found);
    return found;
}

static bool is_in_name(char character)
{
    return is_word(character) || (character && strchr("./+-", character));
}

/* It stands between quotes or angle brackets, or has a suffix and may be put between them later. */
Strings possible_names_in_line(Arena *arena, const char *line)
{
    Strings names = {0};
    for (const char *at = line; *at; at += *at != '\0') {
        const char *const start = at;
        while (is_in_name(*at))
            at++;
        const char *const dot = memrchr(start, '.', (size_t)(at - start));
        const bool enclosed =
            start > line && strchr("\"<", start[-1]) && *at && strchr("\">\\", *at);
        if (at > start && (enclosed || (dot && isalpha((unsigned char)dot[1]))))
            LIST_ADD(arena, &names, arena_copy(arena, start, (size_t)(at - start)));
    }
    return names;
}

Strings possible_names(Arena *arena, const char *text)
{
    Strings names = {0};
    for (const char *line = text, *end = NULL; *line; line = end + (*end != '\0')) {
        end = line_end(line);
        const char *at = after_hash(line);
        if (at && (string_take(&at, "define") || string_take(&at, "if") ||
                   string_take(&at, "elif") || string_take(&at, "embed")))
            strings_add_all(
                arena, &names,
                possible_names_in_line(arena, arena_copy(arena, at, (size_t)(end - at))));
    }
    return names;
}
