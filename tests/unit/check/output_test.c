#include "support/unit.h"

#include "check/output.h"

static const char *exactly(Arena *arena, const char *actual, const char *expected)
{
    return output_difference(arena, bytes_of_string(actual), bytes_of_string(expected));
}

static const char *within(Arena *arena, const char *actual, const char *file, Tolerance tolerance)
{
    ReferenceOutput reference;
    assert_true(reference_output_parse(arena, bytes_of_string(file), &reference));
    return reference_output_difference(arena, bytes_of_string(actual), &reference, tolerance);
}

static void an_expected_file_may_be_saved_with_crlf_and_a_byte_order_mark(void **state)
{
    AUTO(Arena) arena = {0};
    assert_null(exactly(&arena, "a\nb\n",
                        "\xEF\xBB\xBF"
                        "a\r\nb\r\n"));
    assert_null(exactly(&arena, "a\r\n", "a\r\n"));
    assert_non_null(exactly(&arena, "a\r\n", "a\n"));
    assert_null(within(&arena, "1.5\n",
                       "\xEF\xBB\xBF"
                       "1.5\r\nexit 0\r\n\r\n",
                       (Tolerance){0}));
    assert_contains(exactly(&arena, "a\n",
                            "\xFF\xFE"
                            "a"),
                    "UTF-16");
}

static void a_difference_shows_its_line_on_both_sides(void **state)
{
    AUTO(Arena) arena = {0};
    assert_string_equal(exactly(&arena, "a\nMemory\n", "a\nResult\n"),
                        "at line 2\nexpected \"Result\"\n   found \"Memory\"");
    assert_contains(exactly(&arena, "a\n", "a\nb\n"), "found nothing more");
    assert_contains(exactly(&arena, "a\n", "a"), "expected \"a\" with no line end");
    assert_contains(exactly(&arena, "", "a\n"), "found nothing more");
}

static void a_reference_ends_in_its_exit_line(void **state)
{
    AUTO(Arena) arena = {0};
    ReferenceOutput reference;
    assert_true(reference_output_parse(&arena, bytes_of_string("exit 1\nno line endexit 134\n"),
                                       &reference));
    assert_int_equal(reference.exit_code, 134);
    assert_string_equal(reference.out.data, "exit 1\nno line end");
    const char *const others[] = {"",           "0",           "exit \n", "exit 0\nmore\n",
                                  "exit 0.5\n", "exit 99999\n"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(reference_output_parse(&arena, bytes_of_string(others[i]), &reference));
}

static void numbers_pass_within_a_tolerance_however_they_are_written(void **state)
{
    AUTO(Arena) arena = {0};
    const Tolerance small = {.absolute = 0.01};
    assert_null(within(&arena, "x=  9.999, t=1.001ms\n", "x= 10.000, t=1ms\nexit 0\n", small));
    assert_null(within(&arena, "-0.001 1e2 -nan\n", "0.001 100.0 nan\nexit 0\n", small));
    assert_null(within(&arena, "1.0\n", "1\nexit 0\n", (Tolerance){0}));
    assert_contains(within(&arena, "1\n1.02\n", "1\n1\nexit 0\n", small),
                    "line 2: a number is off by 0.02");
    assert_non_null(within(&arena, "nan\n", "1\nexit 0\n", (Tolerance){1e9, 1e9}));
}

static void no_tolerance_covers_words_or_missing_text(void **state)
{
    AUTO(Arena) arena = {0};
    const Tolerance wide = {1e9, 1e9};
    assert_non_null(within(&arena, "gfx942\n", "gfx950\nexit 0\n", wide));
    assert_non_null(within(&arena, "info\n", "infinityo\nexit 0\n", wide));
    assert_non_null(within(&arena, "1 2\n", "1\nexit 0\n", wide));
    assert_non_null(within(&arena, "1\n", "1\n2\nexit 0\n", wide));
    assert_non_null(within(&arena, "1\n2\n", "1 2\nexit 0\n", wide));
    assert_non_null(within(&arena, "", "1\nexit 0\n", wide));
}

static void long_numbers_are_told_apart_without_a_tolerance(void **state)
{
    AUTO(Arena) arena = {0};
    const Tolerance none = {0};
    assert_non_null(within(&arena, "18446744073709551615", "18446744073709551614exit 0", none));
    assert_non_null(within(&arena, "123456789012345678901234567890",
                           "123456789012345678901234567891exit 0", none));
    assert_non_null(
        within(&arena, "0x112233445566778899aa\n", "0x112233445566778899ab\nexit 0", none));
    assert_non_null(within(&arena, "sum 1e99999 \n", "sum 2e99999 \nexit 0", none));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_expected_file_may_be_saved_with_crlf_and_a_byte_order_mark),
        cmocka_unit_test(a_difference_shows_its_line_on_both_sides),
        cmocka_unit_test(a_reference_ends_in_its_exit_line),
        cmocka_unit_test(numbers_pass_within_a_tolerance_however_they_are_written),
        cmocka_unit_test(no_tolerance_covers_words_or_missing_text),
        cmocka_unit_test(long_numbers_are_told_apart_without_a_tolerance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
