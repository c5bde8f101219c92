#include "softgpu/isa/code.h"

#include "softgpu/isa/decoder.h"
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

/* Its first op is kept whatever it is, since jumps look for it. */
static Op *decode_run(Code *code, uint64_t pc, uint64_t end, Allotment allotment)
{
    Op run[RUN_LIMIT + INSTRUCTION_OPS_LIMIT];
    size_t count = 0;
    do {
        count += decode(code->set, (Bytes){pointer_to(pc), end - pc}, pc, allotment, &run[count]);
        pc += run[count - 1].size;
        count -= code->is_unobserved && count > 1 && shortcuts_can_skip(&run[count - 1]);
    } while (!(run[count - 1].traits & JUMPS) && count < RUN_LIMIT && pc + 4 <= end &&
             !*slot_of(code, pc, allotment));
    run[count] = (Op){.execute = go_on, .pc = pc, .allotment = allotment};

    Op *ops = memcpy(ARENA_NEW(&code->arena, Op, count + 1), run, (count + 1) * sizeof *run);
    shortcuts_take(&code->arena, &code->shared, code->set->path, ops, count);
    if (code->is_unobserved)
        shortcuts_take_unobserved(code->set->path, ops, count);
    for (size_t i = 0; i < count; i++) {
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
