#include "result/status.h"

#include "base/text.h"

static const StatusMeaning meanings[] = {
    [ROW_BUILT] = {"built", GRADE_PASS, STATUS_OK},
    [ROW_CACHED] = {"cached", GRADE_PASS, STATUS_OK},
    [ROW_REPRODUCED] = {"reproduced", GRADE_PASS, STATUS_OK},
    [ROW_DIFFERS] = {"differs", GRADE_FAIL, STATUS_NO, "different"},
    [ROW_UNPINNED] = {"unpinned", GRADE_INCONCLUSIVE, STATUS_UNABLE},
    /* The build fails too, and its error says whether the source or the machine is at fault. */
    [ROW_NOT_MADE] = {"failed", GRADE_FAIL, STATUS_OK},
    [ROW_VERIFIED] = {"verified", GRADE_PASS, STATUS_OK},
    [ROW_UNPUBLISHED] = {"unpublished", GRADE_SKIP, STATUS_OK},

    [ROW_PASSED] = {"passed", GRADE_PASS, STATUS_OK},
    [ROW_FAILED] = {"failed", GRADE_FAIL, STATUS_NO},
    [ROW_NOT_RUN] = {"not-run", GRADE_INCONCLUSIVE, STATUS_UNABLE, "not run"},
    [ROW_RECORDED] = {"recorded", GRADE_SKIP, STATUS_OK},
    [ROW_SKIPPED] = {"skipped", GRADE_SKIP, STATUS_OK},

    [ROW_STOPPED] = {"stopped", GRADE_INCONCLUSIVE, STATUS_UNABLE},
    [ROW_UNKNOWN] = {NULL, GRADE_INCONCLUSIVE, STATUS_UNABLE},
};

const StatusMeaning *row_status_meaning(RowStatus status)
{
    return &meanings[status];
}

static RowStatus status_among(RowStatus first, RowStatus last, const char *word)
{
    for (RowStatus status = first; status <= last; status++)
        if (string_equal(meanings[status].word, word))
            return status;
    return ROW_UNKNOWN;
}

RowStatus fixture_status_named(const char *word)
{
    return status_among(ROW_BUILT, ROW_UNPUBLISHED, word);
}

RowStatus check_status_named(const char *word)
{
    return status_among(ROW_PASSED, ROW_SKIPPED, word);
}
