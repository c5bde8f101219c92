/* The places where a source names another file. This reads text and runs no
 * preprocessor, so it also finds those in a branch that is not taken. */
#pragma once

#include "base/list.h"

typedef enum {
    DIRECTIVE_INCLUDE,
    DIRECTIVE_HAS_INCLUDE,
    DIRECTIVE_EMBED,
    DIRECTIVE_HAS_EMBED,
    DIRECTIVE_INCBIN,
} DirectiveKind;

typedef struct {
    DirectiveKind kind;
    bool next;        /* #include_next or __has_include_next */
    bool quoted;      /* "name", and not <name> */
    const char *name; /* NULL if a macro gives it */
} Directive;

typedef LIST(Directive) Directives;

Directives directives_find(Arena *arena, const char *text);

/* What might be a file's name in a macro's definition or argument, on one line. */
Strings possible_names_in_line(Arena *arena, const char *line);
/* The same for every #define, #if, #elif and #embed of a source. */
Strings possible_names(Arena *arena, const char *text);
