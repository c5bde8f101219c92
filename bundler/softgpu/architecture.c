#include "softgpu/dispatch.h"

#include <string.h>

static const struct {
    const char *name;
    uint32_t lds_size;
} architectures[ARCHITECTURE_COUNT] = {
    [ARCHITECTURE_GFX90A] = {"gfx90a", 64 * 1024},
    [ARCHITECTURE_GFX942] = {"gfx942", 64 * 1024},
    [ARCHITECTURE_GFX950] = {"gfx950", 160 * 1024},
};

const char *architecture_name(Architecture architecture)
{
    return architectures[architecture].name;
}

bool architecture_parse(const char *name, Architecture *architecture)
{
    for (Architecture candidate = 0; candidate < ARCHITECTURE_COUNT; candidate++) {
        if (strcmp(name, architectures[candidate].name) == 0) {
            *architecture = candidate;
            return true;
        }
    }
    return false;
}

uint32_t architecture_lds_size(Architecture architecture)
{
    return architectures[architecture].lds_size;
}
