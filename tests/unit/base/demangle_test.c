#include "base/demangle.h"
#include "support/unit.h"

static void a_mangled_name_stands_beside_its_symbol(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    assert_string_equal(symbol_demangled(&arena, "_ZN3ops4fillILi4EEEvPi"),
                        "void ops::fill<4>(int*)");
    assert_string_equal(symbol_text(&arena, "_Z6reducePf"), "reduce(float*) [_Z6reducePf]");
}

static void any_other_symbol_stays_as_it_is(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    static const char *const symbols[] = {"f", "Pi", "saxpy", "_Z", "_Z99short", ""};
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        assert_null(symbol_demangled(&arena, symbols[i]));
        assert_string_equal(symbol_text(&arena, symbols[i]), symbols[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mangled_name_stands_beside_its_symbol),
        cmocka_unit_test(any_other_symbol_stays_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
