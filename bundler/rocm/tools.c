#include "rocm/tools.h"

#include "base/draft.h"
#include "base/path.h"
#include "base/text.h"
#include "sandbox/view.h"

#include <string.h>

enum { QUESTION_SECONDS = 120 };

Tools tools_of(Arena *arena, ToolchainOptions options)
{
    const Install *const install = options.install;
    const char *const hipcc =
        install->hipcc ? install_path_inside(arena, install, install->hipcc) : NULL;
    Strings search = {0};
    if (hipcc && !string_equal(path_parent(arena, hipcc), "/usr/bin"))
        LIST_ADD(arena, &search, path_parent(arena, hipcc));
    STRINGS_ADD(arena, &search, "/usr/bin", "/bin");

    /* ROCM_PATH stays unset: with it hipcc writes another command line, and so other bytes. */
    SandboxCommand command = {0};
    STRINGS_ADD(arena, &command.environment, "HOME=/nonexistent", "LC_ALL=C",
                arena_printf(arena, "PATH=%s", strings_join(arena, search, ":")),
                "SOURCE_DATE_EPOCH=0", "TZ=UTC");
    if (install->layout == INSTALL_WHEELS)
        install_prepare_run(arena, install, &command);
    else
        command.binds = install_binds(arena, install);
    return (Tools){options, command.binds, install_parts(arena, install),
                   hipcc,   search,        command.environment};
}

static bool sets_same_variable(Strings settings, const char *setting)
{
    for (size_t i = 0; i < settings.count; i++)
        if (strncmp(settings.items[i], setting, strcspn(setting, "=") + 1) == 0)
            return true;
    return false;
}

static bool run_within(Arena *arena, const Tools *tools, Stage *stage, SandboxCommand command,
                       Outcome *outcome, Error *error)
{
    /* clang leaves folders behind, which must go with the stage also where /tmp is the real one. */
    Strings environment = {0};
    for (size_t i = 0; i < tools->environment.count; i++)
        if (!sets_same_variable(command.environment, tools->environment.items[i]))
            LIST_ADD(arena, &environment, tools->environment.items[i]);
    LIST_ADD(arena, &environment, arena_printf(arena, "TMPDIR=%s", stage->side_inside));
    strings_add_all(arena, &environment, command.environment);
    command.environment = environment;
    command.binds = tools->binds;
    command.system = tools->options.install->system;
    return sandbox_run(arena, stage, &command, outcome, error);
}

bool tools_run(Arena *arena, const Tools *tools, Stage *stage, Strings arguments, Strings more,
               Outcome *outcome, Error *error)
{
    const SandboxCommand command = {.arguments = arguments, .environment = more};
    return run_within(arena, tools, stage, command, outcome, error);
}

bool tools_ask(Arena *arena, const Tools *tools, Question question, Outcome *outcome, Error *error)
{
    AUTO(Scratch) root = {0};
    AUTO(Stage) stage = {0};
    if (!scratch_open(&root, NULL, error))
        return false;
    const StageOptions options = {
        .root = root.path,
        .mount = tools->options.isolated ? "/question" : root.path,
        .isolated = tools->options.isolated,
    };
    if (!stage_open(&stage, options, error))
        return false;

    SandboxCommand command = {.environment = question.environment,
                              .limits = {.seconds = QUESTION_SECONDS}};
    strings_add_all(arena, &command.arguments, question.arguments);
    if (question.input) {
        if (!file_write(path_join(arena, stage.side, "input"), bytes_of_string(question.input),
                        MODE_FILE, error))
            return false;
        LIST_ADD(arena, &command.arguments, path_join(arena, stage.side_inside, "input"));
    }
    if (!run_within(arena, tools, &stage, command, outcome, error))
        return false;
    if (outcome->timed_out)
        return FAIL(error, STATUS_UNABLE, "%s gave no answer within %d seconds",
                    question.arguments.items[0], QUESTION_SECONDS);
    return true;
}

static const char *fold_dots(Arena *arena, const System *system, const char *path)
{
    const char *const padded = arena_printf(arena, "%s/", path);
    const char *rest = NULL;
    for (const char *at = strstr(padded, "/../"); at; at = strstr(at + 1, "/../"))
        rest = at + strlen("/..");

    const char *const folder =
        rest ? system_resolve(arena, system, arena_copy(arena, padded, (size_t)(rest - padded)))
             : NULL;
    if (folder)
        path = arena_printf(arena, "%s%s", folder, rest);
    return path_normalize(arena, path);
}

const char *tools_name(Arena *arena, const Tools *tools, const char *inside)
{
    const Install *const install = tools->options.install;
    const char *const path =
        fold_dots(arena, install->system, install_path_outside(arena, install, inside));
    if (string_equal(install->root, "/usr") || !path_is_within(path, install->root))
        return path;
    return path_between(arena, install->root, path);
}

const char *tools_path(Arena *arena, const Tools *tools, const char *name)
{
    const Install *const install = tools->options.install;
    return system_file(arena, install->system, path_join(arena, install->root, name));
}

const char *tools_path_inside(Arena *arena, const Tools *tools, const char *name)
{
    return path_join(arena, tools->options.install->location, name);
}

bool tools_can_see(Arena *arena, const Tools *tools, const char *name)
{
    const char *const path = path_join(arena, tools->options.install->root, name);
    bool seen = sandbox_shows(path);
    for (size_t i = 0; !seen && i < tools->parts.count; i++)
        seen = path_is_within(path, tools->parts.items[i]);
    return seen;
}
