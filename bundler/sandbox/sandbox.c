#include "sandbox/sandbox.h"

#include "base/path.h"
#include "base/text.h"
#include "codeobj/host.h"
#include "sandbox/trace.h"
#include "sandbox/view.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

/* As in a shell. */
enum { EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127 };

static bool find_bubblewrap(Arena *arena, const char **program, Error *error)
{
    *program = path_find_program(arena, "bwrap");
    return *program || FAIL(error, STATUS_UNABLE,
                            "the sandbox needs bwrap, which is not on PATH. Install bubblewrap, or "
                            "run without isolation with --no-sandbox");
}

static void add_environment(Arena *arena, Strings environment, Strings *arguments)
{
    for (size_t i = 0; i < environment.count; i++) {
        const char *const entry = environment.items[i];
        const size_t length = strcspn(entry, "=");
        if (entry[length] == '=')
            STRINGS_ADD(arena, arguments, "--setenv", arena_copy(arena, entry, length),
                        entry + length + 1);
    }
}

/* bubblewrap reports an exit code only for a command that it did start. Its own failures exit with
 * 1, which any command may too. */
static bool command_started(Fd status)
{
    char report[4096] = {0};
    return pread(status, report, sizeof report - 1, 0) > 0 && strstr(report, "\"exit-code\"");
}

static bool explain_no_start(Arena *arena, Outcome *outcome, Error *error)
{
    const char *const words = string_trim(arena, (const char *)outcome->err.data);
    if (string_starts_with(words, "bwrap: execvp ")) {
        const bool absent = string_ends_with(words, "No such file or directory");
        outcome->start_errno = absent ? ENOENT : EACCES;
        outcome->exit_code = absent ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE;
        return true;
    }
    return FAIL(error, STATUS_UNABLE,
                "cannot set up the sandbox (%s). Where namespaces are refused, as in many "
                "containers, allow them or run without isolation with --no-sandbox",
                words);
}

/* The kernel opens a script's or a program's interpreter by itself, so no call names it. */
static const char *interpreter_of(Arena *arena, const char *file)
{
    enum { LINE_LIMIT = 256 };
    AUTO(Mapping) program = {0};
    HostFacts facts;
    Error ignored;
    if (!file_map(file, &program, &ignored))
        return NULL;
    const Bytes bytes = program.bytes;
    if (!bytes_start_with(bytes, "#!"))
        return host_facts_parse(arena, bytes, HOST_LIBRARIES, &facts, &ignored) ? facts.interpreter
                                                                                : NULL;
    const char *const line = arena_copy(arena, bytes.data, MIN(bytes.size, (uint64_t)LINE_LIMIT));
    const Strings words = strings_split(arena, line + strlen("#!"), " \t\n");
    return words.count > 0 ? words.items[0] : NULL;
}

typedef struct {
    const Stage *stage;
    const SandboxCommand *command;
} Scene;

static void note_path(void *context, const char *path, bool runs)
{
    enum { INTERPRETER_LIMIT = 5 };
    AUTO(Arena) arena = {0};
    const Scene *const scene = context;
    const System *const system = scene->command->system;
    for (unsigned depth = 0; path && depth <= INTERPRETER_LIMIT; depth++) {
        const char *file = stage_source_of(&arena, scene->stage, path);
        const char *const real = file ? NULL : system_resolve(&arena, system, path);
        if (real && (view_takes_from_system(scene->command, real) ||
                     view_takes_from_system(scene->command, path_normalize(&arena, path)))) {
            system_note(system, path);
            file = system_file(&arena, system, real);
        }
        path = runs && file ? interpreter_of(&arena, file) : NULL;
    }
}

static bool run_isolated(Arena *arena, const Stage *stage, const SandboxCommand *command,
                         Outcome *outcome, Error *error)
{
    const char *bubblewrap = NULL;
    if (!find_bubblewrap(arena, &bubblewrap, error))
        return false;
    AUTO(Fd) status = memfd_create("sandbox status", MFD_CLOEXEC);
    if (status < 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot set up the sandbox");

    /* process_run gives it a session without a terminal, so it needs no --new-session. */
    Process process = {.limits = command->limits, .handed = status};
    Strings *const arguments = &process.arguments;
    STRINGS_ADD(arena, arguments, bubblewrap, "--unshare-all", "--unshare-user",
                "--die-with-parent");
    STRINGS_ADD(arena, arguments, "--cap-drop", "ALL", "--uid", "1000", "--gid", "1000");
    STRINGS_ADD(arena, arguments, "--hostname", "fixture");
    STRINGS_ADD(arena, arguments, "--json-status-fd", arena_printf(arena, "%d", status));
    if (!view_describe(arena, stage, command, arguments, error))
        return false;
    add_environment(arena, command->environment, arguments);
    LIST_ADD(arena, arguments, "--");
    strings_add_all(arena, arguments, command->arguments);

    const PathListener listener = {note_path, &(Scene){stage, command}};
    const bool watched = command->system && command->system->footprint;
    return (watched ? trace_run(arena, &process, listener, outcome, error)
                    : process_run(arena, &process, outcome, error)) &&
           (outcome->timed_out || command_started(status) ||
            explain_no_start(arena, outcome, error));
}

static bool run_in_the_open(Arena *arena, const Stage *stage, const SandboxCommand *command,
                            Outcome *outcome, Error *error)
{
    if (system_is_image(command->system))
        return FAIL(error, STATUS_UNABLE, "--no-sandbox cannot enter the image %s",
                    command->system->name);
    for (size_t i = 0; i < command->binds.count; i++) {
        const Bind bind = command->binds.items[i];
        if (bind.target && !string_equal(bind.source, bind.target))
            return FAIL(error, STATUS_UNABLE, "--no-sandbox cannot show %s at %s; move it there",
                        bind.source, bind.target);
    }

    /* bubblewrap sets PWD too, and clang takes the folder in its debug information from it. */
    Process process = {
        .arguments = command->arguments, .folder = stage->tree, .limits = command->limits};
    LIST_ADD(arena, &process.environment, arena_printf(arena, "PWD=%s", stage->options.mount));
    strings_add_all(arena, &process.environment, command->environment);
    if (process_run(arena, &process, outcome, error))
        return true;
    if (outcome->start_errno == 0)
        return false;
    outcome->exit_code = outcome->start_errno == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE;
    outcome->out = bytes_of_string("");
    outcome->err = bytes_of_string(arena_printf(arena, "%s\n", error->message));
    return true;
}

bool sandbox_run(Arena *arena, Stage *stage, const SandboxCommand *command, Outcome *outcome,
                 Error *error)
{
    /* Neither way may look a bare name up on a PATH. */
    SandboxCommand exact = *command;
    const char *const program = command->arguments.items[0];
    exact.arguments = (Strings){0};
    LIST_ADD(arena, &exact.arguments,
             strchr(program, '/') ? program : arena_printf(arena, "./%s", program));
    strings_add_array(arena, &exact.arguments, command->arguments.items + 1,
                      command->arguments.count - 1);
    return (stage->options.isolated ? run_isolated : run_in_the_open)(arena, stage, &exact, outcome,
                                                                      error);
}

bool sandbox_probe(Arena *arena, const char **version, Error *error)
{
    const char *bubblewrap = NULL;
    Process ask = {0};
    Outcome outcome = {0};
    if (!find_bubblewrap(arena, &bubblewrap, error))
        return false;
    STRINGS_ADD(arena, &ask.arguments, bubblewrap, "--version");
    if (!process_run(arena, &ask, &outcome, error))
        return false;
    *version = string_trim(arena, (const char *)outcome.out.data);

    AUTO(Stage) stage = {0};
    const StageOptions options = {.root = "/nowhere", .mount = "/build", .isolated = true};
    SandboxCommand command = {0};
    LIST_ADD(arena, &command.arguments, "/bin/true");
    if (!stage_open(&stage, options, error) ||
        !sandbox_run(arena, &stage, &command, &outcome, error))
        return false;
    return outcome.exit_code == 0 ||
           FAIL(error, STATUS_UNABLE, "the sandbox cannot run /bin/true: %s",
                string_trim(arena, (const char *)outcome.err.data));
}
