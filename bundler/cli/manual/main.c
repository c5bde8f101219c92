/* A tool of the build: writes, from the commands' own descriptions, their part of fixture(1) and
 * the shells' completions. */
#include "base/quote.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/help.h"

#include <stdio.h>
#include <string.h>

/* Puts a backslash before each of the `special` characters. */
static const char *escape(Arena *arena, const char *string, const char *special)
{
    Text text = text_new(arena);
    for (; *string; string++)
        text_printf(&text, "%s%c", strchr(special, *string) ? "\\" : "", *string);
    return text.data;
}

static const char *for_scdoc(Arena *arena, const char *string)
{
    return escape(arena, string, "\\*_-#[|.;`");
}

static void write_manual(Arena *arena, const Command *command)
{
    printf("## fixture %s %s\n\n%s\n\n", command->name, help_synopsis(arena, command),
           for_scdoc(arena, command->description));
    for (size_t i = 0; command->options && command->options[i]; i++)
        printf("*%s*\n\t%s\n\n", for_scdoc(arena, help_spelling(arena, command->options[i])),
               for_scdoc(arena, command->options[i]->help));
    printf("Example:\n\n```\n%s\n```\n\n",
           string_trim(arena, escape(arena, command->example, "\\")));
}

static void write_bash(Arena *arena, const Command *command)
{
    const Options options = command_options(arena, command);
    printf("    %s)\n        options='", command->name);
    for (size_t i = 0; i < options.count; i++)
        printf(" --%s", options.items[i]->name);
    puts("'");
    for (size_t i = 0; i < options.count; i++) {
        const Strings choices = option_choices(arena, options.items[i]);
        if (choices.count > 0)
            printf("        [[ $3 == --%s ]] && choices='%s'\n", options.items[i]->name,
                   strings_join(arena, choices, " "));
    }
    puts("        ;;");
}

static const char *zsh_value(Arena *arena, const Option *option)
{
    const Strings choices = option_choices(arena, option);
    if (!option->value)
        return "";
    if (choices.count > 0)
        return arena_printf(arena, ":choice:(%s)", strings_join(arena, choices, " "));
    return arena_printf(arena, ":%s:%s", escape(arena, option->value, ":"),
                        string_equal(option->value, "DIR") ? "_files -/" : "_files");
}

static void write_zsh(Arena *arena, const Command *command)
{
    const Options options = command_options(arena, command);
    printf("    %s) _arguments -S \\\n", command->name);
    for (size_t i = 0; i < options.count; i++) {
        const Option *const option = options.items[i];
        const char *const word =
            arena_printf(arena, "%s--%s%s[%s]%s", option->repeats ? "*" : "", option->name,
                         option->value ? "=" : "", escape(arena, option->help, "[]:\\"),
                         zsh_value(arena, option));
        printf("        %s \\\n", quote_shell(arena, word));
    }
    puts("        '*:file:_files' ;;");
}

static void write_name(Arena *arena, const Command *command)
{
    printf("        %s\n", quote_shell(arena, command->name));
}

static void write_summary(Arena *arena, const Command *command)
{
    printf("        %s\n",
           quote_shell(arena, arena_printf(arena, "%s:%s", command->name, command->summary)));
}

/* Copies a template from standard input. A line that holds one of these marks gives way to what
 * the mark's function writes for each command. */
static const struct {
    const char *mark;
    void (*write)(Arena *arena, const Command *command);
} sections[] = {
    {"@MANUAL@", write_manual}, {"@BASH@", write_bash},         {"@ZSH@", write_zsh},
    {"@NAMES@", write_name},    {"@SUMMARIES@", write_summary},
};

int main(void)
{
    AUTO(Arena) arena = {0};
    char line[1024];
    while (fgets(line, sizeof line, stdin)) {
        size_t section = 0;
        while (section < COUNT_OF(sections) && !strstr(line, sections[section].mark))
            section++;
        if (section == COUNT_OF(sections))
            fputs(line, stdout);
        for (size_t i = 0; section < COUNT_OF(sections) && commands[i]; i++)
            sections[section].write(&arena, commands[i]);
    }
    return fflush(stdout) != 0;
}
