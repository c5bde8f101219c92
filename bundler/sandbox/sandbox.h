/* Runs one command under bubblewrap.
 *
 * It has no network and no capabilities. It sees the system's programs and libraries read-only
 * (without /usr/local), a private /tmp, /proc and a minimal /dev, its stage at the mount, and the
 * binds that it asks for. It sees no home folder, and of /etc only what the dynamic linker and
 * the compiler driver read.
 */
#pragma once

#include "sandbox/command.h"
#include "sandbox/stage.h"

/* Fails, with STATUS_UNABLE, only if the sandbox cannot be set up or we are interrupted; where
 * namespaces are refused the message names --no-sandbox. A program that cannot be executed gives
 * exit code 126 or 127, as in a shell. On a timeout the whole process tree is ended. */
MUST_CHECK bool sandbox_run(Arena *arena, Stage *stage, const SandboxCommand *command,
                            Outcome *outcome, Error *error);

/* Runs a trivial command in isolation, and gives bubblewrap's version. */
MUST_CHECK bool sandbox_probe(Arena *arena, const char **version, Error *error);
