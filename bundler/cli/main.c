#include "base/interrupt.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"

#include <signal.h>

int main(int count, char **words)
{
    AUTO(Arena) arena = {0};
    AUTO(Json) result = allocated(json_object());
    Console console;
    console_open(&console);
    Invocation invocation = {.arena = &arena, .reporter = &console.reporter, .result = result};
    Error error = {0};
    Strings rest = {0};
    for (int i = 2; i < count; i++)
        LIST_ADD(&arena, &rest, words[i]);
    json_set_count(result, "schema", 1);
    interrupts_defer();
    signal(SIGPIPE, SIG_IGN);
    bool done = command_find(&arena, count > 1 ? words[1] : "", &invocation.command, &error) &&
                arguments_parse(&invocation, rest, &error);
    console.verbose = option_given(&invocation, &option_verbose);
    done = done && invocation.command->run(&invocation, &error);
    if (!done) {
        invocation_conclude(&invocation, error.status);
        json_object_set_new(result, "error",
                            json_pack("{so}", "message", json_text(error.message)));
        console_error(&console, error.message);
    }
    json_object_set_new(result, "ok", json_boolean(invocation.status == STATUS_OK));
    if (invocation.json)
        puts(json_format(&arena, result, JSON_INDENT(2)));
    interrupts_deliver();
    if (invocation.command && invocation.command->runs_program)
        return done ? invocation.program_status : 125;
    return (int)invocation.status;
}
