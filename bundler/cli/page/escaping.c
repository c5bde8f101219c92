#include "cli/page/page.h"

#include "base/quote.h"

#include <string.h>

static void add_escaped(Text *text, const char *(*quote)(Arena *, const char *), const char *format,
                        va_list arguments)
{
    AUTO(Arena) scratch = {0};
    for (const char *hole = strchr(format, '%'); hole; hole = strchr(format, '%')) {
        text_add_bytes(text, format, (size_t)(hole - format));
        if (hole[1] == 's')
            text_add(text, quote(&scratch, va_arg(arguments, const char *)));
        else
            text_printf(text, "%d", va_arg(arguments, int));
        format = hole + strlen("%s");
    }
    text_add(text, format);
}

void html_add(Text *html, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_escaped(html, quote_markup, format, arguments);
    va_end(arguments);
}

void markdown_add(Text *markdown, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_escaped(markdown, quote_markdown, format, arguments);
    va_end(arguments);
}
