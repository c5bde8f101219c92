#include "result/wording.h"

#include "base/text.h"
#include "check/findings.h"

#include <string.h>

const char *row_verdict(Arena *arena, const Row *row)
{
    const char *const status = row_status_word(row);
    return row->check.reason ? arena_printf(arena, "%s (%s)", status, row->check.reason) : status;
}

const char *row_evidence(Arena *arena, const Row *row)
{
    const CheckFacts *const check = &row->check;
    if (!row_has_run(row))
        return "";
    Text text = text_new(arena);
    if (check->simulated)
        text_add(&text, "simulated ");
    if (check->device != DEVICE_NONE)
        text_add(&text, device_choice_name(check->device));
    if (check->target)
        text_printf(&text, " %s", check->target);
    if (check->counted)
        text_printf(&text, ", %s", count_text(arena, check->dispatches, "dispatch"));
    if (check->sanitized)
        text_add(&text, ", sanitized");
    if (check->image)
        text_add(&text, ", in the image");
    return text.data;
}

static Strings lines_of(Arena *arena, const char *text)
{
    return text ? strings_split(arena, text, "\r\n") : (Strings){0};
}

static void add_lines(Arena *arena, Strings *lines, const char *prefix, const char *text)
{
    const Strings pieces = lines_of(arena, text);
    for (size_t i = 0; i < pieces.count; i++)
        LIST_ADD(arena, lines, arena_printf(arena, "%s%s", prefix, pieces.items[i]));
}

/* Whether `part` is all of `line`, or some of the clauses that ": " parts it into. */
static bool has_clauses(Arena *arena, const char *line, const char *part)
{
    return strstr(arena_printf(arena, ": %s: ", line), arena_printf(arena, ": %s: ", part)) != NULL;
}

/* A message is often made of what the device or the launcher wrote there. */
static void add_error_output(Arena *arena, Strings *lines, const Row *row)
{
    const Strings said = lines_of(arena, row->message);
    const Strings written = lines_of(arena, row->check.err);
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

static bool is_part_of(const char *error, const char *text)
{
    return error && strstr(error, text);
}

Strings row_details(Arena *arena, const Row *row, const char *error)
{
    Strings lines = {0};
    if (row->status == ROW_DIFFERS) {
        add_lines(arena, &lines, "expected ", row->fixture.expected_sha256);
        add_lines(arena, &lines, "got      ", row->fixture.sha256);
    }
    for (size_t i = 0; i < row->fixture.causes.count; i++) {
        const Cause cause = row->fixture.causes.items[i];
        if (!is_part_of(error, cause.message))
            add_lines(arena, &lines, "",
                      arena_printf(arena, "%s: %s", cause_kind_name(cause.kind), cause.message));
    }
    if (row->message && !is_part_of(error, row->message))
        add_lines(arena, &lines, "", row->message);
    strings_add_all(arena, &lines, findings_lines(arena, row->check.findings));
    strings_add_all(arena, &lines, row->check.refused);
    add_lines(arena, &lines,
              "this device cannot observe: ", strings_join(arena, row->check.unchecked, ", "));
    add_lines(arena, &lines, "wrote ", strings_join(arena, row->check.recorded, ", "));
    add_lines(arena, &lines, "kept ", strings_join(arena, row->check.kept, ", "));
    add_lines(arena, &lines, "stdout| ", row->check.out);
    add_error_output(arena, &lines, row);
    return lines;
}

static const char *device_phrase(const Row *row)
{
    if (!row_has_run(row) || row->check.device == DEVICE_NONE)
        return "";
    if (row->check.simulated)
        return " under a wrapper that simulated a GPU";
    return row->check.device == DEVICE_CPU ? " on the CPU device" : " on a GPU";
}

static const char *outcome_phrase(Arena *arena, const Row *row)
{
    if (row->fixture.copied)
        return "only copied";
    const char *const phrase = row_status_meaning(row->status)->phrase;
    const bool partly = row->status == ROW_PASSED && row->check.unchecked.count > 0;
    return arena_printf(arena, "%s%s%s", phrase ? phrase : row_status_word(row), device_phrase(row),
                        partly ? " with expectations unchecked" : "");
}

const char *rows_tally(Arena *arena, Rows rows, const char *noun)
{
    Strings outcomes = {0};
    for (size_t i = 0; i < rows.count; i++)
        LIST_ADD(arena, &outcomes, outcome_phrase(arena, rows.items[i]));
    Strings kinds = {0};
    strings_add_all(arena, &kinds, outcomes);
    strings_sort_unique(&kinds);

    Text text = text_new(arena);
    for (size_t kind = 0; kind < kinds.count; kind++) {
        size_t count = 0;
        for (size_t i = 0; i < outcomes.count; i++)
            count += string_equal(outcomes.items[i], kinds.items[kind]);
        if (kind == 0)
            text_printf(&text, "%s %s", count_text(arena, count, noun), kinds.items[kind]);
        else
            text_printf(&text, ", %zu %s", count, kinds.items[kind]);
    }
    return text.data;
}

const char *result_conclusion(Arena *arena, const Result *result)
{
    const BundleFacts *const bundle = result->bundle;
    Strings parts = {0};
    if (bundle && bundle->file)
        LIST_ADD(arena, &parts, arena_printf(arena, "wrote %s", bundle->file));
    else if (bundle && bundle->signers.count > 0)
        LIST_ADD(arena, &parts, arena_printf(arena, "%s is signed and whole", bundle->name));
    if (result->fixtures.count > 0)
        LIST_ADD(arena, &parts, rows_tally(arena, result->fixtures, "fixture"));
    if (result->checks.count > 0)
        LIST_ADD(arena, &parts, rows_tally(arena, result->checks, "check"));
    return parts.count > 0 ? strings_join(arena, parts, "; ") : NULL;
}

const char *status_word(Status status)
{
    static const char *const words[] = {
        [STATUS_OK] = "OK",
        [STATUS_NO] = "FAILED",
        [STATUS_INVALID] = "INVALID",
        [STATUS_UNTRUSTED] = "NOT TRUSTED",
        [STATUS_UNABLE] = "INCOMPLETE",
    };
    return words[status];
}
