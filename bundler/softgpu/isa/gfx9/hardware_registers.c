/* The registers that s_getreg and s_setreg reach. */
#include "softgpu/isa/encoding/hardware_register.h"
#include "softgpu/isa/gfx9/opcodes.h"

enum {
    REGISTER_TRAP_STATUS = 3,
    REGISTER_HARDWARE_ID = 4,
    REGISTER_APERTURES = 15,
    REGISTER_CHIPLET_ID = 20,
};

static Op *get_register(Wave *wave, Op *op)
{
    switch (hardware_register_id(op)) {
    case REGISTER_MODE:
        return hardware_register_give(wave, op, wave->mode);
    case REGISTER_STATUS:
        return hardware_register_give(wave, op, wave->scc | hardware_register_empty_masks(wave));
    case REGISTER_HARDWARE_ID: /* its slot and SIMD, all on the first compute unit */
        return hardware_register_give(wave, op, wave->index / 4 | wave->index % 4 << 4);
    case REGISTER_APERTURES:
        return hardware_register_give(wave, op, APERTURE_BASES);
    case REGISTER_CHIPLET_ID:
        return hardware_register_give(wave, op, 0);
    default:
        return hardware_register_refuse(wave, op);
    }
}

static Op *set_register(Wave *wave, Op *op)
{
    uint32_t mode = hardware_register_changed(wave, op, wave->mode);
    if (hardware_register_id(op) == REGISTER_TRAP_STATUS)
        return op + 1;
    if (hardware_register_id(op) != REGISTER_MODE)
        return hardware_register_refuse(wave, op);
    wave_set_mode(wave, mode);
    return wave_pause(wave, op, WAVE_READY);
}

const Operation gfx9_get_register = {get_register, TYPE_U32,
                                     .reads = IMPLICIT_SCC | IMPLICIT_VCC | IMPLICIT_EXEC};
const Operation gfx9_set_register = {set_register, .sources = {TYPE_U32, TYPE_U32}};
