#include "base/text.h"
#include "codeobj/container.h"
#include "support/unit.h"

static void add_u64(Text *text, uint64_t number)
{
    text_add_bytes(text, &number, sizeof number);
}

/* The targets that are found in a bundle with one entry of that name. */
static const char *targets_under(Arena *arena, const char *id)
{
    Text bundle = text_new(arena);
    text_add(&bundle, "__CLANG_OFFLOAD_BUNDLE__");
    add_u64(&bundle, 1);
    add_u64(&bundle, bundle.length + 3 * sizeof(uint64_t) + strlen(id));
    add_u64(&bundle, strlen("code"));
    add_u64(&bundle, strlen(id));
    text_printf(&bundle, "%scode", id);

    AUTO(Container) container = {0};
    assert_ok(container_read(&container, (Bytes){(const uint8_t *)bundle.data, bundle.length},
                             "bundle", &error));
    return container_targets_text(arena, &container);
}

static void an_entry_is_read_under_each_spelling_of_the_triple(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    static const char *const cases[][2] = {
        {"hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+", "gfx90a:xnack+"},
        {"hip-amdgpu-amd-amdhsa--gfx942", "gfx942"},
        {"hip-amdgpu9.0a-amd-amdhsa--gfx90a:xnack-", "gfx90a:xnack-"},
        {"hipv4-amdgpu11.70-amd-amdhsa-unknown-gfx1170", "gfx1170"},
        {"hip-spirv64-amd-amdhsa--amdgcnspirv", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(targets_under(&arena, cases[i][0]), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_is_read_under_each_spelling_of_the_triple),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
