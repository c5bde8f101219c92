/* The processors that the CPU device can be. Whatever differs between them is a field here, or
 * belongs to their family. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct Architecture {
    const char *name; /* such as "gfx90a" */
    const struct Family *family;
    unsigned features;    /* the family names them */
    uint32_t lds_size;    /* the most that one workgroup can have, in bytes */
    uint32_t lds_granule; /* the hardware hands it out in blocks of this size */
};

/* Each in turn, and then NULL. */
const struct Architecture *architecture_at(size_t index);
/* NULL if `name`, which has no features, is none of them. */
const struct Architecture *architecture_find(const char *name);
