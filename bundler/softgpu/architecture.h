/* The processors that the CPU device can be. Whatever differs between them is a field here, or
 * belongs to their family. */
#pragma once

#include "base/list.h"

#include <stdint.h>

/* What programs are told of a compute unit, and work out occupancy from. */
typedef struct {
    uint32_t wave_size; /* the compiler's default; each kernel says what its own is */
    uint32_t simds;
    uint32_t waves_per_simd;
    uint32_t vgprs_per_simd;
    uint32_t vgpr_granule;
    uint32_t vgprs_per_wave; /* at most */
} ComputeUnit;

typedef struct {
    const char *name; /* such as "gfx90a" */
    const struct Family *family;
    unsigned features;    /* the family names them */
    uint32_t lds_size;    /* the most that one workgroup can have, in bytes */
    uint32_t lds_granule; /* the hardware hands it out in blocks of this size */
    const ComputeUnit *unit;
    int major, minor, stepping; /* the version that the name spells */
} Architecture;

/* Each in turn, and then NULL. */
const Architecture *architecture_at(size_t index);
/* NULL if `name`, which has no features, is none of them. */
const Architecture *architecture_find(const char *name);
Strings architecture_names(Arena *arena);
