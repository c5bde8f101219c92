/* A few runs of an arithmetic instruction leave out some of the bits that other values would
 * change. Taken for defined, those would settle a later test for equality. So, as in Memcheck, the
 * undefined bits are smeared over the number that they are in. */
#pragma once

#include "softgpu/isa/op.h"

/* What the runs showed of one word of a result. */
typedef struct {
    uint32_t changed; /* by any of them */
    uint32_t
        bitwise;    /* by those with all zeros or all ones in each input, which show all of logic */
    uint32_t moved; /* that were 0 with all zeros, and 1 with all ones */
} Changes;

/* The word's undefined bits. `op` leaves those outside `written` alone. */
uint32_t smear(const Op *op, Changes changes, uint32_t written);

/* Whether that is all of each element that any run changes, so that few runs are needed. */
bool smears_elements(const Op *op);
