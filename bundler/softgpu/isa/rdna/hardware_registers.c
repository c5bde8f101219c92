/* The registers that s_getreg and s_setreg reach, and the messages. */
#include "base/clock.h"
#include "softgpu/isa/encoding/hardware_register.h"
#include "softgpu/isa/rdna/opcodes.h"

enum {
    REGISTER_TRAP_STATUS = 3,   /* in RDNA 3 */
    REGISTER_PRIVATE_STATE = 4, /* in RDNA 4 */
    REGISTER_APERTURES = 15,    /* in RDNA 3 */
    REGISTER_EXCEPTIONS = 18,   /* in RDNA 4 */
    REGISTER_SCRATCH_LOW = 20,
    REGISTER_SCRATCH_HIGH = 21,
    REGISTER_HARDWARE_ID_1 = 23,
    REGISTER_HARDWARE_ID_2 = 24,
    REGISTER_SCHEDULING = 26, /* in RDNA 4 */
    REGISTER_CYCLES_LOW = 29,
    REGISTER_CYCLES_HIGH = 30, /* in RDNA 4 */
};

enum { MESSAGE_FREE_VGPRS = 3, MESSAGE_GET_DOORBELL = 128, MESSAGE_GET_TIME = 131 };

static bool is_rdna4(const Wave *wave)
{
    return wave->workgroup->set->architecture->features & FROM_RDNA4;
}

/* The shader's clock is at 1 GHz, and the wall clock at a tenth of that. */
static uint64_t cycles(void)
{
    return (uint64_t)(clock_seconds() * 1e9);
}

/* The bits of a wave's mode that its MODE has. RDNA 4 always clamps a NaN, and none signals. */
static uint32_t mode_bits(const Wave *wave)
{
    return ~(uint32_t)(MODE_INDEXED | MODE_SKIPS_VECTORS |
                       (is_rdna4(wave) ? MODE_CLAMP_NAN | MODE_IEEE : 0));
}

static Op *get_rdna3_register(Wave *wave, Op *op)
{
    switch (hardware_register_id(op)) {
    case REGISTER_STATUS:
        return hardware_register_give(wave, op, wave->scc | hardware_register_empty_masks(wave));
    case REGISTER_APERTURES:
        return hardware_register_give(wave, op, APERTURE_BASES);
    case REGISTER_CYCLES_LOW:
        return hardware_register_give(wave, op, cycles() & 0xfffff);
    default:
        return hardware_register_refuse(wave, op);
    }
}

static Op *get_rdna4_register(Wave *wave, Op *op)
{
    switch (hardware_register_id(op)) {
    case REGISTER_STATUS:
        return hardware_register_give(
            wave, op, hardware_register_empty_masks(wave) | (uint32_t)(wave->size == 64) << 29);
    case REGISTER_PRIVATE_STATE:
        return hardware_register_give(wave, op, (uint32_t)wave->scc << 9);
    case REGISTER_CYCLES_LOW:
        return hardware_register_give(wave, op, (uint32_t)cycles());
    case REGISTER_CYCLES_HIGH:
        return hardware_register_give(wave, op, (uint32_t)(cycles() >> 32));
    default:
        return hardware_register_refuse(wave, op);
    }
}

static Op *get_register(Wave *wave, Op *op)
{
    switch (hardware_register_id(op)) {
    case REGISTER_MODE:
        return hardware_register_give(wave, op, wave->mode & mode_bits(wave));
    case REGISTER_SCRATCH_LOW:
        return hardware_register_give(wave, op, (uint32_t)SCRATCH_ADDRESS);
    case REGISTER_SCRATCH_HIGH:
        return hardware_register_give(wave, op, SCRATCH_ADDRESS >> 32);
    case REGISTER_HARDWARE_ID_1: /* its slot and SIMD, all on the first workgroup processor */
        return hardware_register_give(wave, op, wave->index / 4 | wave->index % 4 << 8);
    case REGISTER_HARDWARE_ID_2:
        return hardware_register_give(wave, op, 0);
    default:
        return (is_rdna4(wave) ? get_rdna4_register : get_rdna3_register)(wave, op);
    }
}

/* No exception is recorded, and no instruction overtakes another. */
static bool changes_nothing(const Wave *wave, unsigned id)
{
    return is_rdna4(wave) ? id == REGISTER_EXCEPTIONS || id == REGISTER_SCHEDULING
                          : id == REGISTER_TRAP_STATUS;
}

static Op *set_register(Wave *wave, Op *op)
{
    unsigned id = hardware_register_id(op);
    if (id != REGISTER_MODE)
        return changes_nothing(wave, id) ? op + 1 : hardware_register_refuse(wave, op);
    wave_set_mode(wave, (hardware_register_changed(wave, op, wave->mode) & mode_bits(wave)) |
                            (wave->mode & ~mode_bits(wave)));
    return op + 1;
}

static Op *send_message(Wave *wave, Op *op)
{
    return op->immediate == MESSAGE_FREE_VGPRS ? op + 1 : control_send_message.execute(wave, op);
}

static Op *ask(Wave *wave, Op *op)
{
    if (op->immediate != MESSAGE_GET_TIME && op->immediate != MESSAGE_GET_DOORBELL)
        return wave_stop(wave, op, STOP_UNSUPPORTED,
                         "the only questions are MSG_RTN_GET_REALTIME and MSG_RTN_GET_DOORBELL");
    wave_write(wave, op->destination, type_words(op->operation->result),
               op->immediate == MESSAGE_GET_TIME ? cycles() / 10 : 0);
    return op + 1;
}

const Operation rdna_get_register = {get_register, TYPE_U32,
                                     .reads = IMPLICIT_SCC | IMPLICIT_VCC | IMPLICIT_EXEC};
const Operation rdna_set_register = {set_register, .sources = {TYPE_U32, TYPE_U32}};
const Operation rdna_send_message = {send_message};
const Operation rdna_ask_32 = {ask, TYPE_U32};
const Operation rdna_ask_64 = {ask, TYPE_U64};
