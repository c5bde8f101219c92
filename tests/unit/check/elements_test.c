#include "support/unit.h"

#include "check/elements.h"

#include <math.h>

static const ElementType i8 = {"i8", ELEMENT_SIGNED, 1, 0};
static const ElementType u16 = {"u16", ELEMENT_UNSIGNED, 2, 0};
static const ElementType i64 = {"i64", ELEMENT_SIGNED, 8, 0};
static const ElementType f16 = {"f16", ELEMENT_FLOAT, 2, 11};
static const ElementType bf16 = {"bf16", ELEMENT_FLOAT, 2, 8};
static const ElementType f32 = {"f32", ELEMENT_FLOAT, 4, 24};
static const ElementType f64 = {"f64", ELEMENT_FLOAT, 8, 53};

#define BYTES_OF(array) ((Bytes){(const uint8_t *)(array), sizeof(array)})

static void splitmix64_gives_the_published_sequence(void **state)
{
    uint64_t seed = 0;
    assert_int_equal(splitmix64(&seed), 0xE220A8397B1DCDAF);
    assert_int_equal(splitmix64(&seed), 0x6E789E6AA1B965F4);
    assert_int_equal(splitmix64(&seed), 0x06C45D188009454F);
}

static void random_elements_follow_the_formula_of_their_type(void **state)
{
    enum { COUNT = 5000, SEED = 42 };
    static float singles[COUNT];
    static double doubles[COUNT];
    static uint16_t shorts[COUNT], halves[COUNT], brains[COUNT];
    elements_draw(&f32, &(uint64_t){SEED}, (uint8_t *)singles, COUNT);
    elements_draw(&f64, &(uint64_t){SEED}, (uint8_t *)doubles, COUNT);
    elements_draw(&u16, &(uint64_t){SEED}, (uint8_t *)shorts, COUNT);
    elements_draw(&f16, &(uint64_t){SEED}, (uint8_t *)halves, COUNT);
    elements_draw(&bf16, &(uint64_t){SEED}, (uint8_t *)brains, COUNT);

    uint64_t seed = SEED;
    for (size_t i = 0; i < COUNT; i++) {
        const uint64_t draw = splitmix64(&seed);
        assert_true(singles[i] == (float)(draw >> 40) * 0x1p-24f);
        assert_true(doubles[i] == (double)(draw >> 11) * 0x1p-53);
        assert_int_equal(shorts[i], draw & 0xFFFF);
        const double half =
            halves[i] ? ldexp(1024 + (halves[i] & 1023), (halves[i] >> 10) - 25) : 0;
        assert_true(half == (double)(draw >> 53) * 0x1p-11);
        const float brain = (float)(draw >> 56) * 0x1p-8f;
        assert_memory_equal(&brains[i], (const char *)&brain + 2, 2);
    }
}

static void random_small_floats_follow_the_same_formula(void **state)
{
    static const struct {
        const char *name;
        int precision;
        int bias;
    } cases[] = {{"e4m3", 4, 7}, {"e5m2", 3, 15}, {"e4m3fnuz", 4, 8}, {"e5m2fnuz", 3, 16}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const int precision = cases[i].precision;
        const int hidden = 1 << (precision - 1);
        uint8_t codes[200];
        elements_draw(element_type_named(cases[i].name), &(uint64_t){7}, codes, sizeof codes);
        uint64_t seed = 7;
        for (size_t j = 0; j < sizeof codes; j++) {
            const int exponent = codes[j] / hidden - cases[i].bias;
            const double value =
                codes[j] ? ldexp(1 + (double)(codes[j] % hidden) / hidden, exponent) : 0;
            assert_true(value ==
                        ldexp((double)(splitmix64(&seed) >> (64 - precision)), -precision));
        }
    }
}

static void a_number_passes_within_either_tolerance(void **state)
{
    assert_false(numbers_agree(101, 100, (Tolerance){0}));
    assert_true(numbers_agree(101, 100, (Tolerance){.absolute = 1}));
    assert_true(numbers_agree(-101, -100, (Tolerance){.relative = 0.0101}));
    assert_false(numbers_agree(101, 100, (Tolerance){0.6, 0.006}));
    assert_false(numbers_agree(1e-30, 0, (Tolerance){.relative = 1000}));
    assert_true(numbers_agree(-0.0, 0.0, (Tolerance){0}));
}

static void nan_and_infinity_match_only_themselves(void **state)
{
    const Tolerance wide = {1e300, 1e300};
    assert_true(numbers_agree(NAN, -NAN, (Tolerance){0}));
    assert_false(numbers_agree(NAN, 1, wide));
    assert_false(numbers_agree(1, NAN, wide));
    assert_true(numbers_agree(INFINITY, INFINITY, (Tolerance){0}));
    assert_false(numbers_agree(1, INFINITY, wide));
    assert_false(numbers_agree(-INFINITY, INFINITY, wide));
}

static void a_difference_gives_the_count_the_first_and_the_worst(void **state)
{
    AUTO(Arena) arena = {0};
    const float actual[] = {1, 2.25f, 3.5f, NAN, 100, 6};
    const float expected[] = {1, 2, 3, 4, 5, 6};
    const ElementComparison matrix = {&f32, {.absolute = 0.25}, .rows = 3};
    assert_string_equal(elements_difference(&arena, BYTES_OF(actual), BYTES_OF(expected), matrix),
                        "3 of 6 f32 elements differ\n"
                        "first: row 2, column 0 is 3.5, expected 3\n"
                        "worst: row 0, column 1 is nan, expected 4");
}

static const char *difference_as(Arena *arena, const ElementType *type, Bytes a, Bytes b)
{
    return elements_difference(arena, a, b, (ElementComparison){.type = type});
}

static void every_type_is_read_exactly(void **state)
{
    AUTO(Arena) arena = {0};
    const int64_t wide[2][1] = {{INT64_MIN}, {INT64_MIN + 1}};
    assert_contains(difference_as(&arena, &i64, BYTES_OF(wide[0]), BYTES_OF(wide[1])),
                    "is -9223372036854775808, expected -9223372036854775807");
    const int8_t narrow[2][1] = {{-128}, {127}};
    assert_contains(difference_as(&arena, &i8, BYTES_OF(narrow[0]), BYTES_OF(narrow[1])),
                    "is -128, expected 127");
    const uint16_t bits[2][1] = {{0x0001}, {0xFC00}};
    assert_contains(difference_as(&arena, &f16, BYTES_OF(bits[0]), BYTES_OF(bits[1])),
                    "is 5.9605e-08, expected -inf");
    const uint8_t small[2][1] = {{0x7E}, {0x80}};
    assert_contains(
        difference_as(&arena, element_type_named("e4m3"), BYTES_OF(small[0]), BYTES_OF(small[1])),
        "is 448, expected -0");
    assert_contains(difference_as(&arena, element_type_named("e5m2fnuz"), BYTES_OF(small[0]),
                                  BYTES_OF(small[1])),
                    "is 49152, expected nan");
    const double near[2][1] = {{0x1p-1074}, {1 + 0x1p-52}};
    assert_contains(difference_as(&arena, &f64, BYTES_OF(near[0]), BYTES_OF(near[1])),
                    "is 4.9406564584124654e-324, expected 1.0000000000000002");
}

static void sizes_that_do_not_fit_are_a_difference(void **state)
{
    AUTO(Arena) arena = {0};
    const Bytes six = bytes_of_string("123456");
    assert_contains(difference_as(&arena, &u16, six, bytes_of_string("1234")), "6 bytes, and 4");
    assert_contains(difference_as(&arena, &f32, six, six), "no whole number of f32");
    assert_null(difference_as(&arena, &u16, six, six));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splitmix64_gives_the_published_sequence),
        cmocka_unit_test(random_elements_follow_the_formula_of_their_type),
        cmocka_unit_test(random_small_floats_follow_the_same_formula),
        cmocka_unit_test(a_number_passes_within_either_tolerance),
        cmocka_unit_test(nan_and_infinity_match_only_themselves),
        cmocka_unit_test(a_difference_gives_the_count_the_first_and_the_worst),
        cmocka_unit_test(every_type_is_read_exactly),
        cmocka_unit_test(sizes_that_do_not_fit_are_a_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
