/* REPRODUCE.md. Commands are indented blocks of one line, which nothing in them can end. */
#include "cli/page/page.h"

#include "base/quote.h"
#include "check/findings.h"

#include <string.h>

/* A path or an id: as code where that cannot go wrong, since it then reads well as plain text too.
 */
static void add_literal(Text *markdown, const char *before, const char *text, const char *after)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                   "0123456789_-+=.,:/$@";
    text_add(markdown, before);
    if (*text && text[strspn(text, harmless)] == '\0')
        text_printf(markdown, "`%s`", text);
    else
        markdown_add(markdown, "%s", text);
    text_add(markdown, after);
}

static void add_command(const Page *page, Text *markdown, PageStep step)
{
    text_printf(markdown, "\n    %s\n", page_command(page, step));
}

static void add_fixtures(const Page *page, Text *markdown, bool published)
{
    const Record *const record = &page->bundle->record;
    markdown_add(markdown,
                 "\n| Fixture | Path | Size | SHA-256 | About |\n|---|---|--:|---|---|\n");
    for (size_t i = 0; i < record->fixtures.count; i++) {
        const RecordFixture *const fixture = record->fixtures.items[i];
        if (fixture->publish != published)
            continue;
        const char *const about = page_about(page, fixture);
        const Strings lines = strings_split(page->arena, about ? about : "", "\r\n");
        add_literal(markdown, "| ", fixture->name, " ");
        add_literal(markdown, "| ", fixture->path, " ");
        markdown_add(
            markdown, "| %s | `%s` | %s |\n", size_text(page->arena, fixture->content.size),
            digest_text(fixture->content.digest).hex, strings_join(page->arena, lines, " "));
    }
}

static void add_outside_inputs(const Page *page, Text *markdown)
{
    const Record *const record = &page->bundle->record;
    Map listed = {0};
    for (size_t i = 0; i < record->fixtures.count; i++) {
        const RecordFixture *const fixture = record->fixtures.items[i];
        const RecordFiles files = fixture->outside.count > 0 ? fixture->outside : fixture->inputs;
        for (size_t j = 0; !fixture->publish && j < files.count; j++) {
            const RecordFile *const file = &files.items[j];
            if (bundle_member(page->bundle, file->name) || map_has(&listed, file->name))
                continue;
            if (!listed.root)
                markdown_add(markdown, "\nIt reads these files, which the bundle does not hold:\n\n"
                                       "| File | SHA-256 |\n|---|---|\n");
            map_add(page->arena, &listed, file->name, NULL);
            add_literal(markdown, "| ", file->name, " ");
            markdown_add(markdown, "| `%s` |\n", digest_text(file->content.digest).hex);
        }
    }
}

static void add_findings(const Page *page, Text *markdown, const Row *row)
{
    const Strings lines = findings_lines(page->arena, row->check.findings);
    if (lines.count > 0)
        add_literal(markdown, "\nThe findings of ", row->name, ":\n\n");
    for (size_t i = 0; i < lines.count; i++)
        text_printf(markdown, "    %s\n", quote_line(page->arena, lines.items[i]));
}

static void add_results(const Page *page, Text *markdown)
{
    const char *const summary = page_summary(page);
    if (!summary)
        return;
    markdown_add(markdown,
                 "\n## The publisher's results\n\n%s. The signature does not cover these.\n",
                 summary);
    for (size_t i = 0; i < page->failures.count; i++)
        markdown_add(markdown, "\nA run ended with an error: %s\n", page->failures.items[i]);
    if (page->checks.count > 0)
        markdown_add(markdown, "\n| Check | Status | Device |\n|---|---|---|\n");
    for (size_t i = 0; i < page->checks.count; i++) {
        const Row *const row = page->checks.items[i];
        add_literal(markdown, "| ", row->name, " ");
        markdown_add(markdown, "| %s | %s |\n", row_verdict(page->arena, row),
                     row_evidence(page->arena, row));
    }
    for (size_t i = 0; i < page->checks.count; i++)
        add_findings(page, markdown, page->checks.items[i]);
}

static void add_toolchain(const Page *page, Text *markdown)
{
    const PageFacts facts = page_toolchain_facts(page);
    if (facts.count == 0)
        return;
    markdown_add(markdown, "\n## Toolchain\n\n");
    for (size_t i = 0; i < facts.count; i++)
        add_literal(markdown, arena_printf(page->arena, "- %s: ", facts.items[i].label),
                    facts.items[i].value, "\n");
    markdown_add(markdown,
                 "\nWith this toolchain, every fixture can be built again and compared:\n");
    add_command(page, markdown, STEP_REBUILD_ALL);
}

const char *page_markdown(const Page *page)
{
    const Bundle *const bundle = page->bundle;
    const size_t unpublished = page_unpublished_count(page);
    Text markdown = text_new(page->arena);
    markdown_add(&markdown, "# Reproducing %s\n\n", bundle->name);
    add_literal(&markdown, "- Target: ", bundle->record.target, "\n");
    add_literal(&markdown, "- Identity: ", bundle->id, "\n");
    for (size_t i = 0; i < bundle->signers.count; i++)
        add_literal(&markdown, "- Signed by: ", bundle->signers.items[i], "\n");
    if (bundle->source)
        add_literal(&markdown, "- Source, on the signer's word: ", bundle->source, "\n");

    markdown_add(&markdown,
                 "\n## Verify it\n\nTake the public key from a source that you trust. This checks "
                 "the signature and every digest, %sand then reruns the checks, on a matching GPU "
                 "or on the CPU:\n",
                 unpublished > 0 ? "recreates what is not published, " : "");
    add_command(page, &markdown, unpublished > 0 ? STEP_VERIFY_REBUILD : STEP_VERIFY);

    if (unpublished > 0) {
        markdown_add(&markdown,
                     "\n## Not published\n\nThe bundle holds the recipe and the digest of "
                     "these files, but not their bytes.\n");
        add_fixtures(page, &markdown, false);
        markdown_add(&markdown,
                     "\nOne command recreates them, compares their digests, and names the "
                     "cause of any difference:\n");
        add_command(page, &markdown, STEP_REBUILD);
        add_outside_inputs(page, &markdown);
    }
    if (unpublished < bundle->record.fixtures.count) {
        markdown_add(&markdown, "\n## Published\n");
        add_fixtures(page, &markdown, true);
    }
    add_toolchain(page, &markdown);
    add_results(page, &markdown);
    return markdown.data;
}
