#include "softgpu/sanitizer/selection.h"

#include "softgpu/isa/access.h"
#include "softgpu/isa/code.h"
#include "softgpu/isa/registers.h"

enum { INSTRUCTION_LIMIT = 512 };

/* What an op does to the nesting of branches, in the forms that LLVM gives them. */
typedef enum { STAYS, NARROWS, OPENS, JOINS, OTHERWISE } Nesting;

static bool writes_exec(const Op *op)
{
    bool writes = false;
    EACH_OPERAND(operand, op)
        writes |= operand->use & USE_WRITE && operand->file == FILE_SGPR &&
                  (operand->index | 1) == (SGPR_EXEC | 1);
    return writes;
}

static Nesting nesting_of(const Op *op)
{
    static const struct {
        const Operation *operations[2];
        Nesting nesting;
    } forms[] = {
        {{&scalar_and_exec_32, &scalar_and_exec_64}, OPENS},
        {{&scalar_move_32, &scalar_move_64}, OPENS},
        {{&scalar_and_32, &scalar_and_64}, NARROWS}, /* it joins where the outer one does */
        {{&scalar_or_32, &scalar_or_64}, JOINS},
        /* These go over to the other side. */
        {{&scalar_or_exec_32, &scalar_or_exec_64}, STAYS},
        {{&scalar_and_not_exec_32, &scalar_and_not_exec_64}, STAYS},
        {{&scalar_xor_32, &scalar_xor_64}, STAYS},
    };
    if (!writes_exec(op))
        return STAYS;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (op->operation == forms[i].operations[0] || op->operation == forms[i].operations[1])
            return forms[i].nesting;
    }
    return op->traits & WRITES_EXEC ? OPENS : OTHERWISE;
}

static bool is_branch(const Operation *operation)
{
    return operation == &control_branch || operation == &control_branch_on_no_exec ||
           operation == &control_branch_on_any_exec || operation == &control_branch_on_no_vcc ||
           operation == &control_branch_on_any_vcc || operation == &control_branch_on_scc_set ||
           operation == &control_branch_on_scc_clear;
}

/* Whether all that it changes is the registers that it names. */
static bool is_pure(const Wave *wave, const Op *op)
{
    const Operation *operation = op->operation;
    if (op->kind == OP_STOP || !registers_are_allotted(op) || registers_are_indexed(wave, op) ||
        (operation->reads | operation->writes) & IMPLICIT_M0)
        return false;
    if (op->kind >= OP_SCALAR_MEMORY)
        return operation->access == ACCESS_READ && operation->size > 0 && !op->memory.to_lds;
    if (op->kind != OP_SCALAR)
        return true;
    return operation == &nothing || operation == &control_wait_for_counters ||
           is_branch(operation) ||
           (operation != &control_swap_pc && op->sources[0].kind != SOURCE_NONE &&
            (operation->result != TYPE_NONE || operation->writes));
}

/* A search of every path to where the lanes join. */
typedef struct {
    const Wave *wave;
    Allotment allotment;
    RegisterSet *written;
    struct {
        uint64_t pc;
        unsigned depth;
    } reached[INSTRUCTION_LIMIT];
    size_t count;
} Search;

static bool reach(Search *search, uint64_t pc, unsigned depth)
{
    for (size_t i = 0; i < search->count; i++) {
        if (search->reached[i].pc == pc)
            return search->reached[i].depth == depth;
    }
    if (search->count == INSTRUCTION_LIMIT)
        return false;
    search->reached[search->count].pc = pc;
    search->reached[search->count++].depth = depth;
    return true;
}

/* Of the scalar registers, only masks can carry something out of a branch by EXEC. */
static void note_written(Search *search, const Op *op)
{
    EACH_OPERAND(operand, op) {
        unsigned first = operand_register(search->wave, op, operand);
        bool is_mask = first < SGPR_EXEC && operand->count == op->allotment.lanes / 32;
        if (operand->use & USE_WRITE && (is_vector_register(first) || is_mask))
            register_set_toggle(search->written, first, operand->count, true);
    }
}

static bool visit(Search *search, uint64_t pc, unsigned depth)
{
    const Op *op = code_at(search->wave->workgroup->code, pc, search->allotment);
    for (; op; op++) {
        if (!is_pure(search->wave, op))
            return false;
        note_written(search, op);
        if (op->size > 0)
            break;
    }
    Nesting nesting = op ? nesting_of(op) : OTHERWISE;
    depth += (unsigned)(nesting == OPENS) - (nesting == JOINS);
    if (nesting == OTHERWISE || depth == 0)
        return depth == 0;
    uint64_t next = pc + op->size;
    return (op->traits & JUMPS || reach(search, next, depth)) &&
           (!is_branch(op->operation) || reach(search, next + 4 * (uint64_t)op->immediate, depth));
}

bool selection_enter(Selection *selection, const Wave *wave, const Op *op, uint64_t lanes,
                     const Origin *origin)
{
    if (selection->lanes) {
        selection->lanes |= lanes;
        return true;
    }
    *selection = (Selection){.depth = 1, .origin = *origin};
    selection->origin.computed = selection->origin.selected = true;
    Search search = {wave, op->allotment, &selection->written};
    Nesting nesting = nesting_of(op);
    bool is_selection =
        (nesting == OPENS || nesting == NARROWS) && reach(&search, op->pc + op->size, 1);
    for (size_t i = 0; is_selection && i < search.count; i++)
        is_selection = visit(&search, search.reached[i].pc, search.reached[i].depth);
    selection->lanes = is_selection ? lanes : 0;
    return is_selection;
}

void selection_follow(Selection *selection, RegisterShadow *shadow, const Wave *wave, const Op *op)
{
    Nesting nesting = nesting_of(op);
    selection->depth += (unsigned)(nesting == OPENS) - (nesting == JOINS);
    if (selection->depth > 0)
        return;
    for (unsigned number = 0; number < REGISTER_COUNT; number++) {
        if (!register_set_has(&selection->written, number))
            continue;
        if (is_vector_register(number)) {
            EACH_LANE_OF(lane, selection->lanes)
                register_shadow_set(shadow, number, lane, UINT32_MAX, &selection->origin);
            continue;
        }
        uint32_t bits = (uint32_t)(selection->lanes >> (wave->size == 64 ? number % 2 * 32 : 0));
        if (bits)
            register_shadow_set(shadow, number, 0, register_shadow_get(shadow, number, 0) | bits,
                                &selection->origin);
    }
    selection->lanes = 0;
}

uint64_t selection_by_address(const RegisterShadow *shadow, const Wave *wave, const Op *op)
{
    const MemoryFields *memory = &op->memory;
    bool is_scratch = op->kind == OP_SCRATCH ||
                      (op->kind == OP_BUFFER &&
                       buffer_at(wave, memory->base).base >> 32 == SCRATCH_ADDRESS >> 32);
    if (!is_scratch || !memory->returns || memory->to_lds || memory->address == NO_REGISTER)
        return 0;
    unsigned number = FIRST_VECTOR_REGISTER + memory->address;
    uint64_t lanes = 0;
    EACH_LANE_OF(lane, shadow->lanes[number] & wave_exec(wave)) {
        const ShadowRow *row = shadow->rows[number];
        if (row->origins[lane].selected || row->bits.lane[lane] / 2 < wave->scratch_size)
            lanes |= UINT64_C(1) << lane;
    }
    return lanes;
}
