/* Runs hipcc, and knows the toolchain by what it really uses. Any thread may call these. */
#pragma once

#include "base/memo.h"
#include "rocm/install.h"
#include "rocm/tool_file.h"

/* What is known before any compile. */
typedef struct {
    const char *location;    /* Install.location: it gets into the output, but not into `digest` */
    const char *hip_version; /* "5.2.21153" */
    const char *clang_version; /* "15.0.6" */
    unsigned clang_major;
    const char *clang; /* the one that hipcc runs, named as a ToolFile */
    ToolFiles programs;
    /* Of the programs, the flags that hipcc adds and the places that clang searches. A cache key
     * needs this and `location`. */
    Digest digest;
} ToolchainIdentity;

/* Start it as NULL. */
typedef struct ToolchainState *Toolchain;
void Toolchain_cleanup(Toolchain *toolchain);

typedef struct {
    const Install *install; /* borrowed, as the rest is; call install_show_at first */
    Memo memo;              /* memo_open(NULL) asks and hashes afresh */
    bool isolated;
    bool for_commands; /* it need have no hipcc, and then only runs and finds other programs */
} ToolchainOptions;

/* Costs nothing. STATUS_UNABLE if the install lacks a hipcc that is needed. */
MUST_CHECK bool toolchain_open(ToolchainOptions options, Toolchain *toolchain, Error *error);

/* The first call asks hipcc and hashes its programs, unless the memo knows them; callers that come
 * meanwhile wait. Compiles do not wait for it, so it may run beside them. The identity lives as
 * long as the toolchain. */
MUST_CHECK bool toolchain_identify(Toolchain toolchain, const ToolchainIdentity **identity,
                                   Error *error);

typedef struct {
    Outcome outcome; /* a compile error is an exit code here, and not a failure of the call */
    /* The rest is set only on exit code 0. */
    bool ran_clang;
    ToolFiles used; /* all that it read from outside the mount, but for identity->programs */
    Strings read;   /* headers that it read under the mount, relative to it. Without isolation
                       this is the only way to find one that was not declared. */
} Compilation;

/* Runs a command whose first word is "hipcc", or "clang" for the one behind it, on the stage, in
 * the fixed environment, with no added flag. Where the toolchain and not the source is to blame, as
 * for a target that it does not know, the call fails with STATUS_UNABLE and the remedy. */
MUST_CHECK bool toolchain_compile(Arena *arena, Toolchain toolchain, Stage *stage, Strings command,
                                  Compilation *compilation, Error *error);
/* The same for a run whose result is not kept. It sets the outcome and `read`, however that ends.
 */
MUST_CHECK bool toolchain_try(Arena *arena, Toolchain toolchain, Stage *stage, Strings command,
                              Compilation *compilation, Error *error);
/* As toolchain_compile for any program, which is named by its path and need not start clang.
 * `variables` add to the fixed environment, or override it. */
MUST_CHECK bool toolchain_run(Arena *arena, Toolchain toolchain, Stage *stage, Strings command,
                              Strings variables, Compilation *compilation, Error *error);

/* The program that toolchain_compile starts for that first word, named as a path of its system. */
MUST_CHECK bool toolchain_driver(Arena *arena, Toolchain toolchain, const char *word,
                                 const char **path, Error *error);

typedef struct {
    const char *path;  /* as commands see it */
    const char *label; /* for a record: "rocm:PATH" in an install's own folder, or else the path */
    Content content;
} FoundProgram;

/* A program by its absolute path or on the fixed PATH. STATUS_UNABLE if a command cannot run it. */
MUST_CHECK bool toolchain_find_program(Arena *arena, Toolchain toolchain, const char *name,
                                       FoundProgram *found, Error *error);

/* For a cache hit: the content here and now of a file that a compile used. False if it is gone. */
MUST_CHECK bool toolchain_file_content(Toolchain toolchain, const char *name, Content *content);
