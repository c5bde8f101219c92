#include "base/grid.h"
#include "base/quote.h"
#include "base/text.h"
#include "cli/building.h"
#include "cli/commands.h"
#include "manifest/shape.h"

static void add_fixture(Arena *arena, json_t *result, const Fixture *fixture)
{
    json_t *const row = json_add_row(result, "fixtures");
    json_set_text(row, "name", fixture->name);
    json_set_text(row, "kind", fixture_kind_name(fixture->kind));
    json_set_text(row, "path", fixture->path);
    json_set_text(row, "target", strings_join(arena, fixture->targets, ","));
    json_object_set_new(row, "publish", json_boolean(fixture->publish));
    json_object_set_new(row, "uses", json_texts(fixture_names(arena, fixture->needs)));
    json_set_text(row, "about", fixture->about);
}

static void add_check(Arena *arena, json_t *result, const Check *check)
{
    json_t *const row = json_add_row(result, "checks");
    json_set_text(row, "name", check->name);
    json_set_text(row, "kind", check_kind_name(check->kind));
    json_set_text(row, "target", check->target);
    json_set_text(row, "needs", check->needs_gpu ? "gpu" : "any");
    json_object_set_new(row, "uses", json_texts(fixture_names(arena, check->needs)));
    json_set_text(row, "about", check->about);
}

/* A list's items, a switch's setting or a text. */
static const char *cell_of(Arena *arena, const json_t *row, const char *key)
{
    const json_t *const value = json_object_get(row, key);
    if (json_is_boolean(value))
        return json_is_true(value) ? "yes" : "no";
    const Strings items = json_get_texts(arena, row, key);
    return quote_line(arena, items.count > 0 ? strings_join(arena, items, ", ")
                                             : json_text_or_empty(row, key));
}

static void show_table(const Invocation *invocation, const char *key, const char *const *headings,
                       const char *const *keys)
{
    Arena *const arena = invocation->arena;
    const json_t *const rows = json_object_get(invocation->result.details, key);
    Grid grid = {0};
    for (size_t row = 0; rows && row <= json_array_size(rows); row++) {
        Strings cells = {0};
        for (size_t i = 0; keys[i]; i++)
            LIST_ADD(arena, &cells,
                     row == 0 ? headings[i]
                              : cell_of(arena, json_array_get(rows, row - 1), keys[i]));
        LIST_ADD(arena, &grid, cells);
    }
    if (grid.count > 1)
        say(invocation, "%s\n", grid_text(arena, grid));
}

static bool run(Invocation *invocation, Error *error)
{
    Arena *const arena = invocation->arena;
    json_t *const result = invocation->result.details;
    const ManifestOptions options = {
        .target = option_value(invocation, &option_target),
        .defer_env = true,
    };
    const Manifest *manifest = NULL;
    Shard shard = {0};
    Fixtures fixtures = {0};
    Checks checks = {0};
    if (!building_shard(invocation, &shard, error) ||
        !manifest_load(arena, invocation->operands.items[0], &options, &manifest, error) ||
        !manifest_select_fixtures(arena, manifest, (Strings){0}, shard, &fixtures, error) ||
        !manifest_select_checks(arena, manifest, (Strings){0}, shard, &checks, error))
        return false;

    json_set_text(result, "name", manifest->name);
    json_set_text(result, "target", manifest->target);
    json_object_set_new(result, "targets", json_texts(manifest->targets));
    json_object_set_new(result, "fixtures", json_array());
    json_object_set_new(result, "checks", json_array());
    for (size_t i = 0; i < fixtures.count; i++)
        add_fixture(arena, result, fixtures.items[i]);
    for (size_t i = 0; i < checks.count; i++)
        add_check(arena, result, checks.items[i]);

    show_table(invocation, "fixtures",
               WORDS("FIXTURE", "KIND", "TARGET", "PUBLISH", "PATH", "USES"),
               WORDS("name", "kind", "target", "publish", "path", "uses"));
    show_table(invocation, "checks", WORDS("CHECK", "KIND", "NEEDS", "USES"),
               WORDS("name", "kind", "needs", "uses"));
    say(invocation, "%s: %s and %s\n", manifest->name, count_text(arena, fixtures.count, "fixture"),
        count_text(arena, checks.count, "check"));
    return true;
}

const Command command_list = {
    .name = "list",
    .operands = "MANIFEST",
    .summary = "check a manifest, and list its fixtures and checks",
    .description =
        "Builds nothing and needs no ROCm. Fixtures come in the order in which they are "
        "built. With --shard it lists what `build` and `test` would do in that shard.\n\n"
        "--json suits a CI matrix. Each of its \"fixtures\" has name, kind, path, target, "
        "publish and uses (the fixtures that it needs). Each of its \"checks\" has name, "
        "kind, needs (any or gpu), uses and, under a list of targets, target.",
    .example = "fixture list manifests/rocblas-gemm.yaml\n"
               "fixture list manifests/rocblas-gemm.yaml --json | jq -c '[.checks[].name]'",
    .options = OPTIONS(&option_target, &option_shard),
    .shows_own_result = true,
    .run = run,
};
