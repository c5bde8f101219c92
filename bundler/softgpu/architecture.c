#include "softgpu/architecture.h"

#include "softgpu/isa/gfx9/gfx9.h"
#include "softgpu/isa/rdna/rdna.h"

#include <string.h>

static const ComputeUnit cdna_unit = {.wave_size = 64,
                                      .simds = 4,
                                      .waves_per_simd = 8,
                                      .vgprs_per_simd = 512,
                                      .vgpr_granule = 8,
                                      .vgprs_per_wave = 512};

/* RDNA's is a workgroup processor, as the runtime counts them. Some have half as many VGPRs more.
 */
static const ComputeUnit rdna_unit = {.wave_size = 32,
                                      .simds = 4,
                                      .waves_per_simd = 16,
                                      .vgprs_per_simd = 1024,
                                      .vgpr_granule = 16,
                                      .vgprs_per_wave = 256};
static const ComputeUnit large_rdna_unit = {.wave_size = 32,
                                            .simds = 4,
                                            .waves_per_simd = 16,
                                            .vgprs_per_simd = 1536,
                                            .vgpr_granule = 24,
                                            .vgprs_per_wave = 256};

enum {
    RDNA3 = RDNA3_ONLY,
    RDNA3_5 = RDNA3_ONLY | SCALAR_FLOATS,
    RDNA4 = FROM_RDNA4 | SCALAR_FLOATS
};

static const Architecture architectures[] = {
    {"gfx90a", &gfx9_family, CDNA2_ONLY, 64 * 1024, 512, &cdna_unit, 9, 0, 10},
    {"gfx942", &gfx9_family, FROM_CDNA3 | XF32, 64 * 1024, 512, &cdna_unit, 9, 4, 2},
    {"gfx950", &gfx9_family, FROM_CDNA3 | FROM_CDNA4, 160 * 1024, 1280, &cdna_unit, 9, 5, 0},
    {"gfx1100", &rdna_family, RDNA3, 64 * 1024, 1024, &large_rdna_unit, 11, 0, 0},
    {"gfx1101", &rdna_family, RDNA3, 64 * 1024, 1024, &large_rdna_unit, 11, 0, 1},
    {"gfx1102", &rdna_family, RDNA3, 64 * 1024, 1024, &rdna_unit, 11, 0, 2},
    {"gfx1103", &rdna_family, RDNA3, 64 * 1024, 1024, &rdna_unit, 11, 0, 3},
    {"gfx1150", &rdna_family, RDNA3_5, 64 * 1024, 1024, &rdna_unit, 11, 5, 0},
    {"gfx1151", &rdna_family, RDNA3_5, 64 * 1024, 1024, &large_rdna_unit, 11, 5, 1},
    {"gfx1152", &rdna_family, RDNA3_5, 64 * 1024, 1024, &rdna_unit, 11, 5, 2},
    {"gfx1153", &rdna_family, RDNA3_5, 64 * 1024, 1024, &rdna_unit, 11, 5, 3},
    {"gfx1200", &rdna_family, RDNA4, 64 * 1024, 1024, &large_rdna_unit, 12, 0, 0},
    {"gfx1201", &rdna_family, RDNA4, 64 * 1024, 1024, &large_rdna_unit, 12, 0, 1},
};

const Architecture *architecture_at(size_t index)
{
    return index < COUNT_OF(architectures) ? &architectures[index] : NULL;
}

const Architecture *architecture_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(architectures); i++) {
        if (strcmp(name, architectures[i].name) == 0)
            return &architectures[i];
    }
    return NULL;
}

Strings architecture_names(Arena *arena)
{
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        LIST_ADD(arena, &names, architectures[i].name);
    return names;
}
