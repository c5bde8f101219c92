/* What may stand on hipcc's command line.
 *
 * hipcc joins its arguments into a line for a shell. It escapes most of them, but puts the output's
 * name in double quotes, leaves static libraries bare, loses empty words and line breaks, and acts
 * on a few options wherever in a word they occur. Each check here fails, with STATUS_INVALID and no
 * position, for a word that would not reach the compiler as it was typed. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Any argument, such as a whole -DNAME=VALUE. */
MUST_CHECK bool hipcc_check_word(const char *word, Error *error);
/* Also refuses the flags that a manifest's own keys stand for. `previous` is "" for the first. */
MUST_CHECK bool hipcc_check_flag(const char *flag, const char *previous, Error *error);
/* The further flags that keys stand for where clang itself assembles. */
MUST_CHECK bool clang_check_flag(const char *flag, Error *error);
MUST_CHECK bool hipcc_check_source(const char *path, Error *error);
MUST_CHECK bool hipcc_check_output(const char *path, Error *error);

/* Any text as a C string literal that passes hipcc_check_word. Ordinary text is left as it is, so
 * that the command equals one that a person would write. */
const char *hipcc_string_literal(Arena *arena, const char *text);
