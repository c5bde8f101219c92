#include "softgpu/isa/dpp.h"

#include "softgpu/dispatch.h"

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
    default:
        return INVALID;
    }
}

int dpp_source_lane(unsigned control, int lane)
{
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

bool dpp_is_valid(unsigned control)
{
    return dpp_source_lane(control, 0) != INVALID;
}
