/* The keys of every mapping in a manifest. A test holds docs/manifest.schema.json to this table. */
#pragma once

#include "base/list.h"

typedef enum {
    SHAPE_MANIFEST,
    SHAPE_TOOLCHAIN,
    SHAPE_PROBE,
    SHAPE_FIXTURE,
    SHAPE_PROGRAM,
    SHAPE_KERNEL,
    SHAPE_DEFINE,
    SHAPE_TENSILE,
    SHAPE_EXTRACT,
    SHAPE_FILE,
    SHAPE_COMMAND,
    SHAPE_ROCM_SOURCE,
    SHAPE_ENV_SOURCE,
    SHAPE_CHECK,
    SHAPE_PATH_OF,
    SHAPE_RUN,
    SHAPE_RUN_EXPECT,
    SHAPE_STDOUT,
    SHAPE_REFERENCE,
    SHAPE_LAUNCH,
    SHAPE_SCALAR,
    SHAPE_BUFFER,
    SHAPE_LAUNCH_EXPECT,
    SHAPE_EXPECTED_BUFFER,
    SHAPE_GEMM,
    SHAPE_COUNT,
} ShapeId;

/* Each list of keys ends in NULL, or is NULL. */
typedef struct {
    const char *name; /* of its definition in the schema */
    const char *const *required;
    const char *const *one_of; /* exactly one of these must be there */
    const char *const *optional;
    const char *ignored_prefix; /* keys that start with it may hold anything */
} Shape;

extern const Shape shapes[SHAPE_COUNT];

/* A list of words that ends in NULL. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
/* Appends such a list, which may itself be NULL. */
void strings_add_words(Arena *arena, Strings *strings, const char *const *words);
