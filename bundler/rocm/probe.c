#include "rocm/probe.h"

#include "base/flags.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "rocm/jobs.h"
#include "rocm/scripts.h"

#include <string.h>

/* What follows the first `mark` up to any of `ends`, or NULL. */
static const char *text_after(Arena *arena, const char *text, const char *mark, const char *ends)
{
    const char *const found = text ? strstr(text, mark) : NULL;
    if (!found)
        return NULL;
    const char *const start = found + strlen(mark);
    return arena_copy(arena, start, strcspn(start, ends));
}

static void add_files(Arena *arena, const Tools *tools, Strings *names, Strings paths)
{
    for (size_t i = 0; i < paths.count; i++) {
        if (paths.items[i][0] != '/')
            continue;
        const char *const name = tools_name(arena, tools, paths.items[i]);
        if (file_is_regular(tools_path(arena, tools, name)))
            LIST_ADD(arena, names, name);
    }
}

static void add_folders(Arena *arena, const Tools *tools, Strings *names, Strings paths)
{
    for (size_t i = 0; i < paths.count; i++) {
        if (paths.items[i][0] != '/')
            continue;
        const char *const name = tools_name(arena, tools, paths.items[i]);
        if (tools_can_see(arena, tools, name) && !strings_contain(*names, name))
            LIST_ADD(arena, names, name);
    }
}

static void read_jobs(Arena *arena, const Tools *tools, Jobs jobs, Probe *probe)
{
    add_files(arena, tools, &probe->programs, jobs_programs(arena, jobs));
    for (size_t i = 0; i < jobs.count; i++) {
        const Strings job = jobs.items[i];
        if (job_compiles(job) && !probe->clang) {
            probe->clang = tools_name(arena, tools, job.items[0]);
            add_folders(arena, tools, &probe->header_folders, job_header_folders(arena, job));
        }
        if (job_links_host(job))
            add_folders(arena, tools, &probe->library_folders, flag_values(arena, job, "-L"));
    }
}

/* hipcc, the driver that it starts, which may be a wrapper too, and clang's configuration. */
static void read_front(Arena *arena, const Tools *tools, const char *said, Probe *probe)
{
    const Install *const install = tools->options.install;
    const char *const command = text_after(arena, said, "hipcc-cmd: ", "\n");
    const Strings words = strings_split(arena, command ? command : "", " \"");
    Strings front = {0};
    LIST_ADD(arena, &front, tools->hipcc);
    if (words.count > 0)
        LIST_ADD(arena, &front, words.items[0]);

    static const char mark[] = "\nConfiguration file: ";
    for (const char *at = strstr(said, mark); at; at = strstr(at + 1, mark))
        LIST_ADD(arena, &front, text_after(arena, at, mark, "\n"));
    add_files(arena, tools, &probe->programs, front);

    probe->command = command ? command : "";
    if (!string_equal(install->root, "/usr"))
        probe->command = string_replace(arena, probe->command, install->location, "$ROCM");
}

static bool is_compiler_library(const char *path)
{
    static const char *const prefixes[] = {"libLLVM", "libclang", "liblld", "libbfd"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (string_starts_with(path_name(path), prefixes[i]))
            return true;
    return false;
}

/* Most of a distribution's clang is in shared libraries. ldd fails on the scripts among the
 * programs, and still lists the rest. */
static bool add_shared_libraries(Arena *arena, const Tools *tools, Probe *probe, Error *error)
{
    Question question = {0};
    LIST_ADD(arena, &question.arguments, "/usr/bin/ldd");
    for (size_t i = 0; i < probe->programs.count; i++)
        LIST_ADD(arena, &question.arguments,
                 tools_path_inside(arena, tools, probe->programs.items[i]));
    Outcome outcome;
    if (!tools_ask(arena, tools, question, &outcome, error))
        return false;
    if (outcome.exit_code > 1)
        return FAIL(error, STATUS_UNABLE, "cannot list the compiler's libraries with ldd: %s",
                    string_trim(arena, (const char *)outcome.err.data));

    const Strings lines = strings_split(arena, (const char *)outcome.out.data, "\n");
    Strings libraries = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *const found = text_after(arena, lines.items[i], " => ", "");
        const char *const address = found ? strstr(found, " (0x") : NULL;
        const char *const path = address ? arena_copy(arena, found, (size_t)(address - found)) : "";
        if (is_compiler_library(path))
            LIST_ADD(arena, &libraries, path);
    }
    add_files(arena, tools, &probe->programs, libraries);
    return true;
}

static bool ask_hipcc(Arena *arena, const Tools *tools, Probe *probe, Error *error)
{
    /* The programs are the same for every target, and every clang with HIP knows this one. */
    Question question = {0};
    STRINGS_ADD(arena, &question.arguments, tools->hipcc, "-###", "-v", "--offload-arch=gfx906",
                "-nogpulib", "-x", "hip", "/dev/null", "-o", "probe");
    LIST_ADD(arena, &question.environment, "HIPCC_VERBOSE=1");
    Outcome outcome;
    if (!tools_ask(arena, tools, question, &outcome, error))
        return false;

    const char *const err = (const char *)outcome.err.data;
    const char *const said = arena_printf(arena, "\n%s\n%s", (const char *)outcome.out.data, err);
    *probe = (Probe){.clang_version = text_after(arena, said, "clang version ", " \n")};
    read_jobs(arena, tools, jobs_parse(arena, said), probe);
    if (!probe->clang || !probe->clang_version)
        return FAIL(error, STATUS_UNABLE,
                    "%s does not run clang: a dry run ended with status %d%s%s\nMend that install, "
                    "or name another with --rocm.%s",
                    tools->options.install->hipcc, outcome.exit_code, *err ? " and said:\n" : ".",
                    string_trim(arena, err),
                    tools->options.isolated
                        ? " The sandbox shows only the install and the system's folders."
                        : "");

    const char *const hip = text_after(arena, said, "Found HIP installation: ", "\n");
    const char *const version = text_after(arena, hip, ", version ", " ");
    probe->hip_version = version ? version : "unknown";
    read_front(arena, tools, said, probe);
    scripts_add_parts(arena, tools, &probe->programs);
    strings_sort_unique(&probe->programs);
    if (!add_shared_libraries(arena, tools, probe, error))
        return false;
    strings_sort_unique(&probe->programs);
    return true;
}

static void add_with_parents(Arena *arena, const Tools *tools, Strings *witnesses, Strings names)
{
    for (size_t i = 0; i < names.count; i++) {
        const char *const path = path_join(arena, tools->options.install->root, names.items[i]);
        const char *const parent = path_parent(arena, path);
        LIST_ADD(arena, witnesses, path);
        if (!string_equal(parent, "/"))
            LIST_ADD(arena, witnesses, parent);
    }
}

/* All that could make hipcc choose otherwise: what it chose, the folders where a rival would
 * appear, and the files beside it that may configure it. */
static Strings witnesses_of(Arena *arena, const Tools *tools, const Probe *probe)
{
    static const char *const places[] = {
        "bin",  "bin/.hipVersion", "lib",     "lib/.hipInfo",      "lib/llvm/bin",
        "llvm", "llvm/bin",        "hip/bin", "share/hip/version", "amdgcn"};
    const Install *const install = tools->options.install;
    Strings witnesses = {0};
    STRINGS_ADD(arena, &witnesses, "/usr/bin", "/etc/ld.so.cache");
    add_with_parents(arena, tools, &witnesses, probe->programs);
    add_with_parents(arena, tools, &witnesses, probe->header_folders);
    add_with_parents(arena, tools, &witnesses, probe->library_folders);
    for (size_t i = 0; i < install->prefixes.count; i++) {
        const char *const prefix = install->prefixes.items[i];
        for (size_t j = 0; j < COUNT_OF(places); j++)
            LIST_ADD(arena, &witnesses, path_join(arena, prefix, places[j]));
        if (!string_equal(prefix, "/usr")) {
            strings_add_all(arena, &witnesses, system_match(arena, install->system, prefix, "*"));
            strings_add_all(arena, &witnesses,
                            system_match(arena, install->system, prefix, "bin/*"));
        }
    }
    for (size_t i = 0; i < witnesses.count; i++)
        witnesses.items[i] = system_file(arena, install->system, witnesses.items[i]);
    strings_sort_unique(&witnesses);
    return witnesses;
}

static const char *probe_format(Arena *arena, const Probe *probe)
{
    AUTO(Json) json =
        json_pack("[ssssooo]", probe->hip_version, probe->clang_version, probe->clang,
                  probe->command, json_texts(probe->programs), json_texts(probe->header_folders),
                  json_texts(probe->library_folders));
    return json ? json_format(arena, json, JSON_COMPACT) : NULL;
}

static Strings strings_of(Arena *arena, const json_t *array)
{
    Strings strings = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        LIST_ADD(arena, &strings, arena_string(arena, json_string_value(json_array_get(array, i))));
    return strings;
}

static bool probe_parse(Arena *arena, const char *text, Probe *probe)
{
    AUTO(Json) json = NULL;
    Error ignored = {0};
    const char *hip = NULL, *version = NULL, *clang = NULL, *command = NULL;
    json_t *programs = NULL, *headers = NULL, *libraries = NULL;
    if (!json_parse(bytes_of_string(text), "memo", &json, &ignored) ||
        json_unpack(json, "[ssssooo]", &hip, &version, &clang, &command, &programs, &headers,
                    &libraries) != 0)
        return false;
    *probe = (Probe){
        arena_string(arena, hip),     arena_string(arena, version), arena_string(arena, clang),
        arena_string(arena, command), strings_of(arena, programs),  strings_of(arena, headers),
        strings_of(arena, libraries),
    };
    return true;
}

bool probe_take(Arena *arena, const Tools *tools, Probe *probe, Error *error)
{
    const ToolchainOptions *const options = &tools->options;
    const char *const question = arena_printf(
        arena, "probe\n%s\n%s\n%d\n%s",
        system_file(arena, options->install->system, options->install->hipcc), tools->hipcc,
        options->isolated, strings_join(arena, tools->environment, "\n"));
    const char *answer = memo_recall(arena, options->memo, question);
    if (answer && probe_parse(arena, answer, probe))
        return true;

    const Moment asked = moment_now();
    if (!ask_hipcc(arena, tools, probe, error))
        return false;
    answer = probe_format(arena, probe);
    if (answer)
        memo_keep(options->memo, question, answer, witnesses_of(arena, tools, probe), asked);
    return true;
}
