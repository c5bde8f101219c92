#include "build/undeclared.h"

#include "base/flags.h"
#include "base/path.h"
#include "base/text.h"
#include "build/diagnostics.h"
#include "rocm/directives.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Job *job;
    Map declared;
    Strings folders; /* of -I and its like */
    Map staged;      /* the undeclared files that were offered to the stage */
    Strings unread;  /* those on it whose #include lines are yet to be followed */
} Search;

static Search search_of(Arena *arena, const Job *job)
{
    Search search = {arena, job,
                     .folders = flags_include_folders(arena, job->fixture->compile.flags)};
    for (size_t i = 0; i < job->made->inputs.count; i++)
        map_add(arena, &search.declared, job->made->inputs.items[i].name, NULL);
    map_add(arena, &search.declared, job->fixture->path, NULL);
    return search;
}

/* The plain path of what a program calls `name`, if that is an undeclared file; else NULL. */
static const char *undeclared_path(const Search *search, const char *name)
{
    const BuildSession *const session = search->job->session;
    const char *const path = path_in_root(search->arena, session->manifest, name);
    return path && !map_has(&search->declared, path) &&
                   (map_has(&session->outputs, path) ||
                    file_is_regular(path_join(search->arena, session->manifest->root, path)))
               ? path
               : NULL;
}

static Strings among(const Search *search, Strings names)
{
    Strings paths = {0};
    for (size_t i = 0; i < names.count; i++) {
        const char *const path = undeclared_path(search, names.items[i]);
        if (path)
            LIST_ADD(search->arena, &paths, path);
    }
    strings_sort_unique(&paths);
    return paths;
}

Strings undeclared_among(Arena *arena, const Job *job, Strings names)
{
    if (names.count == 0)
        return names;
    const Search search = search_of(arena, job);
    return among(&search, names);
}

/* Adds the first undeclared file that a search for it would come to. */
static void seek(const Search *search, MissingFile file, Strings *paths)
{
    Arena *const arena = search->arena;
    const char *path = undeclared_path(search, path_join(arena, file.folder, file.name));
    for (size_t i = 0; !path && i < search->folders.count; i++)
        path = undeclared_path(search, path_join(arena, search->folders.items[i], file.name));
    if (path)
        LIST_ADD(arena, paths, path);
}

static Strings missed_by_compiler(const Search *search, const Outcome *outcome)
{
    const MissingFiles missing = diagnostics_missing(search->arena, search->job, outcome);
    Strings paths = {0};
    for (size_t i = 0; i < missing.count; i++)
        seek(search, missing.items[i], &paths);
    return paths;
}

/* False if the stage gains nothing. It never gains what a folder could not have declared. */
static bool stage_more(Search *search, Stage *stage, Strings paths)
{
    const size_t before = search->unread.count;
    for (size_t i = 0; i < paths.count; i++) {
        const char *const path = paths.items[i];
        const char *place = NULL;
        Error ignored;
        /* The compiler may have left a link on the way. */
        if (map_add(search->arena, &search->staged, path, NULL) &&
            path_resolve_within(search->arena, stage->tree, path, &place, &ignored) &&
            manifest_may_show(search->job->session->manifest, path) &&
            stage_copy(stage, path, &(Content){0}, &ignored))
            LIST_ADD(search->arena, &search->unread, path);
    }
    return search->unread.count > before;
}

/* This takes every branch, so it only spares the preprocessor a run for each header. */
static void stage_includes(Search *search, Stage *stage)
{
    enum { SOURCE_LIMIT = 16 * 1024 * 1024 };
    while (search->unread.count > 0) {
        AUTO(Arena) scratch = {0};
        const char *const path = search->unread.items[--search->unread.count];
        Bytes text = {0};
        Error ignored;
        if (!file_read(&scratch, path_join(&scratch, stage->tree, path), SOURCE_LIMIT, &text,
                       &ignored))
            continue;
        const Directives directives = directives_find(&scratch, (const char *)text.data);
        Strings paths = {0};
        for (size_t i = 0; i < directives.count; i++) {
            const Directive directive = directives.items[i];
            if (directive.kind == DIRECTIVE_INCLUDE && directive.name)
                seek(search, (MissingFile){directive.name, path_parent(&scratch, path)}, &paths);
        }
        stage_more(search, stage, paths);
    }
}

/* Gives the compiler what it misses until it misses no more. hipcc need only preprocess, and logs
 * what it reads. The assembler logs nothing, but is quick. */
static Strings missed_in_turn(Search *search, Stage *stage, Strings missed)
{
    enum { MOST_TURNS = 100 };
    Arena *const arena = search->arena;
    const Job *const job = search->job;
    const bool assembles = job->fixture->compile.assembles;
    Strings command = {0};
    strings_add_all(arena, &command, job->made->command);
    if (!assembles) {
        command.count -= 2;
        STRINGS_ADD(arena, &command, "-E", "-dM");
        strings_add_all(arena, &search->unread, job->fixture->inputs);
    }

    Strings all = {0};
    strings_add_all(arena, &all, missed);
    for (unsigned turn = 0; turn < MOST_TURNS && stage_more(search, stage, missed); turn++) {
        Compilation trial = {0};
        Error ignored;
        if (!assembles)
            stage_includes(search, stage);
        if (!toolchain_try(arena, job->session->toolchain, stage, command, &trial, &ignored))
            break;
        missed = missed_by_compiler(search, &trial.outcome);
        strings_add_all(arena, &all, missed);
        strings_add_all(arena, &all, among(search, trial.read));
    }
    return all;
}

/* Any program may say in any words what it misses, but it will name the file. */
static Strings named_by_command(const Search *search, const Outcome *outcome)
{
    static const char separators[] = " \t\r\n'\"`:;,()[]<>=";
    Arena *const arena = search->arena;
    Strings words = strings_split(arena, (const char *)outcome->err.data, separators);
    strings_add_all(arena, &words,
                    strings_split(arena, (const char *)outcome->out.data, separators));
    strings_add_all(arena, &words, search->job->fixture->command.arguments);
    return among(search, words);
}

const char *undeclared_explain(Arena *arena, const Job *job, Stage *stage, const Outcome *outcome)
{
    Search search = search_of(arena, job);
    Strings paths = missed_by_compiler(&search, outcome);
    if (fixture_is_command(job->fixture))
        strings_add_all(arena, &paths, named_by_command(&search, outcome));
    else if (!stage->claim.in_place)
        paths = missed_in_turn(&search, stage, paths);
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
