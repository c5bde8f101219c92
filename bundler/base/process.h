/* Running one program to its end, within limits. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"

typedef struct {
    double seconds;  /* of wall time; 0 is no limit */
    uint64_t memory; /* bytes of writable memory for each process; 0 is no limit */
    uint64_t output; /* bytes kept of each stream; 0 means PROCESS_DEFAULT_OUTPUT */
} Limits;

enum { PROCESS_DEFAULT_OUTPUT = 16 * 1024 * 1024 };

typedef struct {
    Strings arguments;   /* the first is the program: a path, or a name on the caller's PATH */
    Strings environment; /* NAME=VALUE; nothing else is inherited */
    const char *folder;  /* the working directory; NULL keeps ours */
    Bytes input;         /* its standard input */
    Limits limits;
    int handed;    /* unless 0, a descriptor that the program gets under the same number */
    bool attached; /* it keeps our standard streams, terminal and umask; nothing is captured */
} Process;

typedef struct {
    int exit_code;   /* 128 plus the signal if one ended it, as in a shell */
    int start_errno; /* why the program could not be executed, if that was the failure */
    bool timed_out;  /* it was ended, with its descendants; the output so far is kept */
    bool truncated;  /* a stream went past the limit, and the rest was dropped */
    Bytes out;       /* a NUL follows each of the two */
    Bytes err;
} Outcome;

/* Fails only if the program cannot be started or we are interrupted. Unless attached, it has a
 * session of its own and umask 022, and what it leaves running is ended.
 */
MUST_CHECK bool process_run(Arena *arena, const Process *process, Outcome *outcome, Error *error);

/* This process's own environment. */
Strings process_environment(Arena *arena);
