/* The CPU device's instruction tables, for comparison with LLVM's disassembler.
 *   instructions words            prints every opcode of every encoding, with several operands
 *   instructions compare TARGET   reads what llvm-mc made of those, and prints each disagreement
 *   instructions coverage LOG     counts the opcodes of each table, and those that tests confirmed
 *   instructions unconfirmed LOG  names those that run, and that no test confirmed
 * The unit tests write LOG; see support/rig.h. */
#include "base/file.h"
#include "base/map.h"
#include "base/text.h"
#include "softgpu/isa/decoder.h"
#include "support/rig.h"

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
    /* gfx950's scaled MFMAs, which are two instructions in one. */
    for (unsigned opcode = 0xad; opcode <= 0xae; opcode++)
        printf("[0,0,0xac,0xd3,0x18,0x33,0x02,0,0x20,0x0b,%#x,0xd3,0x04,0x19,0x02,0x25]\n", opcode);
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

static InstructionSet *set_of(Arena *arena, const Architecture *architecture)
{
    InstructionSet *set = ARENA_NEW(arena, InstructionSet, 1);
    instruction_set_fill(set, architecture, HOST_PORTABLE);
    return set;
}

static bool is_encoding_suffix(const char *text)
{
    return strstr(" _e32 _e64 _sdwa _dpp", text) && (*text == '_' || !*text);
}

typedef struct {
    bool has[3][NAMED_VGPR_LIMIT + 32]; /* by RegisterFile */
} Registers;

/* Those written as v1 or s[2:3]. VCC and the like have other names. */
static Registers registers_in(const char *text)
{
    Registers named = {0};
    for (const char *at = strchr(text, ' '); at && *at; at++) {
        const char *file = at[1] && strchr(" (|-", *at) ? strchr("sva", at[1]) : NULL;
        if (!file || !at[2] || !strchr("[0123456789", at[2]))
            continue;
        char *end = NULL;
        const unsigned long first = strtoul(at + 2 + (at[2] == '['), &end, 10);
        const unsigned long last = *end == ':' ? strtoul(end + 1, NULL, 10) : first;
        for (unsigned long i = first; i <= last; i++)
            named.has[*file == 's' ? FILE_SGPR : *file == 'v' ? FILE_VGPR : FILE_AGPR][i] = true;
    }
    return named;
}

static bool has_same_registers(const Op *op, const char *text)
{
    const Registers theirs = registers_in(text);
    Registers ours = {0};
    for (const Operand *each = op->operands; each < op->operands + op->operand_count; each++) {
        const unsigned first = each->index - (each->file == FILE_AGPR ? NAMED_VGPR_LIMIT : 0);
        for (unsigned i = first; each->file != FILE_SCC && i < first + each->count; i++)
            ours.has[each->file][i] = each->file != FILE_SGPR || i < op->allotment.first_special;
    }
    /* A hint needs no operand, and packed f32 only the halves of its pairs that it selects. */
    const bool may_use_fewer = strstr(text, "s_atc_probe") || strstr(text, "s_dcache_discard") ||
                               (op->traits & PACKED && !type_is_half(op->operation->result));
    for (unsigned file = 0; file < COUNT_OF(ours.has); file++) {
        for (unsigned i = 0; i < COUNT_OF(ours.has[0]); i++) {
            if (ours.has[file][i] != theirs.has[file][i] && (ours.has[file][i] || !may_use_fewer))
                return false;
        }
    }
    return true;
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
    decode(set, (Bytes){(const uint8_t *)words, size}, 0, RIG_ALLOTMENT, op);
    if (!op->instruction)
        return "we have no such opcode";

    char ours[MNEMONIC_SIZE];
    char theirs[64];
    instruction_name(set, op->encoding, op->opcode, ours);
    if (sscanf(line, "%63s", theirs) != 1 || strncmp(ours, theirs, strlen(ours)) != 0 ||
        !is_encoding_suffix(theirs + strlen(ours)))
        return "we have another name";
    if (op->instruction->operation && !op->operation &&
        (!strstr(line, " gds") || strstr(line, "_gws_")))
        return "we refuse its operands";
    if (op->operation && op->size != size)
        return "we have another length";
    return !op->operation || has_same_registers(op, line) ? NULL : "we use other registers";
}

static int compare(const InstructionSet *set)
{
    static bool seen[ENCODING_LIMIT][OPCODE_LIMIT];
    int faults = 0;
    int opcodes = 0;
    char line[512];
    while (fgets(line, sizeof line, stdin)) {
        if (!strstr(line, "; encoding: ["))
            continue;
        Op ops[INSTRUCTION_OPS_LIMIT];
        const char *fault = disagreement(set, line, ops);
        const Op op = ops[0];
        if (fault)
            faults += printf("%s: %s\n", line, fault) > 0;
        if (op.instruction)
            seen[__builtin_ctz(op.encoding)][op.opcode] = true;
    }
    for (unsigned encoding = 0; encoding < ENCODING_LIMIT; encoding++) {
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

typedef struct {
    int known;
    int run;
    int confirmed;
} Counts;

/* Of one table, or of all for NULL. Each opcode that runs unconfirmed is named on `missing`. */
static Counts count_opcodes(const InstructionSet *set, const OpcodeTable *table, const Map *log,
                            Text *missing)
{
    Counts counts = {0};
    for (unsigned i = 0; i < ENCODING_LIMIT * OPCODE_LIMIT; i++) {
        const Instruction *row = set->rows[i / OPCODE_LIMIT][i % OPCODE_LIMIT];
        if (!row || (table && (row < table->rows || row >= table->rows + table->count)))
            continue;
        char name[MNEMONIC_SIZE];
        instruction_name(set, 1U << i / OPCODE_LIMIT, i % OPCODE_LIMIT, name);
        const char *line = arena_printf(missing->arena, "%s %s", set->architecture->name, name);
        counts.known++;
        counts.run += row->operation != NULL;
        if (map_get(log, line))
            counts.confirmed++;
        else if (row->operation)
            text_printf(missing, "%s\n", line);
    }
    return counts;
}

static int report_coverage(const char *path, bool as_table)
{
    AUTO(Arena) arena = {0};
    Bytes bytes;
    Error error = {0};
    if (!file_read(&arena, path, UINT32_MAX, &bytes, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    Map log = {0};
    const Strings lines = strings_split(&arena, arena_copy(&arena, bytes.data, bytes.size), "\n");
    for (size_t i = 0; i < lines.count; i++)
        map_add(&arena, &log, lines.items[i], &log);

    LIST(const InstructionSet *) sets = {0};
    Text table = text_new(&arena);
    Text missing = text_new(&arena);
    text_add(&table, "| Group |");
    for (size_t i = 0; architecture_at(i); i++) {
        LIST_ADD(&arena, &sets, set_of(&arena, architecture_at(i)));
        text_printf(&table, " %s | confirmed |", architecture_at(i)->name);
    }
    text_add(&table, "\n|---|");
    for (size_t i = 0; i < sets.count; i++)
        text_add(&table, "---|---|");
    const OpcodeTable *const *groups = architecture_at(0)->family->tables;
    for (size_t group = 0; group == 0 || groups[group - 1]; group++) {
        missing = text_new(&arena);
        text_printf(&table, "\n| %s |", groups[group] ? groups[group]->name : "all");
        for (size_t i = 0; i < sets.count; i++) {
            const Counts counts = count_opcodes(sets.items[i], groups[group], &log, &missing);
            text_printf(&table, " %d of %d | %d |", counts.run, counts.known, counts.confirmed);
        }
    }
    text_add(&table, "\n");
    fputs(as_table ? table.data : missing.data, stdout);
    return 0;
}

int main(int count, char **arguments)
{
    AUTO(Arena) arena = {0};
    const char *command = count > 1 ? arguments[1] : "";
    if (count == 3 && string_equal(command, "compare") && architecture_find(arguments[2]))
        return compare(set_of(&arena, architecture_find(arguments[2])));
    if (count == 3 && (string_equal(command, "coverage") || string_equal(command, "unconfirmed")))
        return report_coverage(arguments[2], string_equal(command, "coverage"));
    if (count != 2 || !string_equal(command, "words"))
        return 2;
    print_words();
    return 0;
}
