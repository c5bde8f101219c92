/* The check that stands between a kernel and the host's memory, and what is done once it passes. */
#pragma once

#include "softgpu/isa/grid.h"

/* A stretch of host memory in which an access of a given size is allowed at offsets 0 to `last`. */
typedef struct {
    uint8_t *base;
    uint32_t last; /* below 2^31, for the host's gathers */
} Window;

/* A compiler may widen a load as far as its alignment goes, past the end of the object. So a load
 * that starts inside an allocation may run on to the end of its block of this size. */
enum { VECTOR_LOAD_BLOCK = 16, SCALAR_LOAD_BLOCK = 64 };

/* Finds the window around an access of `size` bytes by `op`, or stops the wave and gives false. */
MUST_CHECK bool access_window(Wave *wave, Op *op, uint64_t address, uint32_t size, unsigned lane,
                              Window *window);

/* Every access that a kernel makes passes here, once it is known to be allowed. */
static inline void access_announce(const Wave *wave, const Op *op, MemoryAccess access)
{
    OBSERVE(wave->observer, access, wave, op, &access);
}

static inline Buffer buffer_at(const Wave *wave, unsigned first_register)
{
    return wave->workgroup->set->architecture->family->read_buffer(&wave->scalar[first_register]);
}

/* What does the loads, stores and atomics of each kind of op. */
extern const Operation scalar_transfer, lds_transfer, flat_transfer, buffer_transfer;
