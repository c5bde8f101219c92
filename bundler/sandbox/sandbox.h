/* Runs one command under bubblewrap.
 *
 * It has no network and no capabilities. It sees the system's programs and libraries read-only
 * (without /usr/local), a private /tmp, /proc and a minimal /dev, its stage at the mount, and the
 * binds that it asks for. It sees no home folder, and of /etc only what the dynamic linker and
 * the compiler driver read.
 */
#pragma once

#include "base/process.h"
#include "sandbox/stage.h"
#include "sandbox/system.h"

typedef enum {
    BIND_READ,   /* a file or folder, read-only */
    BIND_WRITE,  /* a folder whose new files are kept */
    BIND_DEVICE, /* a device file, or a folder of them */
} BindKind;

typedef struct {
    BindKind kind;
    const char *source; /* absolute, as we see it */
    const char *target; /* as the command sees it; NULL means the same. Without isolation the
                           command sees every source at its own path, so a target is an error. */
} Bind;

typedef LIST(Bind) Binds;

typedef struct {
    Strings arguments;   /* the first is a path: absolute, or relative to the mount */
    Strings environment; /* NAME=VALUE. It is the command's whole environment, and never reaches
                            the sandbox's own tools. */
    Binds binds;
    Limits limits;
    const System *system; /* whose programs and libraries it sees; an image takes isolation */
} SandboxCommand;

/* Fails, with STATUS_UNABLE, only if the sandbox cannot be set up or we are interrupted; where
 * namespaces are refused the message names --no-sandbox. A program that cannot be executed gives
 * exit code 126 or 127, as in a shell. On a timeout the whole process tree is ended. */
MUST_CHECK bool sandbox_run(Arena *arena, Stage *stage, const SandboxCommand *command,
                            Outcome *outcome, Error *error);

/* Whether a command sees this absolute path without a bind. */
bool sandbox_shows(const char *path);

/* Runs a trivial command in isolation, and gives bubblewrap's version. */
MUST_CHECK bool sandbox_probe(Arena *arena, const char **version, Error *error);
