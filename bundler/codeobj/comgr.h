/* AMD's code object manager, amd_comgr, opened only when it is used.
 *
 * The LLVM inside it aborts on some inputs, so all work on a file's bytes is done in a child
 * process. Call these only while the process has one thread. */
#pragma once

#include "base/json.h"
#include "codeobj/metadata.h"

#include <stdio.h>

/* Start it as `{0}`. The library stays loaded, since LLVM cannot be unloaded safely. */
typedef struct {
    const struct ComgrApi *api;
    const char *path;
    const char *version; /* "2.4" */
    Strings processors;  /* that it knows */
} Comgr;

/* Looks in each of the folders, then where the dynamic linker does. Not finding it is
 * STATUS_UNABLE, with the remedy. All that `comgr` points to lives in the arena. */
MUST_CHECK bool comgr_open(Arena *arena, Strings folders, Comgr *comgr, Error *error);

typedef struct {
    uint64_t offset; /* from the start of the code */
    Bytes bytes;
    const char *text; /* ".long 0x..." for a word that is no instruction */
} Disassembled;

typedef LIST(Disassembled) Disassembly;

/* A processor that it does not know is STATUS_UNABLE. */
MUST_CHECK bool comgr_disassemble(Arena *arena, const Comgr *comgr, Target target, Bytes code,
                                  Disassembly *disassembly, Error *error);

/* All of one kernel's metadata, for any target. Its keys are those of the object's version, and
 * every scalar is a string. `encoded` is from metadata_encoded; version 2 does not need it. */
MUST_CHECK bool comgr_kernel_metadata(const Comgr *comgr, const CodeObject *object,
                                      const char *kernel, Bytes encoded, Json *metadata,
                                      Error *error);
/* The arguments and resources in such metadata of version 2, which only amd_comgr reads. */
KernelMetadata comgr_version_2_metadata(Arena *arena, const json_t *metadata);

/* For the files that implement the above. */

/* Runs in a child process, so it need release nothing. */
typedef bool ComgrJob(const struct ComgrApi *api, const void *context, FILE *answer);

/* Gives what the job wrote, followed by a NUL. `doing` completes "amd_comgr could not". */
MUST_CHECK bool comgr_run(Arena *arena, const Comgr *comgr, const char *doing, ComgrJob *job,
                          const void *context, Bytes *answer, Error *error);
