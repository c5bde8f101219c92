/* Copying and filling. Every shape is a box: rows of bytes, in slices. Call these with the lock
 * held. */
#pragma once

#include "softgpu/hip/stream.h"

/* Where a box lies. A pitch that the extent does not need may be 0. */
typedef struct {
    uint64_t address;
    size_t row_pitch;
    size_t slice_pitch;
} Region;

typedef struct {
    Region to;
    Region from;
    HipExtent extent;
    CopyKind kind;
} Copy;

typedef struct {
    Region to;
    HipExtent extent;
    uint64_t value;
    size_t value_size; /* the extent's width is a multiple of it */
} Fill;

Copy copy_of_bytes(void *to, const void *from, size_t size, CopyKind kind);
Copy copy_of_box(const Copy3d *box);

/* On that side the copy has a variable's host shadow so far. Puts the variable in its place. */
typedef enum { TO_SYMBOL, FROM_SYMBOL } SymbolSide;
HipError copy_find_symbol(Copy *copy, SymbolSide side, size_t offset);

/* These check the regions. The work borrows its description. */
HipError copy_work(const Copy *copy, Work *work);
HipError fill_work(const Fill *fill, Work *work);

HipError transfer_copy(Copy copy, Stream *stream, Timing timing);
HipError transfer_fill(Fill fill, Stream *stream, Timing timing);
