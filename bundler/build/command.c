/* `command`: what any program writes, with the stage and the variables of a compiler. */
#include "base/path.h"
#include "base/quote.h"
#include "base/text.h"
#include "build/diagnostics.h"
#include "build/inputs.h"
#include "build/undeclared.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int by_name(const void *left, const void *right)
{
    return strcmp(((const RecordFile *)left)->name, ((const RecordFile *)right)->name);
}

/* One of the root is an input, and is recorded as such. */
static bool is_in_root(const Job *job, const char *program)
{
    AUTO(Arena) arena = {0};
    return strchr(program, '/') && path_in_root(&arena, job->session->manifest, program);
}

static bool plan_tools(Job *job, Error *error)
{
    const CommandRecipe *const recipe = &job->fixture->command;
    RecordFiles *const files = &job->made->outside;
    Map seen = {0};
    for (size_t i = 0; i < recipe->tools.count; i++) {
        const Tool tool = recipe->tools.items[i];
        FoundProgram found = {0};
        if (is_in_root(job, tool.name))
            continue;
        if (!toolchain_find_program(job->arena, job->session->toolchain, tool.name, &found, error))
            return FAIL_WITHIN_AT(error, tool.position);
        if (map_add(job->arena, &seen, found.label, NULL))
            LIST_ADD(job->arena, files, (RecordFile){found.label, found.content});
        if (i == 0)
            job->program = found.path;
    }
    if (files->count > 0)
        qsort(files->items, files->count, sizeof *files->items, by_name);
    return true;
}

static bool plan(Job *job, Error *error)
{
    const CommandRecipe *const recipe = &job->fixture->command;
    strings_add_all(job->arena, &job->made->command, recipe->environment);
    strings_add_all(job->arena, &job->made->command, recipe->arguments);
    job->program = recipe->arguments.items[0];
    return plan_tools(job, error);
}

static bool run(Arena *arena, const Job *job, Stage *stage, Compilation *compilation, Error *error)
{
    const CommandRecipe *const recipe = &job->fixture->command;
    Strings arguments = {0};
    strings_add_all(arena, &arguments, recipe->arguments);
    arguments.items[0] = job->program;
    log_line(job->logger, LOG_DETAIL, "(cd %s && %s%s)",
             quote_shell(arena, job->session->manifest->root),
             recipe->environment.count > 0 ? "env " : "", quote_command(arena, job->made->command));
    if (!toolchain_run(arena, job->session->toolchain, stage, arguments, recipe->environment,
                       compilation, error))
        return false;
    const Outcome *const outcome = &compilation->outcome;
    if (outcome->exit_code == 0)
        return true;
    const char *const why = undeclared_explain(arena, job, stage, outcome);
    if (!why && outcome->start_errno)
        return FAIL(error, STATUS_NO,
                    "cannot start %s: %s; it must be executable, and a script's #! line must name "
                    "a program of the system and have no CR at its end",
                    job->program, strerror(outcome->start_errno));
    return diagnostics_fail(job, outcome, why, error);
}

/* Only now is it known whether the fixture is a program, and whether clang had a part in it. */
static bool make(const Job *job, Product *product, Error *error)
{
    AUTO(Arena) arena = {0};
    AUTO(Stage) stage = {0};
    Compilation compilation = {0};
    const char *const path = job->fixture->path;
    const char *file = NULL;
    const Moment started = moment_now();
    if (!inputs_stage(job, path, &stage, error) || !run(&arena, job, &stage, &compilation, error))
        return false;
    if (!stage_collect(&stage, path, &file, error))
        return FAIL(
            error, error->status,
            "%s; it runs in the root's place, and must write a file at the fixture's `path`",
            error->message);
    if (!inputs_settle(job, &stage, started, &compilation, product, error))
        return false;
    if (!job->perturbed)
        diagnostics_warn(job, &compilation.outcome);

    struct stat status;
    job->made->compiled = compilation.ran_clang;
    job->made->mode =
        stat(file, &status) == 0 && (status.st_mode & S_IXUSR) ? MODE_PROGRAM : MODE_FILE;
    return product_copy(product, file, error) &&
           (fchmod(product->draft.fd, job->made->mode) == 0 ||
            FAIL_ERRNO(error, STATUS_UNABLE, "cannot set the mode of %s", job->output));
}

const Builder builder_command = {.keeping = KEEP_BYTES, .plan = plan, .make = make};
