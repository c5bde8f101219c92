/* NumPy's .npy files, of versions 1.0, 2.0 and 3.0. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"
#include "check/elements.h"

typedef struct {
    const ElementType *type; /* NULL for bytes of no known type */
    const Extents *shape;    /* NULL if there is none; a complex number adds an axis of 2 */
    Bytes data;              /* little-endian and row-major */
    Bytes header;            /* all that comes before `data` in a .npy file of it; may be empty */
} Array;

typedef struct {
    Array array; /* if either of the next two is set, its data is still as it was stored */
    bool big_endian;
    bool column_major;
    bool is_complex;
} Npy;

/* It borrows the file's bytes. `stated` is the type that the file must have, or NULL. The types
 * that NumPy lacks may be stored as integers of their size, or as the raw bytes that ml_dtypes
 * writes. A refusal is STATUS_INVALID, with words that follow the file's name: "holds pickled
 * objects". */
MUST_CHECK bool npy_parse(Arena *arena, Bytes file, const ElementType *stated, Npy *npy,
                          Error *error);

/* Writes the data as an Array has it. */
void npy_arrange(const Npy *npy, uint8_t *to);

/* What goes before an array's data in its file. With no shape it has one axis. */
Bytes npy_header(Arena *arena, Array array);

/* "(3, 4)", as Python writes it. */
const char *shape_text(Arena *arena, Extents shape);
