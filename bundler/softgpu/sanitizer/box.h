/* The memory that a copy or a fill reads or writes: rows of bytes, in slices. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* `{0}` is empty. A pitch that the sizes do not need may be 0. */
typedef struct {
    uint64_t address;
    uint64_t row_pitch;
    uint64_t slice_pitch;
    uint64_t width;
    uint64_t height;
    uint64_t depth;
} Box;

typedef struct {
    uint64_t start;
    uint64_t end;
} Stretch;

/* Rows are numbered through all slices, from 0 to `height * depth`. */
static inline Stretch box_row(const Box *box, uint64_t row)
{
    uint64_t start =
        box->address + row % box->height * box->row_pitch + row / box->height * box->slice_pitch;
    return (Stretch){start, start + box->width};
}

/* The first of its bytes in `stretch`, as far as they are of one row. Its `start` is not below its
 * `end` if there are none. */
Stretch box_first_in(const Box *box, Stretch stretch);

/* Whether it is one word or two, which a kernel may be waiting for. */
static inline bool box_is_flag(const Box *box)
{
    return box->width * box->height * box->depth <= sizeof(uint64_t);
}
