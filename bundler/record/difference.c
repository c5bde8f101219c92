#include "record/difference.h"

#include "base/quote.h"
#include "base/text.h"
#include "manifest/image_name.h"

#include <string.h>
#include <sys/stat.h>

void causes_add(Arena *arena, Causes *causes, CauseKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const Cause cause = {kind, arena_vprintf(arena, format, arguments)};
    va_end(arguments);
    LIST_ADD(arena, causes, cause);
}

static const char *const kind_names[] = {
    [CAUSE_SOURCE] = "source",       [CAUSE_LIBRARY] = "library",
    [CAUSE_TOOLCHAIN] = "toolchain", [CAUSE_COMMAND] = "command",
    [CAUSE_MOUNT] = "mount",         [CAUSE_NONDETERMINISM] = "nondeterminism",
    [CAUSE_UNKNOWN] = "unknown",
};

const char *cause_kind_name(CauseKind kind)
{
    return kind_names[kind];
}

void causes_set_json(json_t *row, Causes causes)
{
    json_object_set_new(row, "causes", allocated(json_array()));
    for (size_t i = 0; i < causes.count; i++) {
        json_t *const cause = json_add_row(row, "causes");
        json_set_text(cause, "kind", cause_kind_name(causes.items[i].kind));
        json_set_text(cause, "message", causes.items[i].message);
    }
}

Causes causes_from_json(Arena *arena, const json_t *row)
{
    Causes causes = {0};
    const json_t *const array = json_object_get(row, "causes");
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *const cause = json_array_get(array, i);
        CauseKind kind = CAUSE_SOURCE;
        while (kind < CAUSE_UNKNOWN &&
               !string_equal(kind_names[kind], json_get_text(cause, "kind")))
            kind++;
        LIST_ADD(arena, &causes, (Cause){kind, json_text_or_empty(cause, "message")});
    }
    return causes;
}

const char *causes_text(Arena *arena, Causes causes)
{
    Strings messages = {0};
    for (size_t i = 0; i < causes.count; i++)
        LIST_ADD(arena, &messages, causes.items[i].message);
    return strings_join(arena, messages, "; ");
}

typedef struct {
    Arena *arena;
    RecordSide before;
    RecordSide after;
    const RecordFixture *was;
    const RecordFixture *is;
    Causes causes;
} Comparison;

/* "15.0.6, here 22.1.8", or "15.0.6 in a.lock, 22.1.8 in b.lock". */
static const char *contrast(const Comparison *comparison, const char *was, const char *is)
{
    const char *const before = comparison->before.label;
    const char *const after = comparison->after.label;
    return before ? arena_printf(comparison->arena, "%s %s, %s %s", was, before, is, after)
                  : arena_printf(comparison->arena, "%s, %s %s", was, after, is);
}

/* Adds a cause if the two differ. */
static bool compare_text(Comparison *comparison, CauseKind kind, const char *opening,
                         const char *was, const char *is)
{
    if (string_equal(was, is))
        return false;
    causes_add(comparison->arena, &comparison->causes, kind, "%s %s", opening,
               contrast(comparison, was, is));
    return true;
}

/* "a, b, c and 40 more". */
static const char *some_of(Arena *arena, Strings names)
{
    enum { SHOWN = 4 };
    if (names.count <= SHOWN + 1)
        return strings_join(arena, names, ", ");
    const Strings first = {names.items, SHOWN, SHOWN};
    return arena_printf(arena, "%s and %zu more", strings_join(arena, first, ", "),
                        names.count - SHOWN);
}

typedef struct {
    Strings changed;
    Strings removed;
    Strings added;
} FileChanges;

static FileChanges compare_files(Arena *arena, RecordFiles was, RecordFiles is)
{
    FileChanges changes = {0};
    size_t old = 0;
    size_t new = 0;
    while (old < was.count || new < is.count) {
        const int order = old == was.count  ? 1
                          : new == is.count ? -1
                                            : strcmp(was.items[old].name, is.items[new].name);
        if (order < 0)
            LIST_ADD(arena, &changes.removed, was.items[old].name);
        else if (order > 0)
            LIST_ADD(arena, &changes.added, is.items[new].name);
        else if (!digest_equal(was.items[old].content.digest, is.items[new].content.digest))
            LIST_ADD(arena, &changes.changed, is.items[new].name);
        old += order <= 0;
        new += order >= 0;
    }
    return changes;
}

static RecordFiles without_roles(Arena *arena, ToolFiles tools)
{
    RecordFiles files = {0};
    for (size_t i = 0; i < tools.count; i++)
        LIST_ADD(arena, &files, (RecordFile){tools.items[i].name, tools.items[i].content});
    return files;
}

static FileChanges compare_tools(Arena *arena, ToolFiles was, ToolFiles is)
{
    return compare_files(arena, without_roles(arena, was), without_roles(arena, is));
}

static void add_changed(Comparison *comparison, CauseKind kind, Strings changed)
{
    if (changed.count > 0)
        causes_add(comparison->arena, &comparison->causes, kind, "%s changed",
                   some_of(comparison->arena, changed));
}

/* `spell` turns a list into words. Either list may be empty. */
static void add_replaced(Comparison *comparison, CauseKind kind, Strings removed, Strings added,
                         const char *(*spell)(Arena *, Strings))
{
    if (removed.count == 0 && added.count == 0)
        return;
    Arena *const arena = comparison->arena;
    const char *const first = spell(arena, removed.count > 0 ? removed : added);
    const char *second = removed.count + added.count > 1 ? "them" : "it";
    if (removed.count > 0 && added.count > 0)
        second = spell(arena, added);
    const char *const was = arena_printf(arena, "with%s %s", removed.count > 0 ? "" : "out", first);
    const char *const is = arena_printf(arena, "with%s %s", added.count > 0 ? "" : "out", second);
    causes_add(arena, &comparison->causes, kind, "built %s", contrast(comparison, was, is));
}

static void add_file_changes(Comparison *comparison, CauseKind kind, FileChanges changes)
{
    add_changed(comparison, kind, changes.changed);
    add_replaced(comparison, kind, changes.removed, changes.added, some_of);
}

/* A path_of changes with the mount, and is no cause of its own. */
static const char *remounted(const Comparison *comparison, const char *word)
{
    Arena *const arena = comparison->arena;
    return string_replace(arena, word, arena_printf(arena, "%s/", comparison->before.record->mount),
                          arena_printf(arena, "%s/", comparison->after.record->mount));
}

static Strings words_not_in(Arena *arena, Strings words, Strings others)
{
    Map known = {0};
    for (size_t i = 0; i < others.count; i++)
        map_add(arena, &known, others.items[i], NULL);
    Strings missing = {0};
    for (size_t i = 0; i < words.count; i++)
        if (!map_has(&known, words.items[i]))
            LIST_ADD(arena, &missing, words.items[i]);
    return missing;
}

static void compare_commands(Comparison *comparison)
{
    Arena *const arena = comparison->arena;
    const Strings is = comparison->is->command;
    Strings was = {0};
    for (size_t i = 0; i < comparison->was->command.count; i++) {
        const char *const word = comparison->was->command.items[i];
        const bool kept = i < is.count && string_equal(word, is.items[i]);
        LIST_ADD(arena, &was, kept ? word : remounted(comparison, word));
    }

    const Strings removed = words_not_in(arena, was, is);
    const Strings added = words_not_in(arena, is, was);
    if (removed.count > 0 || added.count > 0)
        add_replaced(comparison, CAUSE_COMMAND, removed, added, quote_command);
    else
        compare_text(comparison, CAUSE_COMMAND,
                     "the arguments have another order or count:", quote_command(arena, was),
                     quote_command(arena, is));
}

static void compare_toolchains(Comparison *comparison)
{
    Arena *const arena = comparison->arena;
    const RecordToolchain *const was = &comparison->before.record->toolchain;
    const RecordToolchain *const is = &comparison->after.record->toolchain;
    const bool other_clang = compare_text(comparison, CAUSE_TOOLCHAIN, "built with clang",
                                          was->clang_version, is->clang_version);
    const bool other_hip = compare_text(comparison, CAUSE_TOOLCHAIN, "built with HIP",
                                        was->hip_version, is->hip_version);
    compare_text(comparison, CAUSE_TOOLCHAIN, "built with the toolchain at", was->location,
                 is->location);
    /* Another release has hundreds of other files, and its number says more than they do. */
    if (other_clang || other_hip)
        return;

    add_file_changes(comparison, CAUSE_TOOLCHAIN,
                     compare_tools(arena, was->programs, is->programs));
    const FileChanges used = compare_tools(arena, record_used(arena, comparison->was),
                                           record_used(arena, comparison->is));
    /* Any other cause can make a compile read other files, and then they are only its effect. */
    if (comparison->causes.count == 0 && used.changed.count == 0)
        add_file_changes(comparison, CAUSE_TOOLCHAIN, used);
    else
        add_changed(comparison, CAUSE_TOOLCHAIN, used.changed);
}

static Comparison find_causes(Arena *arena, RecordSide before, RecordSide after, const char *name)
{
    const RecordFixture *const was = record_find(before.record, name);
    const RecordFixture *const is = record_find(after.record, name);
    Comparison comparison = {arena, before, after, was, is};
    if (compare_text(&comparison, CAUSE_COMMAND, "its kind is", was->kind, is->kind))
        return comparison;

    add_file_changes(&comparison, CAUSE_SOURCE, compare_files(arena, was->inputs, is->inputs));
    add_file_changes(&comparison, record_is_command(is) ? CAUSE_TOOLCHAIN : CAUSE_LIBRARY,
                     compare_files(arena, was->outside, is->outside));
    compare_commands(&comparison);
    const bool compiled = was->compiled && is->compiled;
    if (compiled || record_is_command(is))
        compare_text(&comparison, CAUSE_MOUNT, "built with the root at", before.record->mount,
                     after.record->mount);
    if (compiled)
        compare_toolchains(&comparison);
    return comparison;
}

/* Finding them lays out the hundreds of headers of each side, which no caller should have to keep.
 */
static Comparison compare_recipes(Arena *arena, RecordSide before, RecordSide after,
                                  const char *name)
{
    AUTO(Arena) scratch = {0};
    const Comparison found = find_causes(&scratch, before, after, name);
    Comparison kept = {arena, before, after, found.was, found.is};
    for (size_t i = 0; i < found.causes.count; i++)
        causes_add(arena, &kept.causes, found.causes.items[i].kind, "%s",
                   found.causes.items[i].message);
    return kept;
}

Causes record_causes(Arena *arena, RecordSide before, RecordSide after, const char *name)
{
    return compare_recipes(arena, before, after, name).causes;
}

static const char *mode_words(const RecordFixture *fixture)
{
    return fixture->mode & S_IXUSR ? "executable" : "not executable";
}

static const char *publish_words(const RecordFixture *fixture)
{
    return fixture->publish ? "published" : "unpublished";
}

Causes record_changes(Arena *arena, RecordSide before, RecordSide after, const char *name)
{
    Comparison comparison = compare_recipes(arena, before, after, name);
    const RecordFixture *const was = comparison.was;
    const RecordFixture *const is = comparison.is;
    compare_text(&comparison, CAUSE_COMMAND, "written to", was->path, is->path);
    compare_text(&comparison, CAUSE_SOURCE, "left", mode_words(was), mode_words(is));
    compare_text(&comparison, CAUSE_COMMAND, "marked", publish_words(was), publish_words(is));
    return comparison.causes;
}

/* An image is the same wherever it was fetched from. */
static const char *image_words(Arena *arena, const Record *record)
{
    const char *const digest = image_digest_of(record->toolchain.image);
    return digest ? arena_printf(arena, "the image %s", digest) : "no image";
}

Strings record_general_changes(Arena *arena, RecordSide before, RecordSide after)
{
    const Record *const was = before.record;
    const Record *const is = after.record;
    Comparison comparison = {arena, before, after};
    compare_text(&comparison, CAUSE_COMMAND, "named", was->name, is->name);
    compare_text(&comparison, CAUSE_COMMAND, "built from", was->manifest, is->manifest);
    compare_text(&comparison, CAUSE_MOUNT, "built with the root at", was->mount, is->mount);
    compare_text(&comparison, CAUSE_COMMAND, "built for", was->target, is->target);
    compare_text(&comparison, CAUSE_TOOLCHAIN, "built with", image_words(arena, was),
                 image_words(arena, is));

    Strings changes = {0};
    for (size_t i = 0; i < comparison.causes.count; i++)
        LIST_ADD(arena, &changes, comparison.causes.items[i].message);
    return changes;
}

static FixtureDifference compare_fixture(Arena *arena, RecordSide before, RecordSide after,
                                         const char *name)
{
    FixtureDifference found = {name, record_find(before.record, name),
                               record_find(after.record, name)};
    if (!found.before || !found.after) {
        causes_add(arena, &found.causes, CAUSE_COMMAND, "the fixture was %s",
                   found.after ? "added" : "removed");
        return found;
    }
    found.same_bytes = digest_equal(found.before->content.digest, found.after->content.digest);
    found.causes = record_changes(arena, before, after, name);
    if (found.same_bytes || record_causes(arena, before, after, name).count > 0)
        return found;

    if (before.record->isolated && after.record->isolated)
        causes_add(arena, &found.causes, CAUSE_NONDETERMINISM,
                   "the same sources, command and toolchain gave other bytes");
    else
        causes_add(arena, &found.causes, CAUSE_UNKNOWN,
                   "nothing that is recorded differs, but a build ran under --no-sandbox");
    return found;
}

RecordDifference record_difference(Arena *arena, RecordSide before, RecordSide after)
{
    RecordDifference difference = {.general = record_general_changes(arena, before, after)};
    for (size_t i = 0; i < after.record->fixtures.count; i++) {
        const FixtureDifference found =
            compare_fixture(arena, before, after, after.record->fixtures.items[i]->name);
        if (found.causes.count > 0)
            LIST_ADD(arena, &difference.fixtures, found);
    }
    for (size_t i = 0; i < before.record->fixtures.count; i++) {
        const char *const name = before.record->fixtures.items[i]->name;
        if (!record_find(after.record, name))
            LIST_ADD(arena, &difference.fixtures, compare_fixture(arena, before, after, name));
    }
    return difference;
}
