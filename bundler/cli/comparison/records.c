#include "cli/comparison/comparison.h"

#include "base/path.h"
#include "base/text.h"
#include "record/difference.h"

static json_t *fixture_to_json(const RecordFixture *fixture)
{
    if (!fixture)
        return json_null();
    json_t *const side = allocated(json_object());
    json_set_text(side, "path", fixture->path);
    json_set_count(side, "size", fixture->content.size);
    json_set_text(side, "sha256", digest_text(fixture->content.digest).hex);
    return side;
}

/* NULL unless the bytes are at hand. */
static const char *file_of(Arena *arena, Recorded side, const RecordFixture *fixture)
{
    return fixture && side.bundle && side.bundle->tree && bundle_member(side.bundle, fixture->path)
               ? path_join(arena, side.bundle->tree, fixture->path)
               : NULL;
}

static void add_fixture(Disassembler *disassembler, Recorded a, Recorded b,
                        const FixtureDifference *fixture, json_t *row)
{
    AUTO(Arena) arena = {0};
    json_set_text(row, "name", fixture->name);
    json_set_text(row, "change", change_name(change_of(fixture->before, fixture->after)));
    json_object_set_new(row, "same_bytes", json_boolean(fixture->same_bytes));
    json_object_set_new(row, "a", fixture_to_json(fixture->before));
    json_object_set_new(row, "b", fixture_to_json(fixture->after));
    causes_set_json(row, fixture->causes);

    const char *const first = file_of(&arena, a, fixture->before);
    const char *const second = file_of(&arena, b, fixture->after);
    Comparison comparison;
    Error error = {0};
    if (fixture->same_bytes || !first || !second)
        return;
    if (!compare_files(&arena, first, second, &comparison, &error)) {
        json_set_text(row, "problem", error.message);
        return;
    }
    json_t *const binary = allocated(json_object());
    comparison_add_binaries(disassembler, &comparison, binary);
    json_object_set_new(row, "binary", binary);
}

static void add_fixture_paths(Arena *arena, const Record *record, Map *paths)
{
    for (size_t i = 0; i < record->fixtures.count; i++)
        map_add(arena, paths, record->fixtures.items[i]->path, NULL);
}

/* The members that are no fixtures: the manifest, sources, data and expected outputs. */
static void add_files(const Bundle *a, const Bundle *b, json_t *into)
{
    AUTO(Arena) arena = {0};
    Map skipped = {0};
    map_add(&arena, &skipped, BUNDLE_SUMS_NAME, NULL);
    add_fixture_paths(&arena, &a->record, &skipped);
    add_fixture_paths(&arena, &b->record, &skipped);

    Strings paths = {0};
    for (size_t i = 0; i < a->members.count; i++)
        LIST_ADD(&arena, &paths, a->members.items[i].path);
    for (size_t i = 0; i < b->members.count; i++)
        LIST_ADD(&arena, &paths, b->members.items[i].path);
    strings_sort_unique(&paths);
    for (size_t i = 0; i < paths.count; i++) {
        const Member *const first = bundle_member(a, paths.items[i]);
        const Member *const second = bundle_member(b, paths.items[i]);
        if (map_has(&skipped, paths.items[i]) ||
            (first && second && first->mode == second->mode &&
             digest_equal(first->content.digest, second->content.digest)))
            continue;
        json_t *const row = json_add_row(into, "files");
        json_set_text(row, "path", paths.items[i]);
        json_set_text(row, "change", change_name(change_of(first, second)));
    }
}

static Strings names_of(Arena *arena, const Record *record)
{
    Strings names = {0};
    for (size_t i = 0; i < record->fixtures.count; i++)
        LIST_ADD(arena, &names, record->fixtures.items[i]->name);
    return names;
}

static void add_note(json_t *into, const char *message)
{
    json_set_text(json_add_row(into, "notes"), "message", message);
}

/* What differs without making two records different. */
static void add_notes(Recorded a, Recorded b, json_t *into)
{
    AUTO(Arena) arena = {0};
    json_object_set_new(into, "notes", json_array());
    if (a.record->isolated != b.record->isolated)
        add_note(into, arena_printf(&arena, "only %s was built under --no-sandbox",
                                    a.record->isolated ? b.path : a.path));
    if (order_differs(names_of(&arena, a.record), names_of(&arena, b.record)))
        add_note(into, "the order of the fixtures changed");
    if (a.bundle && b.bundle &&
        !string_equal(strings_join(&arena, a.bundle->claimed, " "),
                      strings_join(&arena, b.bundle->claimed, " ")))
        add_note(into, "their signatures name other keys");
}

static const char *summarize(Arena *arena, const RecordDifference *difference, size_t files)
{
    size_t in_bytes = 0;
    for (size_t i = 0; i < difference->fixtures.count; i++)
        in_bytes += !difference->fixtures.items[i].same_bytes;
    const size_t in_recipe = difference->fixtures.count - in_bytes;

    Strings parts = {0};
    if (in_bytes > 0)
        LIST_ADD(arena, &parts, count_text(arena, in_bytes, "fixture"));
    if (in_recipe > 0)
        LIST_ADD(arena, &parts,
                 arena_printf(arena, "the record of %s with the same bytes",
                              count_text(arena, in_recipe, "fixture")));
    if (files > 0)
        LIST_ADD(arena, &parts, count_text(arena, files, "other file"));
    if (difference->general.count > 0)
        LIST_ADD(arena, &parts, count_text(arena, difference->general.count, "setting"));
    return parts.count > 0
               ? arena_printf(arena, "they differ in %s", strings_join(arena, parts, ", "))
               : NULL;
}

void comparison_add_records(Disassembler *disassembler, Recorded a, Recorded b, json_t *into)
{
    AUTO(Arena) arena = {0};
    const RecordDifference difference =
        record_difference(&arena, (RecordSide){a.record, arena_printf(&arena, "in %s", a.path)},
                          (RecordSide){b.record, arena_printf(&arena, "in %s", b.path)});
    json_object_set_new(into, "changes", json_texts(difference.general));
    json_object_set_new(into, "fixtures", json_array());
    json_object_set_new(into, "files", json_array());
    for (size_t i = 0; i < difference.fixtures.count; i++)
        add_fixture(disassembler, a, b, &difference.fixtures.items[i],
                    json_add_row(into, "fixtures"));
    add_notes(a, b, into);
    if (a.bundle && b.bundle)
        add_files(a.bundle, b.bundle, into);

    const char *summary =
        summarize(&arena, &difference, json_array_size(json_object_get(into, "files")));
    if (!summary && a.bundle && b.bundle && !string_equal(a.bundle->id, b.bundle->id))
        summary = a.record->isolated != b.record->isolated
                      ? "only the isolation differs: one was built under --no-sandbox"
                      : "only their indexes differ: the fixtures and files are the same";
    json_object_set_new(into, "same", json_boolean(!summary));
    if (!summary)
        summary = a.bundle && b.bundle ? "they are the same bundle" : "the records are the same";
    json_set_text(into, "summary", summary);
}
