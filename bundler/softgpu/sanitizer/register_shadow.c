#include "softgpu/sanitizer/register_shadow.h"

#include <stdlib.h>

void RegisterShadow_cleanup(RegisterShadow *shadow)
{
    for (size_t i = 0; i < COUNT_OF(shadow->rows); i++)
        free(shadow->rows[i]);
}

static void set_lanes(RegisterShadow *shadow, unsigned number, uint64_t lanes)
{
    if (!lanes != !shadow->lanes[number]) {
        shadow->count += lanes ? 1 : -1U;
        register_set_toggle(&shadow->undefined, number, 1, lanes);
    }
    shadow->lanes[number] = lanes;
}

/* A row means nothing while its register is defined. */
static ShadowRow *own_row(RegisterShadow *shadow, unsigned number)
{
    if (!shadow->rows[number])
        shadow->rows[number] = allocated(aligned_alloc(_Alignof(ShadowRow), sizeof(ShadowRow)));
    if (!shadow->lanes[number])
        shadow->rows[number]->bits = (Row){0};
    return shadow->rows[number];
}

void register_shadow_set(RegisterShadow *shadow, unsigned number, uint64_t lane, uint32_t bits,
                         const Origin *origin)
{
    if (!bits) {
        register_shadow_define(shadow, number, 1, UINT64_C(1) << lane);
        return;
    }
    ShadowRow *row = own_row(shadow, number);
    row->bits.lane[lane] = bits;
    row->origins[lane] = *origin;
    set_lanes(shadow, number, shadow->lanes[number] | UINT64_C(1) << lane);
}

void register_shadow_define(RegisterShadow *shadow, unsigned first, unsigned count, uint64_t lanes)
{
    for (unsigned number = first; number < first + count; number++) {
        uint64_t left = shadow->lanes[number] & ~lanes;
        EACH_LANE_OF(lane, left ? shadow->lanes[number] & lanes : 0)
            shadow->rows[number]->bits.lane[lane] = 0;
        set_lanes(shadow, number, left);
    }
}

void register_shadow_replace(RegisterShadow *shadow, unsigned number, const ShadowRow *row,
                             uint64_t lanes)
{
    if (lanes)
        *own_row(shadow, number) = *row;
    set_lanes(shadow, number, lanes);
}

const Origin *register_shadow_origin(const RegisterShadow *shadow, unsigned first, unsigned count,
                                     unsigned preferred, uint64_t lane)
{
    if (preferred < count && has_lane(shadow->lanes[first + preferred], (unsigned)lane))
        return &shadow->rows[first + preferred]->origins[lane];
    uint64_t lanes = register_shadow_lanes(shadow, first, count);
    unsigned found = has_lane(lanes, (unsigned)lane) ? (unsigned)lane : first_lane(lanes);
    while (!has_lane(shadow->lanes[first], found))
        first++;
    return &shadow->rows[first]->origins[found];
}
