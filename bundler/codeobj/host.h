/* What a host program or library needs from the dynamic linker, and what it offers. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"

typedef struct {
    const char *name;
    const char *version; /* "hip_4.2", "GLIBC_2.34"; NULL if it has none */
    const char *library; /* of an import with a version: the soname that must define it */
    bool weak;
} HostSymbol;

/* A symbol version that a library must define. */
typedef struct {
    const char *library;
    const char *version;
    bool weak;
} HostRequirement;

/* All of it lives in the arena. A string that the file lacks is NULL. */
typedef struct {
    uint16_t machine; /* EM_X86_64, ... */
    const char *interpreter;
    const char *soname;
    const char *rpath; /* as written: with colons and $ORIGIN */
    const char *runpath;
    Strings needed;
    LIST(HostRequirement) requirements;
    Strings versions; /* that it defines, without its own name */
    LIST(HostSymbol) imports;
    LIST(HostSymbol) exports;
} HostFacts;

typedef enum {
    HOST_LIBRARIES, /* everything but imports and exports, of which a large library has very many */
    HOST_SYMBOLS,
} HostDepth;

/* A file that is no 64-bit ELF file, such as a script, is STATUS_INVALID. */
MUST_CHECK bool host_facts_read(Arena *arena, const char *path, HostDepth depth, HostFacts *facts,
                                Error *error);
/* The same from memory. The message does not name the file. */
MUST_CHECK bool host_facts_parse(Arena *arena, Bytes bytes, HostDepth depth, HostFacts *facts,
                                 Error *error);
