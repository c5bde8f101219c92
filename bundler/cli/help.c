#include "cli/help.h"

#include "base/text.h"
#include "cli/arguments.h"
#include "cli/commands.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 80, HELP_COLUMN = 24 };

const char *help_synopsis(Arena *arena, const Command *command)
{
    Strings words = {0};
    if (command->operands && *command->operands && !command->runs_program)
        LIST_ADD(arena, &words, command->operands);
    const Options options = command_options(arena, command);
    for (size_t i = 0; i < options.count; i++) {
        const Option *const option = options.items[i];
        if (option->required)
            STRINGS_ADD(arena, &words,
                        option->letter ? arena_printf(arena, "-%c", option->letter)
                                       : arena_printf(arena, "--%s", option->name),
                        option->value);
    }
    LIST_ADD(arena, &words, "[OPTION...]");
    if (command->runs_program)
        STRINGS_ADD(arena, &words, "--", command->operands);
    return strings_join(arena, words, " ");
}

const char *help_spelling(Arena *arena, const Option *option)
{
    Text text = text_new(arena);
    if (option->letter)
        text_printf(&text, "-%c, ", option->letter);
    text_printf(&text, "--%s", option->name);
    if (option->value)
        text_printf(&text, " %s", option->value);
    return text.data;
}

/* Goes on from column `indent` of a line that has been started. */
static void print_wrapped(Arena *arena, const char *sentences, size_t indent)
{
    const Strings words = strings_split(arena, sentences, " \n");
    size_t column = indent;
    for (size_t i = 0; i < words.count; i++) {
        const size_t length = strlen(words.items[i]);
        if (i > 0 && column + 1 + length > WIDTH) {
            printf("\n%*s", (int)indent, "");
            column = indent;
        }
        column += (size_t)printf("%s%s", column > indent ? " " : "", words.items[i]);
    }
    putchar('\n');
}

static void print_paragraphs(Arena *arena, const char *text)
{
    while (*text) {
        const char *const gap = strstr(text, "\n\n");
        const size_t length = gap ? (size_t)(gap - text) + 2 : strlen(text);
        print_wrapped(arena, arena_copy(arena, text, length), 0);
        putchar('\n');
        text += length;
    }
}

void help_overview(FILE *stream)
{
    fputs("fixture builds AMD GPU test fixtures to the same bytes anywhere, signs them, and\n"
          "reruns their machine code, on a GPU or on the CPU.\n\n"
          "Usage: fixture COMMAND [ARGUMENT...]\n"
          "       fixture COMMAND --help\n"
          "       fixture --version\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; commands[i]; i++)
        fprintf(stream, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nStart with `fixture init --help`. The manual is in fixture(1),\n"
          "fixture-manifest(5) and fixture-bundle(5).\n",
          stream);
}

void help_command(const Command *command)
{
    AUTO(Arena) arena = {0};
    printf("Usage: fixture %s %s\n\n", command->name, help_synopsis(&arena, command));
    print_paragraphs(&arena, command->description);

    puts("Options:");
    const Options options = command_options(&arena, command);
    for (size_t i = 0; i < options.count; i++) {
        const int used = printf("  %s", help_spelling(&arena, options.items[i]));
        if (used + 2 > HELP_COLUMN)
            printf("\n%*s", HELP_COLUMN, "");
        else
            printf("%*s", HELP_COLUMN - used, "");
        print_wrapped(&arena, options.items[i]->help, HELP_COLUMN);
    }

    puts("\nExample:");
    const Strings lines = strings_split(&arena, command->example, "\n");
    for (size_t i = 0; i < lines.count; i++)
        printf("  %s\n", lines.items[i]);
}
