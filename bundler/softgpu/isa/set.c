#include "softgpu/isa/set.h"

#include <stdio.h>
#include <string.h>

static void add_row(InstructionSet *set, const Instruction *row)
{
    if (row->needs & ~set->architecture->features)
        return;
    for (unsigned rest = row->encodings; rest; rest &= rest - 1) {
        const Instruction **slots = &set->rows[__builtin_ctz(rest)][row->opcode];
        if (!row->variants)
            slots[0] = row;
        for (size_t i = 0; row->variants && row->variants[i]; i++) {
            if (*row->variants[i])
                slots[i] = row;
        }
    }
}

void instruction_set_fill(InstructionSet *set, const Architecture *architecture, HostPath path)
{
    set->architecture = architecture;
    set->path = path;
    for (const OpcodeTable *const *table = architecture->family->tables; *table; table++) {
        for (size_t i = 0; i < (*table)->count; i++)
            add_row(set, &(*table)->rows[i]);
    }
}

void instruction_name(const InstructionSet *set, unsigned encoding, unsigned opcode,
                      char name[MNEMONIC_SIZE])
{
    const Instruction *row = instruction_find(set, encoding, opcode);
    const char *star = strchr(row->name, '*');
    if (!star) {
        snprintf(name, MNEMONIC_SIZE, "%s", row->name);
        return;
    }
    const char *word = row->variants ? row->variants[opcode - row->opcode]
                                     : set->architecture->family->encoding_name(encoding);
    snprintf(name, MNEMONIC_SIZE, "%.*s%s%s", (int)(star - row->name), row->name, word, star + 1);
}
