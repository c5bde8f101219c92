/* The "bundle", "fixtures" and "checks" of a result, in the forms that people and CI read.
 * Each is made from the object that --json prints, so they cannot disagree with it. */
#pragma once

#include "base/json.h"
#include "cli/console.h"

typedef LIST(const json_t *) Rows;

/* The rows under "fixtures" or "checks" that have a status. */
Rows result_rows(Arena *arena, const json_t *result, const char *key);

/* The message of the error that cut the command short, or NULL. */
const char *result_error(const json_t *result);

/* A member's string, or "". */
const char *row_text(const json_t *row, const char *key);
bool row_has_status(const json_t *row, const char *status);
/* Good, bad, or doubtful where nothing was proved. */
Color row_color(const json_t *row);
/* A check's status with its reason: "failed (timeout)". */
const char *row_verdict(Arena *arena, const json_t *row);
/* Where a check ran and what was seen: "cpu gfx90a, 2 dispatches". */
const char *row_evidence(Arena *arena, const json_t *row);
/* What else there is to say about a fixture or check, a line each. What `error` says already is
 * left out; pass NULL unless that is shown too. */
Strings row_details(Arena *arena, const json_t *row, const char *error);

/* "1 check not run, 2 passed on the CPU device" */
const char *rows_tally(Arena *arena, Rows rows, const char *noun);
/* One line that says what was proved, and on which device. NULL if there are no results. */
const char *result_conclusion(Arena *arena, const json_t *result);
/* "OK", "FAILED", ... */
const char *status_word(Status status);

/* An aligned table on standard output, and the conclusion unless the command was cut short. */
void result_print(const json_t *result, Status status);
/* `title` names the run. */
const char *result_junit(Arena *arena, const json_t *result, const char *title);
const char *result_markdown(Arena *arena, const json_t *result, const char *title, Status status);
