#include "support/unit.h"

#include "base/text.h"
#include "record/difference.h"

static const char example_path[] = "tests/fuzz/seeds/record/example.json";

static const char *example(Arena *arena)
{
    Bytes text = {0};
    assert_ok(file_read(arena, example_path, 1 << 20, &text, &error));
    return (const char *)text.data;
}

/* With the first `from` replaced. */
static const char *edited(Arena *arena, const char *text, const char *from, const char *to)
{
    const char *const at = strstr(text, from);
    assert_non_null(at);
    return arena_printf(arena, "%.*s%s%s", (int)(at - text), text, to, at + strlen(from));
}

static Record parsed(Arena *arena, const char *text)
{
    Record record = {0};
    assert_ok(record_parse(arena, bytes_of_string(text), "x.lock", &record, &error));
    return record;
}

static void a_record_is_written_as_it_was_read(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    const Record record = parsed(&arena, example(&arena));
    assert_string_equal(record_format(&arena, &record), example(&arena));
    assert_int_equal(record_find(&record, "gemm")->content.size, 5000000000);
    assert_false(record_find(&record, "gemm")->compiled);
    assert_int_equal(record_used(&arena, record_find(&record, "a")).count, 2);
    assert_int_equal(record_used(&arena, record_find(&record, "b")).count, 1);
}

static void how_the_used_files_were_split_does_not_show(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    const Record record = parsed(&arena, example(&arena));
    RecordFixture *const a = record.fixtures.items[0];
    a->used.items[0] = record_used(&arena, a);
    a->used.count = 1;
    assert_string_equal(record_format(&arena, &record), example(&arena));
}

static void a_faulty_record_is_refused_by_its_fault(void **state)
{
    (void)state;
    static const struct {
        const char *from, *to, *words;
    } faults[] = {
        {"\"bin/a\"", "\"../a\"", "fixture a: the path \"../a\" is unsafe"},
        {"\"bin/a\"", "\"/etc/a\"", "unsafe"},
        {"\"bin/a\"", "\"\"", "unsafe"},
        {"\"bin/a\"", "\"isa/b\"", "two fixtures have the path isa/b"},
        {"\"name\": \"a.hip\"", "\"name\": \"x/../../a\"", "unsafe"},
        {"manifests/example.yaml", "../m.yaml", "unsafe"},
        {"\"name\": \"b\"", "\"name\": \"a\"", "two fixtures are named a"},
        {"\"/build\"", "\"build\"", "\"mount\" must be an absolute path"},
        {"/opt/rocm", "/opt/../usr", "\"location\" must be an absolute path"},
        {"0755", "4755", "\"mode\""},
        {"\"size\": 10", "\"size\": -1", "\"size\""},
        {"1111", "111", "64 hexadecimal digits"},
        {"\"publish\": true", "\"publish\": 1", "true or false"},
        {"\"-O1\"", "1", "a list of strings"},
        {"\"b\"\n", "\"c\"\n", "c, which is no fixture"},
        {"\"toolchain\"", "\"other\"", "a was compiled"},
        {"\"format\": 1", "\"format\": \"1\"", "no record"},
        {"\"isolated\"", "\"mount\"", "x.lock:8:"},
    };
    AUTO(Arena) arena = {0};
    Record record = {0};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *const text = edited(&arena, example(&arena), faults[i].from, faults[i].to);
        assert_fails(record_parse(&arena, bytes_of_string(text), "x.lock", &record, &error),
                     STATUS_INVALID, faults[i].words);
    }
    assert_fails(record_parse(&arena, bytes_of_string("{\"format\": 2}"), "x", &record, &error),
                 STATUS_UNABLE, "format 2");
}

/* "name: cause; cause" for each fixture that differs from the example. */
static const char *difference_from_example(Arena *arena, const char *text, const char *label)
{
    const Record before = parsed(arena, example(arena));
    const Record after = parsed(arena, text);
    const RecordDifference difference = record_difference(
        arena, (RecordSide){&before, label}, (RecordSide){&after, label ? "in B" : "here"});
    Strings lines = {0};
    for (size_t i = 0; i < difference.fixtures.count; i++)
        LIST_ADD(arena, &lines,
                 arena_printf(arena, "%s: %s", difference.fixtures.items[i].name,
                              causes_text(arena, difference.fixtures.items[i].causes)));
    return strings_join(arena, lines, "\n");
}

static void each_change_is_named_for_the_fixtures_that_it_touches(void **state)
{
    (void)state;
    static const struct {
        const char *from, *to, *words;
    } changes[] = {
        {"\"isolated\": true", "\"isolated\": false", ""},
        {"2222", "0000", "a: a.hip changed"},
        {"5555", "0000", "gemm: Library.co changed"},
        {"Library.co", "Other.co", "gemm: built with Library.co, here with Other.co"},
        {"6666", "0000", "a: bin/clang changed\nb: bin/clang changed"},
        {"8888", "0000", "a: lib/libm.so changed"},
        {"libm.so", "libn.so", "a: built with lib/libm.so, here with lib/libn.so"},
        {"-O1", "-O2", "a: built with -O1, here with -O2"},
        {"\"-g\",", "", "a: built with -g, here without it"},
        {"\"-g\",", "\"-g\", \"-a\", \"-b\",", "a: built without -a -b, here with them"},
        {"\"tensile\",\n      \"path\"", "\"file\", \"path\"",
         "gemm: its kind is tensile, here file"},
        {"\"publish\": false", "\"publish\": true", "gemm: marked unpublished, here published"},
        {"\"gemm\"", "\"mm\"", "mm: the fixture was added\ngemm: the fixture was removed"},
        {"3333", "0000", "b: the same sources, command and toolchain gave other bytes"},
    };
    AUTO(Arena) arena = {0};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        const char *const text = edited(&arena, example(&arena), changes[i].from, changes[i].to);
        assert_string_equal(difference_from_example(&arena, text, NULL), changes[i].words);
    }
}

static void the_order_of_flags_is_a_cause(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    const char *const text =
        edited(&arena, edited(&arena, example(&arena), "-g\"", "-O1\""), "-O1", "-g");
    assert_contains(difference_from_example(&arena, text, NULL), "another order");
}

static void an_effect_is_not_named_beside_its_cause(void **state)
{
    (void)state;
    AUTO(Arena) arena = {0};
    const char *const whole = example(&arena);
    const char *text = edited(&arena, edited(&arena, whole, "15.0.6", "22.1.8"), "6666", "0000");
    assert_string_equal(difference_from_example(&arena, text, "in A"),
                        "a: built with clang 15.0.6 in A, 22.1.8 in B\n"
                        "b: built with clang 15.0.6 in A, 22.1.8 in B");

    text = edited(&arena, edited(&arena, whole, "2222", "0000"), "libm.so", "libn.so");
    assert_string_equal(difference_from_example(&arena, text, NULL), "a: a.hip changed");

    text = edited(&arena, edited(&arena, whole, "/build", "/ci"), "/build", "/ci");
    assert_string_equal(difference_from_example(&arena, text, NULL),
                        "a: built with the root at /build, here /ci\n"
                        "b: built with the root at /build, here /ci");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_is_written_as_it_was_read),
        cmocka_unit_test(how_the_used_files_were_split_does_not_show),
        cmocka_unit_test(a_faulty_record_is_refused_by_its_fault),
        cmocka_unit_test(each_change_is_named_for_the_fixtures_that_it_touches),
        cmocka_unit_test(the_order_of_flags_is_a_cause),
        cmocka_unit_test(an_effect_is_not_named_beside_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
