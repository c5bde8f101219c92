/* Between f32 and the elements that lie side by side in a run of registers, the first in the lowest
 * bits. Each function does the first `lanes` lanes: 32 or 64. */
#pragma once

#include "softgpu/isa/matrix_layout.h"
#include "softgpu/isa/vector/path.h"

#define unpack_element ON_PATH(unpack_element)
#define pack_element ON_PATH(pack_element)

/* An f32 for each lane. */
typedef union {
    float lane[WAVE_SIZE_LIMIT];
    Row bits;
} Floats;

/* It is exact. The element is not f64 or i32. */
void unpack_element(Floats *to, const Row *rows, unsigned index, Element element, unsigned lanes);

typedef struct {
    bool saturates;          /* a finite value that is too great becomes the greatest */
    bool saturates_infinity; /* so does an infinite one */
    const Row *noise;        /* for stochastic rounding, or NULL for the nearest */
    const Row *exponents;    /* each value is divided by 2 to this signed power; or NULL */
} Packing;

/* Changes no other bit. The element is a float of at most 16 bits. */
void pack_element(Row *rows, unsigned index, Element element, const Floats *from, Packing packing,
                  unsigned lanes);
