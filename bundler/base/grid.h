/* Text in aligned columns. */
#pragma once

#include "base/list.h"

enum { GRID_GAP = 2 };

/* Rows of cells, each of which is one line of UTF-8. Rows may differ in length. */
typedef LIST(Strings) Grid;

/* The width of each column. */
const size_t *grid_widths(Arena *arena, Grid grid);
/* A line for each row, with the gap between columns and none at its end. */
const char *grid_text(Arena *arena, Grid grid);

/* The columns that a line of UTF-8 takes in a terminal. */
size_t text_width(const char *text);
