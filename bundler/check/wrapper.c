#include "check/wrapper.h"

#include "base/path.h"
#include "base/text.h"
#include "sandbox/view.h"

#include <string.h>
#include <unistd.h>
#include <wordexp.h>

static bool split(Arena *arena, const char *command, Strings *words, Error *error)
{
    wordexp_t expansion;
    if (wordexp(command, &expansion, WRDE_NOCMD) != 0)
        return FAIL(error, STATUS_INVALID,
                    "--wrap takes one simple command, and \"%s\" is none: close its quotes, and "
                    "put pipes, redirections and substitutions in a script",
                    command);
    for (size_t i = 0; i < expansion.we_wordc; i++)
        LIST_ADD(arena, words, arena_string(arena, expansion.we_wordv[i]));
    wordfree(&expansion);
    return words->count > 0 || FAIL(error, STATUS_INVALID, "--wrap names no command");
}

static void show(Arena *arena, Wrapper *wrapper, const char *path)
{
    if (!sandbox_shows(path) && access(path, F_OK) == 0)
        LIST_ADD(arena, &wrapper->binds, (Bind){.kind = BIND_READ, .source = path});
}

/* The prefix may be a home folder, so it is never shown whole. */
static void show_install(Arena *arena, Wrapper *wrapper, const char *program)
{
    const char *const folder = path_parent(arena, program);
    if (!string_equal(path_name(folder), "bin"))
        return;
    const char *const parts[] = {"lib", "lib64", "libexec",
                                 path_join(arena, "share", path_name(program))};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        show(arena, wrapper, path_join(arena, path_parent(arena, folder), parts[i]));
}

static bool add_program(Arena *arena, Wrapper *wrapper, const char *name, Error *error)
{
    const char *program = strchr(name, '/') ? name : path_find_program(arena, name);
    if (!program || access(program, X_OK) != 0)
        return FAIL(error, STATUS_UNABLE, "--wrap: there is no program \"%s\"; install it", name);
    if (!path_resolve(arena, program, &program, error))
        return false;
    show_install(arena, wrapper, program);
    show(arena, wrapper, program);
    LIST_ADD(arena, &wrapper->words, program);
    return true;
}

/* The folder that the wrapper may write to. */
typedef struct {
    const char *typed; /* normalized; NULL if there is none */
    const char *path;
} Output;

static bool add_output(Arena *arena, Wrapper *wrapper, const char *name, Output *output,
                       Error *error)
{
    if (!folder_make(name, error) || !path_resolve(arena, name, &output->path, error))
        return FAIL_WITHIN(error, "--wrap-output");
    output->typed = path_normalize(arena, name);
    LIST_ADD(arena, &wrapper->binds, (Bind){.kind = BIND_WRITE, .source = output->path});
    return true;
}

/* What a word that is a path becomes in another working directory. */
static const char *relocated(Arena *arena, Wrapper *wrapper, const char *name, Output output)
{
    const char *path = path_normalize(arena, name);
    if (*name && output.typed && path_is_within(path, output.typed) &&
        (strchr(name, '/') || string_equal(name, output.typed)))
        return path_normalize(
            arena, path_join(arena, output.path, path_between(arena, output.typed, path)));
    Error ignored = {0};
    if (!file_is_regular(name) || !path_resolve(arena, name, &path, &ignored))
        return name;
    show(arena, wrapper, path);
    return path;
}

static void add_argument(Arena *arena, Wrapper *wrapper, const char *word, Output output)
{
    const char *const equals = word[0] == '-' ? strchr(word, '=') : NULL;
    const char *const value = equals ? equals + 1 : word;
    const char *const whole = arena_printf(arena, "%.*s%s", (int)(value - word), word,
                                           relocated(arena, wrapper, value, output));
    LIST_ADD(arena, &wrapper->words, whole);
}

bool wrapper_parse(Arena *arena, const char *command, const char *output, Wrapper *wrapper,
                   Error *error)
{
    Strings words = {0};
    Output folder = {0};
    *wrapper = (Wrapper){0};
    if (!split(arena, command, &words, error) ||
        !add_program(arena, wrapper, words.items[0], error) ||
        (output && !add_output(arena, wrapper, output, &folder, error)))
        return false;
    for (size_t i = 1; i < words.count; i++)
        add_argument(arena, wrapper, words.items[i], folder);
    return true;
}
