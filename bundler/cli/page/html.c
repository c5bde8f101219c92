#include "cli/page/page.h"

#include "base/quote.h"
#include "check/findings.h"

/* "396 MB (395981312 bytes)" */
static const char *exact_size(Arena *arena, uint64_t size)
{
    enum { KILOBYTE = 1000 };
    const char *const exact = count_text(arena, size, "byte");
    return size < KILOBYTE ? exact : arena_printf(arena, "%s (%s)", size_text(arena, size), exact);
}

static void add_code_fact(Text *html, const char *label, const char *value)
{
    html_add(html, "<dt>%s</dt><dd><code>%s</code></dd>\n", label, value);
}

static void add_badge(Text *html, const char *tone, const char *text)
{
    html_add(html, "<span class=\"badge %s\">%s</span>", tone, text);
}

static void add_about(Text *html, const char *about)
{
    if (about)
        html_add(html, "<p class=\"about\">%s</p>\n", about);
}

static void add_command(const Page *page, Text *html, PageStep step)
{
    html_add(html, "<pre class=\"command\">%s</pre>\n", page_command(page, step));
}

/* An item of a list of class "files". */
static void add_file(Text *html, const char *name, const char *size, Digest digest)
{
    html_add(
        html,
        "<li><code>%s</code><span class=\"size\">%s</span><code class=\"digest\">%s</code></li>\n",
        name, size, digest_text(digest).hex);
}

static void add_record_files(Arena *arena, Text *html, RecordFiles files)
{
    enum { MOST_LISTED = 200 };
    for (size_t i = 0; i < files.count && i < MOST_LISTED; i++)
        add_file(html, files.items[i].name, size_text(arena, files.items[i].content.size),
                 files.items[i].content.digest);
    if (files.count > MOST_LISTED)
        html_add(html, "<li class=\"note\">and %s, which the bundle's index lists</li>\n",
                 count_text(arena, files.count - MOST_LISTED, "more file"));
}

static void add_row_details(Arena *arena, Text *html, const Row *row)
{
    const Strings details = row_details(arena, row, NULL);
    if (details.count > 0)
        html_add(html, "<pre>%s</pre>\n", strings_join(arena, details, "\n"));
}

static const char *overall_tone(const Page *page)
{
    const size_t doubts = page_unjudged_checks(page).count + page->failures.count + page->untied;
    const char *tone = doubts > 0 ? "doubtful" : "good";
    for (size_t i = 0; i < page->rebuilds.count; i++)
        if (row_grade(page->rebuilds.items[i]) == GRADE_FAIL)
            return "bad";
    for (size_t i = 0; i < page->checks.count; i++) {
        if (row_grade(page->checks.items[i]) == GRADE_FAIL)
            return "bad";
        if (row_grade(page->checks.items[i]) != GRADE_PASS)
            tone = "doubtful";
    }
    return tone;
}

static void add_header(const Page *page, Text *html)
{
    const Bundle *const bundle = page->bundle;
    const size_t unpublished = page_unpublished_count(page);
    html_add(html, "<header>\n<p class=\"kicker\">GPU test fixtures</p>\n<h1>%s</h1>\n",
             bundle->name);
    add_about(html, page->manifest->about);
    html_add(html, "<div class=\"card\"><dl>\n<dt>Signed by</dt>");
    for (size_t i = 0; i < bundle->signers.count; i++)
        html_add(html, "<dd><code>%s</code></dd>\n", bundle->signers.items[i]);
    add_code_fact(html, "Identity", bundle->id);
    if (bundle->source)
        add_code_fact(html, "Source, on the signer's word", bundle->source);
    add_code_fact(html, "Target", bundle->record.target);

    html_add(html, "<dt>Holds</dt><dd>%s",
             count_text(page->arena, bundle->record.fixtures.count, "fixture"));
    if (unpublished > 0)
        html_add(html, ", %d of them as a digest and a recipe only", (int)unpublished);
    html_add(html, "</dd>\n");
    const char *const summary = page_summary(page);
    if (summary)
        html_add(html, "<dt>Results</dt><dd class=\"verdict %s\">%s</dd>\n", overall_tone(page),
                 summary);
    html_add(html, "</dl></div>\n</header>\n");
}

static void add_verifying(const Page *page, Text *html)
{
    const bool rebuilds = page_unpublished_count(page) > 0;
    html_add(html,
             "<h2>Verify it</h2>\n<p>This checks the signature and every digest, %sand then reruns "
             "the checks: on a matching GPU if you have one, and otherwise on the CPU.</p>\n",
             rebuilds ? "recreates what is not published, " : "");
    add_command(page, html, rebuilds ? STEP_VERIFY_REBUILD : STEP_VERIFY);
    html_add(html, "<p class=\"note\">Take the public key from a source that you trust. This page "
                   "is not signed, and proves nothing by itself.</p>\n");
}

static void add_unpublished(const Page *page, Text *html)
{
    const Record *const record = &page->bundle->record;
    if (page_unpublished_count(page) == 0)
        return;
    html_add(html, "<h2>Not published</h2>\n<p>The bundle holds the recipe and the digest of these "
                   "files, but not their bytes.</p>\n<div class=\"card\"><ul class=\"files\">\n");
    for (size_t i = 0; i < record->fixtures.count; i++) {
        const RecordFixture *const fixture = record->fixtures.items[i];
        if (!fixture->publish)
            add_file(html, fixture->path, size_text(page->arena, fixture->content.size),
                     fixture->content.digest);
    }
    html_add(html, "</ul></div>\n<p>One command recreates them, compares their digests, and names "
                   "the cause of any difference.</p>\n");
    add_command(page, html, STEP_REBUILD);
}

static void add_findings(Arena *arena, Text *html, const Row *row)
{
    const Findings findings = row->check.findings;
    for (size_t i = 0; i < findings.listed.count; i++) {
        const Finding *const finding = &findings.listed.items[i];
        html_add(html, "<div class=\"finding %s\"><p class=\"verdict\">%s</p><p>%s</p><ol>",
                 row_grade(row) == GRADE_PASS ? "plain" : "bad", finding_title(arena, finding),
                 finding->message);
        for (size_t j = 0; j < COUNT_OF(finding->sites); j++)
            html_add(html, "<li><code>%s</code></li>", finding_site_text(arena, finding->sites[j]));
        html_add(html, "</ol></div>\n");
    }
    if (findings.omitted > 0)
        html_add(html, "<p class=\"note\">%s</p>\n",
                 omitted_findings_text(arena, findings.omitted));
}

/* `row` is NULL where no result was given. */
static void add_check(const Page *page, Text *html, const Check *check, const Row *row)
{
    html_add(html, "<article class=\"card\"><div class=\"title\"><h3>%s</h3>", check->name);
    add_badge(html, "plain", check_kind_name(check->kind));
    add_badge(html, page_tone(row), row ? row_verdict(page->arena, row) : "no result");
    if (row)
        html_add(html, "<span class=\"note\">%s</span>", row_evidence(page->arena, row));
    html_add(html, "</div>\n");
    add_about(html, check->about);
    if (row) {
        Row rest = *row;
        rest.check.findings = (Findings){0};
        rest.check.kept = (Strings){0}; /* paths of the publisher's machine */
        add_row_details(page->arena, html, &rest);
        add_findings(page->arena, html, row);
    }
    html_add(html, "</article>\n");
}

static void add_checks(const Page *page, Text *html)
{
    const Checks unjudged = page_unjudged_checks(page);
    if (page->checks.count + unjudged.count + page->failures.count == 0)
        return;
    html_add(
        html, "<h2>Checks</h2>\n<p class=\"note\">%s</p>\n",
        page->checks.count > 0
            ? "These results come from the publisher's own run. The signature does not cover them."
            : "No results were given for this page. The command above runs the checks.");
    for (size_t i = 0; i < page->failures.count; i++)
        html_add(html, "<p class=\"verdict bad\">A run ended with an error:</p><pre>%s</pre>\n",
                 page->failures.items[i]);
    for (size_t i = 0; i < page->checks.count; i++) {
        const Row *const row = page->checks.items[i];
        add_check(page, html, manifest_check(page->manifest, row->name), row);
    }
    for (size_t i = 0; i < unjudged.count; i++)
        add_check(page, html, unjudged.items[i], NULL);
}

static void add_fixture(const Page *page, Text *html, const RecordFixture *fixture)
{
    Arena *const arena = page->arena;
    const Row *const rebuild = page_worst_row(&page->rebuilds_by_name, fixture->name);
    html_add(html, "<article class=\"card\"><div class=\"title\"><h3>%s</h3>", fixture->name);
    add_badge(html, "plain", fixture->kind);
    if (!fixture->publish)
        add_badge(html, "doubtful", "not published");
    if (rebuild)
        add_badge(html, page_tone(rebuild), row_status_word(rebuild));
    html_add(html, "</div>\n");
    add_about(html, page_about(page, fixture));

    html_add(html, "<dl>\n");
    add_code_fact(html, "Path", fixture->path);
    add_code_fact(html, "Size", exact_size(arena, fixture->content.size));
    add_code_fact(html, "SHA-256", digest_text(fixture->content.digest).hex);
    html_add(html, "</dl>\n");
    if (rebuild)
        add_row_details(arena, html, rebuild);

    html_add(html,
             "<details><summary>Recipe and inputs</summary><pre>%s</pre><ul class=\"files\">\n",
             quote_command(arena, fixture->command));
    add_record_files(arena, html, fixture->outside);
    add_record_files(arena, html, fixture->inputs);
    html_add(html, "</ul></details>\n</article>\n");
}

static void add_files(const Page *page, Text *html)
{
    const Bundle *const bundle = page->bundle;
    Map built = {0};
    html_add(html, "<h2>Fixtures</h2>\n");
    for (size_t i = 0; i < bundle->record.fixtures.count; i++) {
        add_fixture(page, html, bundle->record.fixtures.items[i]);
        map_add(page->arena, &built, bundle->record.fixtures.items[i]->path, NULL);
    }

    html_add(html,
             "<h2>Other files in the bundle</h2>\n<div class=\"card\"><ul class=\"files\">\n");
    RecordFiles others = {0};
    for (size_t i = 0; i < bundle->members.count; i++) {
        const Member *const member = &bundle->members.items[i];
        if (!map_has(&built, member->path))
            LIST_ADD(page->arena, &others,
                     (RecordFile){.name = member->path, .content = member->content});
    }
    add_record_files(page->arena, html, others);
    html_add(html, "</ul></div>\n");
}

static void add_toolchain(const Page *page, Text *html)
{
    const PageFacts facts = page_toolchain_facts(page);
    const ToolFiles programs = page->bundle->record.toolchain.programs;
    html_add(html, "<h2>Toolchain</h2>\n");
    if (facts.count == 0) {
        html_add(html, "<p>Nothing in this bundle was compiled.</p>\n");
        return;
    }
    html_add(html, "<div class=\"card\"><dl>\n");
    for (size_t i = 0; i < facts.count; i++)
        add_code_fact(html, facts.items[i].label, facts.items[i].value);
    html_add(html, "</dl><details><summary>%s, by digest</summary><ul class=\"files\">\n",
             count_text(page->arena, programs.count, "program"));
    for (size_t i = 0; i < programs.count; i++)
        add_file(html, programs.items[i].name, "", programs.items[i].content.digest);
    html_add(html, "</ul></details></div>\n"
                   "<p>With this toolchain, every fixture can be built again and compared.</p>\n");
    add_command(page, html, STEP_REBUILD_ALL);
}

const char *page_html(const Page *page)
{
    Text html = text_new(page->arena);
    html_add(&html,
             "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" "
             "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
             "<title>%s: GPU test fixtures</title>\n<style>\n",
             page->bundle->name);
    page_add_style(&html);
    html_add(&html, "</style>\n</head>\n<body>\n");
    add_header(page, &html);
    html_add(&html, "<main>\n");
    add_verifying(page, &html);
    html_add(&html, "<h2>What is built from what</h2>\n");
    page_add_drawing(page, &html);
    add_unpublished(page, &html);
    add_checks(page, &html);
    add_files(page, &html);
    add_toolchain(page, &html);
    html_add(&html,
             "</main>\n<footer>Made by <code>fixture report</code> from %s.</footer>\n"
             "</body>\n</html>\n",
             page->bundle_name);
    return html.data;
}
