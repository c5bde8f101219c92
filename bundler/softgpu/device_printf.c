#include "softgpu/device_printf.h"

#include <stdlib.h>
#include <string.h>

/* Wider fields and longer precisions are cut to this. */
enum { FIELD_LIMIT = 4096, UNSET = -1 };

typedef struct {
    char flags[8];
    int width; /* negative to pad on the right */
    int precision;
    int halvings; /* the number of `h` modifiers */
    bool is_long;
    char letter;
} Conversion;

static const char *take_string(Cursor *cursor)
{
    uint64_t left = cursor->bytes.size - cursor->offset;
    if (cursor->overrun || left == 0)
        return NULL;
    size_t length = strnlen((const char *)cursor->bytes.data + cursor->offset, left);
    Bytes bytes = cursor_bytes(cursor, length / 8 * 8 + 8);
    return cursor->overrun ? NULL : (const char *)bytes.data;
}

static int take_field(const char **format, Cursor *arguments)
{
    long value = 0;
    if (**format == '*') {
        ++*format;
        value = (int32_t)cursor_u64(arguments);
    } else if (strspn(*format, "0123456789") > 0) {
        char *end = NULL;
        value = strtol(*format, &end, 10);
        *format = end;
    }
    if (value < -FIELD_LIMIT)
        return -FIELD_LIMIT;
    return value > FIELD_LIMIT ? FIELD_LIMIT : (int)value;
}

/* `*format` is just after the percent sign. */
static Conversion take_conversion(const char **format, Cursor *arguments)
{
    Conversion conversion = {.precision = UNSET};
    for (; **format && strchr("-+ #0", **format); ++*format)
        if (!strchr(conversion.flags, **format))
            conversion.flags[strlen(conversion.flags)] = **format;
    conversion.width = take_field(format, arguments);
    if (**format == '.') {
        ++*format;
        conversion.precision = take_field(format, arguments);
    }
    for (; **format && strchr("hljztL", **format); ++*format) {
        conversion.halvings += **format == 'h';
        conversion.is_long |= **format != 'h';
    }
    conversion.letter = **format;
    *format += **format != '\0';
    return conversion;
}

/* The format that reaches the C library is put together from checked pieces. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static const char *format_of(Arena *arena, Conversion conversion, const char *modifier)
{
    return arena_printf(arena, "%%%s*.*%s%c", conversion.flags, modifier, conversion.letter);
}

static void print_number(Text *output, Conversion conversion, uint64_t bits)
{
    AUTO(Arena) arena = {0};
    int width = conversion.width;
    int precision = conversion.precision;
    if (strchr("aAeEfFgG", conversion.letter)) {
        double value = 0;
        memcpy(&value, &bits, sizeof value);
        text_printf(output, format_of(&arena, conversion, ""), width, precision, value);
    } else if (conversion.letter == 'p') {
        text_printf(output, format_of(&arena, conversion, ""), width, UNSET,
                    (void *)(uintptr_t)bits);
    } else if (conversion.letter == 'c') {
        text_printf(output, format_of(&arena, conversion, ""), width, UNSET, (int)(uint8_t)bits);
    } else if (conversion.is_long) {
        text_printf(output, format_of(&arena, conversion, "ll"), width, precision,
                    (unsigned long long)bits);
    } else {
        const char *modifier = conversion.halvings == 0   ? ""
                               : conversion.halvings == 1 ? "h"
                                                          : "hh";
        text_printf(output, format_of(&arena, conversion, modifier), width, precision,
                    (unsigned)bits);
    }
}

static bool print_conversion(Text *output, Conversion conversion, Cursor *arguments)
{
    if (conversion.letter == '%') {
        text_add(output, "%");
        return true;
    }
    if (conversion.letter == 's') {
        AUTO(Arena) arena = {0};
        const char *string = take_string(arguments);
        if (string)
            text_printf(output, format_of(&arena, conversion, ""), conversion.width,
                        conversion.precision, string);
        return string != NULL;
    }
    uint64_t bits = cursor_u64(arguments);
    if (arguments->overrun || !conversion.letter || !strchr("aAcdeEfFgGinopuxX", conversion.letter))
        return false;
    if (conversion.letter != 'n')
        print_number(output, conversion, bits);
    return true;
}

void device_printf(Text *output, Bytes message)
{
    Cursor arguments = {.bytes = message};
    const char *format = take_string(&arguments);
    while (format) {
        size_t plain = strcspn(format, "%");
        text_add_bytes(output, format, plain);
        if (format[plain] == '\0')
            return;
        format += plain + 1;
        if (!print_conversion(output, take_conversion(&format, &arguments), &arguments))
            return;
    }
}
