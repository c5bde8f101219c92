#include "softgpu/isa/code.h"

#include "softgpu/isa/decoder.h"
#include "softgpu/isa/operations.h"
#include "softgpu/isa/wave.h"

/* Code is decoded so far ahead at most, since much of a kernel may never run. */
enum { RUN_LIMIT = 96, FIRST_CAPACITY = 1024 };

void Code_cleanup(Code *code)
{
    Arena_cleanup(&code->arena);
    *code = (Code){code->set, code->memory, code->is_unobserved};
}

static bool is_at(const Op *op, uint64_t pc, Allotment allotment)
{
    return op->pc == pc && memcmp(&op->allotment, &allotment, sizeof allotment) == 0;
}

static Op **slot_of(const Code *code, uint64_t pc, Allotment allotment)
{
    size_t mask = code->capacity - 1;
    size_t index = pc * UINT64_C(0x9e3779b97f4a7c15) >> 32 & mask;
    while (code->table[index] && !is_at(code->table[index], pc, allotment))
        index = (index + 1) & mask;
    return &code->table[index];
}

static void make_room_for_run(Code *code)
{
    if (2 * (code->count + RUN_LIMIT) <= code->capacity)
        return;
    Op **old = code->table;
    size_t old_capacity = code->capacity;
    code->capacity = old_capacity ? 4 * old_capacity : FIRST_CAPACITY;
    code->table = ARENA_NEW(&code->arena, Op *, code->capacity);
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i])
            *slot_of(code, old[i]->pc, old[i]->allotment) = old[i];
    }
}

/* Ends a run of ops, and leads to the next. */
static Op *go_on(Wave *wave, Op *op)
{
    return code_jump(wave, op, op->pc);
}

static Row *new_rows(Code *code, uint64_t value, unsigned words)
{
    char *room = ARENA_NEW(&code->arena, char, words * sizeof(Row) + _Alignof(Row));
    Row *rows = (Row *)(room + -address_of(room) % _Alignof(Row));
    for (unsigned i = 0; i < words * WAVE_SIZE_LIMIT; i++)
        rows[i / WAVE_SIZE_LIMIT].lane[i % WAVE_SIZE_LIMIT] =
            (uint32_t)(value >> 32 * (i / WAVE_SIZE_LIMIT % 2));
    return rows;
}

/* False if the source is of a kind that has to be read anew each time. */
static bool give_rows(Code *code, Source *source)
{
    if (source->kind <= SOURCE_VECTOR || source->type <= TYPE_MASK)
        return true;
    unsigned words = type_words(source->type);
    uint32_t word = (uint32_t)source->constant;
    if (source->kind == SOURCE_CONSTANT && words == 1) {
        Row **shared = &code->constants[(word * 0x9e3779b1 >> 16) % COUNT_OF(code->constants)];
        if (!*shared || (*shared)->lane[0] != word)
            *shared = new_rows(code, word, 1);
        source->rows = *shared;
    } else if (source->kind <= SOURCE_CONSTANT) {
        source->rows = new_rows(code, source->constant, words);
    }
    return source->rows;
}

static bool is_modified(const Source *source)
{
    return source->modifiers || source->part != PART_WHOLE;
}

/* Readies an op for its operation's `plain`, unless its result is modified. */
static void hasten(Code *code, Op *op)
{
    if (op->kind != OP_VECTOR || !op->operation->lanes)
        return;
    VectorFields *vector = &op->vector;
    bool is_plain = op->execute == op->operation->execute && op->operation->plain &&
                    !(op->traits & PACKED) && vector->part == PART_WHOLE && !vector->clamp &&
                    !vector->scale && !vector->dpp.enabled;
    for (unsigned i = 0; i < 3; i++) {
        Source *source = &op->sources[i];
        is_plain &=
            give_rows(code, source) && (!is_modified(source) || source->kind == SOURCE_VECTOR);
        give_rows(code, &vector->high[i]);
    }
    if (!is_plain)
        return;
    for (unsigned i = 0; i < 3; i++) {
        if (!is_modified(&op->sources[i]))
            continue;
        if (!code->modified)
            code->modified = new_rows(code, 0, 3 * 2);
        op->sources[i].rows = &code->modified[2 * i];
        vector->stages = true;
    }
    if (!vector->stages)
        op->execute = op->operation->plain;
}

/* Whether the next op of the run is sure to follow it, and its operands are all that it reads. */
static bool is_straight(const Op *op)
{
    if (op->kind != OP_SCALAR)
        return op->kind != OP_STOP;
    const Operation *operation = op->operation;
    return (operation->result != TYPE_NONE || operation->writes & IMPLICIT_SCC) &&
           !(operation->reads & IMPLICIT_M0) && operation != &control_call &&
           operation != &control_swap_pc;
}

/* Whether a later op overwrites the op's carry before any can read it, as is usual. */
static bool drops_carry(const Op *op)
{
    const unsigned first = op->vector.mask_destination;
    uint64_t live = first == SGPR_NULL ? 0 : first_lanes(op->allotment.lanes / 32U);
    for (op++; live && is_straight(op); op++) {
        uint64_t written = 0;
        for (const Operand *used = op->operands; used < op->operands + op->operand_count; used++) {
            if (used->file != FILE_SGPR || used->index > first + 1 ||
                used->index + used->count <= first)
                continue;
            uint64_t words = first_lanes(used->count) << 1 >> (first + 1 - used->index);
            if (used->use & USE_READ && words & live)
                return false;
            written |= used->use & USE_WRITE ? words : 0;
        }
        live &= ~written;
    }
    return !live;
}

static bool is_idle(const Op *op)
{
    return op->operation == &nothing || op->operation == &control_wait_for_counters;
}

/* Its first op is kept whatever it is, since jumps look for it. */
static Op *decode_run(Code *code, uint64_t pc, uint64_t end, Allotment allotment)
{
    Op run[RUN_LIMIT + INSTRUCTION_OPS_LIMIT];
    size_t count = 0;
    do {
        count += decode(code->set, (Bytes){pointer_to(pc), end - pc}, pc, allotment, &run[count]);
        pc += run[count - 1].size;
        count -= code->is_unobserved && count > 1 && is_idle(&run[count - 1]) &&
                 registers_are_allotted(&run[count - 1]);
    } while (!(run[count - 1].traits & JUMPS) && count < RUN_LIMIT && pc + 4 <= end &&
             !*slot_of(code, pc, allotment));
    run[count] = (Op){.execute = go_on, .pc = pc, .allotment = allotment};

    Op *ops = memcpy(ARENA_NEW(&code->arena, Op, count + 1), run, (count + 1) * sizeof *run);
    for (size_t i = 0; i < count; i++) {
        hasten(code, &ops[i]);
        if (code->is_unobserved && ops[i].kind == OP_VECTOR && ops[i].operation->carries &&
            ops[i].vector.mask_destination != SGPR_EXEC && drops_carry(&ops[i]))
            ops[i].vector.gives_mask = false;
        if (i == 0 || ops[i - 1].size > 0)
            *slot_of(code, ops[i].pc, allotment) = &ops[i];
    }
    code->count += count;
    return ops;
}

Op *code_at(Code *code, uint64_t pc, Allotment allotment)
{
    make_room_for_run(code);
    Op *known = *slot_of(code, pc, allotment);
    if (known)
        return known;
    const Allocation *segment = memory_find_range(code->memory, pc, 4);
    if (!segment || segment->kind != ALLOCATION_CODE || pc % 4 != 0)
        return NULL;
    return decode_run(code, pc, segment->address + segment->size, allotment);
}

Op *code_jump_anew(Wave *wave, Op *op, uint64_t pc)
{
    op->target = code_at(wave->workgroup->code, pc, op->allotment);
    if (op->target)
        return op->target;
    return wave_fault(wave, op,
                      (Fault){SPACE_GLOBAL, ACCESS_EXECUTE, pc, 4, first_lane(wave_exec(wave)),
                              "there is no code there"});
}
