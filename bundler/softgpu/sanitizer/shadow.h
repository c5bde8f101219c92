/* Which bits of a stretch of memory are undefined, and why. It takes room only for the pages that
 * are partly defined. Bytes beyond the end, which a widened load may reach, are defined. */
#pragma once

#include "softgpu/isa/observer.h"
#include "softgpu/sanitizer/origin.h"

/* Why bytes that were written are undefined. Those that nothing wrote have none. */
typedef struct {
    Origin origin;
    Instance store; /* only in the device's memory */
} Trace;

/* Start it as `{0}`. */
typedef struct {
    uint64_t size;
    uint64_t defined_below; /* no byte before this is undefined */
    struct ShadowPage **pages;
} Shadow;

void Shadow_cleanup(Shadow *shadow);
/* Makes it `size` bytes that nothing wrote. */
void shadow_reset(Shadow *shadow, uint64_t size);

/* Where an access's lanes are in a shadow: each at `base + lane * lane_step` and its own offset. */
typedef struct {
    Shadow *shadow;
    const MemoryAccess *access;
    uint64_t base;
    uint32_t lane_step;
} ShadowAccess;

static inline uint64_t shadow_offset(const ShadowAccess *at, uint64_t lane)
{
    return at->base + lane * at->lane_step + at->access->offsets->lane[lane];
}

/* The lanes that reach an undefined bit. */
uint64_t shadow_undefined_lanes(const ShadowAccess *at);
void shadow_define_lanes(const ShadowAccess *at, uint64_t lanes);

/* These take 1 to 4 bytes, and a bit that is set is undefined. `trace` may be NULL. */
uint32_t shadow_get(const Shadow *shadow, uint64_t offset, unsigned size);
void shadow_set(Shadow *shadow, uint64_t offset, unsigned size, uint32_t bits, const Trace *trace);

/* That of an undefined byte, or NULL. */
const Trace *shadow_trace(const Shadow *shadow, uint64_t offset);
/* The first byte from `*offset` on and before `end` that has a trace. NULL if there is none. */
const Trace *shadow_next_trace(const Shadow *shadow, uint64_t *offset, uint64_t end);
/* Whether any bit of the aligned 16 bytes around `offset` is defined. */
bool shadow_is_beside_defined(const Shadow *shadow, uint64_t offset);

void shadow_define(Shadow *shadow, uint64_t offset, uint64_t size);
/* Makes them bytes that nothing wrote. */
void shadow_forget(Shadow *shadow, uint64_t offset, uint64_t size);
void shadow_copy(Shadow *to, uint64_t to_offset, const Shadow *from, uint64_t offset,
                 uint64_t size);
