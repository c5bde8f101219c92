#include "rocm/toolchain.h"

#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "rocm/install_gaps.h"
#include "rocm/state.h"
#include "rocm/usage.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool toolchain_open(ToolchainOptions options, Toolchain *toolchain, Error *error)
{
    AUTO(Arena) arena = {0};
    const Install *const install = options.install;
    if (!install->hipcc && !options.for_commands)
        return FAIL(error, STATUS_UNABLE,
                    "the ROCm install at %s%s (found by %s) has libraries but no hipcc; install "
                    "hipcc, or name an install that has one with --rocm",
                    install->root, system_place(&arena, install->system), install->found_by);
    Toolchain opened = allocated(calloc(1, sizeof *opened));
    opened->tools = tools_of(&opened->arena, options);
    pthread_mutex_init(&opened->probing.lock, NULL);
    pthread_mutex_init(&opened->identifying.lock, NULL);
    pthread_mutex_init(&opened->rivals_lock, NULL);
    *toolchain = opened;
    return true;
}

void Toolchain_cleanup(Toolchain *toolchain)
{
    if (*toolchain)
        Arena_cleanup(&(*toolchain)->arena);
    free(*toolchain);
    *toolchain = NULL;
}

static bool do_once(Once *once, bool (*work)(Toolchain, Error *), Toolchain toolchain, Error *error)
{
    pthread_mutex_lock(&once->lock);
    if (!once->tried)
        once->succeeded = work(toolchain, &once->error);
    once->tried = true;
    pthread_mutex_unlock(&once->lock);
    return once->succeeded || FAIL(error, once->error.status, "%s", once->error.message);
}

static bool take_probe(Toolchain toolchain, Error *error)
{
    return probe_take(&toolchain->arena, &toolchain->tools, &toolchain->probe, error);
}

static bool hash_tool(Toolchain toolchain, const char *name, Content *content, Error *error)
{
    AUTO(Arena) scratch = {0};
    const Tools *const tools = &toolchain->tools;
    const Install *const install = tools->options.install;
    system_note(install->system, path_join(&scratch, install->root, name));
    if (memo_digest(tools->options.memo, tools_path(&scratch, tools, name), content, error))
        return true;
    error->status = STATUS_UNABLE;
    return false;
}

bool toolchain_file_content(Toolchain toolchain, const char *name, Content *content)
{
    Error ignored = {0};
    return hash_tool(toolchain, name, content, &ignored);
}

static Digest digest_identity(Arena *arena, Toolchain toolchain, ToolFiles programs)
{
    const Probe *const probe = &toolchain->probe;
    Text text = text_new(arena);
    for (size_t i = 0; i < programs.count; i++)
        text_printf(&text, "%s %s\n", digest_text(programs.items[i].content.digest).hex,
                    programs.items[i].name);
    text_printf(&text, "%s\n%s\n%s\n", probe->command,
                strings_join(arena, probe->header_folders, ":"),
                strings_join(arena, probe->library_folders, ":"));
    return digest_of(bytes_of_string(text.data));
}

/* Only fills the memo, so that the few large libraries are read side by side. */
static void hash_ahead(void *context, size_t index)
{
    Toolchain toolchain = context;
    Content content;
    Error ignored = {0};
    hash_tool(toolchain, toolchain->probe.programs.items[index], &content, &ignored);
}

static bool take_identity(Toolchain toolchain, Error *error)
{
    if (!do_once(&toolchain->probing, take_probe, toolchain, error))
        return false;
    const Probe *const probe = &toolchain->probe;
    if (toolchain->tools.options.memo)
        parallel_for(probe->programs.count, processor_count(), hash_ahead, toolchain);
    ToolFiles programs = {0};
    for (size_t i = 0; i < probe->programs.count; i++) {
        ToolFile file = {.name = probe->programs.items[i], .role = TOOL_PROGRAM};
        if (!hash_tool(toolchain, file.name, &file.content, error))
            return false;
        LIST_ADD(&toolchain->arena, &programs, file);
    }
    toolchain->identity = (ToolchainIdentity){
        .location = toolchain->tools.options.install->location,
        .hip_version = probe->hip_version,
        .clang_version = probe->clang_version,
        .clang_major = (unsigned)strtoul(probe->clang_version, NULL, 10),
        .clang = probe->clang,
        .programs = programs,
        .digest = digest_identity(&toolchain->arena, toolchain, programs),
    };
    return true;
}

bool toolchain_identify(Toolchain toolchain, const ToolchainIdentity **identity, Error *error)
{
    *identity = &toolchain->identity;
    return do_once(&toolchain->identifying, take_identity, toolchain, error);
}

static bool is_another_file(const char *path, const char *original)
{
    struct stat a, b;
    return stat(path, &a) == 0 && S_ISREG(a.st_mode) && stat(original, &b) == 0 &&
           (a.st_ino != b.st_ino || a.st_dev != b.st_dev);
}

/* The files of the same name in the folders that are searched before the one that holds `name`. */
static Strings find_rivals(Arena *arena, const Tools *tools, Strings folders, const char *name)
{
    size_t holder = 0, length = 0;
    for (size_t i = 0; i < folders.count; i++) {
        if (path_is_within(name, folders.items[i]) && strlen(folders.items[i]) > length) {
            holder = i;
            length = strlen(folders.items[i]);
        }
    }
    AUTO(Arena) scratch = {0};
    const char *const original = tools_path(&scratch, tools, name);
    Strings rivals = {0};
    for (size_t i = 0; i < holder; i++) {
        const char *const rival = arena_printf(&scratch, "%s%s", folders.items[i], name + length);
        if (is_another_file(tools_path(&scratch, tools, rival), original))
            LIST_ADD(arena, &rivals, arena_string(arena, rival));
    }
    return rivals;
}

/* Every fixture asks about the same few hundred headers, so one run looks once. */
static Strings rivals_of(Toolchain toolchain, ToolFile file)
{
    if (file.role != TOOL_HEADER && file.role != TOOL_LIBRARY)
        return (Strings){0};
    Arena *const arena = &toolchain->arena;
    const Probe *const probe = &toolchain->probe;
    pthread_mutex_lock(&toolchain->rivals_lock);
    Strings *rivals = map_get(&toolchain->rivals, file.name);
    if (!rivals) {
        const Strings folders =
            file.role == TOOL_HEADER ? probe->header_folders : probe->library_folders;
        rivals = ARENA_NEW(arena, Strings, 1);
        *rivals = find_rivals(arena, &toolchain->tools, folders, file.name);
        map_add(arena, &toolchain->rivals, arena_string(arena, file.name), rivals);
    }
    pthread_mutex_unlock(&toolchain->rivals_lock);
    return *rivals;
}

/* A rival is listed too, since #include_next or a linker may have passed over it. */
static ToolFiles with_rivals(Arena *arena, Toolchain toolchain, ToolFiles files)
{
    for (size_t i = 0; i < files.count; i++) {
        const ToolFile file = files.items[i];
        const Strings rivals = rivals_of(toolchain, file);
        for (size_t j = 0; j < rivals.count; j++)
            LIST_ADD(arena, &files, (ToolFile){.name = rivals.items[j], .role = file.role});
    }
    tool_files_sort(files);
    return files;
}

/* Otherwise new digests would be recorded for bytes that came from the old files. */
static bool check_unchanged(Toolchain toolchain, const char *name, Moment started, Error *error)
{
    AUTO(Arena) scratch = {0};
    const char *const path = tools_path(&scratch, &toolchain->tools, name);
    return !file_changed_since(path, started) ||
           FAIL(error, STATUS_UNABLE, "%s changed during the compile; build again", path);
}

static bool describe_used(Arena *arena, Toolchain toolchain, ToolFiles files, Moment started,
                          ToolFiles *used, Error *error)
{
    const Strings programs = toolchain->probe.programs;
    for (size_t i = 0; i < programs.count; i++)
        if (!check_unchanged(toolchain, programs.items[i], started, error))
            return false;

    for (size_t i = 0; i < files.count; i++) {
        ToolFile file = files.items[i];
        if ((i > 0 && string_equal(file.name, files.items[i - 1].name)) ||
            strings_contain(programs, file.name))
            continue;
        if (!hash_tool(toolchain, file.name, &file.content, error) ||
            !check_unchanged(toolchain, file.name, started, error))
            return false;
        file.name = arena_string(arena, file.name);
        LIST_ADD(arena, used, file);
    }
    return true;
}

bool toolchain_driver(Arena *arena, Toolchain toolchain, const char *word, const char **path,
                      Error *error)
{
    const Install *const install = toolchain->tools.options.install;
    const bool is_hipcc = string_equal(word, "hipcc");
    if (!is_hipcc && !do_once(&toolchain->probing, take_probe, toolchain, error))
        return false;
    *path = is_hipcc ? install->hipcc : path_join(arena, install->root, toolchain->probe.clang);
    return true;
}

static bool run_logged(Arena *arena, Toolchain toolchain, Stage *stage, Strings command,
                       Strings variables, Outcome *outcome, Error *error)
{
    Strings environment = usage_environment(arena, stage);
    strings_add_all(arena, &environment, variables);
    return tools_run(arena, &toolchain->tools, stage, command, environment, outcome, error);
}

static bool run_driver(Arena *arena, Toolchain toolchain, Stage *stage, Strings words,
                       Outcome *outcome, Error *error)
{
    const char *driver = NULL;
    if (!toolchain_driver(arena, toolchain, words.items[0], &driver, error))
        return false;
    Strings command = {0};
    strings_add_all(arena, &command, words);
    command.items[0] = install_path_inside(arena, toolchain->tools.options.install, driver);
    return run_logged(arena, toolchain, stage, command, (Strings){0}, outcome, error);
}

/* Completes a compilation in which clang has run, from its outcome on. */
static bool conclude(Arena *arena, Toolchain toolchain, Stage *stage, Moment started,
                     Compilation *compilation, Error *error)
{
    AUTO(Arena) scratch = {0};
    if (!do_once(&toolchain->probing, take_probe, toolchain, error))
        return false;
    if (compilation->outcome.exit_code != 0)
        return install_gaps_check(toolchain->tools.options.install->hipcc,
                                  toolchain->probe.clang_version, &compilation->outcome, error);

    Usage usage;
    if (!usage_read(&scratch, &toolchain->tools, stage, &usage, error))
        return false;
    compilation->ran_clang = true;
    for (size_t i = 0; i < usage.read.count; i++)
        LIST_ADD(arena, &compilation->read, arena_string(arena, usage.read.items[i]));
    return describe_used(arena, toolchain, with_rivals(&scratch, toolchain, usage.outside), started,
                         &compilation->used, error);
}

bool toolchain_compile(Arena *arena, Toolchain toolchain, Stage *stage, Strings command,
                       Compilation *compilation, Error *error)
{
    *compilation = (Compilation){0};
    const Moment started = moment_now();
    return run_driver(arena, toolchain, stage, command, &compilation->outcome, error) &&
           conclude(arena, toolchain, stage, started, compilation, error);
}

bool toolchain_try(Arena *arena, Toolchain toolchain, Stage *stage, Strings command,
                   Compilation *compilation, Error *error)
{
    Usage usage;
    *compilation = (Compilation){0};
    if (!run_driver(arena, toolchain, stage, command, &compilation->outcome, error) ||
        !usage_read(arena, &toolchain->tools, stage, &usage, error))
        return false;
    compilation->read = usage.read;
    return true;
}

bool toolchain_run(Arena *arena, Toolchain toolchain, Stage *stage, Strings command,
                   Strings variables, Compilation *compilation, Error *error)
{
    *compilation = (Compilation){0};
    const Moment started = moment_now();
    return run_logged(arena, toolchain, stage, command, variables, &compilation->outcome, error) &&
           (!toolchain->tools.hipcc || !usage_is_logged(stage) ||
            conclude(arena, toolchain, stage, started, compilation, error));
}

static bool can_run(Arena *arena, const Tools *tools, const char *name)
{
    const Install *const install = tools->options.install;
    const char *const path = path_join(arena, install->root, name);
    const char *const real = system_resolve(arena, install->system, path);
    return real && system_find_program(arena, install->system, path) &&
           (!tools->options.isolated ||
            (tools_can_see(arena, tools, path) && tools_can_see(arena, tools, real)));
}

bool toolchain_find_program(Arena *arena, Toolchain toolchain, const char *name,
                            FoundProgram *found, Error *error)
{
    const Tools *const tools = &toolchain->tools;
    for (size_t i = 0; i < tools->search.count; i++) {
        found->path = path_join(arena, tools->search.items[i], name);
        const char *const file = tools_name(arena, tools, found->path);
        if (!can_run(arena, tools, file))
            continue;
        found->label = file[0] == '/' ? file : arena_printf(arena, "rocm:%s", file);
        return hash_tool(toolchain, file, &found->content, error);
    }
    const char *const place = system_place(arena, tools->options.install->system);
    if (strchr(name, '/'))
        return FAIL(error, STATUS_UNABLE,
                    "%s is no program%s that a command can see: it sees the system without "
                    "/usr/local, the ROCm install and its `inputs`",
                    name, place);
    return FAIL(error, STATUS_UNABLE,
                "there is no %s in %s%s, which is a command's PATH; install it there, or write a "
                "file of the root as ./%s",
                name, strings_join(arena, tools->search, ":"), place, name);
}
