#include "tree.h"

#include "base/text.h"
#include "rocm/install.h"

#include <sys/utsname.h>
#include <unistd.h>

#define SITE "env/lib/python3.12/site-packages"

static Install found(Scratch *tree, const char *named)
{
    Install install;
    assert_ok(install_find(&tree->arena, named ? in(tree, named) : NULL, &install, &error));
    return install;
}

static bool binds(Scratch *tree, const Install *install, const char *path)
{
    const Binds all = install_binds(&tree->arena, install);
    for (size_t i = 0; i < all.count; i++)
        if (path_is_within(path, all.items[i].source))
            return true;
    return false;
}

static void the_option_wins_over_rocm_path_and_that_over_rocm_home(void **state)
{
    Scratch *tree = *state;
    put(tree, "a/bin/hipcc", "");
    put(tree, "b/bin/hipcc", "");
    put(tree, "c/bin/hipcc", "");
    setenv("ROCM_PATH", "", 1);
    setenv("ROCM_HOME", in(tree, "c/"), 1);
    assert_string_equal(found(tree, NULL).root, in(tree, "c"));
    setenv("ROCM_PATH", in(tree, "b"), 1);
    assert_string_equal(found(tree, NULL).found_by, "ROCM_PATH");
    assert_string_equal(found(tree, "a").hipcc, in(tree, "a/bin/hipcc"));
}

static void a_named_root_that_is_wrong_is_never_passed_over(void **state)
{
    Scratch *tree = *state;
    Install install;
    put(tree, "good/bin/hipcc", "");
    setenv("ROCM_HOME", in(tree, "good"), 1);
    setenv("ROCM_PATH", in(tree, "absent"), 1);
    assert_fails(install_find(&tree->arena, NULL, &install, &error), STATUS_UNABLE,
                 "ROCM_PATH names");
    assert_fails(install_find(&tree->arena, tree->path, &install, &error), STATUS_UNABLE,
                 "is no ROCm install");
    assert_fails(install_find(&tree->arena, in(tree, "good/bin"), &install, &error), STATUS_UNABLE,
                 "did you mean");
}

static void a_link_on_path_leads_to_the_install(void **state)
{
    Scratch *tree = *state;
    if (folder_exists("/opt/rocm"))
        skip();
    assert_int_equal(symlink(put(tree, "rocm-6/bin/hipcc", ""), in(tree, "hipcc")), 0);
    setenv("PATH", tree->path, 1);
    assert_string_equal(found(tree, NULL).root, in(tree, "rocm-6"));
}

static void a_link_on_path_does_not_lead_away_from_wheels(void **state)
{
    Scratch *tree = *state;
    if (folder_exists("/opt/rocm"))
        skip();
    const char *hipcc = put(tree, SITE "/_rocm_sdk_core/lib/llvm/bin/hipcc", "");
    put(tree, "env/bin/python", "");
    assert_int_equal(symlink(hipcc, in(tree, "env/bin/hipcc")), 0);
    setenv("PATH", in(tree, "env/bin"), 1);
    assert_string_equal(found(tree, NULL).root, in(tree, "env"));
}

static void wheels_are_found_from_any_of_their_folders(void **state)
{
    Scratch *tree = *state;
    put(tree, "env/bin/hipcc", "#!/env/bin/python\nfrom rocm_sdk_core._cli import hipcc\n");
    const char *hipcc = put(tree, SITE "/_rocm_sdk_core/bin/hipcc", "");
    const char *runtime = put(tree, SITE "/_rocm_sdk_core/lib/libamdhip64.so.7", "");
    const char *names[] = {"env", SITE, SITE "/_rocm_sdk_core"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Install install = found(tree, names[i]);
        assert_int_equal(install.layout, INSTALL_WHEELS);
        assert_string_equal(install.root, in(tree, "env"));
        assert_string_equal(install.hipcc, hipcc);
        assert_string_equal(install_library(&tree->arena, &install, "libamdhip64"), runtime);
    }
    hipcc = put(tree, SITE "/_rocm_sdk_devel/bin/hipcc", "");
    assert_string_equal(found(tree, "env").hipcc, hipcc);
}

static void a_program_on_wheels_gets_their_libraries_after_its_own(void **state)
{
    Scratch *tree = *state;
    put(tree, SITE "/_rocm_sdk_core/lib/libamdhip64.so.7", "");
    const Install install = found(tree, "env");
    assert_null(install.hipcc);
    SandboxCommand command = {0};
    LIST_ADD(&tree->arena, &command.environment, "LD_LIBRARY_PATH=/own");
    install_prepare_run(&tree->arena, &install, &command);
    assert_int_equal(command.environment.count, 1);
    assert_string_equal(command.environment.items[0],
                        arena_printf(&tree->arena, "LD_LIBRARY_PATH=/own:%s",
                                     in(tree, SITE "/_rocm_sdk_core/lib")));
    assert_string_equal(command.binds.items[0].source, in(tree, "env"));
}

static void a_source_is_found_in_debians_folder_and_by_its_soname(void **state)
{
    Scratch *tree = *state;
    struct utsname machine;
    uname(&machine);
    const char *library = put(
        tree, arena_printf(&tree->arena, "usr/lib/%s-linux-gnu/librocsparse.so.0", machine.machine),
        "");
    const Install install = found(tree, "usr");
    assert_int_equal(install.layout, INSTALL_DEBIAN);
    const char *path = NULL;
    assert_ok(install_file(&tree->arena, &install, "lib/librocsparse.so", &path, &error));
    assert_string_equal(path, library);
    assert_fails(install_file(&tree->arena, &install, "lib/librocfft.so", &path, &error),
                 STATUS_UNABLE, "has no lib/librocfft.so");
}

static void a_source_cannot_leave_the_install(void **state)
{
    Scratch *tree = *state;
    put(tree, "rocm/bin/hipcc", "");
    assert_int_equal(symlink(put(tree, "other", ""), in(tree, "rocm/link")), 0);
    const Install install = found(tree, "rocm");
    const char *names[] = {"../other", "link", in(tree, "other")}, *path = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_fails(install_file(&tree->arena, &install, names[i], &path, &error), STATUS_INVALID,
                     "side");
}

static void an_install_in_the_home_folder_does_not_show_the_rest_of_it(void **state)
{
    Scratch *tree = *state;
    const char *hipcc = put(tree, "home/bin/hipcc", ""), *key = put(tree, "home/release.key", "");
    setenv("HOME", in(tree, "home"), 1);
    const Install install = found(tree, "home");
    assert_true(binds(tree, &install, hipcc));
    assert_false(binds(tree, &install, key));
}

static void debians_install_does_not_show_usr_local(void **state)
{
    const Install install = found(*state, "/usr");
    assert_false(binds(*state, &install, "/usr/local/include"));
}

static void a_part_that_is_linked_from_elsewhere_is_shown(void **state)
{
    Scratch *tree = *state;
    put(tree, "rocm/bin/hipcc", "");
    assert_int_equal(symlink(put(tree, "llvm/bin/clang", ""), in(tree, "rocm/bin/clang")), 0);
    const Install install = found(tree, "rocm");
    assert_true(binds(tree, &install, in(tree, "llvm/lib/clang")));
}

static void an_install_cannot_be_shown_over_the_system(void **state)
{
    Scratch *tree = *state;
    put(tree, "rocm/bin/hipcc", "");
    Install install = found(tree, "rocm");
    const char *refused[] = {"/",    "/usr", "/usr/lib/x",  "/proc/1",
                             "/tmp", "opt",  "/opt/../usr", ""};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(install_show_at(&install, refused[i]));
    assert_true(install_show_at(&install, "/opt/rocm-7"));
    assert_string_equal(install_path_inside(&tree->arena, &install, install.hipcc),
                        "/opt/rocm-7/bin/hipcc");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        tree_test(the_option_wins_over_rocm_path_and_that_over_rocm_home),
        tree_test(a_named_root_that_is_wrong_is_never_passed_over),
        tree_test(a_link_on_path_leads_to_the_install),
        tree_test(a_link_on_path_does_not_lead_away_from_wheels),
        tree_test(wheels_are_found_from_any_of_their_folders),
        tree_test(a_program_on_wheels_gets_their_libraries_after_its_own),
        tree_test(a_source_is_found_in_debians_folder_and_by_its_soname),
        tree_test(a_source_cannot_leave_the_install),
        tree_test(an_install_in_the_home_folder_does_not_show_the_rest_of_it),
        tree_test(debians_install_does_not_show_usr_local),
        tree_test(a_part_that_is_linked_from_elsewhere_is_shown),
        tree_test(an_install_cannot_be_shown_over_the_system),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
