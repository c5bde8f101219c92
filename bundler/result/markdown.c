#include "result/markdown.h"

#include "base/quote.h"
#include "base/text.h"
#include "result/wording.h"

static const char *lines_in_one(Arena *arena, Strings lines)
{
    for (size_t i = 0; i < lines.count; i++)
        lines.items[i] = quote_markdown(arena, lines.items[i]);
    return strings_join(arena, lines, "<br>");
}

/* CI systems drop a summary that is too long. Of many rows it shows those that need attention. */
static Rows rows_to_show(Arena *arena, Rows all)
{
    enum { MOST_ROWS = 100 };
    Rows shown = {0};
    for (size_t i = 0; i < all.count && shown.count < MOST_ROWS; i++)
        if (all.count <= MOST_ROWS || row_grade(all.items[i]) != GRADE_PASS)
            LIST_ADD(arena, &shown, all.items[i]);
    return shown;
}

static Strings brief_details(Arena *arena, Row row, const char *error)
{
    enum { MOST_FINDINGS = 8 };
    Findings *const findings = &row.check.findings;
    if (findings->listed.count > MOST_FINDINGS) {
        findings->omitted += findings->listed.count - MOST_FINDINGS;
        findings->listed.count = MOST_FINDINGS;
    }
    return row_details(arena, &row, error);
}

static void add_table(Text *page, const char *heading, const char *noun, Rows all,
                      const char *(*third)(Arena *, const Row *), const char *error)
{
    Arena *const arena = page->arena;
    const Rows rows = rows_to_show(arena, all);
    if (rows.count > 0)
        text_printf(page, "%s\n|---|---|---|---|\n", heading);
    for (size_t i = 0; i < rows.count; i++) {
        const Row *const row = rows.items[i];
        const char *const stress = row_grade(row) == GRADE_PASS ? "" : "**";
        text_printf(page, "| %s | %s%s%s | %s | %s |\n%s", quote_markdown(arena, row->name), stress,
                    quote_markdown(arena, row_verdict(arena, row)), stress,
                    quote_markdown(arena, third(arena, row)),
                    lines_in_one(arena, brief_details(arena, *row, error)),
                    i + 1 == rows.count ? "\n" : "");
    }
    if (rows.count < all.count)
        text_printf(page, "Not listed: %s.\n\n", count_text(arena, all.count - rows.count, noun));
}

static const char *digest_of_row(Arena *arena, const Row *row)
{
    return arena_string(arena, row->fixture.sha256 ? row->fixture.sha256 : "");
}

const char *result_markdown(Arena *arena, const Result *result, const char *title)
{
    Text page = text_new(arena);
    text_printf(&page, "### %s: %s\n\n", quote_markdown(arena, title),
                status_word(result_status(result)));

    const char *const message = result->error;
    const char *const summary = message ? message : result_conclusion(arena, result);
    if (summary)
        text_printf(&page, "%s\n\n", lines_in_one(arena, strings_split(arena, summary, "\n")));
    if (result->bundle)
        text_printf(&page, "Bundle %s\n\n", quote_markdown(arena, result->bundle->id));

    add_table(&page, "| Check | Status | Device | Details |", "check", result->checks, row_evidence,
              message);
    add_table(&page, "| Fixture | Status | SHA-256 | Details |", "fixture", result->fixtures,
              digest_of_row, message);
    return page.data;
}
