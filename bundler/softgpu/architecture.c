#include "softgpu/architecture.h"

#include "softgpu/isa/gfx9/gfx9.h"

#include <string.h>

static const ComputeUnit cdna_unit = {
    .wave_size = 64, .simds = 4, .waves_per_simd = 8, .vgprs_per_simd = 512, .vgpr_granule = 8};

static const Architecture architectures[] = {
    {"gfx90a", &gfx9_family, CDNA2_ONLY, 64 * 1024, 512, &cdna_unit, 9, 0, 10},
    {"gfx942", &gfx9_family, FROM_CDNA3 | XF32, 64 * 1024, 512, &cdna_unit, 9, 4, 2},
    {"gfx950", &gfx9_family, FROM_CDNA3 | FROM_CDNA4, 160 * 1024, 1280, &cdna_unit, 9, 5, 0},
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
