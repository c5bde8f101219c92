#include "support/unit.h"

#include "check/elements.h"
#include "check/gemm/assertions.h"
#include "check/gemm/code.h"
#include "check/gemm/conventions.h"
#include "check/gemm/problem.h"

#include <math.h>
#include <string.h>

static GemmKernel kernel_of(Arena *arena, const char *middle)
{
    GemmKernel kernel;
    const char *const name = arena_printf(arena, "Cijk_Ailk_Bjlk_%s_MT64x32x8_WG16_4_1", middle);
    assert_null(gemm_kernel_read(arena, name, "gfx90a", &kernel));
    return kernel;
}

typedef struct {
    GemmCheck gemm;
    GemmForm form;
    GemmProblem problem;
} Case;

static double element_of(const Case *of, Tensor tensor, uint32_t batch, uint32_t row,
                         uint32_t column, uint32_t part)
{
    const Layout layout = gemm_layout(&of->gemm, &of->form, tensor);
    const size_t index = layout.offset + (size_t)batch * layout.batch_stride +
                         (size_t)column * layout.column_stride + row;
    const size_t size = layout.type->size;
    double value = 0;
    elements_add(
        layout.type,
        (Bytes){of->problem.tensors[tensor] + (index * layout.packing + part) * size, size},
        &value);
    return value;
}

static double scale_of(const Case *of, Tensor tensor, uint32_t index)
{
    if (!of->problem.tensors[tensor])
        return 1;
    const double scale = element_of(of, tensor, 0, index, 0, 0);
    assert_true(scale != 0 && scale != 1);
    return scale;
}

static double nearest_of(const ElementType *type, double value)
{
    if (!type->small || value == 0)
        return value;
    const int last_place = ilogb(value) + 1 - (int)type->precision;
    return ldexp(nearbyint(ldexp(value, -last_place)), last_place);
}

/* Whether the element is one that ReLU hides. */
static bool assert_element(const Case *of, uint32_t batch, uint32_t i, uint32_t j)
{
    const GemmForm *const form = &of->form;
    const uint32_t vectors = form->factor_scales == SCALES_VECTORS;
    const double scale = scale_of(of, TENSOR_SCALE, i) * scale_of(of, TENSOR_SCALE_A, vectors * i) *
                         scale_of(of, TENSOR_SCALE_B, vectors * j);
    const double bias = form->bias ? element_of(of, TENSOR_BIAS, 0, i, 0, 0) : 0;
    const double c = scale_of(of, TENSOR_SCALE_C, 0) * element_of(of, TENSOR_C, batch, i, j, 0);
    double sums[2] = {0}; /* of the negative terms, and of the positive ones */
    sums[GEMM_BETA * c > 0] += GEMM_BETA * c;
    sums[bias > 0] += bias;
    for (uint32_t l = 0; l < of->gemm.k; l++) {
        const uint32_t depth = l / form->packing;
        const uint32_t part = l % form->packing;
        const double a = of->gemm.transpose[0] == 'T'
                             ? element_of(of, TENSOR_A, batch, depth, i, part)
                             : element_of(of, TENSOR_A, batch, i, depth, part);
        const double b = of->gemm.transpose[1] == 'T'
                             ? element_of(of, TENSOR_B, batch, j, depth, part)
                             : element_of(of, TENSOR_B, batch, depth, j, part);
        assert_true(a * b != 0);
        sums[scale * a * b > 0] += GEMM_ALPHA * scale * a * b;
    }
    const double e = sums[0] + sums[1];
    const double exact = ldexp(1, form->compute->precision ? (int)form->compute->precision : 30);
    const double d = scale_of(of, TENSOR_SCALE_D, 0) * (form->rectified ? fmax(e, 0) : e);
    assert_true(element_of(of, TENSOR_D, batch, i, j, 0) == nearest_of(form->d, d));
    assert_true((e != 0 || form->d->small) && c != 0 && -sums[0] <= exact && sums[1] <= exact);
    assert_true(bias != 0 || !form->bias);
    return form->rectified && e < 0;
}

static void assert_is_the_plain_product(GemmCheck gemm, GemmForm form)
{
    Case of = {gemm, form};
    assert_ok(gemm_within_limits(&gemm, &error));
    assert_ok(gemm_problem_make(&of.problem, &gemm, &form, &error));
    size_t hidden = 0;
    for (uint32_t batch = 0; batch < gemm.batch; batch++)
        for (uint32_t i = 0; i < gemm.m; i++)
            for (uint32_t j = 0; j < gemm.n; j++)
                hidden += assert_element(&of, batch, i, j);
    if (form.rectified)
        assert_true(hidden > 0 && hidden < gemm.batch * gemm.m * gemm.n / 4);
    GemmProblem_cleanup(&of.problem);
}

static void the_answer_is_the_plain_product_in_every_type_and_layout(void **state)
{
    AUTO(Arena) arena = {0};
    const char *const transposes[] = {"NN", "NT", "TN", "TT"};
    const char *const types[] = {"SB",     "D_B",    "HB",    "HHS_BH",
                                 "BBS_BH", "BSS_BH", "I8_BH", "4xi8II_BH_GB"};
    for (size_t i = 0; i < COUNT_OF(transposes) * COUNT_OF(types); i++) {
        GemmForm form = kernel_of(&arena, types[i / COUNT_OF(transposes)]).form;
        const char *const transpose = transposes[i % COUNT_OF(transposes)];
        assert_is_the_plain_product((GemmCheck){transpose, 1, 1, form.packing, 1}, form);
        form.padded = true;
        assert_is_the_plain_product((GemmCheck){transpose, 35, 9, 41 * form.packing, 2}, form);
        form.scaled = form.rectified = true;
        form.bias = form.compute;
        assert_is_the_plain_product((GemmCheck){transpose, 35, 9, 300, 2}, form);
    }
}

static void the_answer_in_fp8_has_every_scale_and_is_rounded_once(void **state)
{
    AUTO(Arena) arena = {0};
    const char *const types[] = {"F8SS", "B8F8HS", "F8B8BS", "F8NF8NS", "B8B8S", "HF8_F8HS"};
    for (size_t i = 0; i < 2 * COUNT_OF(types); i++) {
        GemmForm form = kernel_of(&arena, types[i / 2]).form;
        form.factor_scales = i % 2 ? SCALES_VECTORS : SCALES_SINGLE;
        form.scales_c_and_d = form.scaled = form.padded = true;
        form.rectified = i % 2;
        form.bias = form.compute;
        assert_is_the_plain_product((GemmCheck){"TN", 35, 19, 300, 2}, form);
    }
}

static void fp8_is_fnuz_on_gfx942_whatever_its_name(void **state)
{
    AUTO(Arena) arena = {0};
    static const char *const cases[][3] = {
        {"gfx1201", "B8F8F8S", "e5m2 e4m3 e4m3"},  {"gfx1201", "B8F8", "e5m2 e4m3 bf16"},
        {"gfx950", "F8B8S", "e4m3 e4m3 e5m2"},     {"gfx942", "F8B8NHS", "e4m3fnuz e5m2fnuz f16"},
        {"gfx942", "F8H_HHS", "e4m3fnuz f16 f16"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        GemmKernel kernel;
        const char *const name = arena_printf(&arena, "Cijk_Alik_Bljk_%s_BH_MT8x8x8", cases[i][1]);
        assert_null(gemm_kernel_read(&arena, name, cases[i][0], &kernel));
        assert_string_equal(arena_printf(&arena, "%s %s %s", kernel.form.a->name,
                                         kernel.form.b->name, kernel.form.d->name),
                            cases[i][2]);
    }
}

static void the_deepest_sums_are_exact_in_any_order(void **state)
{
    AUTO(Arena) arena = {0};
    const GemmForm half = kernel_of(&arena, "HB").form;
    assert_is_the_plain_product((GemmCheck){"NT", 9, 9, gemm_depth_limit(&half), 1}, half);
    assert_is_the_plain_product((GemmCheck){"NT", 1, 1, 1 << 20, 1},
                                kernel_of(&arena, "BBS_BH_SAV").form);
    assert_is_the_plain_product((GemmCheck){"NT", 1, 1, 1 << 20, 1}, kernel_of(&arena, "SB").form);
}

static void integers_are_stored_as_the_formats_spell_them(void **state)
{
    static const struct {
        const char *type;
        int32_t value;
        uint64_t bits;
    } cases[] = {{"f16", -3, 0xC200},     {"f16", 2047, 0x67FF}, {"bf16", 255, 0x437F},
                 {"f32", -3, 0xC0400000}, {"f32", 0, 0},         {"f64", 1, 0x3FF0000000000000},
                 {"i32", -2, 0xFFFFFFFE}, {"i8", -127, 0x81}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t bits = 0;
        element_store(element_type_named(cases[i].type), cases[i].value, (uint8_t *)&bits);
        assert_int_equal(bits, cases[i].bits);
    }
}

static void a_name_gives_the_types_in_each_spelling(void **state)
{
    AUTO(Arena) arena = {0};
    static const char *const cases[][3] = {
        {"SB", "f32 f32 f32 f32", "SS"},
        {"SB_GB", "f32 f32 f32 f32", "SS"},
        {"S_B_Bias_HA_S_SAV_UserArgs", "f32 f32 f32 f32", "SS"},
        {"HB", "f16 f16 f16 f16", "HH"},
        {"HHS_BHRZ", "f16 f16 f32 f16", "HH_HPA"},
        {"HSS_BH_Bias_HAS_SAV", "f16 f32 f32 f32", "HS"},
        {"HH_BHS_BH_Bias_SH_HA_S", "f16 f16 f32 f16", "HH"},
        {"BBS_BH_BiasS_AS", "bf16 bf16 f32 f32", "BB"},
        {"I8_BH_UserArgs", "i8 i8 i32 i32", "I8I8"},
        {"4xi8II_BH", "i8 i32 i32 i32", "4XI8I"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const GemmKernel kernel = kernel_of(&arena, cases[i][0]);
        assert_string_equal(arena_printf(&arena, "%s %s %s %s", kernel.form.a->name,
                                         kernel.form.d->name, kernel.form.compute->name,
                                         kernel.bias_type->name),
                            cases[i][1]);
        assert_true(gemm_kernel_has_type(kernel.name, cases[i][2]));
        assert_false(gemm_kernel_has_type(kernel.name, "DD"));
    }
}

static void a_divisors_multiplier_and_shift_divide_by_it(void **state)
{
    for (uint32_t divisor = 1; divisor < 1 << 21; divisor += 1 + divisor / 64) {
        AUTO(Arena) arena = {0};
        Binding binding = {.scratch = &arena};
        uint32_t multiplier = 0;
        uint32_t shift = 0;
        bind_divisor(&binding, "m", "s", divisor);
        memcpy(&multiplier, ((BoundValue *)map_get(&binding.values, "m"))->bytes,
               sizeof multiplier);
        memcpy(&shift, ((BoundValue *)map_get(&binding.values, "s"))->bytes, sizeof shift);
        const uint64_t last = UINT32_MAX / divisor * divisor;
        const uint64_t dividends[] = {0, divisor - 1, divisor, last - 1, last, UINT32_MAX};
        for (size_t i = 0; i < COUNT_OF(dividends); i++) {
            const uint64_t high = (dividends[i] * multiplier >> 32) + (shift >> 31) * dividends[i];
            assert_int_equal(high >> (shift & 63), dividends[i] / divisor);
        }
    }
}

static void a_gfx12_kernel_gets_axes_only_if_it_fetches_its_id_after_an_exit(void **state)
{
    const uint32_t s_endpgm = 0xbfb00000, s_mov_s2_ttmp9 = 0xbe820075;
    const uint32_t codes[][2] = {
        {s_endpgm, s_mov_s2_ttmp9}, {s_mov_s2_ttmp9, s_endpgm}, {s_endpgm}};
    const char *const grids[] = {"2 3 5", "30 1 1", "30 1 1"};
    AUTO(Arena) arena = {0};
    const GemmCheck gemm = {"NT", 70, 70, 8, 5};
    const KernelMetadata metadata = {0};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        GemmKernel kernel = kernel_of(&arena, "SB");
        gemm_kernel_read_code(&kernel, (Bytes){(const uint8_t *)codes[i], sizeof codes[i]});
        Binding binding = binding_new(&arena, &arena, &gemm, &kernel, &metadata);
        tensilelite_convention.bind(&binding);
        const uint32_t *const grid = binding.step.grid;
        assert_string_equal(arena_printf(&arena, "%u %u %u", grid[0], grid[1], grid[2]), grids[i]);
    }
}

static const GemmCheck sample = {.transpose = "NT", .m = 70, .n = 6, .k = 45, .batch = 1};

static const char *misfit(Arena *arena, const char *tokens)
{
    GemmKernel kernel;
    const char *const name =
        arena_printf(arena, "Cijk_Ailk_Bjlk_SB_MT64x32x8_%s_WG16_4_1_WGM8", tokens);
    const char *why = gemm_kernel_read(arena, name, "gfx90a", &kernel);
    why = why ? why : assertions_breach(arena, &kernel, &sample);
    return why ? why : "fits";
}

static void a_name_gives_the_tile_the_workgroup_and_the_splits(void **state)
{
    AUTO(Arena) arena = {0};
    const char name[] =
        "Cijk_Ailk_Bjlk_BBS_BH_MT64x192x16_1LDSB0_ASE_ASGT_ASAE01_GSU5_GSUAMB_WG8_8_4_WGM15";
    GemmKernel kernel;
    assert_true(gemm_kernel_has_layout(name, &sample));
    assert_false(gemm_kernel_has_layout(name, &(GemmCheck){.transpose = "NN"}));
    assert_false(gemm_kernel_has_layout("Cijk_Ailk_", &sample));
    assert_null(gemm_kernel_read(&arena, name, "gfx90a", &kernel));
    assert_string_equal(arena_printf(&arena, "%ux%ux%u %u %u %s", kernel.tile[0], kernel.tile[1],
                                     kernel.depth, kernel.work_items, kernel.splits,
                                     kernel.form.d->name),
                        "64x192x16 256 5 f32");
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
        {"GLVWA8_GLVWB2_GRVW8", "fits"},
        {"GRVWA1_GRVWB8", "n to be at least 8 (GRVWB8)"},
        {"AFC1_AFEM2_AFEM1", "fits"},
        {"AFEM8_AFEM1", "m to be a multiple of 8"},
        {"AFEM1_AFEM4", "n to be a multiple of 4"},
        {"GSU2", "how it splits its sums (GSU2)"},
        {"ABV1", "one value of beta"},
        {"ABV1_ACED1", "fits"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(misfit(&arena, cases[i][0]), cases[i][1]);

    GemmKernel flat = kernel_of(&arena, "DB_GB");
    flat.name = "Cijk_Ailk_Bjlk_DB_GB_MT64x32x8_BL0_BS0";
    assert_contains(assertions_breach(&arena, &flat, &sample),
                    "k to be a multiple of 8 (GB with BL0)");
}

static void a_name_of_another_operation_or_with_no_launch_is_refused(void **state)
{
    AUTO(Arena) arena = {0};
    static const char *const names[] = {
        "Cijk_Ailk_Bjlk_",
        "Cijk_Ailk_Bjlk_DB_GB_MT8x8x8_GSU55_GSUAMB_WG8_8_1_WGM1",
        "Cijk_Ailk_Bjlk_ZB_MT8x8x8_WG8_8_1_WGM1",
        "Cijk_Ailk_Bjlk_F4HS_BH_MT8x8x8_WG8_8_1",
        "Cijk_Ailk_Bjlk_HHS_BH_Bias_D_GradH_HA_S_MT8x8x8_WG8_8_1",
        "Cijk_Ailk_Bjlk_HHS_STA_BH_MT8x8x8_WG8_8_1",
        "Cijk_Ailk_Bjlk_SB_MT0x8x8_WG8_8_1_WGM1",
        "Cijk_Ailk_Bjlk_SB_MT99999999999999999999x8x8_WG8_8_1_WGM1",
        "Cijk_Ailk_Bjlk_SB_MT8x8x8_WG8_8_WGM1",
        "Cijk_Ailk_Bjlk_SB_MT8x8x8_WG64_64_64_WGM1",
        "Cijk_Ailk_Bjlk_SB_MT8x8x8_WG8_8_1_WGMn8",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        GemmKernel kernel;
        assert_non_null(gemm_kernel_read(&arena, names[i], "gfx90a", &kernel));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_answer_is_the_plain_product_in_every_type_and_layout),
        cmocka_unit_test(the_answer_in_fp8_has_every_scale_and_is_rounded_once),
        cmocka_unit_test(fp8_is_fnuz_on_gfx942_whatever_its_name),
        cmocka_unit_test(integers_are_stored_as_the_formats_spell_them),
        cmocka_unit_test(a_name_gives_the_types_in_each_spelling),
        cmocka_unit_test(a_divisors_multiplier_and_shift_divide_by_it),
        cmocka_unit_test(a_gfx12_kernel_gets_axes_only_if_it_fetches_its_id_after_an_exit),
        cmocka_unit_test(the_deepest_sums_are_exact_in_any_order),
        cmocka_unit_test(a_name_gives_the_tile_the_workgroup_and_the_splits),
        cmocka_unit_test(every_assertion_in_a_name_restricts_the_sizes),
        cmocka_unit_test(a_name_of_another_operation_or_with_no_launch_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
