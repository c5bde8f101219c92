/* The CPU device's instruction tables, for comparison with LLVM's disassembler.
 *   instructions words TARGET     prints every opcode of every encoding, with several operands
 *   instructions compare TARGET   reads what llvm-mc made of those, and prints each disagreement
 *   instructions coverage LOG     counts the opcodes of each table, and those that tests confirmed
 *   instructions unconfirmed LOG  names those that run, and that no test confirmed
 * The unit tests write LOG; see support/rig.h. */
#include "base/file.h"
#include "base/map.h"
#include "base/text.h"
#include "softgpu/isa/decoder.h"
#include "softgpu/isa/operations.h"
#include "support/rig.h"
#include "support/values.h"

#include <stdio.h>
#include <stdlib.h>

/* A second word for the short encodings. */
#define NOP (UINT64_C(0xbf800000) << 32)
#define HIGH(word) ((uint64_t)(word) << 32)
#define VOP3_SOURCES(a, b, c) HIGH((a) | (b) << 9 | (c) << 18)

enum { NULL_CODE = 124, MINUS_ONE = 193, DPP8 = 233, SDWA = 249, DPP = 250, LITERAL = 255 };
enum { V8 = 264, V64 = 320, V128 = 384, V137 = 393 };

/* Words that read v8 through a DPP16 or a DPP8. */
#define DPP_WORD 0xff015108
#define DPP8_WORD 0x05397708

/* LLVM wants unused fields to be zero, so each format has a form for each set of operands. */
typedef struct {
    uint32_t prefix;
    unsigned shift;
    unsigned count;
    uint64_t forms[16];
    uint32_t third; /* word of every form, where instructions may be that long */
} Forms;

static const Forms scalar_formats[] = {
    {0x80000000, 23, 96, {NOP | 4 << 16 | 12 << 8 | 8, NOP | 12 << 8 | 8, NOP | LITERAL}},
    {0xb0000000, 23, 29, {NOP | 4 << 16 | 1, NOP | 1, NOP | NULL_CODE << 16 | 1}},
    {0xbe800000,
     8,
     256,
     {NOP | 4 << 16 | 8, NOP | 4 << 16, NOP | 8, NOP | LITERAL, NOP | MINUS_ONE,
      NOP | 4 << 16 | MINUS_ONE}},
    {0xbf000000, 16, 128, {NOP | 12 << 8 | 8, NOP | LITERAL}},
    {0xbf800000, 16, 128, {NOP, NOP | 0xffff}},
    {0},
};

static const Forms gfx9_formats[] = {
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
    {0xdc000000, 18, 128, {1 << 14, 2 << 14, 1 << 16, 1 << 14 | HIGH(0x7f << 16)}},
    {0xe0000000, 18, 128, {HIGH(0x80010402) | 1 << 12, 1 << 16}},
    {0xe8000000, 15, 16, {0}},
    {0xf0000000, 18, 128, {1 << 8, 3 << 8 | 1 << 12, 1 << 8 | 1 << 12}},
    {0},
};

/* In a short encoding, v137 is also the high half of v9. */
#define SHORT_FORMS(rest)                                                                          \
    {NOP | (rest) | V8,                                                                            \
     NOP | (rest) | V137,                                                                          \
     HIGH(0x3c01) | (rest) | LITERAL,                                                              \
     HIGH(DPP_WORD) | (rest) | DPP,                                                                \
     HIGH(DPP8_WORD) | (rest) | DPP8,                                                              \
     HIGH(0x3c01) | (rest) | V8,                                                                   \
     NOP}
#define LONG_FORMS(first, rest)                                                                    \
    {VOP3_SOURCES(first, V64, V128) | (rest), VOP3_SOURCES(first, V64, 0) | (rest),                \
     VOP3_SOURCES(first, 0, 0) | (rest),      VOP3_SOURCES(first, V64, 16) | (rest),               \
     VOP3_SOURCES(first, 16, 0) | (rest),     VOP3_SOURCES(first, 16, 20) | (rest)}
/* Of a dual issue: v2 from v8 and v5, and v7 from v13 and v18. */
#define DUAL_OPERANDS (HIGH(2 << 24 | 3 << 17 | 18 << 9 | 269) | 5 << 9 | V8)

static const Forms rdna_formats[] = {
    {0x00000000, 25, 62, SHORT_FORMS(2 << 17 | 4 << 9)},
    {0x00000000, 25, 62, SHORT_FORMS(130 << 17 | 132 << 9)},
    {0x7e000000, 9, 256, SHORT_FORMS(2 << 17)},
    {0x7e000000, 9, 256, {NOP | 130 << 17 | V8}},
    {0x7c000000, 17, 256, SHORT_FORMS(132 << 9)},
    {0xd4000000, 16, 1024, LONG_FORMS(V8, 2)},
    {0xd4000000, 16, 1024, LONG_FORMS(8, 2)},
    {0xd4000000, 16, 1024, LONG_FORMS(V8, 9 << 11 | 2)},
    {0xd4000000, 16, 1024, LONG_FORMS(LITERAL, 2), 0x3c01},
    {0xd4000000, 16, 1024, LONG_FORMS(DPP, 2), DPP_WORD},
    {0xd4000000, 16, 1024, LONG_FORMS(DPP8, 2), DPP8_WORD},
    {0xcc000000, 16, 128, LONG_FORMS(V8, HIGH(3 << 27) | 1 << 14 | 32)},
    {0xcc000000, 16, 128, LONG_FORMS(V8, 32)},
    {0xcc000000, 16, 128, LONG_FORMS(LITERAL, HIGH(3 << 27) | 1 << 14 | 32), 0x3c01},
    {0xcc000000, 16, 128, LONG_FORMS(DPP, HIGH(3 << 27) | 1 << 14 | 32), DPP_WORD},
    {0xc8000000,
     17,
     512,
     {DUAL_OPERANDS, DUAL_OPERANDS & ~(5 << 9), DUAL_OPERANDS & ~HIGH(18 << 9)},
     0x3c01},
    {0xd8000000,
     18,
     256,
     {HIGH(0x10080402), HIGH(0x00080402), HIGH(0x10000402), HIGH(0x10000002), HIGH(0x402),
      1 << 17}},
    {0xcd000000, 16, 128, {VOP3_SOURCES(V8, V64, V128)}},
    {0xce000000, 20, 4, {NOP}},
    {0xf8000000, 0, 1, {0}},
    {0},
};

/* With v2 for the address, v4 for the data and v16 for the result. */
#define FLAT3(base, bits) (HIGH(16 << 24 | (base) << 16 | 4 << 8 | 2) | (bits) | 24)
#define FLAT4(base, bits) (HIGH(4 << 23 | (bits) | 16) | (base))

static const Forms rdna3_formats[] = {
    {0xf4000000,
     18,
     256,
     {HIGH(20U << 25 | 0x1ffff0) | 16 << 6 | 4,
      HIGH((uint32_t)NULL_CODE << 25 | 16) | 16 << 6 | 4}},
    {0xdc000000, 18, 128, {FLAT3(NULL_CODE, 0), FLAT3(NULL_CODE, 1 << 14)}},
    {0xdc010000,
     18,
     128,
     {FLAT3(NULL_CODE, 0), FLAT3(8, 1 << 12), FLAT3(128 | 8, 0), FLAT3(128 | NULL_CODE, 0)}},
    {0xdc020000, 18, 128, {FLAT3(NULL_CODE, 1 << 12), FLAT3(8, 0), FLAT3(8, 1 << 14)}},
    {0xe0000000, 18, 256, {HIGH(0x80410402) | 24, HIGH(0x10c10402) | 1 << 14, HIGH(0x7c010400)}},
    {0xe8000000, 15, 16, {0}},
    {0xf0000000,
     18,
     256,
     {1 << 8, 3 << 8 | 1 << 7, 15 << 8 | 1 << 7 | 1 << 15, 15 << 8, 1 << 8 | 6 << 2}},
    {0},
};

static const Forms rdna4_formats[] = {
    {0xf4000000,
     13,
     64,
     {HIGH(20U << 25 | 0xfffff0) | 16 << 6 | 4, HIGH((uint32_t)NULL_CODE << 25 | 16) | 16 << 6 | 4,
      HIGH((uint32_t)NULL_CODE << 25)}},
    {0xec000000, 14, 256, {FLAT4(NULL_CODE, 0), FLAT4(NULL_CODE, 1 << 20)}, 0xfffff002},
    {0xed000000,
     14,
     256,
     {FLAT4(NULL_CODE, 0), FLAT4(8, 0), FLAT4(8, 1 << 17), FLAT4(NULL_CODE, 1 << 17)},
     0x1802},
    {0xee000000, 14, 256, {FLAT4(NULL_CODE, 0), FLAT4(8, 0), FLAT4(8, 1 << 20)}, 0xfffff002},
    {0xee000000, 14, 256, {NULL_CODE}},
    {0xc4000000,
     14,
     256,
     {HIGH(0x40800804) | NULL_CODE, HIGH(0xc0900804) | 16, HIGH(0x00800804) | 16},
     0x1802},
    {0xd0000000, 14, 256, {1 << 22, 3 << 22, 15 << 22 | 1 << 4, 15 << 22}},
    {0xe4000000, 14, 256, {1 << 22, 15 << 22, 1 << 22 | 6}},
    {0},
};

static void print_word(uint64_t bits, uint32_t third, unsigned size)
{
    /* v_accvgpr_mov_b32 or a barrier with a literal is no instruction, and llvm-mc 22 crashes. */
    const uint32_t first = (uint32_t)bits;
    if (first == 0x7e04a4ff || (first % 256 == LITERAL && first - 0xbe804eff <= 0x400))
        return;
    for (unsigned i = 0; i < size; i++)
        printf("%c%u", i ? ',' : '[',
               (unsigned)((i < 8 ? bits >> 8 * i : third >> 8 * (i - 8)) & 0xff));
    puts("]");
}

static void print_formats(const Forms *formats, unsigned size)
{
    for (const Forms *format = formats; format->count; format++) {
        for (uint64_t opcode = 0; opcode < format->count; opcode++) {
            const uint64_t bare = format->prefix | opcode << format->shift;
            for (const uint64_t *form = format->forms; *form; form++)
                print_word(bare | *form, format->third, size);
            if (format->prefix >> 30 == 3)
                print_word(bare, 0, size);
        }
    }
}

static void print_words(const Architecture *architecture)
{
    print_formats(scalar_formats, 8);
    if (architecture->major > 9) {
        print_formats(rdna_formats, 12);
        print_formats(architecture->major == 11 ? rdna3_formats : rdna4_formats, 12);
        return;
    }
    print_formats(gfx9_formats, 8);
    /* gfx950's scaled MFMAs, which are two instructions in one. */
    for (unsigned opcode = 0xad; opcode <= 0xae; opcode++)
        printf("[0,0,0xac,0xd3,0x18,0x33,0x02,0,0x20,0x0b,%#x,0xd3,0x04,0x19,0x02,0x25]\n", opcode);
}

static InstructionSet *set_of(Arena *arena, const Architecture *architecture)
{
    InstructionSet *set = ARENA_NEW(arena, InstructionSet, 1);
    instruction_set_fill(set, architecture, HOST_PORTABLE);
    return set;
}

static bool is_encoding_suffix(const char *text)
{
    return !*text || matches(text, "_@(e32|e64|sdwa|dpp|e64_dpp)");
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

static bool has_same_registers(const Op *ops, size_t count, const char *text)
{
    const Registers theirs = registers_in(text);
    Registers ours = {0};
    for (const Op *op = ops; op < ops + count; op++) {
        for (const Operand *each = op->operands; each < op->operands + op->operand_count; each++) {
            const unsigned first = each->index - (each->file == FILE_AGPR ? NAMED_VGPR_LIMIT : 0);
            for (unsigned i = first;
                 each->file != FILE_SCC && first != VGPR_TEMPORARY && i < first + each->count; i++)
                ours.has[each->file][i] =
                    each->file != FILE_SGPR || i < op->allotment.first_special;
        }
    }
    /* A hint needs no operand, and packed f32 only the halves of its pairs that it selects. */
    const bool may_use_fewer = ops->operation == &nothing ||
                               (ops->traits & PACKED && !type_is_half(ops->operation->result));
    for (unsigned file = 0; file < COUNT_OF(ours.has); file++) {
        for (unsigned i = 0; i < COUNT_OF(ours.has[0]); i++) {
            if (ours.has[file][i] != theirs.has[file][i] && (ours.has[file][i] || !may_use_fewer))
                return false;
        }
    }
    return true;
}

static bool is_high_half(const char *text, unsigned number)
{
    char name[16];
    snprintf(name, sizeof name, " v%u.h", number);
    return strstr(text, name);
}

/* Where LLVM writes halves as v1.l and v1.h. */
static bool has_same_halves(const Op *op, const char *text)
{
    if (op->kind != OP_VECTOR || !matches(text, "*.[lh]*") || op->instruction->refine)
        return true;
    bool same =
        !op->vector.words || is_high_half(text, op->destination) == (op->vector.part == PART_HIGH);
    for (const Source *source = op->sources; source < op->sources + 3; source++) {
        if (source->kind == SOURCE_VECTOR)
            same &= is_high_half(text, source->index) == (source->part == PART_HIGH);
    }
    return same;
}

static bool has_same_offset(const Op *op, const char *text)
{
    const char *offset = strstr(text, " offset:");
    return op->kind < OP_SCALAR_MEMORY || op->kind == OP_LDS || !offset ||
           strtol(offset + strlen(" offset:"), NULL, 0) == op->immediate;
}

/* Each of a dual issue's names must be that of an op. */
static bool has_name(const InstructionSet *set, const Op *ops, size_t count, const char *text)
{
    char theirs[64];
    if (sscanf(text, "%63s", theirs) != 1)
        return false;
    for (const Op *op = ops; op < ops + count; op++) {
        char ours[MNEMONIC_SIZE];
        instruction_name(set, op->encoding, op->opcode, ours);
        if (string_starts_with(theirs, ours) && is_encoding_suffix(theirs + strlen(ours)))
            return !strstr(text, "::") || has_name(set, ops, count, strstr(text, "::") + 2);
    }
    return false;
}

/* Some instructions run only with certain operands. */
static bool may_be_refused(const char *text)
{
    return (strstr(text, " gds") && !strstr(text, "_gws_")) ||
           matches(text, "?(\t)s_@(barrier_@(signal*|wait) !(-1*)|waitcnt_*cnt s*)");
}

/* What is wrong with our reading of a line such as "s_nop 0 ; encoding: [0x00,...]", or NULL. */
static const char *disagreement(const InstructionSet *set, Allotment allotment, char *line, Op *ops)
{
    char *encoding = strstr(line, "; encoding: [");
    uint32_t words[4] = {0};
    unsigned size = 0;
    for (char *at = strchr(encoding, '['); *at != ']' && size / 4 < COUNT_OF(words); size++)
        words[size / 4] |= (uint32_t)strtoul(at + 1, &at, 16) << 8 * (size % 4);
    *encoding = '\0';
    const size_t count = decode(set, (Bytes){(const uint8_t *)words, size}, 0, allotment, ops);
    if (!ops->instruction)
        return "we have no such opcode";
    if (!has_name(set, ops, count, line))
        return "we have another name";
    if (!ops->operation)
        return ops->instruction->operation && !may_be_refused(line) ? "we refuse its operands"
                                                                    : NULL;
    if (ops[count - 1].size != size)
        return "we have another length";
    if (!has_same_registers(ops, count, line) || !has_same_halves(ops, line))
        return "we use other registers";
    return has_same_offset(ops, line) ? NULL : "we have another offset";
}

static int compare(const InstructionSet *set)
{
    Allotment allotment = RIG_ALLOTMENT;
    if (set->architecture->major > 9)
        allotment = RIG_RDNA_ALLOTMENT, allotment.lanes = 32;
    static bool seen[ENCODING_LIMIT][OPCODE_LIMIT];
    int faults = 0;
    int opcodes = 0;
    char line[512];
    while (fgets(line, sizeof line, stdin)) {
        if (!strstr(line, "; encoding: ["))
            continue;
        Op ops[INSTRUCTION_OPS_LIMIT];
        const char *fault = disagreement(set, allotment, line, ops);
        if (fault)
            faults += printf("%s: %s\n", line, fault) > 0;
        for (const Op *op = ops; op->instruction; op++) {
            seen[__builtin_ctz(op->encoding)][op->opcode] = true;
            if (op->size > 0)
                break;
        }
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

/* Of one family's targets. */
static void add_table(Text *table, Text *missing, const Map *log, const char *(*target)(size_t))
{
    LIST(const InstructionSet *) sets = {0};
    text_add(table, "| Group |");
    for (size_t i = 0; target(i); i++) {
        LIST_ADD(table->arena, &sets, set_of(table->arena, architecture_find(target(i))));
        text_printf(table, " %s | confirmed |", target(i));
    }
    text_add(table, "\n|---|");
    for (size_t i = 0; i < sets.count; i++)
        text_add(table, "---|---|");
    const OpcodeTable *const *groups = architecture_find(target(0))->family->tables;
    Text repeated = text_new(table->arena);
    for (size_t group = 0; group == 0 || groups[group - 1]; group++) {
        text_printf(table, "\n| %s |", groups[group] ? groups[group]->name : "all");
        for (size_t i = 0; i < sets.count; i++) {
            const Counts counts = count_opcodes(sets.items[i], groups[group], log,
                                                groups[group] ? &repeated : missing);
            text_printf(table, " %d of %d | %d |", counts.run, counts.known, counts.confirmed);
        }
    }
    text_add(table, "\n");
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

    Text tables = text_new(&arena);
    Text missing = text_new(&arena);
    add_table(&tables, &missing, &log, rig_target);
    text_add(&tables, "\n");
    add_table(&tables, &missing, &log, rig_rdna_target);
    fputs(as_table ? tables.data : missing.data, stdout);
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
    if (count != 3 || !string_equal(command, "words") || !architecture_find(arguments[2]))
        return 2;
    print_words(architecture_find(arguments[2]));
    return 0;
}
