/* The commands. Each is one file in commands/ and one row in commands.c. */
#pragma once

#include "cli/command.h"

extern const Command command_init;
extern const Command command_keygen;
extern const Command command_build;
extern const Command command_lock;
extern const Command command_test;
extern const Command command_pack;
extern const Command command_sign;
extern const Command command_verify;
extern const Command command_rebuild;
extern const Command command_import;
extern const Command command_list;
extern const Command command_inspect;
extern const Command command_capture;
extern const Command command_diff;
extern const Command command_exec;
extern const Command command_doctor;
extern const Command command_cache;
extern const Command command_push;
extern const Command command_pull;
extern const Command command_report;

/* In the order that help shows them. The list ends in NULL. */
extern const Command *const commands[];

/* A mistyped name fails with a suggestion. */
MUST_CHECK bool command_find(Arena *arena, const char *name, const Command **command, Error *error);
