/* The table of GEMM shapes from which a run area chooses its Tensile objects. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "base/list.h"

enum { SHAPES_SIZE_LIMIT = 16 * 1024 * 1024 };

typedef struct {
    uint64_t count;    /* how often the shape was called */
    uint64_t solution; /* top_solution_idx */
    char transpose[3]; /* "NT" */
    unsigned line;
} GemmShape;

typedef LIST(GemmShape) GemmShapes;

/* Reads CSV as scripts and spreadsheets write it. The rows come by falling count, and equal counts
 * keep the file's order. A fault is STATUS_INVALID, with `name` and the line. */
MUST_CHECK bool shapes_parse(Arena *arena, Bytes text, const char *name, GemmShapes *rows,
                             Error *error);
