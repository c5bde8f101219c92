#include "softgpu/sanitizer/box.h"

#include <sys/param.h>

static uint64_t step_at(uint64_t offset, uint64_t pitch, uint64_t count)
{
    return pitch > 0 ? MIN(offset / pitch, count - 1) : 0;
}

Stretch box_first_in(const Box *box, Stretch stretch)
{
    if (box->width == 0 || stretch.end <= box->address)
        return (Stretch){0};
    uint64_t offset = stretch.start > box->address ? stretch.start - box->address : 0;
    uint64_t slice = step_at(offset, box->slice_pitch, box->depth);
    uint64_t number = slice * box->height +
                      step_at(offset - slice * box->slice_pitch, box->row_pitch, box->height);
    Stretch row = box_row(box, number);
    if (row.end <= stretch.start && number + 1 < box->height * box->depth)
        row = box_row(box, number + 1);
    return (Stretch){MAX(row.start, stretch.start), MIN(row.end, stretch.end)};
}
