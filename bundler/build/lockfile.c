#include "build/lockfile.h"

#include "base/quote.h"
#include "base/text.h"

#include <string.h>

const char *lockfile_path(Arena *arena, const Manifest *manifest)
{
    const char *const file = manifest->file;
    const bool is_yaml = string_ends_with(file, ".yaml") || string_ends_with(file, ".yml");
    const int stem = (int)(is_yaml ? (size_t)(strrchr(file, '.') - file) : strlen(file));
    return manifest->options.target
               ? arena_printf(arena, "%.*s.%s.lock", stem, file, manifest->target)
               : arena_printf(arena, "%.*s.lock", stem, file);
}

const char *lockfile_command(Arena *arena, const Manifest *manifest)
{
    Strings words = {0};
    STRINGS_ADD(arena, &words, "fixture", "lock", manifest->file);
    if (manifest->options.target)
        STRINGS_ADD(arena, &words, "--target", manifest->target);
    return quote_command(arena, words);
}

bool lockfile_read(Arena *arena, const Manifest *manifest, Record *lock, Error *error)
{
    const char *const path = lockfile_path(arena, manifest);
    if (!file_is_regular(path))
        return FAIL(error, STATUS_UNABLE, "--locked needs %s; make it with: %s", path,
                    lockfile_command(arena, manifest));
    return record_read(arena, path, lock, error);
}

/* What differs from a lock, apart from the fixtures that were built. */
static Strings lock_changes(Arena *arena, const Manifest *manifest, const Record *lock,
                            const Record *record)
{
    Strings changes =
        record_general_changes(arena, (RecordSide){lock}, (RecordSide){record, "here"});
    for (size_t i = 0; i < lock->fixtures.count; i++)
        if (!manifest_fixture(manifest, lock->fixtures.items[i]->name))
            LIST_ADD(arena, &changes,
                     arena_printf(arena, "the manifest no longer has the fixture %s",
                                  lock->fixtures.items[i]->name));
    return changes;
}

static Strings fixture_changes(Arena *arena, const Build *build)
{
    Strings changes = {0};
    for (size_t i = 0; i < build->results.count; i++) {
        const FixtureResult *const result = &build->results.items[i];
        if (result->status == OUTPUT_DIFFERS)
            LIST_ADD(arena, &changes,
                     arena_printf(arena, "%s differs: %s", result->fixture->name,
                                  causes_text(arena, result->causes)));
    }
    return changes;
}

static const char *first_lines(Arena *arena, Strings lines)
{
    enum { SHOWN = 10 };
    if (lines.count <= SHOWN)
        return strings_join(arena, lines, "\n");
    const Strings first = {lines.items, SHOWN, SHOWN};
    return arena_printf(arena, "%s\nand %zu more", strings_join(arena, first, "\n"),
                        lines.count - SHOWN);
}

bool build_confirm(Arena *arena, const Manifest *manifest, const Record *lock, const Build *build,
                   Error *error)
{
    Strings changes = lock ? lock_changes(arena, manifest, lock, &build->record) : (Strings){0};
    strings_add_all(arena, &changes, fixture_changes(arena, build));
    if (changes.count == 0)
        return true;
    if (!lock)
        return FAIL(error, STATUS_NO, "%s", first_lines(arena, changes));
    return FAIL(error, STATUS_NO, "the build is not the one in %s\n%s\nif that is meant, run: %s",
                lockfile_path(arena, manifest), first_lines(arena, changes),
                lockfile_command(arena, manifest));
}
