#include "support/unit.h"

#include "base/draft.h"
#include "base/path.h"
#include "sandbox/sandbox.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Arena arena;
    Scratch folder;
    const char *root;
    Stage stage;
} World;

static const char *at(World *world, const char *name)
{
    return path_join(&world->arena, world->folder.path, name);
}

static void put(World *world, const char *name, const char *text)
{
    assert_ok(file_write(at(world, name), bytes_of_string(text), MODE_FILE, &error));
}

static const char *contents(World *world, const char *path)
{
    Bytes bytes = {0};
    assert_ok(file_read(&world->arena, path, 1000, &bytes, &error));
    return (const char *)bytes.data;
}

static int make_world(void **state)
{
    World *world = *state = test_calloc(1, sizeof *world);
    assert_ok(scratch_open(&world->folder, NULL, &error));
    world->root = at(world, "root");
    put(world, "root/src/a.h", "declared");
    put(world, "root/src/b.h", "undeclared");
    put(world, "root/out/x", "earlier");
    put(world, "secret", "outside");
    return 0;
}

static int end_world(void **state)
{
    World *world = *state;
    Stage_cleanup(&world->stage);
    Scratch_cleanup(&world->folder);
    Arena_cleanup(&world->arena);
    test_free(world);
    return 0;
}

static Stage *open_stage(World *world, const char *mount, bool isolated)
{
    StageOptions options = {.root = world->root, .mount = mount, .isolated = isolated};
    assert_ok(stage_open(&world->stage, options, &error));
    return &world->stage;
}

static Outcome run(World *world, SandboxCommand command, const char *script)
{
    Outcome outcome = {0};
    STRINGS_ADD(&world->arena, &command.arguments, "/bin/sh", "-c", script);
    assert_ok(sandbox_run(&world->arena, &world->stage, &command, &outcome, &error));
    return outcome;
}

static const char *output_of(World *world, const char *script)
{
    return (const char *)run(world, (SandboxCommand){0}, script).out.data;
}

static void a_command_sees_only_its_declared_files_with_time_zero(void **state)
{
    Content content;
    assert_ok(stage_copy(open_stage(*state, "/build", true), "src/a.h", &content, &error));
    assert_int_equal(content.size, 8);
    assert_string_equal(output_of(*state, "pwd; find . -type f -printf '%p %Ts %m\\n'"),
                        "/build\n./src/a.h 0 644\n");
}

static void a_command_has_no_home_no_usr_local_and_only_loopback(void **state)
{
    open_stage(*state, "/build", true);
    assert_string_equal(
        output_of(*state, "ls -d /home /root /usr/local /usr/src /etc/passwd;"
                          "sed -n 's/^ *\\(.*\\):.*/\\1/p' /proc/net/dev | grep -v -e tunl -e sit;"
                          "grep CapEff /proc/self/status"),
        "lo\nCapEff:\t0000000000000000\n");
}

static void the_environment_is_only_what_was_given(void **state)
{
    World *world = *state;
    SandboxCommand command = {0};
    Outcome outcome;
    LIST_ADD(&world->arena, &command.arguments, "/usr/bin/env");
    LIST_ADD(&world->arena, &command.environment, "A=b=c d");
    assert_ok(
        sandbox_run(&world->arena, open_stage(world, "/build", true), &command, &outcome, &error));
    assert_string_equal(outcome.out.data, "A=b=c d\nPWD=/build\n");
}

static void shown_files_cannot_be_changed_but_new_ones_can_be_made(void **state)
{
    World *world = *state;
    assert_ok(stage_show(open_stage(world, "/build", true), "src/a.h", &error));
    assert_string_equal(
        output_of(world, "echo x >src/a.h; rm -f src/a.h; echo new >src/c; cat src/*"),
        "declarednew\n");
    assert_string_equal(contents(world, at(world, "root/src/a.h")), "declared");
    assert_false(file_is_regular(at(world, "root/src/c")));
}

static void a_root_inside_a_bound_folder_stays_hidden(void **state)
{
    World *world = *state;
    SandboxCommand command = {0};
    open_stage(world, "/build", true);
    LIST_ADD(&world->arena, &command.binds, (Bind){BIND_READ, world->folder.path, "/opt/tools"});
    assert_string_equal(run(world, command, "find /opt -type f").out.data, "/opt/tools/secret\n");
}

static void a_link_that_leaves_the_root_is_refused(void **state)
{
    World *world = *state;
    Content content;
    assert_int_equal(symlink("../secret", at(world, "root/link")), 0);
    Stage *stage = open_stage(world, "/build", true);
    assert_fails(stage_copy(stage, "link", &content, &error), STATUS_INVALID, "outside");
    assert_fails(stage_show(stage, "link", &error), STATUS_INVALID, "outside");
}

static void an_output_that_is_not_a_regular_file_is_refused(void **state)
{
    const char *file = NULL;
    Stage *stage = open_stage(*state, "/build", true);
    output_of(*state, "ln -s /etc/hostname link; mkfifo pipe; ln -s /etc folder");
    assert_fails(stage_collect(stage, "link", &file, &error), STATUS_NO, "a link");
    assert_fails(stage_collect(stage, "pipe", &file, &error), STATUS_NO, "a pipe");
    assert_fails(stage_collect(stage, "folder/passwd", &file, &error), STATUS_NO, "outside");
    assert_fails(stage_collect(stage, "none", &file, &error), STATUS_NO, "wrote no none");
}

static void a_timeout_keeps_the_output_so_far(void **state)
{
    open_stage(*state, "/build", true);
    Outcome outcome = run(*state, (SandboxCommand){.limits.seconds = 2}, "echo begun; sleep 100");
    assert_true(outcome.timed_out);
    assert_string_equal(outcome.out.data, "begun\n");
}

static void a_missing_program_exits_127_with_and_without_isolation(void **state)
{
    World *world = *state;
    for (int isolated = 0; isolated < 2; isolated++) {
        SandboxCommand command = {0};
        Outcome outcome;
        LIST_ADD(&world->arena, &command.arguments, "true");
        Stage *stage = open_stage(world, at(world, "mount"), isolated);
        assert_ok(sandbox_run(&world->arena, stage, &command, &outcome, &error));
        assert_int_equal(outcome.exit_code, 127);
        Stage_cleanup(stage);
    }
}

static void a_command_cannot_pass_its_failure_off_as_the_sandboxes(void **state)
{
    open_stage(*state, "/build", true);
    assert_int_equal(run(*state, (SandboxCommand){0}, "echo bwrap: no >&2; exit 1").exit_code, 1);
}

static void without_isolation_the_mount_is_made_and_removed(void **state)
{
    World *world = *state;
    assert_ok(stage_show(open_stage(world, at(world, "mount"), false), "src", &error));
    assert_string_equal(output_of(world, "cat src/a.h; chmod +w src/a.h; echo >src/a.h"),
                        "declared");
    Stage_cleanup(&world->stage);
    assert_false(folder_exists(at(world, "mount")));
    assert_string_equal(contents(world, at(world, "root/src/a.h")), "declared");
}

static void without_isolation_a_mount_with_other_files_is_left_alone(void **state)
{
    World *world = *state;
    put(world, "mount/precious", "mine");
    StageOptions options = {.root = world->root, .mount = at(world, "mount")};
    assert_fails(stage_open(&world->stage, options, &error), STATUS_UNABLE, "precious");
    Stage_cleanup(&world->stage);
    assert_string_equal(contents(world, at(world, "mount/precious")), "mine");
}

static void in_place_an_earlier_output_outlives_failure_and_success(void **state)
{
    World *world = *state;
    for (int collects = 0; collects < 2; collects++) {
        const char *file = NULL;
        assert_ok(stage_expect(open_stage(world, world->root, false), "out/x", &error));
        output_of(world, "printf new >out/x");
        if (collects) {
            assert_ok(stage_collect(&world->stage, "out/x", &file, &error));
            assert_string_equal(contents(world, file), "new");
        }
        Stage_cleanup(&world->stage);

        Strings names;
        assert_ok(folder_list(&world->arena, at(world, "root/out"), &names, &error));
        assert_int_equal(names.count, 1);
        assert_string_equal(contents(world, at(world, "root/out/x")), "earlier");
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_world, end_world)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_command_sees_only_its_declared_files_with_time_zero),
        TEST(a_command_has_no_home_no_usr_local_and_only_loopback),
        TEST(the_environment_is_only_what_was_given),
        TEST(shown_files_cannot_be_changed_but_new_ones_can_be_made),
        TEST(a_root_inside_a_bound_folder_stays_hidden),
        TEST(a_link_that_leaves_the_root_is_refused),
        TEST(an_output_that_is_not_a_regular_file_is_refused),
        TEST(a_timeout_keeps_the_output_so_far),
        TEST(a_missing_program_exits_127_with_and_without_isolation),
        TEST(a_command_cannot_pass_its_failure_off_as_the_sandboxes),
        TEST(without_isolation_the_mount_is_made_and_removed),
        TEST(without_isolation_a_mount_with_other_files_is_left_alone),
        TEST(in_place_an_earlier_output_outlives_failure_and_success),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
