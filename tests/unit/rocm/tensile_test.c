#include "tree.h"

#include "base/text.h"
#include "rocm/tensile.h"

#define LT "lib/hipblaslt/library/"
#define BLAS "lib/rocblas/library/"
#define NT "_Contraction_l_Ailk_Bjlk_Cijk_Dijk"
#define HEAVY "TensileLibrary_SS_SS_HA_Bias_SAV_UA_Type_SS" NT

static const TensileQuery f32 = {"hipblaslt", "SS", "NT", "gfx950"};

static TensileChoice chosen(Scratch *tree, TensileQuery query)
{
    TensileChoice choice;
    assert_ok(tensile_select(&tree->arena, tree->path, &query, NULL, &choice, &error));
    return choice;
}

static const char *refusal(Scratch *tree, TensileQuery query)
{
    TensileChoice choice;
    Error error = {0};
    assert_false(tensile_select(&tree->arena, tree->path, &query, NULL, &choice, &error));
    assert_int_equal(error.status, STATUS_UNABLE);
    return arena_string(&tree->arena, error.message);
}

static TensileQuery on(uint32_t chip_id, uint32_t cu_count)
{
    return (TensileQuery){"hipblaslt", "SS", "NT", "gfx950:xnack-", chip_id, cu_count};
}

static void each_transpose_has_its_layout(void **state)
{
    Scratch *tree = *state;
    const char *layouts[][2] = {
        {"NN", "Ailk_Bljk"}, {"NT", "Ailk_Bjlk"}, {"TN", "Alik_Bljk"}, {"TT", "Alik_Bjlk"}};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        const char *path = put(tree,
                               arena_printf(&tree->arena,
                                            BLAS "TensileLibrary_Type_SS_Contraction_l_%s_Cijk_"
                                                 "Dijk_gfx90a.co",
                                            layouts[i][1]),
                               "");
        const TensileQuery query = {"rocblas", "SS", layouts[i][0], "gfx90a"};
        assert_string_equal(chosen(tree, query).path, path);
    }
}

static void each_more_specific_file_wins_over_the_last(void **state)
{
    Scratch *tree = *state;
    const char *tokens[] = {"",
                            "_CU256",
                            "_ID75a0-75a2-75a3",
                            "_CU256_ID75a0-75a2-75a3",
                            "_ID75a0-75a3",
                            "_ID75a0-75a2",
                            "_ID75a0",
                            "_CU256_ID75a0"};
    for (size_t i = 0; i < COUNT_OF(tokens); i++) {
        const char *path =
            put(tree, arena_printf(&tree->arena, LT HEAVY "%s_gfx950.co", tokens[i]), "");
        assert_string_equal(chosen(tree, f32).path, path);
    }
    assert_string_equal(chosen(tree, f32).reason,
                        "it is an exact match for chip 75a0 with 256 CUs");
}

static void a_cu_token_must_equal_the_devices_count(void **state)
{
    Scratch *tree = *state;
    const char *path = put(tree, LT HEAVY "_CU128_gfx950.co", "");
    assert_contains(refusal(tree, f32), "serves chip 75a0 with 256 CUs");
    assert_contains(refusal(tree, f32), "_CU128_gfx950.co");
    assert_string_equal(chosen(tree, on(0, 128)).path, path);
}

static void only_the_listed_chips_fall_back_and_any_exact_match_comes_first(void **state)
{
    Scratch *tree = *state;
    const char *base = put(tree, LT HEAVY "_CU256_ID75a0_gfx950.co", "");
    const uint32_t chips[] = {0x75a2, 0x75a3, 0x75a8, 0x75b0, 0x75b2, 0x75b3, 0x75b8};
    for (size_t i = 0; i < COUNT_OF(chips); i++)
        assert_string_equal(chosen(tree, on(chips[i], 0)).path, base);
    assert_contains(chosen(tree, on(0x75a3, 0)).reason, "fallback is 75a0");
    assert_contains(refusal(tree, on(0x75a1, 0)), "chip 75a1");
    const char *general = put(tree, LT HEAVY "_gfx950.co", "");
    assert_string_equal(chosen(tree, on(0x75a3, 0)).path, general);
}

static void the_flat_folder_and_the_targets_are_never_merged(void **state)
{
    Scratch *tree = *state;
    const char *nested = put(tree, LT "gfx950/" HEAVY "_CU256_ID75a0_gfx950.co", "");
    put(tree, LT HEAVY "_gfx942.co", "");
    assert_string_equal(chosen(tree, f32).path, nested);
    put(tree, LT HEAVY "_CU64_gfx950.co", "");
    assert_contains(refusal(tree, f32), "_CU64_");
    const char *flat = put(tree, LT HEAVY "_gfx950.co", "");
    assert_string_equal(chosen(tree, f32).path, flat);
}

static void keep_line(void *text, LogLevel level, const char *line)
{
    assert_int_equal(level, LOG_WARNING);
    text_add(text, line);
}

static void an_unknown_token_warns_and_is_an_error_when_alone(void **state)
{
    Scratch *tree = *state;
    const char *tokens[] = {"_XCD8", "_ID75a0_CU256", "_CU", "_ID75A0", "_ID75a0-", "_CU0"};
    for (size_t i = 0; i < COUNT_OF(tokens); i++)
        put(tree, arena_printf(&tree->arena, LT HEAVY "%s_gfx950.co", tokens[i]), "");
    assert_contains(refusal(tree, f32), "_XCD8_gfx950.co (it has an unknown token)");

    const char *plain = put(tree, LT HEAVY "_gfx950.co", "");
    Text warnings = text_new(&tree->arena);
    const Logger logger = {.line = keep_line, .context = &warnings};
    TensileChoice choice;
    assert_ok(tensile_select(&tree->arena, tree->path, &f32, &logger, &choice, &error));
    assert_string_equal(choice.path, plain);
    for (size_t i = 0; i < COUNT_OF(tokens); i++)
        assert_contains(warnings.data, arena_printf(&tree->arena, "\"%s\"", tokens[i]));
}

static void a_failure_lists_the_folders_and_the_near_misses(void **state)
{
    Scratch *tree = *state;
    put(tree, LT "TensileLibrary_SS_SS_UA_Type_SS" NT "_gfx950.co", "");
    put(tree, LT "gfx942/" HEAVY "_gfx942.co", "");
    put(tree, LT "TensileLibrary_DD_DD_UA_Type_DD_Contraction_l_Alik_Bljk_Cijk_Dijk_gfx90a.co", "");
    const char *message = refusal(tree, f32);
    assert_contains(message, in(tree, LT "gfx950 (absent)"));
    assert_contains(message, "SS_SS_UA_Type_SS");
    assert_contains(message, HEAVY "_gfx942.co");
    assert_null(strstr(message, "Type_DD"));
    assert_contains(message, "Its types for gfx950: SS\n");
    assert_contains(refusal(tree, (TensileQuery){"hipblaslt", "SS", "NT", "gfx908"}),
                    "Its targets: gfx90a gfx942 gfx950\n");
}

static void other_types_take_the_heavy_family_or_else_their_only_one(void **state)
{
    Scratch *tree = *state;
    const TensileQuery half = {"hipblaslt", "HH", "NT", "gfx942"};
    const char *only = put(tree, LT "TensileLibrary_HH_HH_UA_Type_HH_HPA" NT "_gfx942.co", "");
    assert_string_equal(chosen(tree, half).path, only);
    put(tree, LT "TensileLibrary_HF8_HH_A_Bias_SAB_SAV_UA_Type_HH_HPA" NT "_gfx942.co", "");
    assert_contains(refusal(tree, half), "several others fit");
    const char *heavy =
        put(tree, LT "TensileLibrary_HH_HH_HA_Bias_SAV_UA_Type_HH_HPA" NT "_gfx942.co", "");
    assert_string_equal(chosen(tree, half).path, heavy);
}

static void a_heavy_family_without_user_arguments_serves_only_where_there_is_no_other(void **state)
{
    Scratch *tree = *state;
    const TensileQuery query = {"hipblaslt", "SS", "NT", "gfx90a"};
    put(tree, LT "TensileLibrary_SS_SS_UA_Type_SS" NT "_gfx90a.co", "");
    const char *older =
        put(tree, LT "TensileLibrary_SS_SS_HA_Bias_SAV_Type_SS" NT "_gfx90a.co", "");
    assert_string_equal(chosen(tree, query).path, older);
    assert_contains(chosen(tree, query).reason, "none of the family SS_SS_HA_Bias_SAV_UA");
    const char *nested = put(tree, LT "gfx90a/" HEAVY "_gfx90a.co", "");
    assert_string_equal(chosen(tree, query).path, nested);
}

static void nothing_stands_in_for_the_heavy_f32_file_of_gfx950(void **state)
{
    Scratch *tree = *state;
    put(tree, LT "TensileLibrary_SS_SS_HA_Bias_SAV_Type_SS" NT "_gfx950.co", "");
    put(tree, LT "TensileLibrary_SS_SS_HA_SAV_UA_Type_SS" NT "_gfx950.co", "");
    assert_contains(refusal(tree, f32), "SS_SS_HA_Bias_SAV_Type_SS");
}

static void a_mixed_type_takes_the_heavy_family_of_its_own_input_and_output(void **state)
{
    Scratch *tree = *state;
    const char *cases[][3] = {
        {"HS", "HH_SH_HA_Bias_SAV_UA", "HH_SH_HA_Bias_GG_SAV_UA"},
        {"F8H", "F8F8_HF8_HA_Bias_SAV_UA", "F8B8_HF8B8_HA_Bias_SAV_UA"},
        {"F8NB", "F8NF8N_BF8N_HA_Bias_SAV_UA", "F8NF8N_BF8N_UA"},
        {"F8S", "F8F8_SF8_HA_Bias_SAB_SCD_SAV_UA", "F8B8_SF8B8_HA_Bias_SAB_SCD_SAV_UA"},
        {"I8I", "I8I8_II8_HA_SAV_UA", "I8I8_II8_UA"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *paths[2];
        for (size_t j = 0; j < COUNT_OF(paths); j++)
            paths[j] =
                put(tree,
                    arena_printf(&tree->arena, LT "TensileLibrary_%s_Type_%s_HPA" NT "_gfx942.co",
                                 cases[i][j + 1], cases[i][0]),
                    "");
        const TensileQuery query = {"hipblaslt", cases[i][0], "NT", "gfx942"};
        assert_string_equal(chosen(tree, query).path, paths[0]);
    }
}

static void rocblas_prefers_a_split_file_to_the_merged_one(void **state)
{
    Scratch *tree = *state;
    TensileQuery query = {"rocblas", "HH", "NT", "gfx90a"};
    put(tree, BLAS "TensileLibrary_Type_HH" NT "_fallback_gfx90a.hsaco", "");
    assert_contains(refusal(tree, query), "_fallback_gfx90a.hsaco");
    const char *names[] = {BLAS "TensileLibrary_gfx90a.co",
                           BLAS "TensileLibrary_Type_HH_HPA" NT "_gfx90a.co",
                           BLAS "TensileLibrary_Type_HH" NT "_gfx90a.co"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = put(tree, names[i], "");
        assert_string_equal(chosen(tree, query).path, path);
    }
    query.type = "HH_HPA";
    assert_string_equal(chosen(tree, query).path, in(tree, names[1]));
    const char *mixed = put(tree, BLAS "TensileLibrary_Type_HH_HPA_Fp16Alt" NT "_gfx90a.co", "");
    query.type = "HH_HPA_FP16ALT";
    assert_string_equal(chosen(tree, query).path, mixed);
}

static void of_debians_versioned_folders_the_newest_is_taken(void **state)
{
    Scratch *tree = *state;
    put(tree, "lib/rocblas/2.9.0/library/TensileLibrary_gfx90a.co", "");
    const char *newest = put(tree, "lib/rocblas/2.47.0/library/TensileLibrary_gfx90a.co", "");
    assert_string_equal(chosen(tree, (TensileQuery){"rocblas", "SS", "NT", "gfx90a"}).path, newest);
}

static void a_variable_names_the_folder_outright(void **state)
{
    Scratch *tree = *state;
    put(tree, LT HEAVY "_gfx950.co", "");
    setenv("HIPBLASLT_TENSILE_LIBPATH", in(tree, "named"), 1);
    assert_contains(refusal(tree, f32), "HIPBLASLT_TENSILE_LIBPATH names");
    put(tree, "named/other", "");
    assert_contains(refusal(tree, f32), "found no hipBLASLt");
    const char *named = put(tree, "named/gfx950/" HEAVY "_gfx950.co", "");
    assert_string_equal(chosen(tree, f32).path, named);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(each_transpose_has_its_layout),
        tree_test(each_more_specific_file_wins_over_the_last),
        tree_test(a_cu_token_must_equal_the_devices_count),
        tree_test(only_the_listed_chips_fall_back_and_any_exact_match_comes_first),
        tree_test(the_flat_folder_and_the_targets_are_never_merged),
        tree_test(an_unknown_token_warns_and_is_an_error_when_alone),
        tree_test(a_failure_lists_the_folders_and_the_near_misses),
        tree_test(other_types_take_the_heavy_family_or_else_their_only_one),
        tree_test(a_heavy_family_without_user_arguments_serves_only_where_there_is_no_other),
        tree_test(nothing_stands_in_for_the_heavy_f32_file_of_gfx950),
        tree_test(a_mixed_type_takes_the_heavy_family_of_its_own_input_and_output),
        tree_test(rocblas_prefers_a_split_file_to_the_merged_one),
        tree_test(of_debians_versioned_folders_the_newest_is_taken),
        tree_test(a_variable_names_the_folder_outright),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
