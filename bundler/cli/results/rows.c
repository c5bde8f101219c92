#include "cli/results/results.h"

#include "base/text.h"

#include <string.h>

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
    if (json_is_true(json_object_get(row, "simulated")))
        text_add(&text, "simulated ");
    text_add(&text, row_text(row, "device"));
    if (json_get_text(row, "target"))
        text_printf(&text, " %s", row_text(row, "target"));
    const json_t *const dispatches = json_object_get(row, "dispatches");
    if (json_is_integer(dispatches))
        text_printf(&text, ", %s",
                    count_text(arena, (uint64_t)json_integer_value(dispatches), "dispatch"));
    if (json_get_text(row, "image"))
        text_add(&text, ", in the image");
    return text.data;
}

static void add_lines(Arena *arena, Strings *lines, const char *prefix, const char *text)
{
    const Strings pieces = strings_split(arena, text, "\r\n");
    for (size_t i = 0; i < pieces.count; i++)
        LIST_ADD(arena, lines, arena_printf(arena, "%s%s", prefix, pieces.items[i]));
}

/* Whether `part` is all of `line`, or some of the clauses that ": " parts it into. */
static bool has_clauses(Arena *arena, const char *line, const char *part)
{
    return strstr(arena_printf(arena, ": %s: ", line), arena_printf(arena, ": %s: ", part)) != NULL;
}

/* A message is often made of what the device or the launcher wrote there. */
static void add_error_output(Arena *arena, Strings *lines, const json_t *row)
{
    const Strings said = strings_split(arena, row_text(row, "message"), "\r\n");
    const Strings written = strings_split(arena, row_text(row, "stderr"), "\r\n");
    for (size_t i = 0; i < written.count; i++) {
        const char *const line = written.items[i];
        bool is_repeat = false;
        for (size_t j = 0; j < said.count && !is_repeat; j++)
            is_repeat =
                has_clauses(arena, said.items[j], line) || has_clauses(arena, line, said.items[j]);
        if (!is_repeat)
            add_lines(arena, lines, "stderr| ", line);
    }
}

const char *result_error(const json_t *result)
{
    return json_get_text(json_object_get(result, "error"), "message");
}

static bool is_part_of(const char *error, const char *text)
{
    return error && strstr(error, text);
}

Strings row_details(Arena *arena, const json_t *row, const char *error)
{
    Strings lines = {0};
    if (row_has_status(row, "differs")) {
        add_lines(arena, &lines, "expected ", row_text(row, "expected_sha256"));
        add_lines(arena, &lines, "got      ", row_text(row, "sha256"));
    }
    const json_t *const causes = json_object_get(row, "causes");
    for (size_t i = 0; i < json_array_size(causes); i++) {
        const json_t *const cause = json_array_get(causes, i);
        const char *const message = row_text(cause, "message");
        if (!is_part_of(error, message))
            add_lines(arena, &lines, "",
                      arena_printf(arena, "%s: %s", row_text(cause, "kind"), message));
    }
    if (!is_part_of(error, row_text(row, "message")))
        add_lines(arena, &lines, "", row_text(row, "message"));
    strings_add_all(arena, &lines, json_get_texts(arena, row, "refused"));

    const Strings unchecked = json_get_texts(arena, row, "unchecked");
    add_lines(arena, &lines, "this device cannot observe: ", strings_join(arena, unchecked, ", "));
    add_lines(arena, &lines, "stdout| ", row_text(row, "stdout"));
    add_error_output(arena, &lines, row);
    return lines;
}
