#include "build/undeclared.h"

#include "base/flags.h"
#include "base/path.h"
#include "base/text.h"
#include "build/diagnostics.h"

#include <string.h>

Strings undeclared_among(Arena *arena, const Job *job, Strings paths)
{
    const BuildSession *const session = job->session;
    Map passed = {0};
    for (size_t i = 0; paths.count > 0 && i < job->made->inputs.count; i++)
        map_add(arena, &passed, job->made->inputs.items[i].name, NULL);
    map_add(arena, &passed, job->fixture->path, NULL);

    Strings undeclared = {0};
    for (size_t i = 0; i < paths.count; i++) {
        const char *const path = path_in_root(arena, session->manifest, paths.items[i]);
        if (path && map_add(arena, &passed, path, NULL) &&
            (map_has(&session->outputs, path) ||
             file_is_regular(path_join(arena, session->manifest->root, path))))
            LIST_ADD(arena, &undeclared, path);
    }
    strings_sort_unique(&undeclared);
    return undeclared;
}

/* For each file that the compiler misses, the first place where it would have found it. */
static Strings missed_by_compiler(Arena *arena, const Job *job, const Outcome *outcome)
{
    const MissingFiles missing = diagnostics_missing(arena, job, outcome);
    Strings found = {0};
    for (size_t i = 0; i < missing.count; i++) {
        Strings folders = {0};
        LIST_ADD(arena, &folders, missing.items[i].folder);
        strings_add_all(arena, &folders, flags_include_folders(arena, job->fixture->compile.flags));
        Strings there = {0};
        for (size_t j = 0; there.count == 0 && j < folders.count; j++) {
            const char *path = path_join(arena, folders.items[j], missing.items[i].name);
            there = undeclared_among(arena, job, (Strings){&path, 1, 1});
        }
        strings_add_all(arena, &found, there);
    }
    return found;
}

/* The preprocessor alone, over the root itself, which a sandbox shows read-only. */
static Strings read_with_whole_root(Arena *arena, const Job *job)
{
    const BuildSession *const session = job->session;
    const Manifest *const manifest = session->manifest;
    const bool isolated = session->options->isolated;
    const StageOptions options = {
        .root = manifest->root,
        .mount = isolated ? manifest->mount : manifest->root,
        .isolated = isolated,
    };
    Strings command = {0};
    strings_add_array(arena, &command, job->made->command.items, job->made->command.count - 2);
    STRINGS_ADD(arena, &command, "-E", "-dM");

    AUTO(Stage) stage = {0};
    Strings read = {0};
    Error ignored;
    return stage_open(&stage, options, &ignored) && stage_show(&stage, ".", &ignored) &&
                   toolchain_preprocess(arena, session->toolchain, &stage, command, &read, &ignored)
               ? undeclared_among(arena, job, read)
               : (Strings){0};
}

/* The assembler logs nothing of what it reads, but is quick, so it is given what it misses. */
static Strings missed_in_turn(Arena *arena, const Job *job, Stage *stage, Strings missed)
{
    enum { MOST_TURNS = 200 };
    Strings all = {0};
    for (unsigned turn = 0; missed.count > 0 && turn < MOST_TURNS; turn++) {
        Compilation again = {0};
        Error ignored;
        strings_add_all(arena, &all, missed);
        for (size_t i = 0; i < missed.count; i++)
            if (!stage_copy(stage, missed.items[i], &(Content){0}, &ignored))
                return all;
        if (!toolchain_compile(arena, job->session->toolchain, stage, job->made->command, &again,
                               &ignored))
            return all;
        missed = missed_by_compiler(arena, job, &again.outcome);
    }
    return all;
}

/* Any program may say in any words what it misses, but it will name the file. */
static Strings named_by_command(Arena *arena, const Job *job, const Outcome *outcome)
{
    static const char separators[] = " \t\r\n'\"`:;,()[]<>=";
    Strings words = strings_split(arena, (const char *)outcome->err.data, separators);
    strings_add_all(arena, &words,
                    strings_split(arena, (const char *)outcome->out.data, separators));
    strings_add_all(arena, &words, job->fixture->command.arguments);
    return undeclared_among(arena, job, words);
}

const char *undeclared_explain(Arena *arena, const Job *job, Stage *stage, const Outcome *outcome)
{
    Strings paths = missed_by_compiler(arena, job, outcome);
    if (job->fixture->kind == FIXTURE_COMMAND)
        strings_add_all(arena, &paths, named_by_command(arena, job, outcome));
    else if (job->fixture->compile.assembles)
        paths = missed_in_turn(arena, job, stage, paths);
    else if (paths.count > 0 && !stage->claim.in_place)
        strings_add_all(arena, &paths, read_with_whole_root(arena, job));
    strings_sort_unique(&paths);
    return paths.count > 0 ? undeclared_text(arena, job, paths) : NULL;
}

/* The folder at the top of the root that stands for this file among others, or NULL if none can. */
static const char *top_folder(Arena *arena, const char *path)
{
    const char *const slash = strchr(path, '/');
    return slash && !strstr(path, "/.") ? arena_copy(arena, path, (size_t)(slash - path)) : NULL;
}

/* The files below one folder at the top give way to the deepest folder that holds them all. */
static Strings items_for(Arena *arena, const Job *job, Strings paths)
{
    Strings items = {0};
    Map places = {0};
    items.items = ARENA_NEW(arena, const char *, paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        const char *const path = paths.items[i];
        const Fixture *const fixture = map_get(&job->session->outputs, path);
        const char *const top = fixture ? NULL : top_folder(arena, path);
        const char **item = top ? (const char **)map_get(&places, top) : NULL;
        if (item) {
            while (!path_is_within(path, *item))
                *item = path_parent(arena, *item);
            continue;
        }
        item = &items.items[items.count++];
        *item = fixture ? arena_printf(arena, "{path_of: %s}", fixture->stem) : path;
        if (top)
            map_add(arena, &places, top, (void *)item);
    }
    return items;
}

const char *undeclared_text(Arena *arena, const Job *job, Strings paths)
{
    enum { ROOM = ERROR_MESSAGE_SIZE / 4 };
    const Position at = job->fixture->position;
    const char *const where =
        arena_printf(arena, "the fixture's `inputs` (%s:%u:%u)", at.file, at.line, at.column);
    const char *const items = strings_join(arena, items_for(arena, job, paths), ", ");
    const char *const files = strings_join(arena, paths, ", ");
    const bool same = string_equal(items, files);
    if (paths.count == 1)
        return arena_printf(arena, "%s is not declared; add %s to %s", files, same ? "it" : items,
                            where);
    if (strlen(files) <= ROOM)
        return same ? arena_printf(arena, "%s are not declared; add them to %s", files, where)
                    : arena_printf(arena, "%zu files are not declared; add %s to %s\nthey are: %s",
                                   paths.count, items, where, files);

    log_line(job->logger, LOG_WARNING, "%s: these files are not declared:\n%s", job->fixture->name,
             strings_join(arena, paths, "\n"));
    return arena_printf(arena, "%zu files are not declared; add %s to %s", paths.count,
                        strlen(items) <= ROOM ? items : "them", where);
}
