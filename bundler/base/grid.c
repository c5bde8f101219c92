#include "base/grid.h"

#include "base/text.h"

#include <sys/param.h>

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += ((unsigned char)*text & 0xc0) != 0x80;
    return width;
}

const char *grid_text(Arena *arena, Grid grid)
{
    enum { GAP = 2 };
    size_t columns = 0;
    for (size_t row = 0; row < grid.count; row++)
        columns = MAX(columns, grid.items[row].count);
    size_t *const widths = ARENA_NEW(arena, size_t, columns);
    for (size_t row = 0; row < grid.count; row++) {
        for (size_t i = 0; i < grid.items[row].count; i++)
            widths[i] = MAX(widths[i], text_width(grid.items[row].items[i]));
    }

    Text text = text_new(arena);
    for (size_t row = 0; row < grid.count; row++) {
        size_t owed = 0;
        for (size_t i = 0; i < grid.items[row].count; i++) {
            const char *const cell = grid.items[row].items[i];
            if (*cell) {
                text_printf(&text, "%*s%s", (int)owed, "", cell);
                owed = 0;
            }
            owed += widths[i] - text_width(cell) + GAP;
        }
        text_add(&text, "\n");
    }
    return text.data;
}
