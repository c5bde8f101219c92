#include "base/draft.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/results/results.h"

#include <fcntl.h>
#include <signal.h>

enum { JSON_SCHEMA = 1, EXIT_OWN_FAILURE = 125 };

static void prepare_process(void)
{
    /* A closed standard stream would lend its number to the next file that we open. */
    Fd spare = -1;
    do
        spare = open("/dev/null", O_RDWR);
    while (spare >= 0 && spare <= 2);
    Fd_cleanup(&spare);

    /* A closed pipe or a quota is an error to report and clean up after. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    interrupts_defer();
}

static bool dispatch(Invocation *invocation, Console *console, Strings words, Error *error)
{
    if (words.count == 0)
        return FAIL(error, STATUS_INVALID, "a command is missing; see fixture --help");
    const char *const first = words.items[0];
    if (string_equal(first, "--version")) {
        puts("fixture " FIXTURE_VERSION);
        return true;
    }
    const bool wants_help =
        string_equal(first, "help") || string_equal(first, "--help") || string_equal(first, "-h");
    if (wants_help && words.count < 2) {
        help_overview();
        return true;
    }

    if (!command_find(invocation->arena, words.items[wants_help], &invocation->command, error)) {
        invocation->json = strings_contain(words, "--json");
        return false;
    }
    const Strings rest = {.items = words.items + 1, .count = words.count - 1};
    if (!wants_help && !arguments_parse(invocation, rest, error))
        return false;
    if (wants_help || option_given(invocation, &option_help)) {
        invocation->json = false;
        help_command(invocation->command);
        return true;
    }
    console->verbose = option_given(invocation, &option_verbose);
    return invocation->command->run(invocation, error);
}

static bool append_to_file(const char *path, const char *text, Error *error)
{
    AUTO(Fd) fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", path);
    return fd_write(fd, path, bytes_of_string(text), error);
}

static bool write_reports(const Invocation *invocation, Error *error)
{
    Arena *const arena = invocation->arena;
    const char *const junit = option_value(invocation, &option_junit);
    const char *const summary = option_value(invocation, &option_summary);
    const char *title = json_get_text(json_object_get(invocation->result, "bundle"), "name");
    if (!title)
        title =
            invocation->operands.count > 0 ? path_name(invocation->operands.items[0]) : "fixture";

    if (junit && !file_write(junit, bytes_of_string(result_junit(arena, invocation->result, title)),
                             MODE_FILE, error))
        return false;
    return !summary ||
           append_to_file(summary,
                          result_markdown(arena, invocation->result, title, invocation->status),
                          error);
}

/* The first error stands in the result. */
static void note_error(Invocation *invocation, const Error *error)
{
    invocation_conclude(invocation, error->status);
    if (!json_object_get(invocation->result, "error"))
        json_object_set_new(invocation->result, "error",
                            json_pack("{so}", "message", json_text(error->message)));
}

static void present(Invocation *invocation, Console *console)
{
    json_t *const result = invocation->result;
    json_object_set_new(result, "ok", json_boolean(invocation->status == STATUS_OK));
    console_settle(console);
    if (invocation->json)
        puts(json_format(invocation->arena, result,
                         JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9)));
    else if (invocation->command && !invocation->command->shows_own_result)
        result_print(result, invocation->status);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        console_error(console, "cannot write to standard output");
        invocation_conclude(invocation, STATUS_UNABLE);
    }
    const char *const message = json_get_text(json_object_get(result, "error"), "message");
    if (message)
        console_error(console, message);
}

int main(int count, char **arguments)
{
    prepare_process();
    Console console;
    console_open(&console);
    AUTO(Arena) arena = {0};
    AUTO(Json) result = allocated(json_pack("{sisb}", "schema", JSON_SCHEMA, "ok", false));
    Invocation invocation = {.arena = &arena, .reporter = &console.reporter, .result = result};
    Strings words = {0};
    for (int i = 1; i < count; i++)
        LIST_ADD(&arena, &words, arguments[i]);

    Error error = {0};
    if (!dispatch(&invocation, &console, words, &error))
        note_error(&invocation, &error);
    if (!write_reports(&invocation, &error))
        note_error(&invocation, &error);
    present(&invocation, &console);

    interrupts_deliver();
    if (invocation.command && invocation.command->runs_program)
        return invocation.status == STATUS_OK ? invocation.program_status : EXIT_OWN_FAILURE;
    return (int)invocation.status;
}
