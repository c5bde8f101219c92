#include "softgpu/sanitizer/code_walk.h"

#include "softgpu/isa/code.h"
#include "softgpu/isa/grid.h"
#include "softgpu/sanitizer/operand.h"

enum { PATH_LIMIT = 256, STEP_LIMIT = 1 << 15 };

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
        if ((target && !add_path(search, (Path){target, path.is_masked})) ||
            op->operation == &control_swap_pc || op->operation == &control_call)
            return true;
        if (op->traits & JUMPS)
            return !target;
    }
    return true;
}

bool load_is_dead(const Wave *wave, const Op *load)
{
    if (load->kind == OP_SCALAR_MEMORY || load->memory.to_lds || load->traits & TWICE)
        return false;
    for (unsigned word = 0; 4 * word < load->operation->size; word++) {
        Search search = {wave, load->destination + word, .count = 1, {{load->pc + load->size}}};
        for (size_t i = 0; i < search.count; i++)
            if (may_read(&search, search.paths[i]))
                return false;
    }
    return true;
}
