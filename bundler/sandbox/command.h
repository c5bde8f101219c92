/* A command for the sandbox, and what it asks to see. */
#pragma once

#include "base/process.h"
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
