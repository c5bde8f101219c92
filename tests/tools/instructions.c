/* The CPU device's instruction tables, for comparison with LLVM's disassembler.
 *   instructions words            prints every opcode of every encoding, with several operands
 *   instructions compare TARGET   reads what llvm-mc made of those, and prints each disagreement
 *   instructions coverage         counts the instructions of each family */
#include "softgpu/isa/decode.h"
#include "softgpu/isa/wave.h"

#include <stdio.h>
#include <stdlib.h>

/* A second word for the short encodings. */
#define NOP (UINT64_C(0xbf800000) << 32)
#define HIGH(word) ((uint64_t)(word) << 32)
#define VOP3_SOURCES(a, b, c) HIGH((a) | (b) << 9 | (c) << 18)

enum { V8 = 264, V64 = 320, V128 = 384, SDWA = 249, DPP = 250, LITERAL = 255 };

/* LLVM wants unused fields to be zero, so each format has a form for each set of operands. */
static const struct {
    uint32_t prefix;
    unsigned shift;
    unsigned count;
    uint64_t forms[16];
} formats[] = {
    {0x80000000, 23, 96, {NOP | 4 << 16 | 12 << 8 | 8, NOP | 12 << 8 | 8, NOP | LITERAL}},
    {0xb0000000, 23, 29, {NOP | 4 << 16 | 1, NOP | 1}},
    {0xbe800000, 8, 256, {NOP | 4 << 16 | 8, NOP | 4 << 16, NOP | 8, NOP | LITERAL}},
    {0xbf000000, 16, 128, {NOP | 12 << 8 | 8, NOP | LITERAL}},
    {0xbf800000, 16, 128, {NOP}},
    {0xc0000000, 18, 256, {HIGH(16) | 1 << 17 | 16 << 6 | 4, 16 << 6, 1 << 17 | 4}},
    {0x00000000,
     25,
     62,
     {NOP | 2 << 17 | 4 << 9 | V8, HIGH(0x3c01) | 2 << 17 | V8, NOP | 2 << 17 | LITERAL,
      HIGH(0x05040608) | 2 << 17 | SDWA, HIGH(0xff015108) | 2 << 17 | DPP}},
    {0x7e000000,
     9,
     256,
     {NOP | 2 << 17 | V8, NOP, NOP | 2 << 17 | LITERAL, HIGH(0x00040608) | 2 << 17 | SDWA,
      HIGH(0xff015108) | 2 << 17 | DPP}},
    {0x7c000000, 17, 256, {NOP | 4 << 9 | V8, NOP | LITERAL, HIGH(0x05040008) | SDWA}},
    {0xd0000000,
     16,
     896,
     {VOP3_SOURCES(V8, V64, V128) | 2, VOP3_SOURCES(V8, V64, 0) | 2, VOP3_SOURCES(V8, 0, 0) | 2,
      VOP3_SOURCES(V8, V64, 16) | 2, VOP3_SOURCES(V8, 16, 0) | 2, VOP3_SOURCES(8, 16, 0) | 2}},
    {0xd3800000,
     16,
     128,
     {VOP3_SOURCES(V8, V64, V128) | 32, VOP3_SOURCES(V8, V64, 0) | 32,
      VOP3_SOURCES(V8, 0, 0) | HIGH(3 << 27) | 1 << 14 | 32, VOP3_SOURCES(V8, V64, 0)}},
    {0xd8000000, 17, 256, {HIGH(0x10080402), 1 << 16}},
    {0xdc000000, 18, 128, {1 << 14, 2 << 14, 1 << 16}},
    {0xe0000000, 18, 128, {HIGH(0x80010402) | 1 << 12, 1 << 16}},
    {0xe8000000, 15, 16, {0}},
    {0xf0000000, 18, 128, {1 << 8, 3 << 8 | 1 << 12, 1 << 8 | 1 << 12}},
};

static void print_word(uint64_t bits)
{
    /* v_accvgpr_mov_b32 of a literal is no instruction, and llvm-mc 22 crashes on it. */
    if ((uint32_t)bits == 0x7e04a4ff)
        return;
    for (int i = 0; i < 8; i++)
        printf("%c0x%02x", i ? ',' : '[', (unsigned)(bits >> 8 * i & 0xff));
    puts("]");
}

static void print_words(void)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        for (uint64_t opcode = 0; opcode < formats[i].count; opcode++) {
            const uint64_t bare = formats[i].prefix | opcode << formats[i].shift;
            for (const uint64_t *form = formats[i].forms; *form; form++)
                print_word(bare | *form);
            if (formats[i].prefix >> 30 == 3)
                print_word(bare);
            if (formats[i].prefix == 0xdc000000)
                print_word(bare | 1 << 14 | HIGH(0x7f << 16));
        }
    }
}

static InstructionSet *set_of(Architecture architecture)
{
    InstructionSet *set = calloc(1, sizeof *set);
    if (!set)
        abort();
    instruction_set_fill(set, architecture, host_path_find(NULL));
    return set;
}

static bool is_encoding_suffix(const char *text)
{
    return strstr(" _e32 _e64 _sdwa _dpp", text) && (*text == '_' || !*text);
}

/* Whether `text` has that register or range as an operand. */
static bool names(const char *text, char file, unsigned index, unsigned words)
{
    char operand[32];
    if (file == 'v' && index >= FIRST_AGPR)
        file = 'a', index -= FIRST_AGPR;
    if (words == 1)
        snprintf(operand, sizeof operand, " %c%u", file, index);
    else
        snprintf(operand, sizeof operand, " %c[%u:%u]", file, index, index + words - 1);
    return (file == 's' && index >= SGPR_FLAT_SCRATCH) || strstr(text, operand);
}

/* The registers that an arithmetic op reads and writes, with their widths. */
static bool has_same_registers(const Op *op, const char *text)
{
    const Operation *operation = op->operation;
    if (!operation || operation->result == TYPE_NONE || operation->matrix)
        return true;
    const bool packs_words = op->traits & PACKED && !type_is_half(operation->result);
    const bool scalar = op->encoding < SMEM || op->traits & SCALAR_RESULT;
    bool same =
        operation->result == TYPE_MASK || names(text, scalar ? 's' : 'v', op->destination,
                                                packs_words ? 2 : type_words(operation->result));
    for (int i = 0; i < 3; i++) {
        const Source *source = &op->sources[i];
        if (source->kind == SOURCE_VECTOR || source->kind == SOURCE_SCALAR)
            same &= names(text, source->kind == SOURCE_VECTOR ? 'v' : 's', source->index,
                          packs_words ? 2 : type_words(source->type));
    }
    return same;
}

/* The same for how much a load or store moves. */
static bool has_same_data(const Op *op, const char *text)
{
    const Operation *operation = op->operation;
    if (!operation || !operation->size || operation->access == ACCESS_ATOMIC || op->memory.to_lds)
        return true;
    const unsigned words = (operation->size + 3) / 4;
    if (op->encoding == SMEM)
        return names(text, 's', op->destination, words);
    if (operation->access == ACCESS_WRITE)
        return names(text, 'v', op->memory.data[0], words);
    return names(text, 'v', op->destination, op->traits & TWICE ? 2 * words : words);
}

/* What is wrong with our reading of a line such as "s_nop 0 ; encoding: [0x00,...]", or NULL. */
static const char *disagreement(const InstructionSet *set, char *line, Op *op)
{
    char *encoding = strstr(line, "; encoding: [");
    uint32_t words[4] = {0};
    unsigned size = 0;
    for (char *at = strchr(encoding, '['); *at != ']' && size / 4 < COUNT_OF(words); size++)
        words[size / 4] |= (uint32_t)strtoul(at + 1, &at, 16) << 8 * (size % 4);
    *encoding = '\0';
    decode(set, words, 2, 0, op);
    if (!op->instruction)
        return "we have no such opcode";

    char ours[MNEMONIC_SIZE];
    char theirs[64];
    instruction_name(op->instruction, op->encoding, op->opcode, ours);
    if (sscanf(line, "%63s", theirs) != 1 || strncmp(ours, theirs, strlen(ours)) != 0 ||
        !is_encoding_suffix(theirs + strlen(ours)))
        return "we have another name";
    if (op->instruction->operation && !op->operation &&
        (!strstr(line, " gds") || strstr(line, "_gws_")))
        return "we refuse its operands";
    if (op->operation && op->size != size)
        return "we have another length";
    return has_same_registers(op, line) && has_same_data(op, line) ? NULL
                                                                   : "we use other registers";
}

static int compare(const InstructionSet *set)
{
    static bool seen[ENCODING_COUNT][OPCODE_LIMIT];
    int faults = 0;
    int opcodes = 0;
    char line[512];
    while (fgets(line, sizeof line, stdin)) {
        if (!strstr(line, "; encoding: ["))
            continue;
        Op op;
        const char *fault = disagreement(set, line, &op);
        if (fault)
            faults += printf("%s: %s\n", line, fault) > 0;
        if (op.instruction)
            seen[__builtin_ctz(op.encoding)][op.opcode] = true;
    }
    for (unsigned encoding = 0; encoding < ENCODING_COUNT; encoding++) {
        for (unsigned opcode = 0; opcode < OPCODE_LIMIT; opcode++) {
            const Instruction *row = set->rows[encoding][opcode];
            opcodes += seen[encoding][opcode];
            if (row && !seen[encoding][opcode])
                faults += printf("%s at %u: LLVM has no such opcode\n", row->name, opcode) > 0;
        }
    }
    printf("%d opcodes, %d disagreements\n", opcodes, faults);
    return faults > 0;
}

static void print_count(const InstructionSet *set, size_t index)
{
    const Family *family = set->families[index];
    int known = 0;
    int run = 0;
    for (unsigned encoding = 0; encoding < ENCODING_COUNT; encoding++) {
        for (unsigned opcode = 0; opcode < OPCODE_LIMIT; opcode++) {
            const Instruction *row = set->rows[encoding][opcode];
            if (row && (!family || (row >= family->rows && row < family->rows + family->count))) {
                known++;
                run += row->operation != NULL;
            }
        }
    }
    printf(" %d of %d |", run, known);
}

static void print_coverage(InstructionSet *const *sets)
{
    puts("| Family | gfx90a | gfx942 | gfx950 |\n|---|---|---|---|");
    for (size_t i = 0; i == 0 || sets[0]->families[i - 1]; i++) {
        printf("| %s |", sets[0]->families[i] ? sets[0]->families[i]->name : "all");
        for (int each = 0; each < ARCHITECTURE_COUNT; each++)
            print_count(sets[each], i);
        putchar('\n');
    }
}

int main(int count, char **arguments)
{
    InstructionSet *sets[ARCHITECTURE_COUNT];
    for (int each = 0; each < ARCHITECTURE_COUNT; each++)
        sets[each] = set_of(each);
    Architecture architecture;
    if (count == 3 && architecture_parse(arguments[2], &architecture))
        return compare(sets[architecture]);
    if (count == 2 && strcmp(arguments[1], "words") == 0)
        print_words();
    else if (count == 2 && strcmp(arguments[1], "coverage") == 0)
        print_coverage(sets);
    else
        return 2;
    return 0;
}
