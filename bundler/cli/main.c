#include "base/file.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/help.h"
#include "cli/result_files.h"
#include "cli/result_table.h"
#include "image/image.h"
#include "result/json.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum { EXIT_OWN_FAILURE = 125 };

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

static bool run_command(Invocation *invocation, Console *console, Error *error)
{
    console->verbose = option_given(invocation, &option_verbose);
    if (!result_files_claim(invocation, error))
        return false;
    if (!invocation->command->run(invocation, error))
        result_fail(&invocation->result, error);
    if (invocation->image)
        ToolchainImage_cleanup(invocation->image);
    return result_files_write(invocation, error);
}

static bool asks_for_help(const char *word)
{
    return string_equal(word, "help") || string_equal(word, "--help") || string_equal(word, "-h");
}

static bool dispatch(Invocation *invocation, Console *console, Strings words, Error *error)
{
    if (words.count == 0) {
        help_overview(stderr);
        return FAIL(error, STATUS_INVALID, "a command is missing");
    }
    const char *const first = words.items[0];
    if (string_equal(first, "--version") || string_equal(first, "version")) {
        puts("fixture " FIXTURE_VERSION);
        return true;
    }
    const bool wants_help = asks_for_help(first);
    if (wants_help && (words.count < 2 || asks_for_help(words.items[1]))) {
        help_overview(stdout);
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
    return run_command(invocation, console, error);
}

/* As after `| head`, which deserves no message. */
static bool reader_has_left(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    return poll(&output, 1, 0) > 0 && (output.revents & POLLERR);
}

static void print_json(const Result *result, bool has_table)
{
    json_t *const json = result_json(result);
    /* A script can loop over these without asking how far the command came. */
    if (has_table) {
        AUTO(Json) no_rows = allocated(json_pack("{s[] s[]}", "fixtures", "checks"));
        json_object_update_missing(json, no_rows);
    }
    puts(json_format(result->arena, json,
                     JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9)));
}

static void present(Invocation *invocation, Console *console)
{
    Result *const result = &invocation->result;
    const bool has_table = invocation->command && !invocation->command->shows_own_result;
    console_settle(console);
    if (invocation->json)
        print_json(result, has_table);
    else if (has_table)
        result_print(result);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        if (!reader_has_left())
            console_error(console, "cannot write to standard output");
        result_conclude(result, STATUS_UNABLE);
    }
    if (result->error)
        console_error(console, result->error);
    if (result->remedy.command && !invocation->json)
        log_line(invocation->logger, LOG_NOTE, "%s:\n    %s", result->remedy.message,
                 result->remedy.command);
}

int main(int count, char **arguments)
{
    prepare_process();
    Console console;
    console_open(&console);
    AUTO(Arena) arena = {0};
    Invocation invocation = {
        .arena = &arena, .logger = &console.logger, .result = result_new(&arena)};
    Strings words = {0};
    for (int i = 1; i < count; i++)
        LIST_ADD(&arena, &words, arguments[i]);

    Error error = {0};
    if (!dispatch(&invocation, &console, words, &error))
        result_fail(&invocation.result, &error);
    present(&invocation, &console);
    const Status status = result_status(&invocation.result);
    Result_cleanup(&invocation.result);

    interrupts_deliver();
    if (invocation.command && invocation.command->runs_program)
        return status == STATUS_OK ? invocation.program_status : EXIT_OWN_FAILURE;
    return (int)status;
}
