/* AMD's code object manager, amd_comgr, opened only when it is used. */
#pragma once

#include "base/list.h"
#include "codeobj/code_object.h"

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
