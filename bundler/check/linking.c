#include "check/linking.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "check/environment.h"
#include "codeobj/elf_file.h"
#include "codeobj/host.h"
#include "softgpu/event_log.h"

#include <gnu/libc-version.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { TRACE_SECONDS = 60, NAMES_SHOWN = 12 };

/* What glibc's linker said. It never translates these lines. */
typedef struct {
    Strings libraries; /* that it did not find */
    Strings versions;  /* "GLIBC_2.38 of libc.so.6" */
    Strings symbols;
    Strings hip_imports;         /* the symbols and versions that the HIP runtime lacks */
    const char *foreign_runtime; /* the soname of a HIP runtime that is not the CPU device */
} Trace;

/* The text after `opening`, as far as one of the `closers`; NULL if `opening` is not there. */
static const char *field(Arena *arena, const char *line, const char *opening, const char *closers)
{
    const char *const found = strstr(line, opening);
    if (!found)
        return NULL;
    const char *const start = found + strlen(opening);
    return arena_copy(arena, start, strcspn(start, closers));
}

/* "\tNAME => PATH (ADDRESS)", "\tNAME => not found" or "\tPATH (ADDRESS)" */
static void read_library(Arena *arena, const Linking *linking, const char *line, Trace *trace)
{
    const char *const first = arena_copy(arena, line + 1, strcspn(line + 1, " "));
    const char *const arrow = strstr(line, " => ");
    const char *const place = arrow ? arrow + strlen(" => ") : first;
    const char *const version = field(arena, path_name(first), DEVICE_LIBRARY_PREFIX, ".");
    if (string_equal(place, "not found"))
        LIST_ADD(arena, version ? &trace->hip_imports : &trace->libraries, first);
    else if (version && linking->device && !string_starts_with(place, linking->device))
        trace->foreign_runtime = arena_printf(arena, DEVICE_LIBRARY_PREFIX "%s", version);
}

/* "PROGRAM: LIBRARY: version `NAME' not found (required by FILE)" */
static void read_version(Arena *arena, const char *line, const char *marker, Trace *trace)
{
    const char *const library = path_name(arena_copy(arena, line, (size_t)(marker - line)));
    const char *const wanted =
        arena_printf(arena, "%s of %s", field(arena, marker, "`", "'"), library);
    const bool is_hip = string_starts_with(library, DEVICE_LIBRARY_PREFIX);
    Strings *const list = is_hip ? &trace->hip_imports : &trace->versions;
    LIST_ADD(arena, list, wanted);
}

/* "undefined symbol: NAME, version VERSION\t(FILE)" */
static void read_symbol(Arena *arena, const Linking *linking, const char *line, Trace *trace)
{
    const char *const name = field(arena, line, "undefined symbol: ", ",\t");
    /* A library may leave a symbol undefined that it never calls. */
    if (strstr(line, ", version hip_") || string_starts_with(name, "hip") ||
        string_starts_with(name, "__hip"))
        LIST_ADD(arena, &trace->hip_imports, name);
    else if (string_ends_with(line, arena_printf(arena, "(%s)", linking->path)))
        LIST_ADD(arena, &trace->symbols, name);
}

static void read_lines(Arena *arena, const Linking *linking, Bytes text, Trace *trace)
{
    const Strings lines = strings_split(arena, (const char *)text.data, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *const line = lines.items[i];
        const char *const marker = strstr(line, ": version `");
        if (line[0] == '\t')
            read_library(arena, linking, line, trace);
        else if (marker)
            read_version(arena, line, marker, trace);
        else if (string_starts_with(line, "undefined symbol: "))
            read_symbol(arena, linking, line, trace);
    }
}

/* This is what `ldd -r` does. */
static bool run_trace(Arena *arena, const Linking *linking, const char *interpreter,
                      Strings environment, Trace *trace, Verdict *verdict)
{
    Process process = {.limits = {.seconds = TRACE_SECONDS}};
    STRINGS_ADD(arena, &process.arguments, interpreter, linking->path);
    strings_add_all(arena, &process.environment, environment);
    environment_set(arena, &process.environment, "LD_TRACE_LOADED_OBJECTS", "1");
    environment_set(arena, &process.environment, "LD_BIND_NOW", "1");
    environment_set(arena, &process.environment, "LD_WARN", "1");

    Outcome outcome;
    if (!linking->run(linking->context, &process, &outcome, &verdict->error))
        return false;
    if (outcome.exit_code == 127)
        return REJECT(verdict, REASON_HOST, "%s cannot be linked on this host: %s", linking->name,
                      string_trim(arena, (const char *)outcome.err.data));
    *trace = (Trace){0};
    read_lines(arena, linking, outcome.out, trace);
    read_lines(arena, linking, outcome.err, trace);
    return true;
}

static const char *names_text(Arena *arena, Strings names)
{
    strings_sort_unique(&names);
    const size_t rest = names.count - MIN(names.count, (size_t)NAMES_SHOWN);
    names.count -= rest;
    const char *const shown = strings_join(arena, names, ", ");
    return rest > 0 ? arena_printf(arena, "%s and %zu more", shown, rest) : shown;
}

static bool judge(Arena *arena, const Linking *linking, const Trace *trace, Verdict *verdict)
{
    const char *const name = linking->name;
    if (trace->libraries.count > 0)
        return REJECT(verdict, REASON_HOST,
                      "%s needs %s, which this host lacks; install it, or build the program here",
                      name, names_text(arena, trace->libraries));
    if (trace->versions.count > 0)
        return REJECT(verdict, REASON_HOST,
                      "%s needs %s, which this host (glibc %s) lacks; run it on a newer "
                      "distribution, or build it on one no newer than this",
                      name, names_text(arena, trace->versions), gnu_get_libc_version());
    if (trace->hip_imports.count > 0 && linking->device)
        return REJECT(verdict, REASON_UNSUPPORTED,
                      "%s imports %s, which the CPU device lacks; run it on a GPU", name,
                      names_text(arena, trace->hip_imports));
    if (trace->hip_imports.count > 0)
        return REJECT(verdict, REASON_HOST,
                      "%s needs %s, which the installed HIP runtime lacks; name the ROCm release "
                      "that built it with --rocm",
                      name, names_text(arena, trace->hip_imports));
    if (trace->symbols.count > 0)
        return REJECT(verdict, REASON_HOST,
                      "%s needs %s, which this host's libraries lack; build the program here", name,
                      names_text(arena, trace->symbols));
    return true;
}

static bool prepare_script(Arena *arena, const Linking *linking, Bytes text, Verdict *verdict)
{
    enum { LINE_LIMIT = 256 };
    const char *const head = arena_copy(arena, text.data, MIN(text.size, (uint64_t)LINE_LIMIT));
    const Strings words = strings_split(arena, field(arena, head, "#!", "\n"), " \t");
    if (words.count == 0 || words.items[0][0] != '/' ||
        system_find_program(arena, linking->system, words.items[0]))
        return true;
    return REJECT(verdict, REASON_HOST, "%s needs the interpreter %s, which this host lacks%s",
                  linking->name, words.items[0],
                  string_ends_with(words.items[0], "\r") ? "; save it with LF line ends" : "");
}

static bool prepare_elf(Arena *arena, const Linking *linking, Bytes bytes, Strings *environment,
                        Verdict *verdict)
{
    HostFacts facts;
    HostFacts own;
    if (!host_facts_parse(arena, bytes, HOST_LIBRARIES, &facts, &verdict->error))
        return FAIL_WITHIN(&verdict->error, "%s", linking->name);
    if (!host_facts_read(arena, "/proc/self/exe", HOST_LIBRARIES, &own, &verdict->error))
        return false;
    if (facts.machine != own.machine)
        return REJECT(verdict, REASON_HOST,
                      "%s is for another kind of processor: ELF machine %u, and this host is %u",
                      linking->name, facts.machine, own.machine);
    if (!facts.interpreter)
        return true;
    if (facts.interpreter[0] == '/' &&
        !system_find_program(arena, linking->system, facts.interpreter))
        return REJECT(verdict, REASON_HOST, "%s needs the dynamic linker %s, which this host lacks",
                      linking->name, facts.interpreter);
    /* Any but glibc's linker would run the program instead of tracing it. */
    if (!string_starts_with(path_name(facts.interpreter), "ld-linux"))
        return true;

    Trace trace;
    if (!run_trace(arena, linking, facts.interpreter, *environment, &trace, verdict))
        return false;
    if (trace.foreign_runtime) {
        environment_prepend(arena, environment, "LD_PRELOAD",
                            path_join(arena, linking->device, trace.foreign_runtime));
        if (!run_trace(arena, linking, facts.interpreter, *environment, &trace, verdict))
            return false;
    }
    return judge(arena, linking, &trace, verdict);
}

bool linking_prepare(Arena *arena, const Linking *linking, Strings *environment, Verdict *verdict)
{
    AUTO(Mapping) program = {0};
    if (!file_map(linking->file, &program, &verdict->error))
        return false;
    if (access(linking->file, X_OK) != 0)
        return REJECT(verdict, REASON_HOST,
                      "%s is not executable; give it that mode, on a file system without noexec",
                      linking->name);
    if (bytes_start_with(program.bytes, "#!"))
        return prepare_script(arena, linking, program.bytes, verdict);
    if (!is_elf(program.bytes))
        return REJECT(verdict, REASON_HOST, "%s is neither an ELF program nor a script with #!",
                      linking->name);
    return prepare_elf(arena, linking, program.bytes, environment, verdict);
}

static bool trace_library(Arena *arena, const Linking *linking, Strings environment, Trace *trace,
                          Verdict *verdict)
{
    HostFacts own;
    return host_facts_read(arena, "/proc/self/exe", HOST_LIBRARIES, &own, &verdict->error) &&
           run_trace(arena, linking, own.interpreter, environment, trace, verdict);
}

bool linking_absent_libraries(Arena *arena, const Linking *linking, Strings environment,
                              Strings *absent, Verdict *verdict)
{
    Trace trace;
    if (!trace_library(arena, linking, environment, &trace, verdict))
        return false;
    *absent = trace.libraries;
    return true;
}

bool linking_finds_library(Arena *arena, const Linking *linking, Strings environment,
                           Verdict *verdict)
{
    Trace trace;
    if (!trace_library(arena, linking, environment, &trace, verdict))
        return false;
    /* Its symbols may come from the program that opens it. */
    return judge(arena, linking, &(Trace){.libraries = trace.libraries, .versions = trace.versions},
                 verdict);
}
