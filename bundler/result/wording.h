/* The phrases that the terminal's table, JUnit, Markdown and the page share. None is escaped. */
#pragma once

#include "result/result.h"

/* A row's status with its reason: "failed (timeout)". */
const char *row_verdict(Arena *arena, const Row *row);
/* Where a check ran and what was seen: "cpu gfx90a, 2 dispatches". "" for any other row. */
const char *row_evidence(Arena *arena, const Row *row);
/* What else there is to say about a fixture or check, a line each. What `error` says already is
 * left out; pass NULL unless that is shown too. */
Strings row_details(Arena *arena, const Row *row, const char *error);

/* "1 check not run, 2 passed on the CPU device" */
const char *rows_tally(Arena *arena, Rows rows, const char *noun);
/* One line that says what was proved, and on which device. NULL if there is nothing to say. */
const char *result_conclusion(Arena *arena, const Result *result);
/* "OK", "FAILED", ... */
const char *status_word(Status status);
