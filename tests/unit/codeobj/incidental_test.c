#include "support/unit.h"

#include "codeobj/incidental.h"

static void only_a_hash_after_a_known_marker_is_a_cuid(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    assert_string_equal(without_cuid(&arena, "__hip_cuid_5c0ffee1234abcd"), "__hip_cuid_");
    assert_string_equal(without_cuid(&arena, "_ZL1k.intern.0123456789abcdef.kd"),
                        "_ZL1k.intern..kd");
    assert_string_equal(without_cuid(&arena, "__hip_fatbin_wrapper"), "__hip_fatbin_wrapper");
    assert_string_equal(without_cuid(&arena, "gemm_0123456789abcdef"), "gemm_0123456789abcdef");
}

static void a_path_is_told_from_other_text(void **state)
{
    (void)state;
    static const char *const cases[][4] = {
        {"/build/a.co", "/home/me/my work/a.co", "/build/a.co", "/home/me/my work/a.co"},
        {"cannot open \"/a/x\": %s", "cannot open \"/bb/x\": %s", "/a/x", "/bb/x"},
        {"k.hip", "src/k.hip", "k.hip", "src/k.hip"},
        {"step 1/2", "step 1/3"},
        {"12 GB/s", "12 MB/s"},
        {"see /etc/x now", "see /etc/x later"},
        {"/a/x is absent", "/b/x is present"},
        {"a.txt", "b.txt"},
        {"/L", "/J"},
    };
    AUTO(Arena) arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TextPair paths;
        if (differ_in_path(&arena, (TextPair){cases[i][0], cases[i][1]}, &paths) != !!cases[i][2])
            fail_msg("%s and %s", cases[i][0], cases[i][1]);
        if (cases[i][2]) {
            assert_string_equal(paths.a, cases[i][2]);
            assert_string_equal(paths.b, cases[i][3]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_hash_after_a_known_marker_is_a_cuid),
        cmocka_unit_test(a_path_is_told_from_other_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
