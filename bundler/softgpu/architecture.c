#include "softgpu/architecture.h"

#include "softgpu/isa/gfx9/gfx9.h"

#include <string.h>

static const struct Architecture architectures[] = {
    {"gfx90a", &gfx9_family, CDNA2_ONLY, 64 * 1024, 512},
    {"gfx942", &gfx9_family, FROM_CDNA3 | XF32, 64 * 1024, 512},
    {"gfx950", &gfx9_family, FROM_CDNA3 | FROM_CDNA4, 160 * 1024, 1280},
};

const struct Architecture *architecture_at(size_t index)
{
    return index < COUNT_OF(architectures) ? &architectures[index] : NULL;
}

const struct Architecture *architecture_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(architectures); i++) {
        if (strcmp(name, architectures[i].name) == 0)
            return &architectures[i];
    }
    return NULL;
}

bool architecture_parse(const char *name, Architecture *architecture)
{
    const struct Architecture *found = architecture_find(name);
    if (found)
        *architecture = (Architecture)(found - architectures);
    return found;
}

const char *architecture_name(Architecture architecture)
{
    return architectures[architecture].name;
}

uint32_t architecture_lds_size(Architecture architecture)
{
    return architectures[architecture].lds_size;
}
