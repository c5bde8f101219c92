/* Users' text stays text: one function for each place that we write it to. */
#pragma once

#include "base/list.h"

/* Valid UTF-8 that cannot steer a terminal. Newlines and tabs stay; other control characters,
 * direction overrides and bytes that are not UTF-8 become \xNN. */
const char *quote_terminal(Arena *arena, const char *string);
/* The same on one line: newlines and tabs are escaped too. */
const char *quote_line(Arena *arena, const char *string);
/* Valid UTF-8, as JSON needs: only bytes that are not UTF-8 become \xNN. */
const char *quote_utf8(Arena *arena, const char *string);
/* Text or an attribute's value, in HTML or XML. */
const char *quote_markup(Arena *arena, const char *string);
/* One line of Markdown text, also in a table. */
const char *quote_markdown(Arena *arena, const char *string);
/* One word for a POSIX shell, in quotes only where it needs them. */
const char *quote_shell(Arena *arena, const char *word);
/* A command line that can be pasted. */
const char *quote_command(Arena *arena, Strings words);

bool is_ascii(const char *string);
bool is_utf8(const char *string);
