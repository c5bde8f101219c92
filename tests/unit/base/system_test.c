#include "support/unit.h"

#include "base/digest.h"
#include "base/draft.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/process.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static void paths_are_normalized_by_their_text(void **state)
{
    AUTO(Arena) arena = {0};
    assert_string_equal(path_normalize(&arena, "./a//b/../c/"), "a/c");
    assert_string_equal(path_normalize(&arena, "a/../../b"), "../b");
    assert_string_equal(path_normalize(&arena, "/../a"), "/a");
    assert_string_equal(path_between(&arena, "f/bin", "f/isa/x"), "../isa/x");
    assert_string_equal(path_between(&arena, ".", "x"), "x");
    assert_false(path_is_within("/usr2", "/usr"));
}

static void a_plain_path_cannot_leave_its_folder(void **state)
{
    const char *bad[] = {"", "/a", "a/", "a//b", ".", "a/./b", "..", "a/.."};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(path_is_plain(bad[i]));
    assert_true(path_is_plain(".a/.../b.."));
}

static void an_output_cannot_leave_its_base_through_a_linked_folder(void **state)
{
    AUTO(Scratch) base = {0};
    const char *resolved = NULL;
    assert_ok(scratch_open(&base, NULL, &error));
    assert_int_equal(symlink("..", path_join(&base.arena, base.path, "up")), 0);
    assert_fails(path_resolve_within(&base.arena, base.path, "up/new/x", &resolved, &error),
                 STATUS_INVALID, "outside");
    assert_ok(path_resolve_within(&base.arena, base.path, "new/x", &resolved, &error));
    assert_string_equal(resolved, path_join(&base.arena, base.path, "new/x"));
}

static void an_abandoned_draft_leaves_the_earlier_file_and_nothing_else(void **state)
{
    AUTO(Scratch) folder = {0};
    assert_ok(scratch_open(&folder, NULL, &error));
    const char *path = path_join(&folder.arena, folder.path, "file");
    assert_ok(file_write(path, bytes_of_string("abc"), MODE_FILE, &error));
    {
        AUTO(Draft) draft = {0};
        assert_ok(draft_open(&draft, path, MODE_FILE, &error));
        assert_ok(draft_write(&draft, bytes_of_string("other"), &error));
        assert_fails(draft_commit_new(&draft, &error), STATUS_INVALID, "exists");
    }
    Strings names;
    Content content;
    assert_ok(folder_list(&folder.arena, folder.path, &names, &error));
    assert_int_equal(names.count, 1);
    assert_ok(file_digest(path, &content, &error));
    /* FIPS 180's example. */
    assert_string_equal(digest_text(content.digest).hex,
                        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

static void a_pipe_is_neither_waited_on_nor_replaced(void **state)
{
    AUTO(Scratch) folder = {0};
    Content content;
    assert_ok(scratch_open(&folder, NULL, &error));
    const char *path = path_join(&folder.arena, folder.path, "pipe");
    assert_int_equal(mkfifo(path, 0600), 0);
    assert_fails(file_digest(path, &content, &error), STATUS_INVALID, "not a regular file");
    assert_fails(file_write(path, (Bytes){0}, MODE_FILE, &error), STATUS_INVALID,
                 "not a regular file");
}

static Process shell(Arena *arena, const char *script)
{
    Process process = {0};
    STRINGS_ADD(arena, &process.arguments, "sh", "-c", script);
    return process;
}

static void output_past_the_limit_is_dropped_and_the_program_goes_on(void **state)
{
    AUTO(Arena) arena = {0};
    Process process = shell(&arena, "head -c 1000000 /dev/zero; echo end >&2; exit 7");
    Outcome outcome;
    process.limits.output = 100;
    assert_ok(process_run(&arena, &process, &outcome, &error));
    assert_int_equal(outcome.exit_code, 7);
    assert_int_equal(outcome.out.size, 100);
    assert_true(outcome.truncated);
    assert_string_equal(outcome.err.data, "end\n");
}

static void a_child_left_running_does_not_hold_us_up(void **state)
{
    AUTO(Arena) arena = {0};
    Process process = shell(&arena, "sleep 1000 & kill -ABRT $$");
    Outcome outcome;
    assert_ok(process_run(&arena, &process, &outcome, &error));
    assert_int_equal(outcome.exit_code, 134);
}

static void an_interrupt_ends_the_child_and_is_an_error(void **state)
{
    AUTO(Arena) arena = {0};
    Process process = shell(&arena, "kill -TERM $PPID; sleep 1000");
    Outcome outcome;
    interrupts_defer();
    assert_fails(process_run(&arena, &process, &outcome, &error), STATUS_UNABLE, "interrupted");
    signal(SIGTERM, SIG_IGN);
    assert_false(interrupt_is_pending());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_normalized_by_their_text),
        cmocka_unit_test(a_plain_path_cannot_leave_its_folder),
        cmocka_unit_test(an_output_cannot_leave_its_base_through_a_linked_folder),
        cmocka_unit_test(an_abandoned_draft_leaves_the_earlier_file_and_nothing_else),
        cmocka_unit_test(a_pipe_is_neither_waited_on_nor_replaced),
        cmocka_unit_test(output_past_the_limit_is_dropped_and_the_program_goes_on),
        cmocka_unit_test(a_child_left_running_does_not_hold_us_up),
        cmocka_unit_test(an_interrupt_ends_the_child_and_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
