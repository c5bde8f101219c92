#include "result/json.h"

#include "base/text.h"

json_t *bundle_facts_json(const BundleFacts *bundle)
{
    json_t *const json =
        allocated(json_pack("{ss ss so sb}", "name", bundle->name, "id", bundle->id, "signers",
                            json_texts(bundle->signers), "verified", bundle->verified));
    json_set_text(json, "source", bundle->source);
    json_set_text(json, "image", bundle->image);
    json_set_text(json, "tree", bundle->tree);
    json_set_text(json, "file", bundle->file);
    return json;
}

void fixture_row_set_json(json_t *object, const Row *row)
{
    const FixtureFacts *const fixture = &row->fixture;
    json_set_text(object, "name", row->name);
    json_set_text(object, "path", fixture->path);
    if (fixture->sha256)
        json_set_count(object, "size", fixture->size);
    json_set_text(object, "sha256", fixture->sha256);
    json_set_text(object, "status", row_status_word(row));
    json_set_text(object, "expected_sha256", fixture->expected_sha256);
    if (row->status != ROW_VERIFIED && row->status != ROW_UNPUBLISHED)
        causes_set_json(object, fixture->causes);
    json_set_text(object, "stale", fixture->stale);
    json_set_text(object, "message", row->message);
    if (fixture->copied)
        json_object_set_new(object, "copied", json_true());
    if (fixture->kept.count > 0)
        json_object_set_new(object, "kept", json_texts(fixture->kept));
}

static void findings_set_json(json_t *object, Findings findings)
{
    json_object_set_new(object, "findings", allocated(json_array()));
    for (size_t i = 0; i < findings.listed.count; i++) {
        const Finding *const finding = &findings.listed.items[i];
        json_t *const item = json_add_row(object, "findings");
        json_set_text(item, "kind", finding_kind_name(finding->kind));
        json_set_text(item, "kernel", finding->kernel);
        json_set_text(item, "message", finding->message);
        json_set_count(item, "count", finding->count);
        for (size_t j = 0; j < COUNT_OF(finding->sites); j++) {
            json_t *const site = json_add_row(item, "sites");
            json_set_text(site, "instruction", finding->sites[j].instruction);
            json_set_text(site, "source", finding->sites[j].source);
        }
    }
    if (findings.omitted > 0)
        json_set_count(object, "findings_omitted", findings.omitted);
}

static void check_row_set_json(json_t *object, const Row *row)
{
    const CheckFacts *const check = &row->check;
    json_set_text(object, "name", row->name);
    json_set_text(object, "kind", check->kind);
    json_set_text(object, "status", row_status_word(row));
    json_set_text(object, "reason", check->reason);
    json_set_text(object, "message", row->message);
    json_set_text(object, "device", device_choice_name(check->device));
    json_set_text(object, "target", check->target);
    json_set_text(object, "image", check->image);
    if (check->simulated)
        json_object_set_new(object, "simulated", json_true());
    if (check->counted)
        json_set_count(object, "dispatches", check->dispatches);
    else
        json_object_set_new(object, "dispatches", json_null());
    json_object_set_new(object, "unchecked", json_texts(check->unchecked));
    if (check->refused.count > 0)
        json_object_set_new(object, "refused", json_texts(check->refused));
    if (check->sanitized)
        findings_set_json(object, check->findings);
    json_t *const files = allocated(json_object());
    for (size_t i = 0; i < check->files.count; i++)
        json_set_text(files, check->files.items[i].path, check->files.items[i].sha256);
    json_object_set_new(object, "files", files);
    if (check->recorded.count > 0)
        json_object_set_new(object, "recorded", json_texts(check->recorded));
    if (check->kept.count > 0)
        json_object_set_new(object, "kept", json_texts(check->kept));
    if (row->status != ROW_SKIPPED)
        json_object_set_new(object, "seconds", json_real(check->seconds));
    json_set_text(object, "stdout", check->out);
    json_set_text(object, "stderr", check->err);
}

/* Where no place is held for them, the key is absent or is the command's own. */
static void set_rows(json_t *json, const char *key, Rows rows, void (*set)(json_t *, const Row *))
{
    if (!json_is_null(json_object_get(json, key)))
        return;
    json_object_set_new(json, key, allocated(json_array()));
    for (size_t i = 0; i < rows.count; i++)
        set(json_add_row(json, key), rows.items[i]);
}

json_t *result_json(const Result *result)
{
    json_t *const json = result->details;
    json_object_set_new(json, "ok", json_boolean(result_status(result) == STATUS_OK));
    if (result->bundle)
        json_object_set_new(json, "bundle", bundle_facts_json(result->bundle));
    set_rows(json, "fixtures", result->fixtures, fixture_row_set_json);
    set_rows(json, "checks", result->checks, check_row_set_json);
    if (result->remedy.command)
        json_object_set_new(json, "remedy",
                            json_pack("{ss ss}", "message", result->remedy.message, "command",
                                      result->remedy.command));
    if (result->error)
        json_object_set_new(json, "error", json_pack("{ss}", "message", result->error));
    return json;
}

static uint64_t count_of(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static void read_fixture(Arena *arena, const json_t *object, const char *status, Row *row)
{
    row->status = fixture_status_named(status);
    row->fixture = (FixtureFacts){
        .path = json_get_text(object, "path"),
        .size = count_of(object, "size"),
        .sha256 = json_get_text(object, "sha256"),
        .expected_sha256 = json_get_text(object, "expected_sha256"),
        .causes = causes_from_json(arena, object),
        .stale = json_get_text(object, "stale"),
        .copied = json_is_true(json_object_get(object, "copied")),
        .kept = json_get_texts(arena, object, "kept"),
    };
}

/* One of a kind that this release does not have is only counted. */
static Findings read_findings(Arena *arena, const json_t *object)
{
    Findings findings = {.omitted = count_of(object, "findings_omitted")};
    const json_t *const items = json_object_get(object, "findings");
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *const item = json_array_get(items, i);
        Finding finding = {.kernel = json_get_text(item, "kernel"),
                           .message = json_text_or_empty(item, "message"),
                           .count = count_of(item, "count")};
        while (finding.kind < FINDING_KIND_COUNT &&
               !string_equal(finding_kind_name(finding.kind), json_get_text(item, "kind")))
            finding.kind++;
        for (size_t j = 0; j < COUNT_OF(finding.sites); j++) {
            const json_t *const site = json_array_get(json_object_get(item, "sites"), j);
            finding.sites[j] = (FindingSite){json_text_or_empty(site, "instruction"),
                                             json_get_text(site, "source")};
        }
        if (finding.kind < FINDING_KIND_COUNT)
            LIST_ADD(arena, &findings.listed, finding);
        else
            findings.omitted++;
    }
    return findings;
}

static void read_check(Arena *arena, const json_t *object, const char *status, Row *row)
{
    row->status = check_status_named(status);
    row->check = (CheckFacts){
        .kind = json_get_text(object, "kind"),
        .reason = json_get_text(object, "reason"),
        .device = device_choice_named(json_get_text(object, "device"), DEVICE_NONE),
        .target = json_get_text(object, "target"),
        .image = json_get_text(object, "image"),
        .simulated = json_is_true(json_object_get(object, "simulated")),
        .counted = json_is_integer(json_object_get(object, "dispatches")),
        .dispatches = count_of(object, "dispatches"),
        .unchecked = json_get_texts(arena, object, "unchecked"),
        .refused = json_get_texts(arena, object, "refused"),
        .sanitized = json_is_array(json_object_get(object, "findings")),
        .findings = read_findings(arena, object),
        .recorded = json_get_texts(arena, object, "recorded"),
        .kept = json_get_texts(arena, object, "kept"),
        .seconds = json_number_value(json_object_get(object, "seconds")),
        .out = json_get_text(object, "stdout"),
        .err = json_get_text(object, "stderr"),
    };
    json_t *const files = json_object_get(object, "files");
    for (void *each = json_object_iter(files); each; each = json_object_iter_next(files, each)) {
        const char *const path = json_object_iter_key(each);
        LIST_ADD(arena, &row->check.files, (FileFact){path, json_get_text(files, path)});
    }
}

static Rows read_rows(Arena *arena, const json_t *array,
                      void (*read)(Arena *, const json_t *, const char *status, Row *))
{
    Rows rows = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *const object = json_array_get(array, i);
        const char *const status = json_get_text(object, "status");
        if (!status)
            continue;
        Row *const row = ARENA_NEW(arena, Row, 1);
        *row = (Row){json_text_or_empty(object, "name"), .unknown_status = status,
                     .message = json_get_text(object, "message")};
        read(arena, object, status, row);
        LIST_ADD(arena, &rows, row);
    }
    return rows;
}

bool result_from_json(Arena *arena, const json_t *json, Result *result, Error *error)
{
    if (!json_is_boolean(json_object_get(json, "ok")))
        return FAIL(error, STATUS_INVALID,
                    "this is not what `verify` or `test` print under --json");
    *result = (Result){
        .arena = arena,
        .fixtures = read_rows(arena, json_object_get(json, "fixtures"), read_fixture),
        .checks = read_rows(arena, json_object_get(json, "checks"), read_check),
        .error = json_get_text(json_object_get(json, "error"), "message"),
    };
    const char *const id = json_get_text(json_object_get(json, "bundle"), "id");
    if (id) {
        result->bundle = ARENA_NEW(arena, BundleFacts, 1);
        *result->bundle = (BundleFacts){.id = id};
    }
    return true;
}
