#include "support/unit.h"

#include "base/text.h"
#include "codeobj/host.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>

static const HostSymbol *find(const HostSymbol *symbols, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (string_equal(symbols[i].name, name))
            return &symbols[i];
    fail_msg("there is no symbol %s", name);
    return NULL;
}

/* The dynamic linker is the judge: it must find the same function under the version that we read.
 */
static void an_import_and_its_export_have_the_version_that_the_linker_binds(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    HostFacts program;
    HostFacts libc;
    Dl_info place;
    assert_true(dladdr(gnu_get_libc_version(), &place));
    assert_ok(host_facts_read(&arena, "/proc/self/exe", HOST_SYMBOLS, &program, &error));
    assert_ok(host_facts_read(&arena, place.dli_fname, HOST_SYMBOLS, &libc, &error));

    assert_contains(program.interpreter, "/ld-linux");
    assert_true(strings_contain(program.needed, "libc.so.6"));
    assert_string_equal(libc.soname, "libc.so.6");
    const char *const name = "gnu_get_libc_version";
    const HostSymbol *const import = find(program.imports.items, program.imports.count, name);
    assert_string_equal(import->library, "libc.so.6");
    assert_non_null(dlvsym(RTLD_DEFAULT, name, import->version));
    assert_string_equal(find(libc.exports.items, libc.exports.count, name)->version,
                        import->version);
    assert_false(strings_contain(libc.versions, "libc.so.6"));

    assert_true(program.requirements.count > 0);
    for (size_t i = 0; i < program.requirements.count; i++)
        if (string_equal(program.requirements.items[i].library, "libc.so.6"))
            assert_true(strings_contain(libc.versions, program.requirements.items[i].version));
}

static void a_script_is_not_a_program(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    HostFacts facts;
    assert_fails(host_facts_read(&arena, "tests/run", HOST_LIBRARIES, &facts, &error),
                 STATUS_INVALID, "tests/run: not an ELF file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_import_and_its_export_have_the_version_that_the_linker_binds),
        cmocka_unit_test(a_script_is_not_a_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
