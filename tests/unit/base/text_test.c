#include "support/unit.h"

#include "base/map.h"
#include "base/process.h"
#include "base/quote.h"
#include "base/text.h"

static void numbers_are_read_whole_or_not_at_all(void **state)
{
    const char *bad[] = {"", "-1", "+1", " 1", "1 ", "1.0", "0x", "18446744073709551616"};
    uint64_t value = 0;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(string_to_u64(bad[i], &value));
    assert_true(string_to_u64("010", &value));
    assert_int_equal(value, 10);
    assert_true(string_to_u64("0x75A0", &value));
    assert_int_equal(value, 30112);
}

static void only_a_near_word_is_suggested(void **state)
{
    AUTO(Arena) arena = {0};
    Strings keys = strings_split(&arena, "source inputs flags defines", " ");
    assert_string_equal(string_nearest("defnes", keys), "defines");
    assert_string_equal(string_nearest("falgs", keys), "flags");
    assert_string_equal(string_nearest("SOURCE", keys), "source");
    assert_null(string_nearest("target", keys));
}

static void sizes_round_into_the_next_unit(void **state)
{
    AUTO(Arena) arena = {0};
    assert_string_equal(size_text(&arena, 999), "999 B");
    assert_string_equal(size_text(&arena, 1234), "1.2 kB");
    assert_string_equal(size_text(&arena, 999999), "1.0 MB");
    assert_string_equal(size_text(&arena, 395981312), "396 MB");
}

static void text_cannot_steer_a_terminal(void **state)
{
    AUTO(Arena) arena = {0};
    assert_string_equal(quote_terminal(&arena, "a\033[2J\r\tb\n"), "a\\x1b[2J\\x0d\tb\n");
    assert_string_equal(quote_terminal(&arena, "\xc2\x9b \x9b \xc0\x9b"),
                        "\\xc2\\x9b \\x9b \\xc0\\x9b");
    assert_string_equal(quote_line(&arena, "größe\n"), "größe\\x0a");
}

static void text_cannot_become_markup(void **state)
{
    AUTO(Arena) arena = {0};
    assert_string_equal(quote_markup(&arena, "<a b=\"&\">"), "&#60;a b=&#34;&#38;&#34;&#62;");
    assert_string_equal(quote_markdown(&arena, "[a](b)|<i>"), "\\[a\\](b)\\|\\<i\\>");
}

static void a_shell_gets_quoted_words_back_as_they_were(void **state)
{
    AUTO(Arena) arena = {0};
    Strings words = {0};
    STRINGS_ADD(&arena, &words, "printf", "<%s>", "it's", "$HOME `id`", "", "a\nb", "*", "~");
    Process shell = {0};
    Outcome outcome;
    STRINGS_ADD(&arena, &shell.arguments, "/bin/sh", "-c", quote_command(&arena, words));
    assert_ok(process_run(&arena, &shell, &outcome, &error));
    assert_string_equal(outcome.out.data, "<it's><$HOME `id`><><a\nb><*><~>");
}

static void a_map_finds_each_of_many_keys_added_in_order(void **state)
{
    AUTO(Arena) arena = {0};
    Map map = {0};
    for (int i = 0; i < 100000; i++) {
        char *key = arena_printf(&arena, "%06d", i);
        assert_true(map_add(&arena, &map, key, key));
    }
    for (int i = 0; i < 100000; i += 997)
        assert_string_equal(map_get(&map, arena_printf(&arena, "%06d", i)),
                            arena_printf(&arena, "%06d", i));
    assert_false(map_add(&arena, &map, "000007", NULL));
    assert_null(map_get(&map, "7"));
}

static void an_error_can_wrap_its_own_message_and_is_cut_visibly(void **state)
{
    Error error = {0};
    error_set(&error, STATUS_NO, "inner");
    error_add_context(&error, "outer %d", 1);
    assert_string_equal(error.message, "outer 1: inner");
    error_set(&error, STATUS_NO, "%10000s", error.message);
    assert_true(string_ends_with(error.message, " ..."));
}

static void untrusted_wins_over_no_and_no_over_unable(void **state)
{
    assert_int_equal(status_worst(STATUS_NO, STATUS_UNTRUSTED), 3);
    assert_int_equal(status_worst(STATUS_UNABLE, STATUS_NO), 1);
    assert_int_equal(status_worst(STATUS_UNABLE, STATUS_OK), 4);
}

static void a_cursor_stays_overrun(void **state)
{
    Cursor cursor = {.bytes = bytes_of_string("\x01\x02\x03")};
    assert_int_equal(cursor_u16(&cursor), 0x0201);
    assert_int_equal(cursor_bytes(&cursor, UINT64_MAX).size, 0);
    assert_int_equal(cursor_u8(&cursor), 0);
    assert_true(cursor.overrun);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_whole_or_not_at_all),
        cmocka_unit_test(only_a_near_word_is_suggested),
        cmocka_unit_test(sizes_round_into_the_next_unit),
        cmocka_unit_test(text_cannot_steer_a_terminal),
        cmocka_unit_test(text_cannot_become_markup),
        cmocka_unit_test(a_shell_gets_quoted_words_back_as_they_were),
        cmocka_unit_test(a_map_finds_each_of_many_keys_added_in_order),
        cmocka_unit_test(an_error_can_wrap_its_own_message_and_is_cut_visibly),
        cmocka_unit_test(untrusted_wins_over_no_and_no_over_unable),
        cmocka_unit_test(a_cursor_stays_overrun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
