#include "base/text.h"
#include "manifest/manifest.h"
#include "support/unit.h"

static Arena arena;

static const Manifest *whole_under(ManifestOptions options)
{
    const Manifest *manifest = NULL;
    assert_ok(
        manifest_load(&arena, "tests/fuzz/seeds/manifest/whole.yaml", &options, &manifest, &error));
    return manifest;
}

static const Manifest *whole(void)
{
    return whole_under((ManifestOptions){.defer_env = true});
}

static const Manifest *parse(const char *text)
{
    const Manifest *manifest = NULL;
    assert_ok(manifest_parse(&arena, bytes_of_string(text), "m.yaml", &(ManifestOptions){0},
                             &manifest, &error));
    return manifest;
}

static const char *joined(Strings strings)
{
    return strings_join(&arena, strings, " ");
}

static const char *names(Fixtures fixtures)
{
    Strings all = {0};
    for (size_t i = 0; i < fixtures.count; i++)
        LIST_ADD(&arena, &all, fixtures.items[i]->name);
    return joined(all);
}

static void defines_keep_their_order_and_become_arguments(void **state)
{
    const CompileRecipe *const compile = &manifest_fixture(whole(), "loader")->compile;
    Strings arguments = {0};
    for (size_t i = 0; i < compile->defines.count; i++)
        LIST_ADD(&arena, &arguments, compile->defines.items[i].argument);
    assert_string_equal(joined(arguments), "-DOBJECT=\"/srv/ci/fixtures/isa/gemm.hsaco\" "
                                           "-DNEAR=\"../isa/gemm.hsaco\" "
                                           "-DLABEL=\"a \\\"quoted\\\" text\" -DTILE=0x10 -DFAST");
    assert_string_equal(compile->defines.items[2].string, "a \"quoted\" text");
}

static void a_mappings_own_keys_win_over_merged_ones(void **state)
{
    const CompileRecipe *const compile = &manifest_fixture(whole(), "saxpy")->compile;
    assert_string_equal(joined(compile->flags), "-O2");
    assert_string_equal(joined(manifest_fixture(whole(), "saxpy")->inputs),
                        "kernels/common.h kernels/saxpy.hip");
    assert_string_equal(compile->output, "tmp.o");
}

static void the_first_of_several_merged_mappings_wins(void **state)
{
    const Manifest *const manifest =
        parse("{schema: 1, name: n, target: gfx90a,\n"
              " x-a: &a {about: first}, x-b: &b {about: second},\n"
              " fixtures: {f: {<<: [*a, *b], path: f, file: {source: s}}}}");
    assert_string_equal(manifest->fixtures.items[0]->about, "first");
}

static void every_recipe_is_read(void **state)
{
    const Manifest *const manifest = whole();
    const TensileRecipe *const tensile = &manifest_fixture(manifest, "gemm")->tensile;
    assert_int_equal(tensile->library, TENSILE_HIPBLASLT);
    assert_int_equal(tensile->chip_id, 0x75a0);
    assert_int_equal(tensile->cu_count, 256);
    assert_int_equal(manifest_fixture(manifest, "sparse")->copy.index, 3);
    assert_string_equal(manifest_fixture(manifest, "sparse")->copy.source.label,
                        "rocm:lib/librocsparse.so");
    assert_string_equal(manifest_fixture(manifest, "hook")->copy.source.label,
                        "$HOOK_DIR/lib/hook.so");
    assert_true(digest_equal(manifest_fixture(manifest, "hook")->sha256, digest_of((Bytes){0})));
    assert_int_equal(manifest->toolchain.clang, 22);
    assert_string_equal(joined(manifest->toolchain.assembles.items[1].flags), "-mwavefrontsize64");

    static const char *const kinds[] = {"program", "tensile", "kernel", "extract", "file", "file"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        assert_string_equal(fixture_kind_name(manifest->fixtures.items[i]->kind), kinds[i]);
}

static void a_given_target_replaces_only_the_manifests(void **state)
{
    const Manifest *const manifest =
        whole_under((ManifestOptions){.target = "GFX90A", .defer_env = true});
    assert_string_equal(joined(manifest_fixture(manifest, "saxpy")->targets), "gfx90a");
    assert_string_equal(joined(manifest_fixture(manifest, "loader")->targets),
                        "gfx942 gfx90a:xnack-");
}

static void a_run_check_needs_each_fixture_that_it_names(void **state)
{
    const Check *const check = manifest_check(whole(), "loads");
    assert_string_equal(names(fixtures_at_run_time(&arena, check->needs)),
                        "gemm loader sparse hook secret");
    assert_string_equal(joined(check->run.arguments),
                        "--verbose /srv/ci/fixtures/isa/sparse.hsaco fixtures/secret.bin");
    assert_string_equal(joined(check->environment),
                        "HSA_TOOLS_LIB=/srv/ci/fixtures/lib/hook.so MODE=1");
    assert_int_equal(check->run.exit_code, 3);
    assert_true(check->run.reference_tolerance.relative == 0.001);
}

static void a_sanitizer_hook_implies_a_gpu(void **state)
{
    assert_true(manifest_check(whole(), "loads")->needs_gpu);
    assert_false(manifest_check(whole(), "saxpy")->needs_gpu);
}

static void launch_arguments_become_bytes_and_buffers(void **state)
{
    const LaunchCheck *const launch = &manifest_check(whole(), "saxpy")->launch;
    const LaunchArgument *const arguments = launch->arguments.items;
    assert_memory_equal(launch->grid, ((uint32_t[]){4, 2, 1}), sizeof launch->grid);
    assert_true(bytes_equal(arguments[0].value, (Bytes){(const uint8_t *)"\0\0\0\x40", 4}));
    assert_true(bytes_equal(arguments[4].value, bytes_of_string("\xfe\xff\xff\xff")));
    assert_true(bytes_equal(arguments[5].value, bytes_of_string("\x0a\x0b\x0c")));
    assert_int_equal(arguments[1].buffer.fill, BUFFER_FILE);
    assert_int_equal(arguments[2].buffer.fill, BUFFER_ZEROED);
    assert_int_equal(arguments[3].buffer.fill, BUFFER_RANDOM);
    assert_int_equal(arguments[3].buffer.size, 64);
    assert_int_equal(launch->expected.items[1].argument, 3);
    assert_string_equal(launch->expected.items[1].type->name, "f64");
}

static void a_gemm_check_takes_its_objects_layout(void **state)
{
    const GemmCheck *const gemm = &manifest_check(whole(), "multiplies")->gemm;
    assert_string_equal(gemm->transpose, "TN");
    assert_int_equal(gemm->count, UINT32_MAX);
}

static void a_bundle_carries_all_but_an_unpublished_source(void **state)
{
    assert_string_equal(joined(manifest_carried_files(&arena, whole())),
                        "data/shapes.csv data/x.bin expected/loads.reference_output "
                        "expected/loads.txt expected/y.bin kernels/common.h kernels/load.hip "
                        "kernels/saxpy.hip kernels/util.hip whole.yaml");
}

static const char *shard_of(const Manifest *manifest, const char *text)
{
    Shard shard = {0};
    Fixtures fixtures = {0};
    assert_ok(shard_parse(text, &shard, &error));
    assert_ok(manifest_select_fixtures(&arena, manifest, (Strings){0}, shard, &fixtures, &error));
    return names(fixtures);
}

static void shards_divide_the_fixtures_and_keep_needs_together(void **state)
{
    assert_string_equal(shard_of(whole(), "1/3"), "gemm loader hook");
    assert_string_equal(shard_of(whole(), "2/3"), "saxpy secret");
    assert_string_equal(shard_of(whole(), "3/3"), "sparse");
    assert_string_equal(shard_of(whole(), "9/9"), "");

    static const char *const wrong[] = {"0/3", "4/3", "3", "1/0", "a/b", "-1/2", "1/2/3", ""};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_fails(shard_parse(wrong[i], &(Shard){0}, &error), STATUS_INVALID, "I/N");
}

static void a_mistyped_name_gets_a_suggestion(void **state)
{
    Strings typed = {0};
    LIST_ADD(&arena, &typed, "saxyp");
    assert_fails(manifest_select_checks(&arena, whole(), typed, (Shard){0}, &(Checks){0}, &error),
                 STATUS_INVALID, "has no check named \"saxyp\"; did you mean \"saxpy\"?");
}

static void a_chain_of_ten_thousand_fixtures_is_ordered(void **state)
{
    enum { COUNT = 10000 };
    Text text = text_new(&arena);
    text_add(&text, "schema: 1\nname: n\ntarget: gfx90a\nfixtures:\n");
    for (int i = 1; i < COUNT; i++)
        text_printf(&text,
                    "  f%d: {path: o/%d, program: {source: s, defines: {N: {path_of: f%d}}}}\n", i,
                    i, i + 1);
    text_printf(&text, "  f%d: {path: last, file: {source: s}}\n", COUNT);

    const Fixtures order = parse(text.data)->build_order;
    assert_int_equal(order.count, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(order.items[i]->index, COUNT - 1 - i);
}

static const char listed[] =
    "schema: 1\nname: n\ntarget: [gfx942, GFX950]\n"
    "fixtures:\n"
    "  table: {path: '{target}/t.h', command: {argv: [gen, {target}, '-o{target}/t.h']}}\n"
    "  k: {path: '{target}/k', kernel: {source: k.s, inputs: [{path_of: table}]}}\n"
    "  new: {path: '{target}/new', target: gfx950, kernel: {source: '{target}.hip'}}\n"
    "  old: {path: old, target: gfx90a, kernel: {source: k.hip}}\n"
    "  p: {path: p, about: 'any {target}', program: {source: p.hip}}\n"
    "checks:\n"
    "  runs: {run: {program: p, args: [{path_of: k}, 'for {target}']}}\n"
    "  new: {gemm: {object: new, transpose: NN, m: 1, n: 1, k: 1}}\n"
    "  old: {gemm: {object: old, transpose: NN, m: 1, n: 1, k: 1}}\n";

static const Manifest *listed_under(ManifestOptions options)
{
    const Manifest *manifest = NULL;
    assert_ok(
        manifest_parse(&arena, bytes_of_string(listed), "m.yaml", &options, &manifest, &error));
    return manifest;
}

/* The fixtures and then the checks that these names select. */
static const char *selected(const Manifest *manifest, const char *fixture, const char *check)
{
    Fixtures fixtures = {0};
    Checks checks = {0};
    assert_ok(manifest_select_fixtures(&arena, manifest, strings_split(&arena, fixture, " "),
                                       (Shard){0}, &fixtures, &error));
    assert_ok(manifest_select_checks(&arena, manifest, strings_split(&arena, check, " "),
                                     (Shard){0}, &checks, &error));
    Strings all = fixture_names(&arena, fixtures);
    LIST_ADD(&arena, &all, "|");
    for (size_t i = 0; i < checks.count; i++)
        LIST_ADD(&arena, &all, checks.items[i]->name);
    return joined(all);
}

static void a_list_of_targets_gives_an_instance_for_each(void **state)
{
    const Manifest *const manifest = listed_under((ManifestOptions){0});
    assert_string_equal(selected(manifest, "", ""),
                        "table@gfx942 table@gfx950 k@gfx942 k@gfx950 new@gfx950 old p | "
                        "runs@gfx942 runs@gfx950 new@gfx950 old@gfx90a");
    assert_string_equal(joined(manifest_fixture(manifest, "p")->targets), "gfx942 gfx950");
    assert_string_equal(joined(manifest_fixture(manifest, "table@gfx950")->command.arguments),
                        "gen gfx950 -ogfx950/t.h");
    assert_string_equal(joined(manifest_fixture(manifest, "new@gfx950")->inputs), "gfx950.hip");

    const Check *const check = manifest_check(manifest, "runs@gfx942");
    assert_string_equal(check->target, "gfx942");
    assert_string_equal(joined(check->run.arguments), "/build/gfx942/k for gfx942");
    assert_string_equal(names(fixtures_at_run_time(&arena, check->needs)), "k@gfx942 p");
    assert_string_equal(selected(manifest, "new k@gfx942", "runs"),
                        "table@gfx942 k@gfx942 new@gfx950 | runs@gfx942 runs@gfx950");
}

static void a_given_target_replaces_the_list_or_selects_from_it(void **state)
{
    const Manifest *const alone = listed_under((ManifestOptions){.target = "gfx942"});
    assert_string_equal(selected(alone, "", ""), "table@gfx942 k@gfx942 old p | runs@gfx942");
    assert_string_equal(joined(manifest_fixture(alone, "p")->targets), "gfx942");

    const Manifest *const part = listed_under((ManifestOptions){.only_target = "gfx942"});
    assert_string_equal(selected(part, "", ""), "table@gfx942 k@gfx942 p | runs@gfx942");
    assert_string_equal(joined(manifest_fixture(part, "p")->targets), "gfx942 gfx950");
    assert_fails(manifest_select_checks(&arena, part, strings_split(&arena, "new", " "), (Shard){0},
                                        &(Checks){0}, &error),
                 STATUS_INVALID, "no check named \"new\" for that target");
}

static void without_a_list_the_mark_is_plain_text(void **state)
{
    const Manifest *const manifest =
        parse("{schema: 1, name: n, target: gfx90a, fixtures: {f: {path: '{target}', program: "
              "{source: s, defines: {target}}}}}");
    assert_string_equal(manifest_fixture(manifest, "f")->path, "{target}");
    assert_string_equal(manifest_fixture(manifest, "f")->compile.defines.items[0].argument,
                        "-Dtarget");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defines_keep_their_order_and_become_arguments),
        cmocka_unit_test(a_mappings_own_keys_win_over_merged_ones),
        cmocka_unit_test(the_first_of_several_merged_mappings_wins),
        cmocka_unit_test(every_recipe_is_read),
        cmocka_unit_test(a_given_target_replaces_only_the_manifests),
        cmocka_unit_test(a_run_check_needs_each_fixture_that_it_names),
        cmocka_unit_test(a_sanitizer_hook_implies_a_gpu),
        cmocka_unit_test(launch_arguments_become_bytes_and_buffers),
        cmocka_unit_test(a_gemm_check_takes_its_objects_layout),
        cmocka_unit_test(a_bundle_carries_all_but_an_unpublished_source),
        cmocka_unit_test(shards_divide_the_fixtures_and_keep_needs_together),
        cmocka_unit_test(a_mistyped_name_gets_a_suggestion),
        cmocka_unit_test(a_chain_of_ten_thousand_fixtures_is_ordered),
        cmocka_unit_test(a_list_of_targets_gives_an_instance_for_each),
        cmocka_unit_test(a_given_target_replaces_the_list_or_selects_from_it),
        cmocka_unit_test(without_a_list_the_mark_is_plain_text),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    Arena_cleanup(&arena);
    return failures;
}
