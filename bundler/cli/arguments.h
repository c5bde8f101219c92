/* From the words of a command line to an Invocation. */
#pragma once

#include "cli/command.h"

typedef LIST(const Option *) Options;

/* The command's own options, and then those that every command has. */
Options command_options(Arena *arena, const Command *command);
/* The values of an option that is a choice, or none. */
Strings option_choices(Arena *arena, const Option *option);

/* Fills the invocation's options and operands from the words after the command's name. It sets
 * `json` even where it fails. Names are never abbreviated, so that a new option breaks no script.
 */
MUST_CHECK bool arguments_parse(Invocation *invocation, Strings words, Error *error);
