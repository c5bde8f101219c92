#include "cli/results/results.h"

#include "base/text.h"

Rows result_rows(Arena *arena, const json_t *result, const char *key)
{
    Rows rows = {0};
    const json_t *const array = json_object_get(result, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_get_text(json_array_get(array, i), "status"))
            LIST_ADD(arena, &rows, json_array_get(array, i));
    return rows;
}

const char *row_text(const json_t *row, const char *key)
{
    const char *const text = json_get_text(row, key);
    return text ? text : "";
}

bool row_has_status(const json_t *row, const char *status)
{
    return string_equal(row_text(row, "status"), status);
}

Color row_color(const json_t *row)
{
    static const char *const good[] = {"built", "cached", "verified", "reproduced", "passed"};
    for (size_t i = 0; i < COUNT_OF(good); i++)
        if (row_has_status(row, good[i]))
            return COLOR_GOOD;
    return row_has_status(row, "failed") || row_has_status(row, "differs") ? COLOR_BAD
                                                                           : COLOR_DOUBTFUL;
}

const char *row_verdict(Arena *arena, const json_t *row)
{
    const char *const reason = json_get_text(row, "reason");
    const char *const status = row_text(row, "status");
    return reason ? arena_printf(arena, "%s (%s)", status, reason) : status;
}

const char *row_evidence(Arena *arena, const json_t *row)
{
    if (!row_has_status(row, "passed") && !row_has_status(row, "failed"))
        return "";
    Text text = text_new(arena);
    text_add(&text, row_text(row, "device"));
    if (json_get_text(row, "target"))
        text_printf(&text, " %s", row_text(row, "target"));
    const json_t *const dispatches = json_object_get(row, "dispatches");
    if (json_is_integer(dispatches))
        text_printf(&text, ", %s",
                    count_text(arena, (uint64_t)json_integer_value(dispatches), "dispatch"));
    return text.data;
}

static void add_lines(Arena *arena, Strings *lines, const char *prefix, const char *text)
{
    const Strings pieces = strings_split(arena, text, "\r\n");
    for (size_t i = 0; i < pieces.count; i++)
        LIST_ADD(arena, lines, arena_printf(arena, "%s%s", prefix, pieces.items[i]));
}

Strings row_details(Arena *arena, const json_t *row)
{
    Strings lines = {0};
    if (row_has_status(row, "differs")) {
        add_lines(arena, &lines, "expected ", row_text(row, "expected_sha256"));
        add_lines(arena, &lines, "got      ", row_text(row, "sha256"));
    }
    const json_t *const causes = json_object_get(row, "causes");
    for (size_t i = 0; i < json_array_size(causes); i++) {
        const json_t *const cause = json_array_get(causes, i);
        add_lines(
            arena, &lines, "",
            arena_printf(arena, "%s: %s", row_text(cause, "kind"), row_text(cause, "message")));
    }
    add_lines(arena, &lines, "", row_text(row, "message"));

    const Strings unchecked = json_get_texts(arena, row, "unchecked");
    add_lines(arena, &lines, "this device cannot observe: ", strings_join(arena, unchecked, ", "));
    add_lines(arena, &lines, "stdout| ", row_text(row, "stdout"));
    add_lines(arena, &lines, "stderr| ", row_text(row, "stderr"));
    return lines;
}
