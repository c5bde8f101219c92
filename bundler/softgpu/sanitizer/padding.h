/* Machine code does not say which bytes of a struct are padding, and a struct is copied with them.
 * This tells them from a value by how they were read and how they are stored. */
#pragma once

#include "softgpu/isa/observer.h"
#include "softgpu/sanitizer/origin.h"

enum { STORE_WORDS_LIMIT = 16 };

/* What one lane stores. */
typedef struct {
    uint32_t bits[STORE_WORDS_LIMIT];         /* that are undefined */
    const Origin *origins[STORE_WORDS_LIMIT]; /* NULL for a word that has none */
} StoredValue;

/* Of `lanes`, which are those that store an undefined bit, the ones in which it is all padding. */
uint64_t padding_lanes(const MemoryAccess *store, const StoredValue values[WAVE_SIZE_LIMIT],
                       uint64_t lanes);
