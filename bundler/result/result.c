#include "result/result.h"

enum { JSON_SCHEMA = 1 };

void Result_cleanup(Result *result)
{
    Json_cleanup(&result->details);
}

Result result_new(Arena *arena)
{
    return (Result){
        .arena = arena,
        .details = allocated(json_pack("{sisb}", "schema", JSON_SCHEMA, "ok", false)),
    };
}

static void hold_place(Result *result, const char *key)
{
    json_object_set_new(result->details, key, json_null());
}

BundleFacts bundle_facts(Arena *arena, const Bundle *bundle)
{
    return (BundleFacts){
        .name = result_text(arena, bundle->name),
        .id = result_text(arena, bundle->id),
        .signers = result_texts(arena, bundle->signers),
        .verified = bundle->verified,
        .source = result_text(arena, bundle->source),
        .image = result_text(arena, bundle->record.toolchain.image),
    };
}

void result_set_bundle(Result *result, const Bundle *bundle)
{
    hold_place(result, "bundle");
    result->bundle = ARENA_NEW(result->arena, BundleFacts, 1);
    *result->bundle = bundle_facts(result->arena, bundle);
}

void result_set_unpacked_bundle(Result *result, const Bundle *bundle)
{
    result_set_bundle(result, bundle);
    result->bundle->tree = result_text(result->arena, bundle->tree);
}

void result_set_written_bundle(Result *result, const Bundle *bundle, const char *file)
{
    result_set_bundle(result, bundle);
    result->bundle->file = result_text(result->arena, file);
}

void result_add_bundled(Result *result, const Bundle *bundle)
{
    for (size_t i = 0; i < bundle->record.fixtures.count; i++)
        LIST_ADD(result->arena, &result->fixtures,
                 row_of_bundled(result->arena, bundle, bundle->record.fixtures.items[i]));
    if (result->fixtures.count > 0)
        hold_place(result, "fixtures");
}

void result_add_build(Result *result, const Build *build)
{
    AUTO(Arena) scratch = {0};
    Rows *const rows = &result->fixtures;
    size_t *const indices = ARENA_NEW(&scratch, size_t, rows->count);
    Map earlier = {0};
    for (size_t i = 0; i < rows->count; i++) {
        indices[i] = i;
        map_add(&scratch, &earlier, rows->items[i]->name, &indices[i]);
    }

    hold_place(result, "fixtures");
    for (size_t i = 0; i < build->results.count; i++) {
        const Row *const row = row_of_built(result->arena, &build->results.items[i]);
        const size_t *const index = map_get(&earlier, row->name);
        if (index)
            rows->items[*index] = row;
        else
            LIST_ADD(result->arena, rows, row);
    }
}

void result_add_checks(Result *result, CheckResults checks)
{
    hold_place(result, "checks");
    for (size_t i = 0; i < checks.count; i++)
        LIST_ADD(result->arena, &result->checks, row_of_check(result->arena, &checks.items[i]));
}

void result_conclude(Result *result, Status status)
{
    result->concluded = status_worst(result->concluded, status);
}

void result_fail(Result *result, const Error *error)
{
    result_conclude(result, error->status);
    hold_place(result, "error");
    if (!result->error)
        result->error = result_text(result->arena, error->message);
}

void result_suggest(Result *result, const char *message, const char *command)
{
    hold_place(result, "remedy");
    result->remedy.message = result_text(result->arena, message);
    result->remedy.command = result_text(result->arena, command);
}

static Status worst_with(Status status, Rows rows)
{
    for (size_t i = 0; i < rows.count; i++)
        status = status_worst(status, row_status_meaning(rows.items[i]->status)->exit);
    return status;
}

Status result_status(const Result *result)
{
    return worst_with(worst_with(result->concluded, result->fixtures), result->checks);
}

Map result_digests(const Result *result)
{
    Map digests = {0};
    for (size_t i = 0; i < result->fixtures.count; i++) {
        const Row *const row = result->fixtures.items[i];
        const char *const hex = row_right_sha256(row);
        Digest *const digest = ARENA_NEW(result->arena, Digest, 1);
        if (hex && digest_parse(hex, digest))
            map_add(result->arena, &digests, row->name, digest);
    }
    return digests;
}
