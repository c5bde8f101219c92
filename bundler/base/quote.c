#include "base/quote.h"

#include "base/text.h"

#include <string.h>

/* The length of the well-formed UTF-8 sequence at `at`, or 0. mbrtowc would depend on a locale. */
static size_t decode_utf8(const char *at, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t)at[0];
    *code = lead;
    if (lead < 0x80)
        return 1;
    if (lead < 0xc0 || lead > 0xf4)
        return 0;

    const size_t length = 2U + (lead >= 0xe0) + (lead >= 0xf0);
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)at[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | ((uint8_t)at[i] & 0x3fU);
    }
    const bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < smallest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

static bool is_any(uint32_t code)
{
    return code != 0;
}

static bool is_printable(uint32_t code)
{
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool direction = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return !control && !direction && code != 0xfffe && code != 0xffff;
}

static bool is_printable_or_layout(uint32_t code)
{
    return is_printable(code) || code == '\n' || code == '\t';
}

static const char *escape_unless(Arena *arena, const char *string, bool (*keeps)(uint32_t code))
{
    Text text = text_new(arena);
    while (*string) {
        uint32_t code = 0;
        const size_t length = decode_utf8(string, &code);
        if (length > 0 && keeps(code)) {
            text_add_bytes(&text, string, length);
            string += length;
        } else {
            text_printf(&text, "\\x%02x", (uint8_t)*string++);
        }
    }
    return text.data;
}

bool is_ascii(const char *string)
{
    while (*string && (unsigned char)*string < 0x80)
        string++;
    return !*string;
}

bool is_utf8(const char *string)
{
    uint32_t code = 0;
    for (size_t length = 0; *string; string += length) {
        length = decode_utf8(string, &code);
        if (length == 0)
            return false;
    }
    return true;
}

const char *quote_terminal(Arena *arena, const char *string)
{
    return escape_unless(arena, string, is_printable_or_layout);
}

const char *quote_line(Arena *arena, const char *string)
{
    return escape_unless(arena, string, is_printable);
}

const char *quote_utf8(Arena *arena, const char *string)
{
    return escape_unless(arena, string, is_any);
}

const char *quote_markup(Arena *arena, const char *string)
{
    Text text = text_new(arena);
    for (const char *at = quote_terminal(arena, string); *at; at++) {
        if (strchr("<>&\"'", *at))
            text_printf(&text, "&#%d;", *at);
        else
            text_add_bytes(&text, at, 1);
    }
    return text.data;
}

const char *quote_markdown(Arena *arena, const char *string)
{
    Text text = text_new(arena);
    for (const char *at = quote_line(arena, string); *at; at++) {
        if (strchr("\\`*_[]<>|#!&~$@:", *at))
            text_add(&text, "\\");
        text_add_bytes(&text, at, 1);
    }
    return text.data;
}

const char *quote_shell(Arena *arena, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,:/@%";
    if (*word && word[strspn(word, plain)] == '\0')
        return word;

    Text text = text_new(arena);
    text_add(&text, "'");
    for (const char *at = word; *at; at++) {
        if (*at == '\'')
            text_add(&text, "'\\''");
        else
            text_add_bytes(&text, at, 1);
    }
    text_add(&text, "'");
    return text.data;
}

const char *quote_command(Arena *arena, Strings words)
{
    Strings quoted = {0};
    for (size_t i = 0; i < words.count; i++)
        LIST_ADD(arena, &quoted, quote_shell(arena, words.items[i]));
    return strings_join(arena, quoted, " ");
}
