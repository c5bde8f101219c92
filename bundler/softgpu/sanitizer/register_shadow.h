/* Which bits of a wave's registers are undefined, and why. */
#pragma once

#include "softgpu/sanitizer/operand.h"
#include "softgpu/sanitizer/origin.h"

/* A scalar register has lane 0 alone. */
typedef struct {
    Row bits; /* those that are set are undefined */
    Origin origins[WAVE_SIZE_LIMIT];
} ShadowRow;

/* After the wave's own come a few that hold a transfer's data on its way. */
enum { FIRST_STAGING_REGISTER = REGISTER_COUNT, STAGING_REGISTERS = 4 };

/* Start it as `{0}`. Registers are numbered as in operand.h. */
typedef struct {
    unsigned count;                                     /* of the registers with an undefined bit */
    RegisterSet undefined;                              /* those registers */
    uint64_t lanes[REGISTER_COUNT + STAGING_REGISTERS]; /* that have one */
    ShadowRow *rows[REGISTER_COUNT + STAGING_REGISTERS]; /* NULL until a register needs one */
} RegisterShadow;

void RegisterShadow_cleanup(RegisterShadow *shadow);

/* The lanes in which any of `count` registers has an undefined bit. */
static inline uint64_t register_shadow_lanes(const RegisterShadow *shadow, unsigned first,
                                             unsigned count)
{
    uint64_t lanes = 0;
    for (unsigned i = 0; i < count; i++)
        lanes |= shadow->lanes[first + i];
    return lanes;
}

static inline uint32_t register_shadow_get(const RegisterShadow *shadow, unsigned number,
                                           uint64_t lane)
{
    return shadow->lanes[number] ? shadow->rows[number]->bits.lane[lane] : 0;
}

/* `origin` is read only if there are `bits`. */
void register_shadow_set(RegisterShadow *shadow, unsigned number, uint64_t lane, uint32_t bits,
                         const Origin *origin);
void register_shadow_define(RegisterShadow *shadow, unsigned first, unsigned count, uint64_t lanes);
/* `lanes` are those of `row` with an undefined bit, and it is read only if there are some. */
void register_shadow_replace(RegisterShadow *shadow, unsigned number, const ShadowRow *row,
                             uint64_t lanes);

/* An origin in those registers, of which one is undefined: in that lane if there is one, and in the
 * `preferred`th register if there is a choice. */
const Origin *register_shadow_origin(const RegisterShadow *shadow, unsigned first, unsigned count,
                                     unsigned preferred, uint64_t lane);
