/* Comparing what a program printed with a file. A file may have been saved with CRLF line ends or
 * a byte-order mark. A NUL must follow every `Bytes` that is passed in. */
#pragma once

#include "manifest/check.h"

/* NULL if they are the same. Else it reads "at line 3: ...", and shows that line of each. */
const char *output_difference(Arena *arena, Bytes actual, Bytes expected);

/* A .reference_output file of LLVM's test suite: a program's output, and then "exit N". */
typedef struct {
    Bytes out;
    int exit_code;
} ReferenceOutput;

/* False if the text does not end so. */
MUST_CHECK bool reference_output_parse(Arena *arena, Bytes text, ReferenceOutput *reference);
/* As output_difference, but a number passes within either tolerance. */
const char *reference_output_difference(Arena *arena, Bytes actual,
                                        const ReferenceOutput *reference, Tolerance tolerance);
