/* The check that stands between a kernel and the host's memory, and what is done once it passes. */
#pragma once

#include "softgpu/isa/grid.h"

/* A compiler may widen a load as far as its alignment goes, past the end of the object. So a load
 * that starts inside an allocation may run on to the end of its block of this size. */
enum { VECTOR_LOAD_BLOCK = 16, SCALAR_LOAD_BLOCK = 64 };

MUST_CHECK bool access_window_anew(Wave *wave, Op *op, uint64_t address, uint32_t size,
                                   unsigned lane, Window *window);

/* Whether the window that `op` last found still holds. */
static inline bool access_has_window(const Wave *wave, const Op *op)
{
    return op->memory.window_grid == wave->workgroup->grid &&
           op->memory.window_removals == wave->workgroup->memory->removals;
}

static inline bool access_is_known(const Wave *wave, const Op *op, uint64_t address)
{
    const Window *window = &op->memory.window;
    return access_has_window(wave, op) && address - address_of(window->base) <= window->last;
}

/* Finds the window around an access of `size` bytes by `op`, or stops the wave and gives false. */
MUST_CHECK static inline bool access_window(Wave *wave, Op *op, uint64_t address, uint32_t size,
                                            unsigned lane, Window *window)
{
    if (!access_is_known(wave, op, address))
        return access_window_anew(wave, op, address, size, lane, window);
    *window = op->memory.window;
    return true;
}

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
