#include "cli/results/results.h"

#include "base/text.h"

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

static const char *device_phrase(Arena *arena, const json_t *check)
{
    const char *const device = json_get_text(check, "device");
    if (!device || (!row_has_status(check, "passed") && !row_has_status(check, "failed")))
        return "";
    if (json_is_true(json_object_get(check, "simulated")))
        return " under a wrapper that simulated a GPU";
    return arena_printf(arena, " on %s", string_equal(device, "cpu") ? "the CPU device" : "a GPU");
}

static const char *outcome_phrase(Arena *arena, const json_t *row)
{
    if (json_is_true(json_object_get(row, "copied")))
        return "only copied";
    const char *const status = row_has_status(row, "not-run")   ? "not run"
                               : row_has_status(row, "differs") ? "different"
                                                                : row_text(row, "status");
    const bool partly = json_array_size(json_object_get(row, "unchecked")) > 0;
    return arena_printf(arena, "%s%s%s", status, device_phrase(arena, row),
                        partly && row_has_status(row, "passed") ? " with expectations unchecked"
                                                                : "");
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

const char *result_conclusion(Arena *arena, const json_t *result)
{
    const Rows fixtures = result_rows(arena, result, "fixtures");
    const Rows checks = result_rows(arena, result, "checks");
    const json_t *const bundle = json_object_get(result, "bundle");

    Strings parts = {0};
    if (json_get_text(bundle, "file"))
        LIST_ADD(arena, &parts, arena_printf(arena, "wrote %s", row_text(bundle, "file")));
    else if (json_array_size(json_object_get(bundle, "signers")) > 0)
        LIST_ADD(arena, &parts,
                 arena_printf(arena, "%s is signed and whole", row_text(bundle, "name")));
    if (fixtures.count > 0)
        LIST_ADD(arena, &parts, rows_tally(arena, fixtures, "fixture"));
    if (checks.count > 0)
        LIST_ADD(arena, &parts, rows_tally(arena, checks, "check"));
    return parts.count > 0 ? strings_join(arena, parts, "; ") : NULL;
}
