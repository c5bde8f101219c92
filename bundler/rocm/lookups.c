#include "rocm/lookups.h"

#include "base/flags.h"
#include "base/path.h"
#include "base/text.h"
#include "rocm/directives.h"
#include "rocm/state.h"
#include "rocm/usage.h"

enum { SOURCE_LIMIT = 256 * 1024 * 1024 };

/* One place at which a file may lie. */
typedef struct {
    const char *inside; /* as the compiler names it, absolute and normalized */
    const char *name;   /* its path in the root, or else its ToolFile name */
    const char *file;   /* where we find it; NULL if the compiler could not */
    bool in_root;
    bool exists;
    bool read;
    bool explained; /* a directive led to it */
} Place;

typedef LIST(Place *) Places;

typedef struct {
    const Place *place;
    const char *folder;
    const char *text;
    Directives directives;
} Source;

/* A job's folders, named as Place.inside is, each list in the order of the search. */
typedef struct {
    Strings quoted;
    Strings angled;
    Strings embedded;
} Folders;

typedef struct {
    Arena *arena;
    const Tools *tools;
    const Stage *stage;
    Map places; /* by `inside` */
    LIST(Source) sources;
    Folders folders;
    Map searched; /* under these folders */
    Lookups lookups;
    Strings embedded;
} Replay;

static Place *place_at(Replay *replay, const char *path)
{
    Arena *const arena = replay->arena;
    const Tools *const tools = replay->tools;
    const Stage *const stage = replay->stage;
    const char *const root_path = usage_root_path(arena, tools, stage, path);
    const char *const name =
        root_path ? root_path
                  : tools_name(arena, tools, path_join(arena, stage->options.mount, path));
    const char *const inside = root_path ? path_join(arena, stage->options.mount, name)
                                         : tools_path_inside(arena, tools, name);
    Place *place = map_get(&replay->places, inside);
    if (place)
        return place;

    place = ARENA_NEW(arena, Place, 1);
    *place = (Place){inside, name, .in_root = root_path != NULL};
    if (root_path)
        place->file = path_join(arena, stage->tree, name);
    else if (tools_can_see(arena, tools, name))
        place->file = tools_path(arena, tools, name);
    place->exists = place->file && file_is_regular(place->file);
    map_add(arena, &replay->places, inside, place);
    return place;
}

static void note_place(Replay *replay, const Place *place, DirectiveKind kind, bool guessed)
{
    Lookups *const lookups = &replay->lookups;
    Strings *list = &lookups->present;
    if (place->in_root)
        list = guessed ? NULL : &lookups->in_root;
    else if (!place->exists)
        list = place->file ? &lookups->absent : NULL;
    else if (kind == DIRECTIVE_EMBED || kind == DIRECTIVE_INCBIN)
        list = &replay->embedded;
    else if (place->read)
        list = NULL;
    if (list)
        LIST_ADD(replay->arena, list, place->name);
}

static Strings folders_for(const Replay *replay, Directive directive, const char *includer)
{
    Arena *const arena = replay->arena;
    const bool embeds = directive.kind == DIRECTIVE_EMBED || directive.kind == DIRECTIVE_HAS_EMBED;
    Strings folders = {0};
    if (directive.kind == DIRECTIVE_INCBIN || embeds)
        LIST_ADD(arena, &folders, replay->stage->options.mount);
    if (directive.quoted && directive.kind != DIRECTIVE_INCBIN)
        LIST_ADD(arena, &folders, includer);
    if (directive.quoted && !embeds)
        strings_add_all(arena, &folders, replay->folders.quoted);
    strings_add_all(arena, &folders, embeds ? replay->folders.embedded : replay->folders.angled);
    return folders;
}

/* Where a _next search starts depends on how its own file was found, so it covers every folder.
 * `guessed` keeps a name that may be none from being put down to the project. */
static void search(Replay *replay, Directive directive, const char *includer, bool guessed)
{
    Arena *const arena = replay->arena;
    if (!map_add(arena, &replay->searched,
                 arena_printf(arena, "%d%d%d%s\n%s", directive.kind, directive.next, guessed,
                              directive.quoted ? includer : "", directive.name),
                 NULL))
        return;

    const Strings folders = folders_for(replay, directive, includer);
    Places tried = {0};
    size_t reached = 0;
    for (size_t i = 0; i < folders.count; i++) {
        Place *const place = place_at(replay, path_join(arena, folders.items[i], directive.name));
        LIST_ADD(arena, &tried, place);
        /* An #include whose file was not read stands in a branch that was not taken. */
        if (directive.kind != DIRECTIVE_INCLUDE || place->read)
            reached = tried.count;
        place->explained |= directive.kind == DIRECTIVE_INCLUDE;
        if (place->exists && !directive.next)
            break;
    }
    for (size_t i = 0; i < reached; i++)
        note_place(replay, tried.items[i], directive.kind, guessed);
}

/* A macro may have given any name that the sources or the command's defines mention. */
static void guess(Replay *replay, Strings job, Directive directive, const Source *user)
{
    Arena *const arena = replay->arena;
    const char *const key = arena_printf(arena, "guess %d %s", directive.kind, user->folder);
    if (!map_add(arena, &replay->searched, key, NULL))
        return;
    directive.quoted = directive.next = true;
    const char *const defines = strings_join(arena, flag_values(arena, job, "-D"), " ");
    for (size_t i = 0; i <= replay->sources.count; i++) {
        const Source *const source = i < replay->sources.count ? &replay->sources.items[i] : user;
        const Strings names = i < replay->sources.count ? possible_names(arena, source->text)
                                                        : possible_names_in_line(arena, defines);
        const bool guessed = !user->place->in_root || !source->place->in_root;
        for (size_t j = 0; j < names.count; j++) {
            directive.name = names.items[j];
            search(replay, directive, user->folder, guessed);
            search(replay, directive, source->folder, guessed);
        }
    }
}

/* A header that no directive names came through a macro, by its name under one of the folders. */
static void explain(Replay *replay, const Place *header, Strings includers)
{
    Strings folders = {0};
    strings_add_all(replay->arena, &folders, replay->folders.quoted);
    strings_add_all(replay->arena, &folders, replay->folders.angled);
    for (size_t i = 0; i < folders.count; i++) {
        if (!path_is_within(header->inside, folders.items[i]))
            continue;
        Directive include = {DIRECTIVE_INCLUDE,
                             .name = path_between(replay->arena, folders.items[i], header->inside)};
        search(replay, include, "", false);
        include.quoted = true;
        for (size_t j = 0; j < includers.count; j++)
            search(replay, include, includers.items[j], false);
    }
}

static Strings inside_names(Replay *replay, Strings folders)
{
    Strings names = {0};
    for (size_t i = 0; i < folders.count; i++)
        LIST_ADD(replay->arena, &names,
                 path_normalize(replay->arena, place_at(replay, folders.items[i])->inside));
    return names;
}

/* False if they are those of the job before. */
static bool take_folders(Replay *replay, Strings job)
{
    Arena *const arena = replay->arena;
    const Strings all = inside_names(replay, job_header_folders(arena, job));
    const size_t own = flag_values(arena, job, "-I").count;
    Strings systems = {0};
    for (size_t i = own; i < all.count; i++)
        LIST_ADD(arena, &systems, all.items[i]);
    Folders folders = {
        .quoted = inside_names(replay, flag_values(arena, job, "-iquote")),
        .embedded = inside_names(replay, flag_values(arena, job, "--embed-dir=")),
    };
    /* clang ignores an -I that names a system folder. */
    for (size_t i = 0; i < all.count; i++)
        if (i >= own || !strings_contain(systems, all.items[i]))
            LIST_ADD(arena, &folders.angled, all.items[i]);

    const bool same = string_equal(strings_join(arena, folders.angled, "\n"),
                                   strings_join(arena, replay->folders.angled, "\n")) &&
                      folders.quoted.count == replay->folders.quoted.count &&
                      folders.embedded.count == replay->folders.embedded.count;
    replay->folders = folders;
    return !same;
}

static void replay_job(Replay *replay, Strings job)
{
    Arena *const arena = replay->arena;
    if (take_folders(replay, job))
        replay->searched = (Map){0};
    const Strings forced = job_values(arena, job, "-include");
    for (size_t i = 0; i < forced.count; i++)
        search(replay, (Directive){DIRECTIVE_INCLUDE, .quoted = true, .name = forced.items[i]},
               replay->stage->options.mount, false);

    Strings computing = {0};
    for (size_t i = 0; i < replay->sources.count; i++) {
        const Source *const source = &replay->sources.items[i];
        for (size_t j = 0; j < source->directives.count; j++) {
            const Directive directive = source->directives.items[j];
            if (directive.name)
                search(replay, directive, source->folder, false);
            else if (directive.kind == DIRECTIVE_INCLUDE)
                LIST_ADD(arena, &computing, source->folder);
            else
                guess(replay, job, directive, source);
        }
    }
    for (size_t i = 0; i < replay->sources.count; i++)
        if (!replay->sources.items[i].place->explained)
            explain(replay, replay->sources.items[i].place, computing);
}

static void add_source(Replay *replay, const char *path, bool is_main)
{
    Place *const place = place_at(replay, path);
    Bytes bytes = {0};
    Error ignored;
    if (place->read || !place->exists)
        return;
    place->read = true;
    place->explained = is_main;
    if (!file_read(replay->arena, place->file, SOURCE_LIMIT, &bytes, &ignored))
        return;
    const char *const text = (const char *)bytes.data;
    LIST_ADD(replay->arena, &replay->sources,
             (Source){place, path_parent(replay->arena, place->inside), text,
                      directives_find(replay->arena, text)});
}

static void replay_all(Replay *replay, const Usage *usage)
{
    for (size_t i = 0; i < usage->jobs.count; i++) {
        const Strings job = usage->jobs.items[i];
        if (job_compiles(job))
            add_source(replay, job.items[job.count - 1], true);
    }
    for (size_t i = 0; i < usage->headers.count; i++)
        add_source(replay, usage->headers.items[i], false);
    for (size_t i = 0; i < usage->jobs.count; i++)
        if (job_compiles(usage->jobs.items[i]))
            replay_job(replay, usage->jobs.items[i]);
    for (size_t i = 0; i < usage->passed_over.count; i++)
        note_place(replay, place_at(replay, usage->passed_over.items[i]), DIRECTIVE_INCLUDE, false);
}

static Strings sorted_copy(Arena *arena, Strings strings)
{
    Strings copy = {0};
    strings_sort_unique(&strings);
    for (size_t i = 0; i < strings.count; i++)
        LIST_ADD(arena, &copy, arena_string(arena, strings.items[i]));
    return copy;
}

/* Otherwise we would note a file that the compiler never saw. */
static bool check_settled(const Replay *replay, Strings names, Moment started, Error *error)
{
    for (size_t i = 0; i < names.count; i++) {
        const char *const file = tools_path(replay->arena, replay->tools, names.items[i]);
        if (file_changed_since(file, started))
            return FAIL(error, STATUS_UNABLE, "%s changed during the compile; build again", file);
    }
    return true;
}

bool toolchain_lookups(Arena *arena, Toolchain toolchain, Stage *stage, Moment started,
                       Lookups *lookups, ToolFiles *used, Error *error)
{
    AUTO(Arena) scratch = {0};
    Replay replay = {&scratch, &toolchain->tools, stage};
    Usage usage;
    if (!usage_read(&scratch, replay.tools, stage, &usage, error))
        return false;
    replay_all(&replay, &usage);
    *lookups = (Lookups){sorted_copy(arena, replay.lookups.absent),
                         sorted_copy(arena, replay.lookups.present),
                         sorted_copy(arena, replay.lookups.in_root)};

    const Strings embedded = sorted_copy(arena, replay.embedded);
    const ToolFiles known = *used;
    for (size_t i = 0; i < embedded.count; i++) {
        ToolFile file = {embedded.items[i], TOOL_HEADER};
        if (!tool_files_have(known, file.name) &&
            toolchain_file_content(toolchain, file.name, &file.content))
            LIST_ADD(arena, used, file);
    }
    tool_files_sort(*used);
    return check_settled(&replay, lookups->present, started, error) &&
           check_settled(&replay, embedded, started, error);
}

bool toolchain_has_file(Toolchain toolchain, const char *name)
{
    AUTO(Arena) arena = {0};
    return file_is_regular(tools_path(&arena, &toolchain->tools, name));
}
