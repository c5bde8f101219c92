#include "cli/commands.h"

static bool run(Invocation *invocation, Error *error)
{
    return FAIL(error, STATUS_UNABLE, "%s is not written yet", invocation->command->name);
}

const Command command_push = {
    .name = "push",
    .operands = "[ARGUMENT...]",
    .summary = "not written yet",
    .description = "",
    .example = "",
    .run = run,
};
