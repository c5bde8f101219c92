#include "support/unit.h"

#include "manifest/element_type.h"

#include <math.h>
#include <stdio.h>

static uint64_t parsed(const char *type, const char *text)
{
    uint64_t bits = 0;
    return element_parse(element_type_named(type), text, &bits) ? bits : UINT64_MAX;
}

static double f16_value(unsigned bits)
{
    return bits < 1024 ? ldexp(bits, -24) : ldexp(1024 + bits % 1024, (int)bits / 1024 - 25);
}

static double bf16_value(unsigned bits)
{
    return bits < 128 ? ldexp(bits, -133) : ldexp(128 + bits % 128, (int)bits / 128 - 134);
}

/* A tie is written out in full. One more digit, far beyond a double's, must break it. */
static void assert_ties_round(const char *type, double (*value)(unsigned), unsigned infinity)
{
    for (unsigned below = infinity - 1; below < infinity; below -= below < 200 ? 1 : 61) {
        const uint64_t above = below + 1 < infinity ? below + 1 : UINT64_MAX;
        char text[256];
        const int length =
            snprintf(text, sizeof text, "%.150f", (value(below) + value(below + 1)) / 2);
        assert_int_equal(parsed(type, text), below % 2 == 0 ? below : above);

        text[length - 1] = '1';
        assert_int_equal(parsed(type, text), above);

        text[length - 1] = '0';
        char *digit = &text[length - 1];
        for (; *digit == '0' || *digit == '.'; digit--)
            *digit = *digit == '.' ? '.' : '9';
        --*digit;
        assert_int_equal(parsed(type, text), below);
    }
}

static void a_narrow_float_is_rounded_once(void **state)
{
    assert_ties_round("f16", f16_value, 0x7C00);
    assert_ties_round("bf16", bf16_value, 0x7F80);
}

static void signs_and_specials_are_kept(void **state)
{
    assert_int_equal(parsed("f16", "-0"), 0x8000);
    assert_int_equal(parsed("f16", "-1e-999"), 0x8000);
    assert_int_equal(parsed("f16", "-.inf"), 0xFC00);
    assert_int_equal(parsed("f16", ".nan"), 0x7E00);
    assert_int_equal(parsed("bf16", ".nan"), 0x7FC0);
    assert_int_equal(parsed("bf16", "-2"), 0xC000);
    assert_int_equal(parsed("bf16", "1e999"), UINT64_MAX);
    assert_int_equal(parsed("f16", "1,5"), UINT64_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_narrow_float_is_rounded_once),
        cmocka_unit_test(signs_and_specials_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
