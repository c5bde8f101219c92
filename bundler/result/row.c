#include "result/row.h"

#include "base/quote.h"
#include "bundle/contents.h"
#include "check/findings.h"

#include <math.h>

const char *result_text(Arena *arena, const char *text)
{
    if (!text)
        return NULL;
    return is_utf8(text) ? arena_string(arena, text) : quote_utf8(arena, text);
}

Strings result_texts(Arena *arena, Strings texts)
{
    Strings copies = {0};
    for (size_t i = 0; i < texts.count; i++)
        LIST_ADD(arena, &copies, result_text(arena, texts.items[i]));
    return copies;
}

static const char *hex_of(Arena *arena, Digest digest)
{
    return arena_string(arena, digest_text(digest).hex);
}

static Row *row_new(Arena *arena, const char *name, RowStatus status, const char *message)
{
    Row *const row = ARENA_NEW(arena, Row, 1);
    *row = (Row){result_text(arena, name), status, .message = result_text(arena, message)};
    return row;
}

const Row *row_of_built(Arena *arena, const FixtureResult *built)
{
    static const RowStatus statuses[] = {
        [OUTPUT_BUILT] = ROW_BUILT,           [OUTPUT_CACHED] = ROW_CACHED,
        [OUTPUT_REPRODUCED] = ROW_REPRODUCED, [OUTPUT_DIFFERS] = ROW_DIFFERS,
        [OUTPUT_UNPINNED] = ROW_UNPINNED,     [OUTPUT_FAILED] = ROW_NOT_MADE,
    };
    Row *const row = row_new(arena, built->fixture->name, statuses[built->status], built->message);
    row->fixture = (FixtureFacts){
        .path = result_text(arena, built->fixture->path),
        .size = built->content.size,
        .sha256 = built->status == OUTPUT_FAILED ? NULL : hex_of(arena, built->content.digest),
        .expected_sha256 = built->expected ? hex_of(arena, *built->expected) : NULL,
        .stale = result_text(arena, built->stale),
        .copied = built->copied,
        .kept = result_texts(arena, built->kept),
    };
    for (size_t i = 0; i < built->causes.count; i++) {
        const Cause cause = built->causes.items[i];
        LIST_ADD(arena, &row->fixture.causes,
                 (Cause){cause.kind, result_text(arena, cause.message)});
    }
    return row;
}

const Row *row_of_bundled(Arena *arena, const Bundle *bundle, const RecordFixture *fixture)
{
    const bool present = fixture->publish || bundle_tree_has(bundle, fixture->path);
    Row *const row = row_new(arena, fixture->name, present ? ROW_VERIFIED : ROW_UNPUBLISHED, NULL);
    row->fixture = (FixtureFacts){
        .path = result_text(arena, fixture->path),
        .size = fixture->content.size,
        .sha256 = hex_of(arena, fixture->content.digest),
    };
    return row;
}

const Row *row_of_check(Arena *arena, const CheckResult *checked)
{
    static const RowStatus statuses[] = {
        [CHECK_PASSED] = ROW_PASSED,   [CHECK_FAILED] = ROW_FAILED,
        [CHECK_NOT_RUN] = ROW_NOT_RUN, [CHECK_RECORDED] = ROW_RECORDED,
        [CHECK_SKIPPED] = ROW_SKIPPED,
    };
    const bool has_reason = checked->status == CHECK_FAILED || checked->status == CHECK_NOT_RUN;
    Row *const row =
        row_new(arena, checked->check->name, statuses[checked->status], checked->message);
    row->check = (CheckFacts){
        .kind = check_kind_name(checked->check->kind),
        .reason = has_reason ? reason_name(checked->reason) : NULL,
        .device = checked->device,
        .target = result_text(arena, checked->target),
        .image = result_text(arena, checked->image),
        .simulated = checked->simulated,
        .counted = checked->counted,
        .dispatches = checked->dispatches,
        .unchecked = result_texts(arena, checked->unchecked),
        .refused = result_texts(arena, checked->refused),
        .sanitized = checked->sanitized,
        .findings = findings_copy(arena, checked->findings),
        .recorded = result_texts(arena, checked->recorded),
        .kept = result_texts(arena, checked->kept),
        .seconds = round(checked->seconds * 1000) / 1000,
        .out = result_text(arena, checked->out),
        .err = result_text(arena, checked->err),
    };
    for (size_t i = 0; i < checked->files.count; i++) {
        const CheckFile *const file = &checked->files.items[i];
        LIST_ADD(arena, &row->check.files,
                 (FileFact){result_text(arena, file->path), hex_of(arena, file->digest)});
    }
    return row;
}

const char *row_status_word(const Row *row)
{
    return row->status == ROW_UNKNOWN ? row->unknown_status : row_status_meaning(row->status)->word;
}

Grade row_grade(const Row *row)
{
    return row_status_meaning(row->status)->grade;
}

bool row_has_run(const Row *row)
{
    return row->status == ROW_PASSED || row->status == ROW_FAILED || row->status == ROW_RECORDED;
}

const char *row_right_sha256(const Row *row)
{
    return row->status == ROW_DIFFERS ? row->fixture.expected_sha256 : row->fixture.sha256;
}
