#include "softgpu/isa/encoding/dpp.h"

/* Below the first, a control is a permutation of four lanes. Those of rows end in a count. */
enum {
    ROW_SHIFT_LEFT = 0x100,
    ROW_SHIFT_RIGHT = 0x110,
    ROW_ROTATE_RIGHT = 0x120,
    WAVE_SHIFT_LEFT = 0x130,
    WAVE_ROTATE_LEFT = 0x134,
    WAVE_SHIFT_RIGHT = 0x138,
    WAVE_ROTATE_RIGHT = 0x13c,
    ROW_MIRROR = 0x140,
    ROW_HALF_MIRROR = 0x141,
    ROW_BROADCAST_15 = 0x142,
    ROW_BROADCAST_31 = 0x143,
    ROW_BROADCAST = 0x150,
    ROW_EXCLUSIVE_OR = 0x160,
};

enum { ROW_LANES = 16, NONE = -1, INVALID = -2 };

static int counted_source(unsigned control, int lane)
{
    int count = (int)(control % ROW_LANES);
    int place = lane % ROW_LANES;
    switch (control - control % ROW_LANES) {
    case ROW_SHIFT_LEFT:
        return place + count < ROW_LANES ? lane + count : NONE;
    case ROW_SHIFT_RIGHT:
        return place >= count ? lane - count : NONE;
    case ROW_ROTATE_RIGHT:
        return lane - place + (place + ROW_LANES - count) % ROW_LANES;
    case ROW_BROADCAST:
        return lane - place + count;
    case ROW_EXCLUSIVE_OR:
        return lane ^ count;
    default:
        return INVALID;
    }
}

static int source_lane(unsigned control, int lane)
{
    if (control & DPP_ANY_OF_EIGHT)
        return (lane & ~7) + (int)(control >> 3 * (lane & 7) & 7);
    if (control < ROW_SHIFT_LEFT)
        return (lane & ~3) + (int)(control >> 2 * (lane & 3) & 3);
    switch (control) {
    case WAVE_SHIFT_LEFT:
        return lane + 1 < WAVE_SIZE_LIMIT ? lane + 1 : NONE;
    case WAVE_ROTATE_LEFT:
        return (lane + 1) % WAVE_SIZE_LIMIT;
    case WAVE_SHIFT_RIGHT:
        return lane - 1;
    case WAVE_ROTATE_RIGHT:
        return (lane + WAVE_SIZE_LIMIT - 1) % WAVE_SIZE_LIMIT;
    case ROW_MIRROR:
        return lane ^ 15;
    case ROW_HALF_MIRROR:
        return lane ^ 7;
    case ROW_BROADCAST_15:
        return lane - lane % ROW_LANES - 1;
    case ROW_BROADCAST_31:
        return lane >= 32 ? 31 : NONE;
    default:
        return counted_source(control, lane);
    }
}

bool dpp_is_valid_in_gfx9(unsigned control)
{
    return control < ROW_EXCLUSIVE_OR && source_lane(control, 0) != INVALID;
}

/* No lane reads from another row. */
bool dpp_is_valid_in_rdna(unsigned control)
{
    return (control < WAVE_SHIFT_LEFT || control >= ROW_BROADCAST || control == ROW_MIRROR ||
            control == ROW_HALF_MIRROR) &&
           source_lane(control, 0) != INVALID;
}

Dpp dpp_of(unsigned control, unsigned rows, unsigned banks)
{
    Dpp dpp = {.enabled = true};
    for (int lane = 0; lane < WAVE_SIZE_LIMIT; lane++) {
        dpp.from[lane] = (int8_t)source_lane(control, lane);
        dpp.written |= (uint64_t)(rows >> lane / ROW_LANES & banks >> lane / 4 % 4 & 1) << lane;
    }
    return dpp;
}
