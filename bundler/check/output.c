#include "check/output.h"

#include "base/text.h"
#include "check/elements.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Without a byte-order mark, and with LF for each CRLF. */
static Bytes plain_text(Arena *arena, Bytes text)
{
    static const char mark[] = "\xEF\xBB\xBF";
    uint8_t *const plain = ARENA_NEW(arena, uint8_t, text.size + 1);
    uint64_t size = 0;
    for (uint64_t i = bytes_start_with(text, mark) ? strlen(mark) : 0; i < text.size; i++)
        if (text.data[i] != '\r' || text.data[i + 1] != '\n')
            plain[size++] = text.data[i];
    return (Bytes){plain, size};
}

/* The part of a line around an offset, in quotes. */
static const char *excerpt(Arena *arena, Bytes text, uint64_t offset)
{
    enum { REACH = 60 };
    if (offset == text.size && (offset == 0 || text.data[offset - 1] == '\n'))
        return "nothing more";
    uint64_t start = offset;
    uint64_t end = offset;
    while (start > 0 && offset - start < REACH && text.data[start - 1] != '\n')
        start--;
    while (end < text.size && end - offset < REACH && text.data[end] != '\n')
        end++;
    return arena_printf(arena, "%s\"%.*s\"%s", offset - start == REACH ? "..." : "",
                        (int)(end - start), text.data + start,
                        end == text.size        ? " with no line end"
                        : end - offset == REACH ? "..."
                                                : "");
}

/* A place in each of the two texts. */
typedef struct {
    Cursor actual;
    Cursor expected;
} Walk;

static const char *describe(Arena *arena, const Walk *walk, const char *detail)
{
    const Cursor *const expected = &walk->expected;
    size_t line = 1;
    for (uint64_t i = 0; i < expected->offset; i++)
        line += expected->bytes.data[i] == '\n';
    if (bytes_start_with(expected->bytes, "\xFF\xFE") ||
        bytes_start_with(expected->bytes, "\xFE\xFF"))
        return "because that file is in UTF-16; save it as UTF-8";
    return arena_printf(arena, "at line %zu%s\nexpected %s\n   found %s", line, detail,
                        excerpt(arena, expected->bytes, expected->offset),
                        excerpt(arena, walk->actual.bytes, walk->actual.offset));
}

const char *output_difference(Arena *arena, Bytes actual, Bytes expected)
{
    if (bytes_equal(actual, expected))
        return NULL;
    expected = plain_text(arena, expected);
    if (bytes_equal(actual, expected))
        return NULL;
    uint64_t same = 0;
    while (same < MIN(actual.size, expected.size) && actual.data[same] == expected.data[same])
        same++;
    return describe(arena, &(Walk){{actual, same}, {expected, same}}, "");
}

bool reference_output_parse(Arena *arena, Bytes text, ReferenceOutput *reference)
{
    static const char word[] = "exit ";
    enum { WORD_LENGTH = sizeof word - 1, MOST_DIGITS = 3 };
    text = plain_text(arena, text);
    uint64_t end = text.size;
    while (end > 0 && isspace(text.data[end - 1]))
        end--;
    uint64_t digits = end;
    while (digits > 0 && isdigit(text.data[digits - 1]))
        digits--;
    /* After output with no line end, the word stands in the middle of a line. */
    if (digits == end || end - digits > MOST_DIGITS || digits < WORD_LENGTH ||
        memcmp(text.data + digits - WORD_LENGTH, word, WORD_LENGTH) != 0)
        return false;
    const uint64_t size = digits - WORD_LENGTH;
    *reference = (ReferenceOutput){
        .out = {(const uint8_t *)arena_copy(arena, text.data, size), size},
        .exit_code = (int)strtol((const char *)text.data + digits, NULL, 10),
    };
    return true;
}

/* A number, a word or one other byte, with the blanks before it. It is empty at the end. */
typedef struct {
    Bytes text;
    bool is_number;
    long double value;
    Bytes digits; /* of a number: its own text */
} Token;

static Token next_token(Cursor *cursor)
{
    const char *const blanks = (const char *)cursor->bytes.data + cursor->offset;
    const char *const start = blanks + strspn(blanks, " \t");
    const char *const limit = (const char *)cursor->bytes.data + cursor->bytes.size;
    Token token = {0};
    char *after = NULL;
    const char *end = start;
    errno = 0;
    if (!isspace((uint8_t)*start))
        token.value = strtold(start, &after);
    /* "info" starts like infinity. A number out of range has only its text. */
    if (after && after > start && !(isalpha((uint8_t)after[-1]) && isalpha((uint8_t)*after)))
        end = after;
    token.is_number = end > start && errno == 0;
    if (end == start && isalpha((uint8_t)*start))
        while (isalnum((uint8_t)*end) || *end == '_')
            end++;
    else if (end == start && end < limit)
        end++;
    token.digits = (Bytes){(const uint8_t *)start, (uint64_t)(end - start)};
    token.text = cursor_bytes(cursor, (uint64_t)(end - blanks));
    return token;
}

/* A long double cannot tell two such integers apart, and they are digests more often than sizes. */
static bool is_long_integer(Bytes digits)
{
    enum { EXACT_LENGTH = 18 };
    return digits.size > EXACT_LENGTH && !memchr(digits.data, '.', digits.size);
}

static bool tokens_agree(Token actual, Token expected, Tolerance tolerance)
{
    if (bytes_equal(actual.text, expected.text))
        return true;
    if (!actual.is_number || !expected.is_number)
        return false;
    if (actual.value == expected.value && is_long_integer(expected.digits))
        return tolerance.absolute > 0 || tolerance.relative > 0 ||
               bytes_equal(actual.digits, expected.digits);
    return numbers_agree(actual.value, expected.value, tolerance);
}

const char *reference_output_difference(Arena *arena, Bytes actual,
                                        const ReferenceOutput *reference, Tolerance tolerance)
{
    Walk walk = {{.bytes = plain_text(arena, actual)}, {.bytes = reference->out}};
    if (bytes_equal(walk.actual.bytes, walk.expected.bytes))
        return NULL;
    for (;;) {
        const Walk before = walk;
        const Token found = next_token(&walk.actual);
        const Token wanted = next_token(&walk.expected);
        if (found.text.size == 0 && wanted.text.size == 0)
            return NULL;
        if (tokens_agree(found, wanted, tolerance))
            continue;
        if (!found.is_number || !wanted.is_number)
            return describe(arena, &before, "");
        return describe(arena, &before,
                        arena_printf(arena,
                                     ": a number is off by %Lg, with abs %g and rel %g allowed",
                                     number_distance(found.value, wanted.value), tolerance.absolute,
                                     tolerance.relative));
    }
}
