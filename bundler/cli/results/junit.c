#include "cli/results/results.h"

#include "base/quote.h"
#include "base/text.h"

typedef enum { PASSED, FAILED, ERRED, SKIPPED, VERDICT_COUNT } Verdict;

typedef struct {
    Text cases;
    size_t counts[VERDICT_COUNT];
} Suite;

/* A check that could not run is an error and not a skip, since CI shows skips in green. */
static Verdict verdict_of(const json_t *row)
{
    if (row_color(row) != COLOR_DOUBTFUL)
        return row_color(row) == COLOR_GOOD ? PASSED : FAILED;
    return row_has_status(row, "skipped") || row_has_status(row, "unpublished") ? SKIPPED : ERRED;
}

static void add_case(Suite *suite, const char *group, const json_t *row, Verdict verdict)
{
    static const char *const elements[] = {
        [FAILED] = "failure", [ERRED] = "error", [SKIPPED] = "skipped"};
    Arena *const arena = suite->cases.arena;
    suite->counts[verdict]++;
    text_printf(&suite->cases, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">\n",
                quote_markup(arena, group), quote_markup(arena, row_text(row, "name")),
                json_number_value(json_object_get(row, "seconds")));

    const char *const details =
        quote_markup(arena, strings_join(arena, row_details(arena, row, NULL), "\n"));
    if (verdict != PASSED)
        text_printf(&suite->cases, "      <%s message=\"%s\">%s</%s>\n", elements[verdict],
                    quote_markup(arena, row_verdict(arena, row)), details, elements[verdict]);
    const char *const evidence = quote_markup(arena, row_evidence(arena, row));
    if (*evidence)
        text_printf(&suite->cases, "      <system-out>%s\n%s</system-out>\n", evidence,
                    verdict == PASSED ? details : "");
    text_add(&suite->cases, "    </testcase>\n");
}

const char *result_junit(Arena *arena, const json_t *result, const char *title)
{
    static const char *const groups[] = {"fixtures", "checks"};
    Suite suite = {.cases = text_new(arena)};
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        const Rows rows = result_rows(arena, result, groups[group]);
        for (size_t i = 0; i < rows.count; i++)
            add_case(&suite, arena_printf(arena, "%s.%s", title, groups[group]), rows.items[i],
                     verdict_of(rows.items[i]));
    }

    const char *const message = result_error(result);
    if (message) {
        AUTO(Json) row = allocated(
            json_pack("{ssssss}", "name", "fixture", "status", "stopped", "message", message));
        add_case(&suite, title, row, ERRED);
    }

    const size_t *const counts = suite.counts;
    return arena_printf(arena,
                        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                        "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                        "skipped=\"%zu\">\n%s  </testsuite>\n</testsuites>\n",
                        quote_markup(arena, title),
                        counts[PASSED] + counts[FAILED] + counts[ERRED] + counts[SKIPPED],
                        counts[FAILED], counts[ERRED], counts[SKIPPED], suite.cases.data);
}
