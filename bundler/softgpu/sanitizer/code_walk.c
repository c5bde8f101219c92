#include "softgpu/sanitizer/code_walk.h"

#include "softgpu/isa/code.h"
#include "softgpu/isa/grid.h"
#include "softgpu/sanitizer/operand.h"

enum { PATH_LIMIT = 256, STEP_LIMIT = 1 << 15, SELECT_REACH = 160 /* bytes of code */ };

const Op *op_at(const Wave *wave, uint64_t pc)
{
    const Op *op = code_at(wave->workgroup->code, pc, wave->workgroup->grid->allotment);
    return op && op->kind != OP_STOP ? op : NULL;
}

const Op *op_after(const Wave *wave, const Op *op)
{
    return op->size == 0 ? op + 1 : op_at(wave, op->pc + op->size);
}

uint64_t op_branch_target(const Op *op)
{
    static const Operation *const branches[] = {
        &control_branch,
        &control_branch_on_scc_clear,
        &control_branch_on_scc_set,
        &control_branch_on_no_vcc,
        &control_branch_on_any_vcc,
        &control_branch_on_no_exec,
        &control_branch_on_any_exec,
    };
    for (size_t i = 0; i < COUNT_OF(branches); i++)
        if (op->operation == branches[i])
            return op->pc + op->size + 4 * (uint64_t)op->immediate;
    return 0;
}

bool op_calls(const Op *op)
{
    return op->operation == &control_swap_pc || op->operation == &control_call;
}

bool op_is_barrier(const Op *op)
{
    return op->operation == &control_wait_at_barrier || op->operation == &control_signal_barrier ||
           op->operation == &control_signal_barrier_first;
}

bool op_uses(const Op *op, unsigned use, bool is_vector, unsigned index)
{
    EACH_OPERAND(operand, op) {
        if (operand->use & use && operand->file != FILE_SCC &&
            (operand->file != FILE_SGPR) == is_vector && index - operand->index < operand->count)
            return true;
    }
    return false;
}

typedef struct {
    uint64_t pc;
    bool is_masked; /* a write may leave some of the load's lanes as they are */
} Path;

typedef struct {
    const Wave *wave;
    unsigned index; /* of the register */
    uint32_t steps;
    size_t count;
    Path paths[PATH_LIMIT];
} Search;

static bool add_path(Search *search, Path path)
{
    for (size_t i = 0; i < search->count; i++)
        if (search->paths[i].pc == path.pc && search->paths[i].is_masked >= path.is_masked)
            return true;
    if (search->count == PATH_LIMIT)
        return false;
    search->paths[search->count++] = path;
    return true;
}

static bool activates_all_lanes(const Op *op)
{
    return (op->operation == &scalar_move_64 || op->operation == &scalar_move_32) &&
           op->sources[0].kind == SOURCE_CONSTANT && (int32_t)op->sources[0].constant == -1;
}

static bool may_read(Search *search, Path path)
{
    for (const Op *op = op_at(search->wave, path.pc); op && search->steps++ < STEP_LIMIT;
         op = op_after(search->wave, op)) {
        /* A load into half of it only passes the other half on. */
        bool keeps_half = op->kind > OP_SCALAR_MEMORY && op->traits & (LOW_HALF | HIGH_HALF) &&
                          op->memory.returns && op->memory.address != search->index;
        if (!keeps_half && op_uses(op, USE_READ, true, search->index))
            return true;
        if (op->operation == &control_end_program ||
            (!keeps_half && !path.is_masked && op_uses(op, USE_WRITE, true, search->index)))
            return false;
        if (op_uses(op, USE_WRITE, false, SGPR_EXEC))
            path.is_masked = !activates_all_lanes(op);

        uint64_t target = op_branch_target(op);
        if ((target && !add_path(search, (Path){target, path.is_masked})) || op_calls(op))
            return true;
        if (op->traits & JUMPS)
            return !target;
    }
    return true;
}

static bool is_dead_from(const Wave *wave, uint64_t pc, unsigned index)
{
    Search search = {wave, index, .count = 1, {{pc}}};
    for (size_t i = 0; i < search.count; i++)
        if (may_read(&search, search.paths[i]))
            return false;
    return true;
}

static unsigned words_loaded(const Op *load)
{
    return (load->operation->size + 3U) / 4 * (load->traits & TWICE ? 2 : 1);
}

bool load_is_dead(const Wave *wave, const Op *load)
{
    if (load->kind == OP_SCALAR_MEMORY || load->memory.to_lds)
        return false;
    for (unsigned word = 0; word < words_loaded(load); word++)
        if (!is_dead_from(wave, load->pc + load->size, load->destination + word))
            return false;
    return true;
}

/* The vector registers that hold a load's value, or something computed from it. */
typedef struct {
    bool has[VGPR_COUNT + SPARE_REGISTERS];
} Slice;

static bool slice_is_read(const Slice *slice, const Op *op)
{
    EACH_OPERAND(operand, op)
        if (operand->use & USE_READ && operand_is_vector(operand) &&
            memchr(&slice->has[operand->index], true, operand->count))
            return true;
    return false;
}

static bool slice_has(const Slice *slice, const Source *source)
{
    return source->kind == SOURCE_VECTOR && slice->has[source->index];
}

static bool goes_straight_on(const Op *op)
{
    if (op->kind == OP_SCALAR)
        return !op_uses(op, USE_WRITE, false, SGPR_EXEC) && !(op->traits & JUMPS) &&
               !op_branch_target(op) && !op_calls(op) && !op_is_barrier(op) &&
               op->operation != &control_start_indexing;
    if (op->kind == OP_VECTOR)
        return !(op->traits & WRITES_EXEC);
    return op->kind != OP_MATRIX && op->instruction->operation->access == ACCESS_READ;
}

static bool computes_in_lanes(const Op *op)
{
    return op->kind == OP_VECTOR && op->operation->lanes && !op->vector.dpp.enabled &&
           !op->vector.gives_mask && !(op->traits & SCALAR_RESULT);
}

Selection load_selection(const Wave *wave, const Op *load)
{
    Slice slice = {0};
    memset(&slice.has[load->destination], true, words_loaded(load));
    Selection selection = {0};
    const Op *op = op_after(wave, load);
    for (; op && goes_straight_on(op) && (op->pc < load->pc + SELECT_REACH || op->size == 0);
         op = op_after(wave, op)) {
        bool is_read = slice_is_read(&slice, op);
        if (is_read && !computes_in_lanes(op))
            return (Selection){0};
        bool in_second = slice_has(&slice, &op->sources[1]);
        bool selects = op->instruction->operation == &vector_choose &&
                       slice_has(&slice, &op->sources[0]) != in_second;
        if (selects && !selection.select)
            selection = (Selection){op, in_second};
        /* The other words of a wide value. */
        selects = selects && selection.source == in_second &&
                  op->sources[2].index == selection.select->sources[2].index;
        EACH_OPERAND(operand, op)
            if (operand->use & USE_WRITE && operand_is_vector(operand))
                memset(&slice.has[operand->index], is_read && !selects, operand->count);
    }
    for (unsigned i = 0; selection.select && i < COUNT_OF(slice.has); i++)
        if (slice.has[i] && !(op && is_dead_from(wave, op->pc, i)))
            return (Selection){0};
    return selection;
}
