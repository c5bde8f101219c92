#include "base/grid.h"

#include "base/quote.h"
#include "base/text.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <wchar.h>

/* The program itself stays in the C locale, in which nothing depends on the user's. */
size_t text_width(const char *text)
{
    const size_t size = strlen(text);
    const locale_t utf8 = is_ascii(text) ? NULL : newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!utf8)
        return size;

    AUTO(Arena) arena = {0};
    wchar_t *const wide = ARENA_NEW(&arena, wchar_t, size + 1);
    const locale_t before = uselocale(utf8);
    mbstowcs(wide, text, size);
    const int width = wcswidth(wide, size);
    freelocale(uselocale(before));
    return width < 0 ? size : (size_t)width;
}

const size_t *grid_widths(Arena *arena, Grid grid)
{
    size_t columns = 0;
    for (size_t row = 0; row < grid.count; row++)
        columns = MAX(columns, grid.items[row].count);
    size_t *const widths = ARENA_NEW(arena, size_t, columns);
    for (size_t row = 0; row < grid.count; row++) {
        for (size_t i = 0; i < grid.items[row].count; i++)
            widths[i] = MAX(widths[i], text_width(grid.items[row].items[i]));
    }
    return widths;
}

const char *grid_text(Arena *arena, Grid grid)
{
    const size_t *const widths = grid_widths(arena, grid);
    Text text = text_new(arena);
    for (size_t row = 0; row < grid.count; row++) {
        size_t owed = 0;
        for (size_t i = 0; i < grid.items[row].count; i++) {
            const char *const cell = grid.items[row].items[i];
            if (*cell) {
                text_printf(&text, "%*s%s", (int)owed, "", cell);
                owed = 0;
            }
            owed += widths[i] - text_width(cell) + GRID_GAP;
        }
        text_add(&text, "\n");
    }
    return text.data;
}
