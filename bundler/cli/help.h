/* What --help prints. */
#pragma once

#include "cli/command.h"

#include <stdio.h>

void help_overview(FILE *stream);
void help_command(const Command *command);

/* What follows the command's name: "MANIFEST --key KEY -o FILE [OPTION...]". */
const char *help_synopsis(Arena *arena, const Command *command);
/* "-o, --output FILE" */
const char *help_spelling(Arena *arena, const Option *option);
