#include "support/unit.h"

#include "codeobj/target.h"

static Target parsed(const char *text)
{
    Target target = {0};
    assert_ok(target_parse(text, &target, &error));
    return target;
}

static void a_target_is_normalized_however_it_is_typed(void **state)
{
    (void)state;
    assert_string_equal(target_text(parsed("GFX90A")).id, "gfx90a");
    assert_string_equal(target_text(parsed(" gfx942:XNACK-:sramecc+\r\n")).id,
                        "gfx942:sramecc+:xnack-");
    assert_string_equal(target_text(parsed("gfx9-4-generic:xnack+")).id, "gfx9-4-generic:xnack+");
    assert_true(target_equal(parsed("gfx950:xnack+:sramecc-"), parsed("gfx950:sramecc-:xnack+")));
    assert_false(target_equal(parsed("gfx950:xnack+"), parsed("gfx950")));
}

static void a_bad_target_names_its_fault(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"gfx9422", "did you mean \"gfx942\"?"},
        {"90a", "did you mean \"gfx90a\"?"},
        {"native", "name one as rocminfo does"},
        {"", "a target is one processor"},
        {"gfx90a,gfx942", "a target is one processor"},
        {"gfx90a:xnack", "write xnack+ or xnack-"},
        {"gfx90a:xnack+:xnack-", "xnack is given twice"},
        {"gfx90a:ecc+", "unknown feature \"ecc+\""},
        {"gfx1100:xnack-", "gfx1100 has no xnack setting"},
        {"gfx900:sramecc+", "gfx900 has no sramecc setting"},
        {"gfx90aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "a target is one processor"},
    };
    Target target;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(target_parse(cases[i][0], &target, &error), STATUS_INVALID, cases[i][1]);
}

static void every_spelling_of_the_triple_gives_the_target(void **state)
{
    (void)state;
    static const char *const ids[] = {
        "hip-amdgcn-amd-amdhsa-gfx90a:xnack-",
        "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-",
        "hip-amdgcn-amd-amdhsa-unknown-gfx90a:xnack-",
        "gfx90a:xnack-",
    };
    Target target;
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        assert_true(target_parse_isa(ids[i], &target));
        assert_string_equal(target_text(target).id, "gfx90a:xnack-");
    }
    assert_true(target_parse_isa("hipv4-amdgcn-amd-amdhsa--gfx1999-", &target));
    assert_string_equal(target.processor, "gfx1999");
    assert_false(target_parse_isa("host-x86_64-unknown-linux-gnu-", &target));
}

static void code_fits_by_processor_and_features(void **state)
{
    (void)state;
    static const struct {
        const char *code;
        const char *device;
        bool fits;
    } cases[] = {
        {"gfx90a", "gfx90a:sramecc+:xnack-", true},
        {"gfx90a:xnack-", "gfx90a:sramecc+:xnack-", true},
        {"gfx90a:xnack+", "gfx90a", true},
        {"gfx90a:xnack+", "gfx90a:xnack-", false},
        {"gfx90a:sramecc-", "gfx90a:sramecc+", false},
        {"gfx942", "gfx950", false},
        {"gfx9-4-generic", "gfx950", true},
        {"gfx9-4-generic:xnack+", "gfx942:xnack-", false},
        {"gfx9-generic", "gfx90a", false},
        {"gfx11-generic", "gfx1154", true},
        {"gfx11-generic", "gfx1170", false},
        {"gfx11-7-generic", "gfx1172", true},
        {"gfx942", "gfx9-4-generic", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (target_fits(parsed(cases[i].code), parsed(cases[i].device)) != cases[i].fits)
            fail_msg("%s on %s", cases[i].code, cases[i].device);
}

static void a_kfd_version_names_its_processor(void **state)
{
    (void)state;
    assert_string_equal(processor_of_kfd_version(90010)->name, "gfx90a");
    assert_string_equal(processor_of_kfd_version(90402)->name, "gfx942");
    assert_string_equal(processor_of_kfd_version(90500)->name, "gfx950");
    assert_string_equal(processor_of_kfd_version(110002)->name, "gfx1102");
    assert_null(processor_of_kfd_version(0));
    assert_null(processor_of_kfd_version(91016));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_target_is_normalized_however_it_is_typed),
        cmocka_unit_test(a_bad_target_names_its_fault),
        cmocka_unit_test(every_spelling_of_the_triple_gives_the_target),
        cmocka_unit_test(code_fits_by_processor_and_features),
        cmocka_unit_test(a_kfd_version_names_its_processor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
