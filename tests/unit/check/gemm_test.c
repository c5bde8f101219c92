#include "support/unit.h"

#include "check/gemm_problem.h"
#include "check/tensile_name.h"

#include <math.h>

static double element_of(const GemmProblem *problem, Matrix matrix, size_t rows, size_t row,
                         size_t column)
{
    return problem->matrices[matrix][column * rows + row];
}

static void assert_is_the_plain_product(GemmCheck gemm)
{
    AUTO(GemmProblem) problem = {0};
    assert_ok(gemm_within_limits(&gemm, &error));
    assert_ok(gemm_problem_make(&problem, &gemm, &error));
    for (size_t i = 0; i < gemm.m; i++) {
        for (size_t j = 0; j < gemm.n; j++) {
            const double c = element_of(&problem, MATRIX_C, gemm.m, i, j);
            double sum = GEMM_BETA * c;
            double most = fabs(sum);
            for (size_t l = 0; l < gemm.k; l++) {
                const double a = gemm.transpose[0] == 'T'
                                     ? element_of(&problem, MATRIX_A, gemm.k, l, i)
                                     : element_of(&problem, MATRIX_A, gemm.m, i, l);
                const double b = gemm.transpose[1] == 'T'
                                     ? element_of(&problem, MATRIX_B, gemm.n, j, l)
                                     : element_of(&problem, MATRIX_B, gemm.k, l, j);
                sum += GEMM_ALPHA * a * b;
                most += fabs(GEMM_ALPHA * a * b);
            }
            assert_true(sum == element_of(&problem, MATRIX_D, gemm.m, i, j));
            assert_true(sum != 0 && c != 0 && most <= 0x1p24);
        }
    }
}

static void the_reference_is_the_plain_product_in_every_layout(void **state)
{
    const char *const transposes[] = {"NN", "NT", "TN", "TT"};
    for (size_t i = 0; i < COUNT_OF(transposes); i++) {
        assert_is_the_plain_product(
            (GemmCheck){.transpose = transposes[i], .m = 67, .n = 35, .k = 41});
        assert_is_the_plain_product(
            (GemmCheck){.transpose = transposes[i], .m = 1, .n = 1, .k = 1});
    }
}

static void the_deepest_sums_are_exact_in_any_order(void **state)
{
    assert_is_the_plain_product(
        (GemmCheck){.transpose = "NT", .m = 1, .n = 1, .k = GEMM_DEPTH_LIMIT});
    const GemmCheck deeper = {.transpose = "NT", .m = 1, .n = 1, .k = GEMM_DEPTH_LIMIT + 1};
    assert_fails(gemm_within_limits(&deeper, &error), STATUS_UNABLE, "exact only up to");
}

static const GemmCheck sample = {.transpose = "NT", .m = 70, .n = 6, .k = 45};

static const char *misfit(Arena *arena, const char *tokens)
{
    Tiling tiling;
    const char *why = NULL;
    const char *const name =
        arena_printf(arena, "Cijk_Ailk_Bjlk_SB_MT64x32x8_%s_WG16_4_1_WGM8", tokens);
    return tensile_name_fit(arena, name, &sample, &tiling, &why) == TENSILE_FITS ? "fits" : why;
}

static void a_name_gives_the_tile_the_workgroup_and_the_mapping(void **state)
{
    AUTO(Arena) arena = {0};
    const char name[] =
        "Cijk_Ailk_Bjlk_SB_MT64x192x16_1LDSB0_ASE_ASGT_ASAE01_GSU1_GSUASB_WG8_8_4_WGM15";
    Tiling tiling;
    const char *why = NULL;
    assert_true(tensile_name_has_layout(name, &sample));
    assert_false(tensile_name_has_layout(name, &(GemmCheck){.transpose = "NN"}));
    assert_false(tensile_name_has_layout("Cijk_Ailk_", &sample));
    assert_int_equal(tensile_name_fit(&arena, name, &sample, &tiling, &why), TENSILE_FITS);
    assert_memory_equal(&tiling, (&(Tiling){{64, 192}, 256, 15}), sizeof tiling);
}

static void every_assertion_in_a_name_restricts_the_sizes(void **state)
{
    AUTO(Arena) arena = {0};
    static const char *const cases[][2] = {
        {"AF0EM2_AF1EM2_ASEM1_GRVW4", "fits"},
        {"AF0EM4", "m to be a multiple of 4 (AF0EM4)"},
        {"AF1EM4", "n to be a multiple of 4"},
        {"ASEM2", "k to be a multiple of 2"},
        {"ASM010_315_ASE21_ASGT344_ASLT17", "fits"},
        {"ASM010_316", "k to be a multiple of 16 (ASM316)"},
        {"ASE164", "n to be equal to 64"},
        {"ASGT345", "k to be above 45"},
        {"ASLT070", "m to be below 70"},
        {"ASAE01_170", "fits"},
        {"ASBE01_170", "leading dimension to be equal to 70"},
        {"GRVW8", "n to be at least 8"},
        {"GSU2", "several launches (GSU2)"},
        {"ABV1", "one value of beta"},
        {"ACED1", "C and D"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(misfit(&arena, cases[i][0]), cases[i][1]);
}

static void a_name_that_leaves_the_launch_open_does_not_fit(void **state)
{
    AUTO(Arena) arena = {0};
    static const char *const names[] = {
        "Cijk_Ailk_Bjlk_",
        "Cijk_Ailk_Bjlk_SB_GB_MT8x8x8_WG8_8_1_WGM1",
        "Cijk_Ailk_Bjlk_SB_MT0x8x8_WG8_8_1_WGM1",
        "Cijk_Ailk_Bjlk_SB_MT99999999999999999999x8x8_WG8_8_1_WGM1",
        "Cijk_Ailk_Bjlk_SB_MT8x8x8_WG8_8_WGM1",
        "Cijk_Ailk_Bjlk_SB_MT8x8x8_WG64_64_64_WGM1",
        "Cijk_Ailk_Bjlk_SB_MT8x8x8_WG8_8_1_WGMn8",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Tiling tiling;
        const char *why = NULL;
        assert_int_not_equal(tensile_name_fit(&arena, names[i], &sample, &tiling, &why),
                             TENSILE_FITS);
        assert_non_null(why);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_is_the_plain_product_in_every_layout),
        cmocka_unit_test(the_deepest_sums_are_exact_in_any_order),
        cmocka_unit_test(a_name_gives_the_tile_the_workgroup_and_the_mapping),
        cmocka_unit_test(every_assertion_in_a_name_restricts_the_sizes),
        cmocka_unit_test(a_name_that_leaves_the_launch_open_does_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
