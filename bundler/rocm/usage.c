#include "rocm/usage.h"

#include "base/flags.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "rocm/jobs.h"

#include <string.h>

enum { LOG_LIMIT = 256 * 1024 * 1024, LINKER_SCRIPT_LIMIT = 16 * 1024 };

static const char header_log[] = "clang-headers.log";
static const char job_log[] = "clang-jobs.log";

typedef struct {
    Arena *arena;
    const Tools *tools;
    const Stage *stage;
    Map seen; /* paths as they were reported */
    Usage *usage;
} Reader;

Strings usage_environment(Arena *arena, const Stage *stage)
{
    Strings environment = {0};
    STRINGS_ADD(arena, &environment, "CC_PRINT_HEADERS=1",
                arena_printf(arena, "CC_PRINT_HEADERS_FILE=%s/%s", stage->side_inside, header_log),
                "CC_PRINT_OPTIONS=1",
                arena_printf(arena, "CC_PRINT_OPTIONS_FILE=%s/%s", stage->side_inside, job_log));
    return environment;
}

const char *usage_root_path(Arena *arena, const Tools *tools, const Stage *stage, const char *path)
{
    const char *const mount = stage->options.mount;
    const char *const plain = path_normalize(arena, path_join(arena, mount, path));
    /* An install may lie in a checkout that is built in place. */
    const char *const location = tools->options.install->location;
    return path_is_within(plain, mount) &&
                   !(path_is_within(plain, location) && path_is_within(location, mount))
               ? path_between(arena, mount, plain)
               : NULL;
}

/* The name of a file that is neither the project's nor a temporary one, or NULL. */
static const char *outside_name(const Reader *reader, const char *path)
{
    Arena *const arena = reader->arena;
    path = path_join(arena, reader->stage->options.mount, path);
    if (path_is_within(path_normalize(arena, path), reader->stage->side_inside) ||
        usage_root_path(arena, reader->tools, reader->stage, path))
        return NULL;
    const char *const name = tools_name(arena, reader->tools, path);
    const Install *const install = reader->tools->options.install;
    const char *const real =
        system_resolve(arena, install->system, path_join(arena, install->root, name));
    if (!real || !system_has_file(install->system, real))
        return NULL;
    /* What the compiler could not see, it did not read, whatever its log says. */
    return !reader->stage->options.isolated || tools_can_see(arena, reader->tools, real) ? name
                                                                                         : NULL;
}

/* Returns the file's name if it is an outside one that was not noted before. */
static const char *note(Reader *reader, const char *path, ToolRole role)
{
    Arena *const arena = reader->arena;
    if (!map_add(arena, &reader->seen, path, NULL))
        return NULL;
    const char *const name = outside_name(reader, path);
    const char *const in_root = usage_root_path(arena, reader->tools, reader->stage, path);
    if (name)
        LIST_ADD(arena, &reader->usage->outside, (ToolFile){.name = name, .role = role});
    else if (role == TOOL_HEADER && in_root)
        LIST_ADD(arena, &reader->usage->read, in_root);
    return name;
}

static void note_all(Reader *reader, Strings paths, ToolRole role)
{
    for (size_t i = 0; i < paths.count; i++)
        note(reader, paths.items[i], role);
}

typedef struct {
    Strings folders;
    bool only_static;
} Linker;

static const char *find_in_folders(const Reader *reader, const Linker *linker, Strings files)
{
    for (size_t i = 0; i < linker->folders.count; i++) {
        for (size_t j = 0; j < files.count; j++) {
            const char *const path =
                path_join(reader->arena, linker->folders.items[i], files.items[j]);
            if (outside_name(reader, path))
                return path;
            LIST_ADD(reader->arena, &reader->usage->passed_over, path);
        }
    }
    return NULL;
}

/* The file that a linker's input means: a path, -lNAME or -l:FILE. */
static const char *find_input(const Reader *reader, const Linker *linker, const char *input)
{
    Arena *const arena = reader->arena;
    if (input[0] == '/')
        return input;
    Strings files = {0};
    if (string_starts_with(input, "-l:")) {
        LIST_ADD(arena, &files, input + strlen("-l:"));
    } else if (string_starts_with(input, "-l")) {
        if (!linker->only_static)
            LIST_ADD(arena, &files, arena_printf(arena, "lib%s.so", input + strlen("-l")));
        LIST_ADD(arena, &files, arena_printf(arena, "lib%s.a", input + strlen("-l")));
    } else if (string_starts_with(input, "lib")) {
        LIST_ADD(arena, &files, input);
    }
    return find_in_folders(reader, linker, files);
}

/* libc.so and its like are short scripts that name the real inputs. */
static void note_input(Reader *reader, const Linker *linker, const char *input)
{
    Arena *const arena = reader->arena;
    const char *const path = find_input(reader, linker, input);
    const char *const name = path ? note(reader, path, TOOL_LIBRARY) : NULL;
    Bytes script = {0};
    Error ignored = {0};
    if (!name ||
        !file_read(arena, tools_path(arena, reader->tools, name), LINKER_SCRIPT_LIMIT, &script,
                   &ignored) ||
        memchr(script.data, '\0', script.size))
        return;

    const char *list = strstr((const char *)script.data, "GROUP");
    list = list ? list : strstr((const char *)script.data, "INPUT");
    const Strings inputs = strings_split(arena, list ? list : "", " \t\n(),");
    for (size_t i = 0; i < inputs.count; i++)
        note_input(reader, linker, inputs.items[i]);
}

static void note_link(Reader *reader, Strings job)
{
    Linker linker = {.folders = flag_values(reader->arena, job, "-L")};
    for (size_t i = 1; i < job.count; i++) {
        const char *const word = job.items[i];
        if (string_equal(word, "-static") || string_equal(word, "-Bstatic"))
            linker.only_static = true;
        else if (string_equal(word, "-Bdynamic"))
            linker.only_static = false;
        else if (string_equal(word, "-o") || string_equal(word, "-dynamic-linker"))
            i++;
        else
            note_input(reader, &linker, word);
    }
}

static void note_jobs(Reader *reader, Jobs jobs)
{
    Arena *const arena = reader->arena;
    note_all(reader, jobs_programs(arena, jobs), TOOL_PROGRAM);
    for (size_t i = 0; i < jobs.count; i++) {
        const Strings job = jobs.items[i];
        note_all(reader, job_values(arena, job, "-mlink-builtin-bitcode"), TOOL_DEVICE_LIBRARY);
        note_all(reader, job_values(arena, job, "-mlink-bitcode-file"), TOOL_DEVICE_LIBRARY);
        note_all(reader, job_values(arena, job, "-include-pch"), TOOL_HEADER);
        if (job_links_host(job))
            note_link(reader, job);
    }
}

/* clang writes each path as the inside of a C string. */
static void note_headers(Reader *reader, const char *log)
{
    const Strings lines = strings_split(reader->arena, log, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *const path = arena_string(reader->arena, lines.items[i]);
        for (char *at = strchr(path, '\\'); at && at[1]; at = strchr(at + 1, '\\'))
            memmove(at, at + 1, strlen(at));
        LIST_ADD(reader->arena, &reader->usage->headers, path);
        note(reader, path, TOOL_HEADER);
    }
}

static bool read_log(Arena *arena, Stage *stage, const char *name, const char **log, Error *error)
{
    const char *file = NULL;
    Bytes bytes = bytes_of_string("");
    if (!stage_collect_side(stage, name, &file, error) ||
        (file && !file_read(arena, file, LOG_LIMIT, &bytes, error)))
        return false;
    *log = (const char *)bytes.data;
    return true;
}

bool usage_is_logged(Stage *stage)
{
    const char *file = NULL;
    Error ignored;
    return stage_collect_side(stage, job_log, &file, &ignored) && file;
}

bool usage_read(Arena *arena, const Tools *tools, Stage *stage, Usage *usage, Error *error)
{
    const char *headers = NULL, *commands = NULL;
    if (!read_log(arena, stage, header_log, &headers, error) ||
        !read_log(arena, stage, job_log, &commands, error))
        return false;
    const Jobs jobs = jobs_parse(arena, commands);
    if (jobs.count == 0)
        return FAIL(error, STATUS_UNABLE,
                    "%s succeeded, but clang logged no command, so what it read is not known. "
                    "Check that the flags ask for a compile, and that a wrapper passes on the "
                    "CC_PRINT_* variables",
                    tools->options.install->hipcc);

    *usage = (Usage){.jobs = jobs};
    Reader reader = {.arena = arena, .tools = tools, .stage = stage, .usage = usage};
    note_jobs(&reader, jobs);
    note_headers(&reader, headers);
    strings_sort_unique(&usage->read);
    return true;
}
