/* The bits of a hardware register that an s_getreg or s_setreg names. */
#pragma once

#include "softgpu/isa/wave.h"

/* Those that every family has. */
enum { REGISTER_MODE = 1, REGISTER_STATUS = 2 };

static inline unsigned hardware_register_id(const Op *op)
{
    return (unsigned)op->immediate & 63;
}

static inline unsigned hardware_register_shift(const Op *op)
{
    return (unsigned)op->immediate >> 6 & 31;
}

static inline uint32_t hardware_register_mask(const Op *op)
{
    return UINT32_MAX >> (31 - ((unsigned)op->immediate >> 11 & 31)) << hardware_register_shift(op);
}

/* Ends an s_getreg of a register that holds `value`. */
static inline Op *hardware_register_give(Wave *wave, Op *op, uint32_t value)
{
    wave->scalar[op->destination] =
        (value & hardware_register_mask(op)) >> hardware_register_shift(op);
    return op + 1;
}

/* What an s_setreg makes of a register that holds `old`. */
static inline uint32_t hardware_register_changed(const Wave *wave, const Op *op, uint32_t old)
{
    uint32_t value = (uint32_t)wave_read(wave, &op->sources[0], 1) << hardware_register_shift(op);
    return (old & ~hardware_register_mask(op)) | (value & hardware_register_mask(op));
}

static inline Op *hardware_register_refuse(Wave *wave, const Op *op)
{
    return wave_stop(wave, op, STOP_UNSUPPORTED, "that hardware register is not modelled");
}

/* STATUS's EXECZ and VCCZ. */
static inline uint32_t hardware_register_empty_masks(const Wave *wave)
{
    return (uint32_t)(!wave_exec(wave) << 9 | !wave_mask(wave, SGPR_VCC) << 10);
}

/* SH_MEM_BASES. */
enum { APERTURE_BASES = SHARED_APERTURE | PRIVATE_APERTURE >> 16 };
