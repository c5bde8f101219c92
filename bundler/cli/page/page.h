/* The page that CI publishes beside a bundle, as HTML and as Markdown. Both depend on nothing but
 * the bundle, the results and two file names: no time and no path of this machine. */
#pragma once

#include "base/text.h"
#include "bundle/bundle.h"
#include "manifest/manifest.h"
#include "result/wording.h"

/* It borrows the bundle and the results, and the rest lives in `arena`. */
typedef struct {
    Arena *arena;
    const Bundle *bundle;
    const Manifest *manifest;
    const char *bundle_name; /* the files' names, as a reader would download them */
    Strings key_names;

    /* From the results. A name leads to its Rows, since several runs may have judged one thing. */
    Rows checks;
    Map checks_by_name;
    size_t
        untied; /* of those rows, how many name neither the bundle nor the files that they used */
    Rows rebuilds; /* of the fixtures that were reproduced, or differed */
    Map rebuilds_by_name;
    Strings failures; /* the errors that cut runs short */
} Page;

/* `file` and `keys` are what the user gave for the bundle and --key. */
Page page_new(Arena *arena, const Bundle *bundle, const Manifest *manifest, const char *file,
              Strings keys);
/* Takes the result of `verify`, `test` or `rebuild`. Results that are about another
 * bundle, other bytes or other checks are STATUS_INVALID. */
MUST_CHECK bool page_add_result(Page *page, const Result *result, Error *error);

const char *page_html(const Page *page);
const char *page_markdown(const Page *page);

/* For the files of this folder. */

/* Like text_printf with only %s and %d, but each string is escaped, so users' text stays text. */
PRINTF_LIKE(2, 3) void html_add(Text *html, const char *format, ...);
PRINTF_LIKE(2, 3) void markdown_add(Text *markdown, const char *format, ...);

/* A fixture's `about`, or NULL. */
const char *page_about(const Page *page, const RecordFixture *fixture);
size_t page_unpublished_count(const Page *page);
/* The row with the worst outcome under that name, or NULL. */
const Row *page_worst_row(const Map *by_name, const char *name);
/* The manifest's checks that no result mentions. */
Checks page_unjudged_checks(const Page *page);
/* "good", "bad" or "doubtful" for a row of the results, and "plain" for NULL. */
const char *page_tone(const Row *row);
/* "1 fixture reproduced; 3 checks passed on the CPU device", or NULL if there are no results. */
const char *page_summary(const Page *page);

typedef enum { STEP_VERIFY, STEP_VERIFY_REBUILD, STEP_REBUILD, STEP_REBUILD_ALL } PageStep;

/* A command line that can be pasted. */
const char *page_command(const Page *page, PageStep step);

typedef struct {
    const char *label;
    const char *value;
} PageFact;

typedef LIST(PageFact) PageFacts;

/* Versions and paths of the toolchain; none if nothing was compiled. */
PageFacts page_toolchain_facts(const Page *page);

/* An inline SVG of sources, fixtures and checks, in a figure. */
void page_add_drawing(const Page *page, Text *html);
/* The style sheet's rules, without the element around them. */
void page_add_style(Text *html);
