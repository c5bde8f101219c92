#include "result/junit.h"

#include "base/quote.h"
#include "base/text.h"
#include "result/wording.h"

typedef struct {
    Text cases;
    size_t total;
    size_t counts[GRADE_COUNT];
} Suite;

static void add_case(Suite *suite, const char *group, const Row *row)
{
    /* A check that could not run is an error and not a skip, since CI shows skips in green. */
    static const char *const elements[] = {
        [GRADE_FAIL] = "failure", [GRADE_INCONCLUSIVE] = "error", [GRADE_SKIP] = "skipped"};
    Arena *const arena = suite->cases.arena;
    const Grade grade = row_grade(row);
    suite->total++;
    suite->counts[grade]++;
    text_printf(&suite->cases, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">\n",
                quote_markup(arena, group), quote_markup(arena, row->name), row->check.seconds);

    const char *const details =
        quote_markup(arena, strings_join(arena, row_details(arena, row, NULL), "\n"));
    if (grade != GRADE_PASS)
        text_printf(&suite->cases, "      <%s message=\"%s\">%s</%s>\n", elements[grade],
                    quote_markup(arena, row_verdict(arena, row)), details, elements[grade]);
    const char *const evidence = quote_markup(arena, row_evidence(arena, row));
    if (*evidence)
        text_printf(&suite->cases, "      <system-out>%s\n%s</system-out>\n", evidence,
                    grade == GRADE_PASS ? details : "");
    text_add(&suite->cases, "    </testcase>\n");
}

static void add_cases(Suite *suite, const char *group, Rows rows)
{
    for (size_t i = 0; i < rows.count; i++)
        add_case(suite, group, rows.items[i]);
}

const char *result_junit(Arena *arena, const Result *result, const char *title)
{
    Suite suite = {.cases = text_new(arena)};
    add_cases(&suite, arena_printf(arena, "%s.fixtures", title), result->fixtures);
    add_cases(&suite, arena_printf(arena, "%s.checks", title), result->checks);
    if (result->error)
        add_case(&suite, title, &(Row){"fixture", ROW_STOPPED, .message = result->error});

    return arena_printf(arena,
                        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                        "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                        "skipped=\"%zu\">\n%s  </testsuite>\n</testsuites>\n",
                        quote_markup(arena, title), suite.total, suite.counts[GRADE_FAIL],
                        suite.counts[GRADE_INCONCLUSIVE], suite.counts[GRADE_SKIP],
                        suite.cases.data);
}
