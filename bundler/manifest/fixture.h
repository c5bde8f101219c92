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
    Strings sources; /* at least one; exactly one for a kernel */
    Strings inputs;
    Strings flags;
    LIST(Define) defines;
    const char *output; /* what follows -o: a kernel's compile_as, or else the fixture's path */
} CompileRecipe;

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
    const char *name;
    Position position; /* of the name */
    size_t index;      /* in Manifest.fixtures */
    size_t rank;       /* in Manifest.build_order */
    const char *path;
    const char *about; /* NULL if there is none */
    bool publish;
    bool pinned; /* it has a `sha256` */
    Digest sha256;
    /* Its own, or else the manifest's, spelled canonically. Only a program has more than one. */
    Strings targets;

    FixtureKind kind;
    CompileRecipe compile; /* of a program or a kernel */
    TensileRecipe tensile;
    CopyRecipe copy; /* of an extract or a file */

    Fixtures needs; /* those that its defines name, each once */
};

Strings fixture_names(Arena *arena, Fixtures fixtures);
