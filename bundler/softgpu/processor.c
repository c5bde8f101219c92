#include "softgpu/dispatch.h"

#include <string.h>

static const struct {
    const char *name;
    uint32_t lds_size;
} processors[PROCESSOR_COUNT] = {
    [PROCESSOR_GFX90A] = {"gfx90a", 64 * 1024},
    [PROCESSOR_GFX942] = {"gfx942", 64 * 1024},
    [PROCESSOR_GFX950] = {"gfx950", 160 * 1024},
};

const char *processor_name(Processor processor)
{
    return processors[processor].name;
}

bool processor_parse(const char *name, Processor *processor)
{
    for (Processor candidate = 0; candidate < PROCESSOR_COUNT; candidate++) {
        if (strcmp(name, processors[candidate].name) == 0) {
            *processor = candidate;
            return true;
        }
    }
    return false;
}

uint32_t processor_lds_size(Processor processor)
{
    return processors[processor].lds_size;
}
