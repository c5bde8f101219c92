#include "support/unit.h"

#include "base/folder.h"
#include "base/memo.h"
#include "base/parallel.h"
#include "base/path.h"

#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

/* FIPS 180-2's first example. */
static const char abc[] = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

static const char *put(Scratch *folder, const char *name, const char *text)
{
    const char *path = path_join(&folder->arena, folder->path, name);
    assert_ok(file_write(path, bytes_of_string(text), MODE_FILE, &error));
    return path;
}

/* Waits until a file is old enough to be remembered. */
static void settle(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    usleep(status.st_ctim.tv_nsec == 0 ? 2100000 : 70000);
}

/* Keeps the inode, the size and the mtime. */
static void overwrite(const char *path, const char *text)
{
    struct stat status;
    AUTO(Fd) fd = open(path, O_WRONLY);
    assert_int_equal(fstat(fd, &status), 0);
    assert_int_equal(write(fd, text, strlen(text)), status.st_size);
    assert_int_equal(futimens(fd, (struct timespec[]){status.st_atim, status.st_mtim}), 0);
}

static Fd watch(const char *path)
{
    const Fd watcher = inotify_init1(IN_NONBLOCK);
    /* Closes are watched too, since the kernel merges equal events that follow each other. */
    assert_true(inotify_add_watch(watcher, path, IN_OPEN | IN_CLOSE_NOWRITE) >= 0);
    return watcher;
}

static unsigned openings(Fd watcher)
{
    unsigned count = 0;
    struct inotify_event event;
    while (read(watcher, &event, sizeof event) > 0)
        count += (event.mask & IN_OPEN) != 0;
    return count;
}

static const char *digest_in_new_run(Scratch *folder, const char *memo_folder, const char *path)
{
    AUTO(Memo) memo = memo_open(memo_folder);
    Content content;
    assert_ok(memo_digest(memo, path, &content, &error));
    return arena_string(&folder->arena, digest_text(content.digest).hex);
}

static void a_file_is_read_once_across_runs_unless_asked_afresh(void **state)
{
    AUTO(Scratch) folder = {0};
    assert_ok(scratch_open(&folder, NULL, &error));
    const char *path = put(&folder, "file", "abc");
    settle(path);
    AUTO(Fd) watcher = watch(path);
    for (int run = 0; run < 3; run++)
        assert_string_equal(digest_in_new_run(&folder, folder.path, path), abc);
    assert_int_equal(openings(watcher), 1);
    assert_string_equal(digest_in_new_run(&folder, NULL, path), abc);
    assert_int_equal(openings(watcher), 1);
}

static void a_change_that_keeps_inode_size_and_mtime_is_seen(void **state)
{
    AUTO(Scratch) folder = {0};
    assert_ok(scratch_open(&folder, NULL, &error));
    const char *path = put(&folder, "file", "xyz");
    settle(path);
    assert_string_not_equal(digest_in_new_run(&folder, folder.path, path), abc);
    overwrite(path, "abc");
    assert_string_equal(digest_in_new_run(&folder, folder.path, path), abc);
}

static void changes_within_one_tick_of_the_clock_are_seen(void **state)
{
    AUTO(Scratch) folder = {0};
    assert_ok(scratch_open(&folder, NULL, &error));
    const char *path = put(&folder, "file", "xyz");
    for (int round = 0; round < 100; round++) {
        overwrite(path, round % 2 ? "abc" : "xyz");
        assert_int_equal(strcmp(digest_in_new_run(&folder, folder.path, path), abc) == 0,
                         round % 2);
    }
}

static void a_committed_file_is_not_read_until_it_changes(void **state)
{
    AUTO(Scratch) folder = {0};
    assert_ok(scratch_open(&folder, NULL, &error));
    const char *path = path_join(&folder.arena, folder.path, "output");
    AUTO(Memo) memo = memo_open(folder.path);
    AUTO(Draft) draft = {0};
    const Bytes bytes = bytes_of_string("abc");
    assert_ok(draft_open(&draft, path, MODE_FILE, &error));
    assert_ok(draft_write(&draft, bytes, &error));
    assert_ok(memo_commit(memo, &draft, (Content){digest_of(bytes), bytes.size}, &error));
    Memo_cleanup(&memo);

    AUTO(Fd) watcher = watch(path);
    assert_string_equal(digest_in_new_run(&folder, folder.path, path), abc);
    assert_int_equal(openings(watcher), 0);
    AUTO(Fd) fd = open(path, O_WRONLY);
    assert_int_equal(write(fd, "x", 1), 1);
    assert_string_not_equal(digest_in_new_run(&folder, folder.path, path), abc);
}

static void any_damage_to_the_memo_makes_it_empty(void **state)
{
    AUTO(Scratch) folder = {0};
    assert_ok(scratch_open(&folder, NULL, &error));
    const char *path = put(&folder, "file", "abc");
    settle(path);
    digest_in_new_run(&folder, folder.path, path);
    const char *stored = path_join(&folder.arena, folder.path, "memo/digests");
    Bytes whole;
    assert_ok(file_read(&folder.arena, stored, 4096, &whole, &error));
    for (size_t at = 0; at < whole.size; at++) {
        char *damaged = arena_copy(&folder.arena, whole.data, whole.size);
        damaged[at] ^= 1;
        assert_ok(file_write(stored, (Bytes){(uint8_t *)damaged, whole.size}, MODE_FILE, &error));
        assert_string_equal(digest_in_new_run(&folder, folder.path, path), abc);
        assert_ok(file_write(stored, (Bytes){whole.data, at}, MODE_FILE, &error));
        assert_string_equal(digest_in_new_run(&folder, folder.path, path), abc);
    }
}

static void a_memo_that_cannot_be_written_is_no_failure(void **state)
{
    AUTO(Scratch) folder = {0};
    assert_ok(scratch_open(&folder, NULL, &error));
    const char *path = put(&folder, "file", "abc");
    settle(path);
    assert_string_equal(digest_in_new_run(&folder, path, path), abc);
}

typedef struct {
    Memo memo;
    const char *path;
    Content contents[16];
} Race;

static void race(void *context, size_t index)
{
    Race *shared = context;
    Error error = {0};
    if (!memo_digest(shared->memo, shared->path, &shared->contents[index], &error))
        shared->contents[index] = (Content){0};
}

static void threads_share_one_reading(void **state)
{
    AUTO(Scratch) folder = {0};
    assert_ok(scratch_open(&folder, NULL, &error));
    AUTO(Memo) memo = memo_open(NULL);
    Race shared = {memo, put(&folder, "file", "abc")};
    settle(shared.path);
    AUTO(Fd) watcher = watch(shared.path);
    parallel_for(COUNT_OF(shared.contents), 8, race, &shared);
    assert_int_equal(openings(watcher), 1);
    for (size_t i = 0; i < COUNT_OF(shared.contents); i++)
        assert_string_equal(digest_text(shared.contents[i].digest).hex, abc);
}

static void two_runs_at_once_keep_what_both_learned(void **state)
{
    AUTO(Scratch) folder = {0};
    assert_ok(scratch_open(&folder, NULL, &error));
    const char *first = put(&folder, "first", "abc"), *second = put(&folder, "second", "abc");
    settle(second);
    AUTO(Memo) memo = memo_open(folder.path);
    Content content;
    assert_ok(memo_digest(memo, first, &content, &error));
    digest_in_new_run(&folder, folder.path, second);
    Memo_cleanup(&memo);

    AUTO(Fd) second_watcher = watch(second);
    AUTO(Fd) first_watcher = watch(first);
    digest_in_new_run(&folder, folder.path, first);
    digest_in_new_run(&folder, folder.path, second);
    assert_int_equal(openings(first_watcher) + openings(second_watcher), 0);
}

static void an_answer_lasts_until_a_witness_changes_or_appears(void **state)
{
    AUTO(Scratch) folder = {0};
    assert_ok(scratch_open(&folder, NULL, &error));
    Arena *arena = &folder.arena;
    AUTO(Memo) memo = memo_open(folder.path);
    const char *present = put(&folder, "present", "abc");
    Strings witnesses = {0};
    STRINGS_ADD(arena, &witnesses, present, path_join(arena, folder.path, "absent"));
    settle(present);

    memo_keep(memo, "which?", "this", witnesses, moment_now());
    assert_string_equal(memo_recall(arena, memo, "which?"), "this");
    assert_null(memo_recall(arena, memo, "what?"));
    settle(put(&folder, "absent", ""));
    assert_null(memo_recall(arena, memo, "which?"));

    memo_keep(memo, "which?", "that", witnesses, moment_now());
    assert_string_equal(memo_recall(arena, memo, "which?"), "that");
    const Moment asked = moment_now();
    overwrite(present, "xyz");
    settle(present);
    assert_null(memo_recall(arena, memo, "which?"));
    memo_keep(memo, "which?", "sought while it changed", witnesses, asked);
    assert_null(memo_recall(arena, memo, "which?"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_read_once_across_runs_unless_asked_afresh),
        cmocka_unit_test(a_change_that_keeps_inode_size_and_mtime_is_seen),
        cmocka_unit_test(changes_within_one_tick_of_the_clock_are_seen),
        cmocka_unit_test(a_committed_file_is_not_read_until_it_changes),
        cmocka_unit_test(any_damage_to_the_memo_makes_it_empty),
        cmocka_unit_test(a_memo_that_cannot_be_written_is_no_failure),
        cmocka_unit_test(threads_share_one_reading),
        cmocka_unit_test(two_runs_at_once_keep_what_both_learned),
        cmocka_unit_test(an_answer_lasts_until_a_witness_changes_or_appears),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
