#include "codeobj/target.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>

static const Processor processors[] = {
    /* name, ELF machine, xnack, sramecc, generic target */
    {"gfx600", 0x20, false, false, NULL},
    {"gfx601", 0x21, false, false, NULL},
    {"gfx602", 0x3a, false, false, NULL},
    {"gfx700", 0x22, false, false, NULL},
    {"gfx701", 0x23, false, false, NULL},
    {"gfx702", 0x24, false, false, NULL},
    {"gfx703", 0x25, false, false, NULL},
    {"gfx704", 0x26, false, false, NULL},
    {"gfx705", 0x3b, false, false, NULL},
    {"gfx801", 0x28, true, false, NULL},
    {"gfx802", 0x29, false, false, NULL},
    {"gfx803", 0x2a, false, false, NULL},
    {"gfx805", 0x3c, false, false, NULL},
    {"gfx810", 0x2b, true, false, NULL},
    {"gfx900", 0x2c, true, false, "gfx9-generic"},
    {"gfx902", 0x2d, true, false, "gfx9-generic"},
    {"gfx904", 0x2e, true, false, "gfx9-generic"},
    {"gfx906", 0x2f, true, true, "gfx9-generic"},
    {"gfx908", 0x30, true, true, NULL},
    {"gfx909", 0x31, true, false, "gfx9-generic"},
    {"gfx90a", 0x3f, true, true, NULL},
    {"gfx90c", 0x32, true, false, "gfx9-generic"},
    {"gfx940", 0x40, true, true, NULL},
    {"gfx941", 0x4b, true, true, NULL},
    {"gfx942", 0x4c, true, true, "gfx9-4-generic"},
    {"gfx950", 0x4f, true, true, "gfx9-4-generic"},
    {"gfx1010", 0x33, true, false, "gfx10-1-generic"},
    {"gfx1011", 0x34, true, false, "gfx10-1-generic"},
    {"gfx1012", 0x35, true, false, "gfx10-1-generic"},
    {"gfx1013", 0x42, true, false, "gfx10-1-generic"},
    {"gfx1030", 0x36, false, false, "gfx10-3-generic"},
    {"gfx1031", 0x37, false, false, "gfx10-3-generic"},
    {"gfx1032", 0x38, false, false, "gfx10-3-generic"},
    {"gfx1033", 0x39, false, false, "gfx10-3-generic"},
    {"gfx1034", 0x3e, false, false, "gfx10-3-generic"},
    {"gfx1035", 0x3d, false, false, "gfx10-3-generic"},
    {"gfx1036", 0x45, false, false, "gfx10-3-generic"},
    {"gfx1100", 0x41, false, false, "gfx11-generic"},
    {"gfx1101", 0x46, false, false, "gfx11-generic"},
    {"gfx1102", 0x47, false, false, "gfx11-generic"},
    {"gfx1103", 0x44, false, false, "gfx11-generic"},
    {"gfx1150", 0x43, false, false, "gfx11-generic"},
    {"gfx1151", 0x4a, false, false, "gfx11-generic"},
    {"gfx1152", 0x55, false, false, "gfx11-generic"},
    {"gfx1153", 0x58, false, false, "gfx11-generic"},
    {"gfx1154", 0x57, false, false, "gfx11-generic"},
    {"gfx1170", 0x5d, false, false, "gfx11-7-generic"},
    {"gfx1171", 0x5e, false, false, "gfx11-7-generic"},
    {"gfx1172", 0x5c, false, false, "gfx11-7-generic"},
    {"gfx1200", 0x48, false, false, "gfx12-generic"},
    {"gfx1201", 0x4e, false, false, "gfx12-generic"},
    {"gfx1250", 0x49, true, true, "gfx12-5-generic"},
    {"gfx1251", 0x5a, true, true, "gfx12-5-generic"},
    {"gfx1310", 0x50, false, false, "gfx13-generic"},
    {"gfx9-generic", 0x51, true, false, NULL},
    {"gfx9-4-generic", 0x5f, true, true, NULL},
    {"gfx10-1-generic", 0x52, true, false, NULL},
    {"gfx10-3-generic", 0x53, false, false, NULL},
    {"gfx11-generic", 0x54, false, false, NULL},
    {"gfx11-7-generic", 0x62, false, false, NULL},
    {"gfx12-generic", 0x59, false, false, NULL},
    {"gfx12-5-generic", 0x5b, true, true, NULL},
    {"gfx13-generic", 0x63, false, false, NULL},
};

const Processor *processor_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        if (string_equal(processors[i].name, name))
            return &processors[i];
    return NULL;
}

const Processor *processor_of_machine(unsigned machine)
{
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        if (processors[i].machine == machine)
            return &processors[i];
    return NULL;
}

const Processor *processor_of_kfd_version(uint64_t version)
{
    const uint64_t major = version / 10000;
    const uint64_t minor = version / 100 % 100;
    const uint64_t stepping = version % 100;
    if (minor > 0xf || stepping > 0xf)
        return NULL;
    char name[PROCESSOR_NAME_SIZE];
    snprintf(name, sizeof name, "gfx%" PRIu64 "%" PRIx64 "%" PRIx64, major, minor, stepping);
    return processor_named(name);
}

Strings processor_names(Arena *arena)
{
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(processors); i++)
        LIST_ADD(arena, &names, processors[i].name);
    return names;
}

bool processor_is_generic(const Processor *processor)
{
    return string_ends_with(processor->name, "-generic");
}
