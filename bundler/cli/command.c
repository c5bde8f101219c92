#include "cli/command.h"

#include "base/quote.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>

const Option option_json = {
    .name = "json",
    .help = "print one JSON object on standard output, also on failure",
};
const Option option_verbose = {
    .name = "verbose",
    .letter = 'v',
    .help = "show more, such as each hipcc command",
};
const Option option_help = {
    .name = "help",
    .letter = 'h',
    .help = "show the command's help",
};
const Option option_junit = {
    .name = "junit",
    .value = "FILE",
    .help = "write the results as JUnit XML",
    .writes = true,
};
const Option option_summary = {
    .name = "summary",
    .value = "FILE",
    .help = "append the results as Markdown, for a CI job's page",
    .writes = true,
};

Strings option_values(const Invocation *invocation, const Option *option)
{
    Strings values = {0};
    for (size_t i = 0; i < invocation->given.count; i++)
        if (invocation->given.items[i].option == option)
            LIST_ADD(invocation->arena, &values, invocation->given.items[i].value);
    return values;
}

const char *option_value(const Invocation *invocation, const Option *option)
{
    const Strings values = option_values(invocation, option);
    return values.count > 0 ? values.items[0] : NULL;
}

bool option_given(const Invocation *invocation, const Option *option)
{
    return option_value(invocation, option) != NULL;
}

bool option_number(const Invocation *invocation, const Option *option, uint64_t lowest,
                   uint64_t highest, uint64_t *number, Error *error)
{
    const char *const value = option_value(invocation, option);
    if (value && (!string_to_u64(value, number) || *number < lowest || *number > highest))
        return FAIL(error, STATUS_INVALID,
                    "--%s takes a number from %" PRIu64 " to %" PRIu64 ", not \"%s\"", option->name,
                    lowest, highest, value);
    return true;
}

void say(const Invocation *invocation, const char *format, ...)
{
    if (invocation->json)
        return;
    AUTO(Arena) arena = {0};
    va_list arguments;
    va_start(arguments, format);
    fputs(quote_terminal(&arena, arena_vprintf(&arena, format, arguments)), stdout);
    va_end(arguments);
}
