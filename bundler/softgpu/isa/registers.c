#include "softgpu/isa/registers.h"

#include "softgpu/isa/number.h"

#include <inttypes.h>
#include <stdio.h>

/* How many registers of a file there are, counted from s0, v0 or a0. */
static unsigned allotted(Allotment allotment, RegisterFile file)
{
    if (file == FILE_SGPR)
        return allotment.sgprs;
    unsigned first = file == FILE_AGPR ? LESSER(allotment.first_agpr, allotment.vgprs) : 0;
    return LESSER(allotment.vgprs - first, NAMED_VGPR_LIMIT);
}

static unsigned number_of(const Op *op, const Operand *operand)
{
    return operand->index - (operand->file == FILE_AGPR ? op->allotment.first_agpr : 0U);
}

static bool is_allotted(const Op *op, const Operand *operand)
{
    unsigned first = number_of(op, operand);
    unsigned end = first + operand->count;
    if (operand->file == FILE_SCC ||
        (first == VGPR_TEMPORARY && op->allotment.first_agpr == 0 && !op->vector.relative))
        return true;
    if (operand->file != FILE_SGPR)
        return end <= allotted(op->allotment, operand->file);
    return first >= op->allotment.first_special ||
           LESSER(end, op->allotment.first_special) <= op->allotment.sgprs;
}

Op *registers_fault(Wave *wave, const Op *op, RegisterFile file, uint64_t first, unsigned count)
{
    char letter = "sva"[file];
    unsigned limit = allotted(op->allotment, file);
    uint64_t beyond = GREATER(first, limit);
    uint64_t last = first + count - 1;

    char used[64];
    int length = snprintf(used, sizeof used, "%c%" PRIu64, letter, beyond);
    if (last > beyond)
        length +=
            snprintf(used + length, sizeof used - (size_t)length, " to %c%" PRIu64, letter, last);
    if (count > 1)
        snprintf(used + length, sizeof used - (size_t)length, " of %c[%" PRIu64 ":%" PRIu64 "]",
                 letter, first, last);
    char had[24] = "no AGPR";
    if (limit > 0)
        snprintf(had, sizeof had, "only %c0 to %c%u", letter, letter, limit - 1);

    char detail[sizeof wave->workgroup->stop->detail];
    snprintf(detail, sizeof detail, "it uses %s, and the kernel's descriptor allots %s", used, had);
    return wave_stop(wave, op, STOP_REGISTER, detail);
}

static const Operand *first_unallotted(const Op *op)
{
    for (unsigned i = 0; i < op->operand_count; i++) {
        if (!is_allotted(op, &op->operands[i]))
            return &op->operands[i];
    }
    return NULL;
}

Op *registers_stop_unallotted(Wave *wave, Op *op)
{
    const Operand *operand = first_unallotted(op);
    return registers_fault(wave, op, operand->file, number_of(op, operand), operand->count);
}

bool registers_are_allotted(const Op *op)
{
    return !first_unallotted(op);
}

static void check(Op *op)
{
    if (!registers_are_allotted(op))
        op->execute = registers_stop_unallotted;
}

/* Lists an operand, of which `count` may be 0, and leaves its index in the wave at `place`. */
static void bind(Op *op, uint16_t *place, Operand operand)
{
    if (*place == NO_REGISTER || (operand.file == FILE_SGPR && *place == SGPR_NULL))
        return;
    if (*place >= UNBOUND_AGPR) {
        *place = (uint16_t)(*place - UNBOUND_AGPR + op->allotment.first_agpr);
        operand.file = FILE_AGPR;
    }
    operand.index = *place;
    if (operand.count > 0)
        op->operands[op->operand_count++] = operand;
}

static Operand run_of(RegisterFile file, unsigned count, unsigned use, unsigned slot)
{
    return (Operand){
        .file = file, .count = (uint8_t)count, .use = (uint8_t)use, .slot = (uint8_t)slot};
}

static void bind_source(Op *op, Source *source, unsigned count)
{
    source->scalar = source->kind == SOURCE_SCALAR ? (uint8_t)source->index : SGPR_ZERO;
    source->constant = source->kind == SOURCE_CONSTANT ? source->constant : 0;
    if (source->kind == SOURCE_VECTOR || source->kind == SOURCE_SCALAR)
        bind(op, &source->index,
             run_of(source->kind == SOURCE_VECTOR ? FILE_VGPR : FILE_SGPR, count,
                    op->traits & SWAPS ? USE_READ | USE_WRITE : USE_READ, source->slot));
}

static void bind_destination(Op *op, RegisterFile file, unsigned count, bool is_read)
{
    bind(op, &op->destination,
         run_of(file, count, is_read ? USE_READ | USE_WRITE : USE_WRITE, SLOT_DESTINATION));
}

static unsigned words_of(const Op *op, Type type)
{
    if (type == TYPE_MASK)
        return op->allotment.lanes / 32U;
    return type == TYPE_NONE ? 0 : type_words(type);
}

static void bind_scalar(Op *op)
{
    Type result = op->operation->result;
    bind_destination(op, FILE_SGPR, result == TYPE_MASK ? 0 : words_of(op, result), false);
    for (uint8_t i = 0; i < 3; i++) {
        op->sources[i].slot = i;
        bind_source(op, &op->sources[i], words_of(op, op->sources[i].type));
    }
}

static void bind_vector(Op *op)
{
    VectorFields *vector = &op->vector;
    bind_destination(op, op->traits & SCALAR_RESULT ? FILE_SGPR : FILE_VGPR, vector->words,
                     op->traits & SWAPS ||
                         (vector->part != PART_WHOLE && vector->rest == REST_KEPT));
    if (vector->gives_mask)
        bind(op, &vector->mask_destination,
             run_of(FILE_SGPR, words_of(op, TYPE_MASK), USE_WRITE, SLOT_DESTINATION));
    for (unsigned i = 0; i < 3; i++) {
        Source *low = &op->sources[i];
        Source *high = &vector->high[i];
        bool is_same =
            high->kind == low->kind && high->index == low->index && high->slot == low->slot;
        unsigned run = op->operation->runs[i];
        bind_source(op, low, run ? run : words_of(op, low->type));
        bind_source(op, high, is_same ? 0 : type_words(high->type));
    }
}

static void bind_matrix(Op *op)
{
    const MatrixFields *matrix = &op->matrix;
    bind_destination(op, FILE_VGPR, matrix->words[SLOT_DESTINATION],
                     matrix->shape.sparse || op->traits & KEEPS_HALF);
    for (unsigned i = 0; i < 3; i++) {
        Source *source = &op->sources[i];
        bind_source(op, source,
                    source->kind == SOURCE_VECTOR ? matrix->words[i] : type_words(source->type));
    }
    for (unsigned i = 0; i < 2; i++)
        bind_source(op, &op->scales[i], 1);
}

static unsigned base_words(const Op *op)
{
    if (op->kind == OP_BUFFER || op->traits & BUFFERED)
        return 4;
    return op->kind == OP_SCRATCH ? 1 : 2;
}

static void bind_memory(Op *op)
{
    MemoryFields *memory = &op->memory;
    RegisterFile file = op->kind == OP_SCALAR_MEMORY ? FILE_SGPR : FILE_VGPR;
    unsigned words = (op->operation->size + 3U) / 4;
    unsigned times = op->traits & TWICE ? 2 : 1;
    bind_destination(op, file, memory->returns && !memory->to_lds ? words * times : 0,
                     op->traits & (LOW_HALF | HIGH_HALF));
    for (unsigned i = 0; i < 2; i++)
        bind(op, &memory->data[i],
             run_of(file, i < op->operation->data_count * times ? words : 0, USE_READ, 1 + i));
    if (words == 0 || op->traits & NO_ADDRESS)
        return;

    bool is_whole = op->kind == OP_FLAT || (op->kind == OP_GLOBAL && memory->base == NO_REGISTER);
    bind(op, &memory->index, run_of(FILE_VGPR, 1, USE_READ, 0));
    bind(op, &memory->address, run_of(FILE_VGPR, is_whole ? 2 : 1, USE_READ, 0));
    bind(op, &memory->base, run_of(FILE_SGPR, base_words(op), USE_READ, 0));
    bind_source(op, &op->sources[0], 1);
}

static unsigned implicit_reads(const Op *op)
{
    unsigned reads = op->operation->reads | (op->traits & READS_VCC ? IMPLICIT_VCC : 0);
    if (op->kind == OP_VECTOR || op->kind > OP_SCALAR_MEMORY)
        reads |= IMPLICIT_EXEC;
    if ((op->kind > OP_SCALAR_MEMORY && op->memory.to_lds) ||
        (op->kind == OP_VECTOR && op->vector.relative))
        reads |= IMPLICIT_M0;
    for (unsigned i = 0; i < 3; i++) {
        SourceKind kind = op->sources[i].kind;
        reads |= (kind == SOURCE_SCC ? IMPLICIT_SCC : 0) |
                 (kind == SOURCE_VCCZ ? IMPLICIT_VCC : 0) |
                 (kind == SOURCE_EXECZ ? IMPLICIT_EXEC : 0);
    }
    return reads;
}

static void list_implicit(Op *op)
{
    unsigned reads = implicit_reads(op);
    unsigned writes = op->operation->writes | (op->traits & WRITES_EXEC ? IMPLICIT_EXEC : 0);
    if (op->kind == OP_SCALAR && op->operation->result == TYPE_MASK)
        writes |= IMPLICIT_SCC;
    uint8_t mask = (uint8_t)words_of(op, TYPE_MASK);
    /* In the order of their bits. */
    const Operand all[] = {{0, 1, FILE_SCC}, {SGPR_VCC, mask}, {SGPR_EXEC, mask}, {SGPR_M0, 1}};
    for (unsigned i = 0; i < COUNT_OF(all); i++) {
        Operand operand = all[i];
        operand.use = (reads >> i & 1 ? USE_READ : 0) | (writes >> i & 1 ? USE_WRITE : 0);
        if (operand.use)
            op->operands[op->operand_count++] = operand;
    }
}

void registers_bind(Op *op)
{
    if (op->kind == OP_SCALAR)
        bind_scalar(op);
    else if (op->kind == OP_VECTOR)
        bind_vector(op);
    else if (op->kind == OP_MATRIX)
        bind_matrix(op);
    else
        bind_memory(op);
    list_implicit(op);
    check(op);
}

/* What M0 adds to the register in a slot. While indexing is on, it has a bit for each slot. */
static unsigned displacement(const Op *op, unsigned slot, uint32_t m0)
{
    unsigned relative = op->kind == OP_VECTOR ? op->vector.relative : 0;
    if (!relative)
        return m0 >> (12 + slot) & 1 ? m0 & 0xff : 0;
    bool is_destination = slot == SLOT_DESTINATION;
    if (!(relative & (is_destination ? RELATIVE_DESTINATION : RELATIVE_SOURCE)))
        return 0;
    if (relative & RELATIVE_APART)
        return (is_destination ? m0 >> 16 : m0) & 0x3ff;
    return LESSER(m0, INT16_MAX);
}

static void index_sources(const Op *op, Source *sources, unsigned count, uint32_t m0)
{
    for (unsigned i = 0; i < count; i++) {
        if (sources[i].kind == SOURCE_VECTOR)
            sources[i].index = (uint16_t)(sources[i].index + displacement(op, sources[i].slot, m0));
    }
}

void registers_index(Op *op, uint32_t m0)
{
    index_sources(op, op->sources, 3, m0);
    if (op->kind == OP_VECTOR)
        index_sources(op, op->vector.high, 3, m0);
    else
        index_sources(op, op->scales, 2, m0);
    for (Operand *operand = op->operands; operand < op->operands + op->operand_count; operand++) {
        if (!operand_is_vector(operand))
            continue;
        operand->index = (uint16_t)(operand->index + displacement(op, operand->slot, m0));
        if (operand->slot == SLOT_DESTINATION)
            op->destination = operand->index;
    }
    if (op->kind == OP_VECTOR)
        op->vector.stages = op->vector.is_pair = false;
    op->execute = op->operation->execute;
    op->signature = UINT64_MAX;
    check(op);
}
