/* What a command is. Help, completion and the manual page are all made from these descriptions. */
#pragma once

#include "base/logger.h"
#include "result/result.h"

typedef struct {
    const char *name;  /* without the dashes */
    char letter;       /* its short form, or 0 */
    const char *value; /* what it takes: "DIR", or "auto|gpu" for a choice; NULL for a switch */
    const char *help;  /* one sentence, starting in lower case, with no full stop */
    bool required;
    bool repeats;
    bool writes; /* its FILE is an output */
} Option;

/* A list of options that ends in NULL. */
#define OPTIONS(...) ((const Option *const[]){__VA_ARGS__, NULL})

typedef struct Invocation Invocation;

typedef struct {
    const char *name;
    const char *operands;         /* "MANIFEST [FIXTURE...]": brackets and dots give their count */
    const char *summary;          /* half a line, starting in lower case */
    const char *description;      /* plain sentences; a blank line starts a paragraph */
    const char *example;          /* command lines that work */
    const Option *const *options; /* besides --json, --verbose and --help; may be NULL */
    /* Operands are a program's command line, so the options end at the first, there is no --json,
     * and a failure of ours exits with 125. */
    bool runs_program;
    /* It says all that it has to show, so no table is made of its result. */
    bool shows_own_result;
    /* False means that it could not finish. An answer of "no" is result_conclude. */
    bool (*run)(Invocation *invocation, Error *error);
} Command;

typedef struct {
    const Option *option;
    const char *value; /* "" for a switch */
} GivenOption;

/* A file that the command writes or reads, and what messages call it. */
typedef struct {
    const char *path;
    const char *role;
} NamedFile;

typedef LIST(NamedFile) NamedFiles;

/* One run of one command. */
struct Invocation {
    Arena *arena; /* lives as long as the run */
    const Command *command;
    Strings operands;
    LIST(GivenOption) given;
    const Logger *logger; /* standard error */
    bool json;
    /* main prints it as JSON or as a table, and writes it for --junit and --summary. Commands `say`
     * whatever else they have to show. */
    Result result;
    NamedFiles outputs;    /* see outputs.h */
    ToolchainImage *image; /* see imaging.h; NULL if there is none. main cleans it up. */
    int program_status;    /* of a command that runs a program */
};

bool option_given(const Invocation *invocation, const Option *option);
/* NULL if it was not given. A choice has been checked already. */
const char *option_value(const Invocation *invocation, const Option *option);
Strings option_values(const Invocation *invocation, const Option *option);
/* Leaves `*number` alone if the option was not given. */
MUST_CHECK bool option_number(const Invocation *invocation, const Option *option, uint64_t lowest,
                              uint64_t highest, uint64_t *number, Error *error);

/* Writes a result to standard output, escaped for a terminal. It does nothing under --json. */
PRINTF_LIKE(2, 3) void say(const Invocation *invocation, const char *format, ...);

extern const Option option_json;
extern const Option option_verbose;
extern const Option option_help;
/* A command that lists these two gets the files written for it. */
extern const Option option_junit;
extern const Option option_summary;
