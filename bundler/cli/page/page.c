#include "cli/page/page.h"

#include "base/path.h"
#include "base/quote.h"
#include "build/recreate.h"

#include <string.h>

Page page_new(Arena *arena, const Bundle *bundle, const Manifest *manifest, const char *file,
              Strings keys)
{
    Page page = {
        .arena = arena,
        .bundle = bundle,
        .manifest = manifest,
        .bundle_name = string_equal(file, "-") ? "bundle.tar.zst" : path_name(file),
    };
    for (size_t i = 0; i < keys.count; i++)
        LIST_ADD(arena, &page.key_names,
                 string_starts_with(keys.items[i], "env:") ? "signer.pub"
                                                           : path_name(keys.items[i]));
    strings_sort_unique(&page.key_names);
    return page;
}

static void file_row(Arena *arena, Map *by_name, const Row *row)
{
    Rows *rows = map_get(by_name, row->name);
    if (!rows) {
        rows = ARENA_NEW(arena, Rows, 1);
        map_add(arena, by_name, row->name, rows);
    }
    LIST_ADD(arena, rows, row);
}

static bool add_fixture_result(Page *page, const Row *row, Error *error)
{
    const RecordFixture *const fixture = record_find(&page->bundle->record, row->name);
    const char *const digest = row_right_sha256(row);
    if (!fixture || (digest && !string_equal(digest, digest_text(fixture->content.digest).hex)))
        return FAIL(error, STATUS_INVALID, "its fixture \"%s\" is not the one in this bundle",
                    row->name);
    if (row->status == ROW_DIFFERS || row->status == ROW_REPRODUCED) {
        LIST_ADD(page->arena, &page->rebuilds, row);
        file_row(page->arena, &page->rebuilds_by_name, row);
    }
    return true;
}

/* Runs with --only and --skip add up: that one of them left a check out says nothing beside
 * another's result. */
static void add_check_row(Page *page, const Row *row)
{
    Rows *const earlier = map_get(&page->checks_by_name, row->name);
    if (earlier && row->status == ROW_SKIPPED)
        return;
    if (!earlier || earlier->items[0]->status != ROW_SKIPPED) {
        LIST_ADD(page->arena, &page->checks, row);
        file_row(page->arena, &page->checks_by_name, row);
        return;
    }
    for (size_t i = 0; i < page->checks.count; i++)
        if (page->checks.items[i] == earlier->items[0])
            page->checks.items[i] = row;
    earlier->items[0] = row;
}

/* `by_id` is whether the results name this very bundle. */
static bool add_check_result(Page *page, const Row *row, bool by_id, Error *error)
{
    const char *const name = row->name;
    if (!manifest_check(page->manifest, name))
        return FAIL(error, STATUS_INVALID, "this bundle has no check \"%s\"", name);
    for (size_t i = 0; i < row->check.files.count; i++) {
        const char *const path = row->check.files.items[i].path;
        const Member *const member = bundle_member(page->bundle, path);
        if (!member || !string_equal(row->check.files.items[i].sha256,
                                     digest_text(member->content.digest).hex))
            return FAIL(error, STATUS_INVALID,
                        "its check \"%s\" ran with another %s than this bundle holds; run the "
                        "checks again, as with `fixture verify --json`",
                        name, path);
    }
    page->untied += !by_id && row->check.files.count == 0;
    add_check_row(page, row);
    return true;
}

bool page_add_result(Page *page, const Result *result, Error *error)
{
    const char *const id = result->bundle ? result->bundle->id : NULL;
    if (id && !string_equal(id, page->bundle->id))
        return FAIL(error, STATUS_INVALID, "these results are of the bundle %s, and this one is %s",
                    id, page->bundle->id);

    for (size_t i = 0; i < result->fixtures.count; i++) {
        if (!add_fixture_result(page, result->fixtures.items[i], error))
            return false;
    }
    for (size_t i = 0; i < result->checks.count; i++) {
        if (!add_check_result(page, result->checks.items[i], id != NULL, error))
            return false;
    }
    if (result->error)
        LIST_ADD(page->arena, &page->failures, result->error);
    return true;
}

const Row *page_worst_row(const Map *by_name, const char *name)
{
    const Rows *const rows = map_get(by_name, name);
    const Row *worst = NULL;
    for (size_t i = 0; rows && i < rows->count; i++) {
        if (!worst || row_grade(worst) == GRADE_PASS || row_grade(rows->items[i]) == GRADE_FAIL)
            worst = rows->items[i];
    }
    return worst;
}

Checks page_unjudged_checks(const Page *page)
{
    Checks unjudged = {0};
    for (size_t i = 0; i < page->manifest->checks.count; i++) {
        const Check *const check = page->manifest->checks.items[i];
        if (!map_has(&page->checks_by_name, check->name))
            LIST_ADD(page->arena, &unjudged, check);
    }
    return unjudged;
}

const char *page_tone(const Row *row)
{
    static const char *const tones[] = {[GRADE_PASS] = "good",
                                        [GRADE_FAIL] = "bad",
                                        [GRADE_INCONCLUSIVE] = "doubtful",
                                        [GRADE_SKIP] = "doubtful"};
    return row ? tones[row_grade(row)] : "plain";
}

const char *page_summary(const Page *page)
{
    Arena *const arena = page->arena;
    const size_t unjudged = page_unjudged_checks(page).count;
    Strings parts = {0};
    if (page->rebuilds.count > 0)
        LIST_ADD(arena, &parts, rows_tally(arena, page->rebuilds, "fixture"));
    if (page->checks.count > 0)
        LIST_ADD(arena, &parts, rows_tally(arena, page->checks, "check"));
    if (page->failures.count > 0)
        LIST_ADD(
            arena, &parts,
            arena_printf(arena, "%s cut short", count_text(arena, page->failures.count, "run")));
    if (page->untied > 0)
        LIST_ADD(arena, &parts,
                 arena_printf(arena, "%s may be from before a check was changed",
                              count_text(arena, page->untied, "result")));
    if (parts.count > 0 && unjudged > 0)
        LIST_ADD(arena, &parts,
                 arena_printf(arena, "%s without a result", count_text(arena, unjudged, "check")));
    return parts.count > 0 ? strings_join(arena, parts, "; ") : NULL;
}

const char *page_about(const Page *page, const RecordFixture *fixture)
{
    const Fixture *const declared = manifest_fixture(page->manifest, fixture->name);
    return declared && declared->about ? string_trim(page->arena, declared->about) : NULL;
}

size_t page_unpublished_count(const Page *page)
{
    size_t count = 0;
    for (size_t i = 0; i < page->bundle->record.fixtures.count; i++)
        count += !page->bundle->record.fixtures.items[i]->publish;
    return count;
}

const char *page_command(const Page *page, PageStep step)
{
    Arena *const arena = page->arena;
    const char *const name = page->bundle_name;
    Strings words = {0};
    STRINGS_ADD(arena, &words, "fixture", step < STEP_REBUILD ? "verify" : "rebuild",
                name[0] == '-' ? arena_printf(arena, "./%s", name) : name);
    for (size_t i = 0; i < page->key_names.count; i++)
        STRINGS_ADD(arena, &words, "--key", page->key_names.items[i]);

    if (step == STEP_VERIFY_REBUILD)
        LIST_ADD(arena, &words, "--rebuild");
    if (step >= STEP_REBUILD)
        STRINGS_ADD(arena, &words, "--into", "rebuilt");
    if (step == STEP_REBUILD_ALL)
        LIST_ADD(arena, &words, "--all");
    const char *const image = page->bundle->record.toolchain.image;
    if (image && strchr(image, '@'))
        LIST_ADD(arena, &words, "--pull");
    const Recreation recreation = {page->manifest, .all = step == STEP_REBUILD_ALL};
    const Strings variables =
        step == STEP_VERIFY ? (Strings){0} : recreation_variables(arena, recreation);
    for (size_t i = 0; i < variables.count; i++)
        STRINGS_ADD(arena, &words, "--allow-env", variables.items[i]);
    return quote_line(arena, quote_command(arena, words));
}

PageFacts page_toolchain_facts(const Page *page)
{
    const Record *const record = &page->bundle->record;
    const char *const image = record->toolchain.image;
    const PageFact known[] = {
        {image && !strchr(image, '@') ? "Image, to be named with --image" : "Image", image},
        {"clang", record->toolchain.clang_version},
        {"HIP", record->toolchain.hip_version},
        {"Installed at", record->toolchain.location},
        {"Built at", record->mount},
        {"Sandbox", record->isolated ? "isolated, with no network" : "none (--no-sandbox)"},
    };
    PageFacts facts = {0};
    for (size_t i = 0; (record->toolchain.location || image) && i < COUNT_OF(known); i++) {
        if (known[i].value)
            LIST_ADD(page->arena, &facts, known[i]);
    }
    return facts;
}
