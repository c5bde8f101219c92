/* The registers that s_getreg and s_setreg reach. */
#include "softgpu/isa/gfx9/opcodes.h"
#include "softgpu/isa/wave.h"

enum {
    REGISTER_MODE = 1,
    REGISTER_STATUS = 2,
    REGISTER_TRAP_STATUS = 3,
    REGISTER_HARDWARE_ID = 4,
    REGISTER_APERTURES = 15,
    REGISTER_CHIPLET_ID = 20,
};

/* Some bits of a hardware register. */
typedef struct {
    unsigned id;
    unsigned shift;
    uint32_t mask; /* in place */
} RegisterField;

static RegisterField register_field(const Op *op)
{
    unsigned code = (unsigned)op->immediate;
    unsigned shift = code >> 6 & 31;
    return (RegisterField){code & 63, shift, UINT32_MAX >> (31 - (code >> 11 & 31)) << shift};
}

static Op *get_register(Wave *wave, Op *op)
{
    RegisterField field = register_field(op);
    uint32_t value = 0;
    switch (field.id) {
    case REGISTER_MODE:
        value = wave->mode;
        break;
    case REGISTER_STATUS:
        value = (uint32_t)(wave->scc | !wave_exec(wave) << 9 | !wave_pair(wave, SGPR_VCC) << 10);
        break;
    case REGISTER_HARDWARE_ID: /* its slot and SIMD, all on the first compute unit */
        value = wave->index / 4 | wave->index % 4 << 4;
        break;
    case REGISTER_APERTURES:
        value = SHARED_APERTURE | PRIVATE_APERTURE >> 16;
        break;
    case REGISTER_CHIPLET_ID:
        break;
    default:
        return wave_stop(wave, op, STOP_UNSUPPORTED, "that hardware register is not modelled");
    }
    wave->scalar[op->destination] = (value & field.mask) >> field.shift;
    return op + 1;
}

static Op *set_register(Wave *wave, Op *op)
{
    enum { MODE_SKIPS_VECTORS = 1 << 28 };
    RegisterField field = register_field(op);
    uint32_t value = (uint32_t)wave_read(wave, &op->sources[0], 1) << field.shift & field.mask;
    if (field.id == REGISTER_TRAP_STATUS)
        return op + 1;
    if (field.id != REGISTER_MODE || value & MODE_SKIPS_VECTORS)
        return wave_stop(wave, op, STOP_UNSUPPORTED, "that hardware register is not modelled");
    wave_set_mode(wave, (wave->mode & ~field.mask) | value);
    return wave_pause(wave, op, WAVE_READY);
}

const Operation gfx9_get_register = {get_register, TYPE_U32,
                                     .reads = IMPLICIT_SCC | IMPLICIT_VCC | IMPLICIT_EXEC};
const Operation gfx9_set_register = {set_register, .sources = {TYPE_U32, TYPE_U32}};
