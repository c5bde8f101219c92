#include "softgpu/sanitizer/polling.h"

#include "softgpu/isa/operations.h"
#include "softgpu/sanitizer/code_walk.h"

/* In bytes of code. */
enum { FIXED_LOOP_LIMIT = 320, UNOPTIMIZED_LOOP_LIMIT = 1600 };

static PolledLoad *load_at(Polling *polling, uint64_t pc)
{
    PolledLoad *load = &polling->loads[pc / 4 % COUNT_OF(polling->loads)];
    if (load->pc != pc)
        *load = (PolledLoad){pc};
    return load;
}

void polling_note(Polling *polling, uint64_t pc, uint64_t turn, const MemoryAccess *access)
{
    const uint32_t *offsets = access->offsets->lane;
    uint64_t address = access->base + offsets[first_lane(access->lanes)];
    PolledLoad *load = load_at(polling, pc);
    load->strides |= load->turn == turn && load->address != address;
    for (uint64_t lanes = access->lanes; lanes && !load->strides; lanes &= lanes - 1)
        load->strides = access->base + offsets[first_lane(lanes)] != address;
    load->turn = turn;
    load->address = address;
}

/* Unoptimized code keeps its variables in scratch, which it reaches in any of three ways. */
static bool may_be_in_loop(const Op *op, LoopKind kind)
{
    if (op_is_barrier(op) || op_calls(op) || op->kind == OP_MATRIX)
        return false;
    if (op->kind < OP_SCALAR_MEMORY || op->instruction->operation->access == ACCESS_READ)
        return true;
    return kind == LOOP_UNOPTIMIZED &&
           (op->kind == OP_FLAT || op->kind == OP_SCRATCH || op->kind == OP_BUFFER);
}

typedef struct {
    const Wave *wave;
    uint64_t first;
    uint64_t last;
} Loop;

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument */
#define EACH_OP(op, loop)                                                                          \
    for (const Op *op = op_at((loop).wave, (loop).first); (op) && (op)->pc <= (loop).last;         \
         (op) = op_after((loop).wave, (op)))
/* NOLINTEND(bugprone-macro-parentheses) */

static bool keeps_scalar(Loop loop, unsigned index)
{
    EACH_OP(op, loop)
        if (op_uses(op, USE_WRITE, false, index))
            return false;
    return true;
}

/* A compiler short of registers sets an address anew each time, and may load over it. */
static bool keeps_address(Loop loop, const Op *load)
{
    bool is_kept = !op_uses(load, USE_WRITE, true, load->memory.address);
    EACH_OP(op, loop) {
        if (op == load || !op_uses(op, USE_WRITE, true, load->memory.address))
            continue;
        const Source *source = &op->sources[0];
        is_kept = op->instruction->operation == &vector_move_32 &&
                  (source->kind == SOURCE_CONSTANT ||
                   (source->kind == SOURCE_SCALAR && keeps_scalar(loop, source->index)));
        if (!is_kept)
            return false;
    }
    return is_kept && keeps_scalar(loop, load->memory.base) &&
           (load->kind != OP_BUFFER || load->sources[0].kind != SOURCE_SCALAR ||
            keeps_scalar(loop, load->sources[0].index));
}

/* A loop's first test may have been copied to before it, so any load that is alike will do. */
static bool is_loop_of(Loop loop, const Op *load, LoopKind kind)
{
    bool has_load = kind == LOOP_UNOPTIMIZED && loop.first <= load->pc;
    EACH_OP(op, loop) {
        if (!may_be_in_loop(op, kind))
            return false;
        has_load |= kind == LOOP_FIXED && op->instruction == load->instruction &&
                    op->kind == load->kind && op->immediate == load->immediate &&
                    keeps_address(loop, op);
    }
    return has_load;
}

static bool leads_to_loop(const Wave *wave, const Op *load, LoopKind kind)
{
    uint64_t limit = kind == LOOP_FIXED ? FIXED_LOOP_LIMIT : UNOPTIMIZED_LOOP_LIMIT;
    Loop ahead = {wave, load->pc, load->pc + limit};
    EACH_OP(op, ahead) {
        if (!may_be_in_loop(op, kind) || op->operation == &control_end_program)
            return false;
        Loop loop = {wave, op_branch_target(op), op->pc};
        if (loop.first <= loop.last && loop.last - loop.first <= limit &&
            is_loop_of(loop, load, kind))
            return true;
    }
    return false;
}

static LoopKind loop_around(const Wave *wave, const Op *load)
{
    if (load && leads_to_loop(wave, load, LOOP_FIXED))
        return LOOP_FIXED;
    return load && load->kind == OP_FLAT && leads_to_loop(wave, load, LOOP_UNOPTIMIZED)
               ? LOOP_UNOPTIMIZED
               : LOOP_NONE;
}

bool polling_includes(Polling *polling, const Wave *wave, uint64_t pc)
{
    PolledLoad *load = load_at(polling, pc);
    if (load->loop == LOOP_UNKNOWN)
        load->loop = loop_around(wave, op_at(wave, pc));
    return load->loop == LOOP_FIXED || (load->loop == LOOP_UNOPTIMIZED && !load->strides);
}
