#include "softgpu/isa/set.h"

#include <stdio.h>
#include <string.h>

extern const HostPath host_path_portable, host_path_avx2, host_path_avx512;

static const Family *const common_families[] = {
    &scalar_family, &control_family,     &scalar_memory_family, &transfer_family,
    &atomic_family, &small_float_family, &sparse_matrix_family, &graphics_family,
};

static bool is_wanted(const HostPath *path, const char *name)
{
    return !name || !*name || strcmp(name, path->name) == 0;
}

const HostPath *host_path_find(const char *name)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    if (avx512 && is_wanted(&host_path_avx512, name))
        return &host_path_avx512;
    if (avx2 && is_wanted(&host_path_avx2, name))
        return &host_path_avx2;
#endif
    return is_wanted(&host_path_portable, name) ? &host_path_portable : NULL;
}

static void add_row(InstructionSet *set, const Instruction *row)
{
    if (row->only && !(row->only >> set->processor & 1))
        return;
    for (unsigned rest = row->encodings; rest; rest &= rest - 1) {
        const Instruction **slots = &set->rows[__builtin_ctz(rest)][row->opcode];
        slots[0] = row;
        for (size_t i = 0; row->variants && row->variants[i]; i++)
            slots[i] = row;
    }
}

void instruction_set_fill(InstructionSet *set, Architecture processor, const HostPath *path)
{
    set->processor = processor;
    set->path = path;
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(common_families); i++)
        set->families[count++] = common_families[i];
    for (size_t i = 0; path->families[i]; i++)
        set->families[count++] = path->families[i];

    for (size_t i = 0; i < count; i++) {
        for (size_t row = 0; row < set->families[i]->count; row++)
            add_row(set, &set->families[i]->rows[row]);
    }
}

static const char *encoding_word(Encoding encoding)
{
    switch (encoding) {
    case FLAT:
        return "flat";
    case GLOBAL:
        return "global";
    case SCRATCH:
        return "scratch";
    case MUBUF:
        return "buffer";
    default:
        return "s";
    }
}

void instruction_name(const Instruction *row, Encoding encoding, unsigned opcode,
                      char name[MNEMONIC_SIZE])
{
    const char *star = strchr(row->name, '*');
    if (!star) {
        snprintf(name, MNEMONIC_SIZE, "%s", row->name);
        return;
    }
    const char *word =
        row->variants ? row->variants[opcode - row->opcode] : encoding_word(encoding);
    snprintf(name, MNEMONIC_SIZE, "%.*s%s%s", (int)(star - row->name), row->name, word, star + 1);
}
