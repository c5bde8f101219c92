#include "base/bom.h"
#include "base/draft.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/page/page.h"
#include "cli/trust.h"
#include "result/json.h"

enum { RESULTS_SIZE_LIMIT = 32 * 1024 * 1024 };

static const Option option_folder = {
    .name = "output",
    .letter = 'o',
    .value = "DIR",
    .help = "the folder for index.html and REPRODUCE.md",
    .required = true,
};
static const Option option_results = {
    .name = "results",
    .value = "FILE",
    .help = "show what `verify`, `test` or `rebuild` printed under --json",
    .repeats = true,
};

/* `kept` holds on to the results, which the page borrows. */
static bool add_results(Page *page, Strings files, json_t *kept, Error *error)
{
    for (size_t i = 0; i < files.count; i++) {
        AUTO(Arena) scratch = {0};
        AUTO(Json) results = NULL;
        Bytes text = {0};
        if (!file_read(&scratch, files.items[i], RESULTS_SIZE_LIMIT, &text, error) ||
            !json_parse(bytes_without_bom(text), files.items[i], &results, error))
            return false;
        json_array_append(kept, results);
        Result result;
        if (!result_from_json(page->arena, results, &result, error) ||
            !page_add_result(page, &result, error))
            return FAIL_WITHIN(error, "%s", files.items[i]);
    }
    return true;
}

static bool run(Invocation *invocation, Error *error)
{
    Arena *const arena = invocation->arena;
    const char *const file = invocation->operands.items[0];
    const char *const folder = option_value(invocation, &option_folder);
    const char *html = path_join(arena, folder, "index.html");
    const char *markdown = path_join(arena, folder, "REPRODUCE.md");
    if (!output_claim(invocation, &html, "the page", FILE_ORDINARY, error) ||
        !output_claim(invocation, &markdown, "the page's Markdown", FILE_ORDINARY, error))
        return false;

    AUTO(Bundle) bundle = {0};
    AUTO(Json) kept = allocated(json_array());
    const Manifest *manifest = NULL;
    if (!trust_open(invocation, file, 0, &bundle, error) ||
        !trust_load_manifest(invocation, &bundle, &manifest, error))
        return false;
    Page page =
        page_new(arena, &bundle, manifest, file, option_values(invocation, &option_public_key));
    if (!add_results(&page, option_values(invocation, &option_results), kept, error))
        return false;
    if (page.untied > 0)
        log_line(
            invocation->logger, LOG_WARNING,
            "some results do not say which manifest and expected files they used, and the page "
            "says so; run the checks again with this release");

    if (!file_write(html, bytes_of_string(page_html(&page)), MODE_OUTPUT, error) ||
        !file_write(markdown, bytes_of_string(page_markdown(&page)), MODE_OUTPUT, error))
        return false;
    json_set_text(invocation->result.details, "html", html);
    json_set_text(invocation->result.details, "markdown", markdown);
    say(invocation, "Wrote %s and %s for %s.\n", html, markdown, bundle.name);
    return true;
}

const Command command_report = {
    .name = "report",
    .operands = "BUNDLE",
    .summary = "write a static page for a bundle",
    .description =
        "Checks the signature and every digest, and then writes index.html and REPRODUCE.md for CI "
        "to publish beside the bundle. The page is one file with no scripts. It shows the signers, "
        "what is built from what, each file with its digest, the command that recreates the "
        "unpublished ones, and the toolchain.\n\n"
        "It runs no check. Give --results once for each run or shard to show their outcome; "
        "results of another bundle, or from before the manifest or an expected file changed, are "
        "refused. The commands on the page use the file names of "
        "BUNDLE and of the keys, without their folders.",
    .example = "fixture verify gemm.tar.zst --key ci.pub --rebuild --json > results.json\n"
               "fixture report gemm.tar.zst --key ci.pub --results results.json -o site",
    .options = OPTIONS(TRUST_OPTIONS, &option_folder, &option_results),
    .shows_own_result = true,
    .run = run,
};
