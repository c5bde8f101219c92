/* Text in aligned columns. */
#pragma once

#include "base/list.h"

/* Rows of cells, each of which is one line of UTF-8. Rows may differ in length. */
typedef LIST(Strings) Grid;

/* A line for each row, with two spaces between columns and none at its end. */
const char *grid_text(Arena *arena, Grid grid);

/* The characters in UTF-8 text. */
size_t text_width(const char *text);
