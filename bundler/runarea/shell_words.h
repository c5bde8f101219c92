/* Splits a shell line into commands and words, without running or expanding anything. It knows only
 * the little of the shell's language that run areas use, and gives up on the rest. */
#pragma once

#include "base/list.h"

/* What stands in a word where the shell would expand something. A line cannot hold these itself. */
#define SHELL_PWD "\001"    /* $(pwd) or $PWD */
#define SHELL_OPAQUE "\002" /* another variable, or the query for ROCm's folders */
#define SHELL_THEN "\003;"  /* an unquoted ; as a word of its own */
#define SHELL_PIPE "\003|"  /* an unquoted | likewise */

typedef LIST(Strings) ShellCommands;

/* The commands that `&&` joins; a blank line has none. False for a redirection, a pattern, any
 * other command substitution, or whatever else only a shell could give a meaning. */
MUST_CHECK bool shell_split(Arena *arena, const char *line, ShellCommands *commands);
/* Whether the words are free of operators, and of expansions other than SHELL_PWD. */
bool shell_words_are_known(Strings words);
