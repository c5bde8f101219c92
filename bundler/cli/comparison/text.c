#include "cli/comparison/comparison.h"

#include "base/quote.h"
#include "base/text.h"

enum { MOST_LISTED = 20, SHORT_DIGEST = 12 };

typedef struct {
    const Invocation *invocation;
    Arena *arena;
    bool all;
    const char *indent;
} Page;

static Page indented(Page page)
{
    page.indent = arena_printf(page.arena, "%s  ", page.indent);
    return page;
}

static PRINTF_LIKE(2, 3) void say_line(Page page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *const line = arena_vprintf(page.arena, format, arguments);
    va_end(arguments);
    say(page.invocation, "%s%s\n", page.indent, quote_line(page.arena, line));
}

static void say_each(Page page, const json_t *parent, const char *key,
                     void (*say_row)(Page, const json_t *))
{
    const json_t *const rows = json_object_get(parent, key);
    size_t i = 0;
    const json_t *row = NULL;
    json_array_foreach(rows, i, row) {
        if (i == MOST_LISTED && !page.all) {
            say_line(page, "and %zu more; --all lists them", json_array_size(rows) - i);
            return;
        }
        say_row(page, row);
    }
}

/* "k.o: " for a row about a library's member. */
static const char *member_prefix(Page page, const json_t *row)
{
    const char *const member = json_get_text(row, "member");
    return member ? arena_printf(page.arena, "%s: ", member) : "";
}

static void say_sections(Page page, const char *owner, const json_t *parent)
{
    for (Change change = CHANGE_CHANGED; change <= CHANGE_REMOVED; change++) {
        Strings names = {0};
        size_t i = 0;
        const json_t *row = NULL;
        json_array_foreach(json_object_get(parent, "sections"), i, row)
            if (string_equal(json_text_or_empty(row, "change"), change_name(change)))
                LIST_ADD(page.arena, &names,
                         json_object_get(row, "member")
                             ? arena_printf(page.arena, "%s(%s)", json_text_or_empty(row, "member"),
                                            json_text_or_empty(row, "name"))
                             : json_text_or_empty(row, "name"));
        if (names.count > 0)
            say_line(page, "%ssections %s: %s", owner, change_name(change),
                     strings_join(page.arena, names, " "));
    }
}

static void say_kernel(Page page, const json_t *row)
{
    const Strings parts = json_get_texts(page.arena, row, "parts");
    say_line(page, "kernel %s%s%s: %s", json_text_or_empty(row, "change"),
             parts.count > 0 ? " in " : "", strings_join(page.arena, parts, ", "),
             kernel_label(page.arena, row));
    instructions_say(page.invocation, arena_printf(page.arena, "%s  - ", page.indent),
                     json_object_get(row, "a_instructions"));
    instructions_say(page.invocation, arena_printf(page.arena, "%s  + ", page.indent),
                     json_object_get(row, "b_instructions"));
    if (json_object_get(row, "problem"))
        say_line(indented(page), "its code differs from byte %lld, and cannot be shown: %s",
                 json_integer_value(json_object_get(row, "first_difference")),
                 json_text_or_empty(row, "problem"));
}

static void say_code_object(Page page, const json_t *row)
{
    const json_int_t index = json_integer_value(json_object_get(row, "index"));
    say_line(page, "%s%s%s: %s", member_prefix(page, row), json_text_or_empty(row, "target"),
             index > 0 ? arena_printf(page.arena, ", index %lld", index) : "",
             json_text_or_empty(row, "summary"));
    say_sections(indented(page), "", row);
    say_each(indented(page), row, "kernels", say_kernel);
}

static void say_path(Page page, const json_t *row)
{
    say_line(page, "path %s became %s", json_text_or_empty(row, "a"), json_text_or_empty(row, "b"));
}

static void say_message(Page page, const json_t *row)
{
    say_line(page, "%s%s", member_prefix(page, row),
             json_is_string(row) ? json_string_value(row) : json_text_or_empty(row, "message"));
}

static void say_member(Page page, const json_t *row)
{
    say_line(page, "member %s: %s", json_text_or_empty(row, "name"),
             json_text_or_empty(row, "change"));
}

static void say_binary(Page page, const json_t *binary)
{
    say_each(page, binary, "notes", say_message);
    say_each(page, binary, "members", say_member);
    say_each(page, binary, "paths", say_path);
    say_sections(page, "host ", binary);
    say_each(page, binary, "code_objects", say_code_object);
}

static void say_fixture(Page page, const json_t *row)
{
    const char *const a = json_get_text(json_object_get(row, "a"), "sha256");
    const char *const b = json_get_text(json_object_get(row, "b"), "sha256");
    const json_t *const binary = json_object_get(row, "binary");
    if (!a || !b) {
        say_line(page, "fixture %s: %s", json_text_or_empty(row, "name"),
                 json_text_or_empty(row, "change"));
        return;
    }
    if (string_equal(a, b))
        say_line(page, "fixture %s: the same bytes", json_text_or_empty(row, "name"));
    else
        say_line(page, "fixture %s: %.*s became %.*s%s%s", json_text_or_empty(row, "name"),
                 SHORT_DIGEST, a, SHORT_DIGEST, b, binary ? "; " : "",
                 json_text_or_empty(binary, "summary"));
    say_each(indented(page), row, "causes", say_message);
    if (json_object_get(row, "problem"))
        say_line(indented(page), "%s", json_text_or_empty(row, "problem"));
    say_binary(indented(page), binary);
}

static void say_file(Page page, const json_t *row)
{
    say_line(page, "file %s: %s", json_text_or_empty(row, "path"),
             json_text_or_empty(row, "change"));
}

void comparison_say(const Invocation *invocation, const json_t *result, bool all)
{
    AUTO(Arena) arena = {0};
    const Page page = {invocation, &arena, all, ""};
    say_each(page, result, "changes", say_message);
    say_each(page, result, "fixtures", say_fixture);
    say_each(page, result, "files", say_file);
    say_binary(page, result);
    say_line(page, "%s: %s", json_is_true(json_object_get(result, "same")) ? "same" : "different",
             json_text_or_empty(result, "summary"));
}
