/* What can become of a fixture or a check, and what each outcome counts as. */
#pragma once

#include "base/error.h"

typedef enum {
    /* Of a fixture: */
    ROW_BUILT,
    ROW_CACHED,
    ROW_REPRODUCED,
    ROW_DIFFERS,
    ROW_UNPINNED,
    ROW_NOT_MADE,
    ROW_VERIFIED,
    ROW_UNPUBLISHED,
    /* Of a check: */
    ROW_PASSED,
    ROW_FAILED,
    ROW_NOT_RUN,
    ROW_RECORDED,
    ROW_SKIPPED,
    /* Of a whole run that an error cut short, for a format that has only rows. */
    ROW_STOPPED,
    /* In results that were read back: a word that this release does not have. */
    ROW_UNKNOWN,
} RowStatus;

typedef enum {
    GRADE_PASS,
    GRADE_FAIL,
    GRADE_INCONCLUSIVE, /* an answer was wanted, and there is none */
    GRADE_SKIP,         /* none was wanted */
    GRADE_COUNT,
} Grade;

typedef struct {
    const char *word; /* as it stands in JSON and in tables; NULL for ROW_UNKNOWN */
    Grade grade;
    Status exit;        /* the command's exit status is at least this bad */
    const char *phrase; /* what follows "2 checks" or "1 fixture"; NULL means the word */
} StatusMeaning;

const StatusMeaning *row_status_meaning(RowStatus status);

/* Each gives ROW_UNKNOWN for any other word. */
RowStatus fixture_status_named(const char *word);
RowStatus check_status_named(const char *word);
