/* A fixture: one file, and the recipe that makes it. Paths are plain and relative to the root,
 * unless a field says otherwise. */
#pragma once

#include "base/digest.h"
#include "base/list.h"
#include "manifest/position.h"

typedef struct Fixture Fixture;
typedef LIST(const Fixture *) Fixtures;

typedef enum {
    FIXTURE_PROGRAM,
    FIXTURE_KERNEL,
    FIXTURE_TENSILE,
    FIXTURE_EXTRACT,
    FIXTURE_FILE,
    FIXTURE_COMMAND,
} FixtureKind;

/* The key that stands for it in a manifest. */
const char *fixture_kind_name(FixtureKind kind);

typedef struct {
    const char *name;
    /* "-DNAME=VALUE", with a string already written as a C literal. Give it to hipcc as it is. */
    const char *argument;
    const char *string;     /* what the program sees, if the value is a C string; else NULL */
    const Fixture *fixture; /* of path_of and relative_path_of; else NULL */
    Position position;
} Define;

/* A program or a kernel. Each word here is known to come through hipcc's shell unchanged. */
typedef struct {
    Strings sources; /* in the command's order; exactly one for a kernel */
    Strings flags;
    LIST(Define) defines;
    const char *output; /* what follows -o: a kernel's compile_as, or else the fixture's path */
    bool assembles;     /* it is a kernel in assembly, which goes to clang and not to hipcc */
} CompileRecipe;

/* A program that a command starts: a name on PATH, or a path as the command would give it. */
typedef struct {
    const char *name;
    Position position;
} Tool;

typedef struct {
    Strings arguments;   /* the program first; path_of is already a path under mount */
    Strings environment; /* NAME=VALUE */
    LIST(Tool) tools;    /* that program, and those of `tools` */
} CommandRecipe;

typedef enum { TENSILE_HIPBLASLT, TENSILE_ROCBLAS } TensileLibrary;

typedef struct {
    TensileLibrary library;
    const char *type;      /* in capitals, such as "SS" */
    const char *transpose; /* "NN", "NT", "TN" or "TT" */
    uint32_t chip_id;      /* 0 if not given */
    uint32_t cu_count;     /* 0 if not given */
} TensileRecipe;

typedef enum { SOURCE_ROOT, SOURCE_ROCM, SOURCE_ENV } SourceBase;

typedef struct {
    SourceBase base;
    const char *variable; /* of SOURCE_ENV */
    const char *path;     /* plain, and relative to the base */
    /* Its name on any machine: "data/x.bin", "rocm:lib/x.so" or "$HOOK_DIR/lib/hook.so". */
    const char *label;
    Position position;
} Source;

/* An extract or a file. */
typedef struct {
    Source source;
    bool has_index; /* only of an extract */
    uint32_t index; /* from 0, among the objects that fit the target */
} CopyRecipe;

struct Fixture {
    const char *name;  /* STEM@TARGET for one of several that an entry gives, and else the stem */
    const char *stem;  /* the entry's name */
    Position position; /* of the name */
    size_t index;      /* in Manifest.fixtures */
    size_t rank;       /* in Manifest.build_order */
    const char *path;
    const char *about; /* NULL if there is none */
    bool publish;
    bool pinned; /* it has a `sha256` */
    Digest sha256;
    /* Its own, or else the manifest's, spelled canonically. A kernel, a tensile and an extract have
     * exactly one. */
    Strings targets;

    FixtureKind kind;
    CompileRecipe compile; /* of a program or a kernel */
    TensileRecipe tensile;
    CopyRecipe copy; /* of an extract or a file */
    CommandRecipe command;

    /* What a compiler or a command sees of the root. */
    Strings inputs; /* the files that are no fixtures, sources included, in byte order */
    Fixtures reads; /* each once */

    Fixtures needs;           /* those that it reads and those that its defines name, each once */
    LIST(Position) needed_at; /* where it first names each of them */
};

/* Whether a program runs to make it: a compiler or a command, on a stage of its inputs. */
bool fixture_is_staged(const Fixture *fixture);

Strings fixture_names(Arena *arena, Fixtures fixtures);
