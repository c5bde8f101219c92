#include "cli/arguments.h"

#include "base/text.h"

#include <string.h>

Options command_options(Arena *arena, const Command *command)
{
    Options options = {0};
    for (size_t i = 0; command->options && command->options[i]; i++)
        LIST_ADD(arena, &options, command->options[i]);
    if (!command->runs_program)
        LIST_ADD(arena, &options, &option_json);
    LIST_ADD(arena, &options, &option_verbose);
    LIST_ADD(arena, &options, &option_help);
    return options;
}

Strings option_choices(Arena *arena, const Option *option)
{
    if (!option->value || !strchr(option->value, '|'))
        return (Strings){0};
    return strings_split(arena, option->value, "|");
}

/* Reads "--name", "--name=value", "-n" or "-nvalue". */
static bool recognize(const Invocation *invocation, const char *word, GivenOption *given,
                      Error *error)
{
    Arena *const arena = invocation->arena;
    const bool is_long = word[1] == '-';
    const char *const name = arena_copy(arena, word, is_long ? strcspn(word, "=") : 2);
    const char *const rest = word + strlen(name);

    const Options options = command_options(arena, invocation->command);
    Strings names = {0};
    for (size_t i = 0; i < options.count; i++) {
        const Option *const option = options.items[i];
        if (is_long ? string_equal(option->name, name + 2) : option->letter == name[1]) {
            *given = (GivenOption){option, *rest ? rest + is_long : NULL};
            return true;
        }
        LIST_ADD(arena, &names, arena_printf(arena, "--%s", option->name));
    }
    const char *const near = string_nearest(is_long ? name : word, names);
    if (near)
        return FAIL(error, STATUS_INVALID, "unknown option \"%s\"; did you mean \"%s\"?", word,
                    near);
    return FAIL(error, STATUS_INVALID, "unknown option \"%s\"", word);
}

static bool accept(Invocation *invocation, GivenOption given, Error *error)
{
    const Option *const option = given.option;
    if (!option->value) {
        if (given.value)
            return FAIL(error, STATUS_INVALID, "--%s takes no value", option->name);
        given.value = "";
    } else if (!given.value || !*given.value) {
        return FAIL(error, STATUS_INVALID, "--%s needs %s", option->name, option->value);
    } else if (!option->repeats && option_given(invocation, option)) {
        return FAIL(error, STATUS_INVALID, "--%s is given twice", option->name);
    }

    const Strings choices = option_choices(invocation->arena, option);
    if (choices.count > 0 && !strings_contain(choices, given.value))
        return FAIL(error, STATUS_INVALID, "--%s takes one of %s, not \"%s\"", option->name,
                    strings_join(invocation->arena, choices, ", "), given.value);
    LIST_ADD(invocation->arena, &invocation->given, given);
    return true;
}

/* What word processors and chats make of "--". */
static bool starts_with_long_dash(const char *word)
{
    return string_starts_with(word, "\u2013") || string_starts_with(word, "\u2014");
}

static bool read_words(Invocation *invocation, Strings words, Error *error)
{
    bool options_ended = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *const word = words.items[i];
        if (!options_ended && starts_with_long_dash(word))
            return FAIL(error, STATUS_INVALID, "\"%s\" starts with a long dash; type -- instead",
                        word);
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            LIST_ADD(invocation->arena, &invocation->operands, word);
            options_ended |= invocation->command->runs_program;
            continue;
        }
        options_ended = string_equal(word, "--");
        if (options_ended)
            continue;

        GivenOption given = {0};
        if (!recognize(invocation, word, &given, error))
            return false;
        /* In `--key $KEY --json` with no such variable, the second option is no value. */
        if (given.option->value && !given.value && i + 1 < words.count &&
            !string_starts_with(words.items[i + 1], "--"))
            given.value = words.items[++i];
        if (!accept(invocation, given, error))
            return false;
    }
    return true;
}

static bool check_operands(const Invocation *invocation, Error *error)
{
    const char *const usage = invocation->command->operands ? invocation->command->operands : "";
    const Strings wanted = strings_split(invocation->arena, usage, " ");
    const size_t count = invocation->operands.count;
    if (count < wanted.count && wanted.items[count][0] != '[')
        return FAIL(error, STATUS_INVALID, "%s is missing", wanted.items[count]);
    if (count > wanted.count && !strstr(usage, "..."))
        return FAIL(error, STATUS_INVALID, "\"%s\" is one argument too many",
                    invocation->operands.items[wanted.count]);
    return true;
}

static bool check_required(const Invocation *invocation, Error *error)
{
    const Options options = command_options(invocation->arena, invocation->command);
    for (size_t i = 0; i < options.count; i++)
        if (options.items[i]->required && !option_given(invocation, options.items[i]))
            return FAIL(error, STATUS_INVALID, "--%s %s is missing", options.items[i]->name,
                        options.items[i]->value);
    return true;
}

bool arguments_parse(Invocation *invocation, Strings words, Error *error)
{
    const Command *const command = invocation->command;
    if (read_words(invocation, words, error) &&
        (option_given(invocation, &option_help) ||
         (check_operands(invocation, error) && check_required(invocation, error)))) {
        invocation->json = option_given(invocation, &option_json);
        return true;
    }
    invocation->json = !command->runs_program && strings_contain(words, "--json");
    return FAIL(error, STATUS_INVALID, "%s: %s (see fixture %s --help)", command->name,
                error->message, command->name);
}
