/* Branches, calls, barriers and messages. */
#include "softgpu/isa/code.h"
#include "softgpu/isa/grid.h"
#include "softgpu/isa/operations.h"

enum { MESSAGE_INTERRUPT = 1, TRAP_DEBUGGER = 3 };

static Op *do_nothing(Wave *wave, Op *op)
{
    (void)wave;
    return op + 1;
}

static uint64_t next_pc(const Op *op)
{
    return op->pc + op->size;
}

static Op *branch(Wave *wave, Op *op)
{
    return code_jump(wave, op, next_pc(op) + 4 * (uint64_t)op->immediate);
}

static Op *branch_on_scc_clear(Wave *wave, Op *op)
{
    return wave->scc ? op + 1 : branch(wave, op);
}

static Op *branch_on_scc_set(Wave *wave, Op *op)
{
    return wave->scc ? branch(wave, op) : op + 1;
}

static Op *branch_on_no_vcc(Wave *wave, Op *op)
{
    return wave_mask(wave, SGPR_VCC) ? op + 1 : branch(wave, op);
}

static Op *branch_on_any_vcc(Wave *wave, Op *op)
{
    return wave_mask(wave, SGPR_VCC) ? branch(wave, op) : op + 1;
}

static Op *branch_on_no_exec(Wave *wave, Op *op)
{
    return wave_exec(wave) ? op + 1 : branch(wave, op);
}

static Op *branch_on_any_exec(Wave *wave, Op *op)
{
    return wave_exec(wave) ? branch(wave, op) : op + 1;
}

static Op *get_pc(Wave *wave, Op *op)
{
    wave_set_pair(wave, op->destination, next_pc(op));
    return op + 1;
}

static Op *set_pc(Wave *wave, Op *op)
{
    return code_jump(wave, op, wave_read(wave, &op->sources[0], 2));
}

static Op *swap_pc(Wave *wave, Op *op)
{
    Op *target = set_pc(wave, op);
    get_pc(wave, op);
    return target;
}

static Op *call(Wave *wave, Op *op)
{
    get_pc(wave, op);
    return branch(wave, op);
}

static Op *end_program(Wave *wave, Op *op)
{
    return wave_pause(wave, op, WAVE_ENDED);
}

/* Each access is complete before the next instruction starts, so nothing is outstanding here. */
static Op *wait_for_counters(Wave *wave, Op *op)
{
    OBSERVE(wave->observer, wait, wave, &op->wait);
    return op + 1;
}

static Op *signal_barrier(Wave *wave, Op *op)
{
    wave->barrier = BARRIER_SIGNALLED;
    wave->workgroup->is_signalled = true;
    return op + 1;
}

static Op *signal_barrier_first(Wave *wave, Op *op)
{
    wave->scc = !wave->workgroup->is_signalled;
    return signal_barrier(wave, op);
}

/* To wait is also to signal. */
static Op *wait_at_barrier(Wave *wave, Op *op)
{
    if (wave->barrier != BARRIER_COMPLETE)
        return wave_pause(wave, op, WAVE_AT_BARRIER);
    wave->barrier = BARRIER_UNSIGNALLED;
    return op + 1;
}

/* The operand is how many other waves take part. A wave that must wait does this op again. */
static Op *wait_at_grid_barrier(Wave *wave, Op *op)
{
    uint32_t number = (wave->scalar[SGPR_M0] >> 16) + (uint32_t)op->immediate;
    _Atomic uint64_t *arrivals = &wave->workgroup->grid->arrivals[number % GRID_BARRIER_COUNT];
    if (!wave->awaited) {
        uint64_t waves = wave->vector[op->memory.data[0]].lane[first_lane(wave_exec(wave))] + 1ULL;
        wave->awaited = (atomic_fetch_add(arrivals, 1) / waves + 1) * waves;
    }
    if (atomic_load(arrivals) < wave->awaited) {
        wave->state = WAVE_WAITING;
        wave->next = op;
        return NULL;
    }
    wave->awaited = 0;
    return op + 1;
}

/* A loop may sleep without waiting for anything, and one that polls soon shows it. */
static Op *let_others_run(Wave *wave, Op *op)
{
    enum { SIGN_OF_WAITING = 16 };
    return wave_spins_too_long(wave, SIGN_OF_WAITING) ? wave_pause(wave, op, WAVE_WAITING) : op + 1;
}

static Op *raise_trap(Wave *wave, Op *op)
{
    uint32_t number = (uint32_t)op->immediate & 0xff;
    if (number == TRAP_DEBUGGER)
        return op + 1;
    wave_stop(wave, op, STOP_TRAP, NULL);
    wave->workgroup->stop->trap = number;
    return NULL;
}

static Op *send_message(Wave *wave, Op *op)
{
    if ((op->immediate & 15) != MESSAGE_INTERRUPT)
        return wave_stop(wave, op, STOP_UNSUPPORTED, "the only message is MSG_INTERRUPT");
    const Dispatch *dispatch = wave->workgroup->grid->dispatch;
    if (!dispatch->interrupt)
        return op + 1;
    bool go_on = dispatch->interrupt(dispatch->context);
    wave->spin = 0; /* its polls were answered, so later workgroups need not overtake it */
    return go_on ? op + 1 : wave_stop(wave, op, STOP_HOST, NULL);
}

static Op *set_mode_field(Wave *wave, Op *op, unsigned shift)
{
    wave_set_mode(wave, (wave->mode & ~(15U << shift)) | ((uint32_t)op->immediate & 15) << shift);
    return op + 1;
}

static Op *set_rounding(Wave *wave, Op *op)
{
    return set_mode_field(wave, op, MODE_ROUND_SINGLE);
}

static Op *set_denormals(Wave *wave, Op *op)
{
    return set_mode_field(wave, op, MODE_DENORMAL_SINGLE);
}

/* While vector registers are indexed, M0 holds the index, and which operands it applies to. */

static Op *set_index(Wave *wave, Op *op)
{
    uint32_t index = wave_read(wave, &op->sources[0], 1) & 0xff;
    wave->scalar[SGPR_M0] = (wave->scalar[SGPR_M0] & ~0xffU) | index;
    return op + 1;
}

static Op *set_indexed_operands(Wave *wave, Op *op)
{
    uint32_t operands = (uint32_t)op->immediate & 15;
    wave->scalar[SGPR_M0] = (wave->scalar[SGPR_M0] & ~0xf000U) | operands << 12;
    return op + 1;
}

static Op *start_indexing(Wave *wave, Op *op)
{
    wave_set_mode(wave, wave->mode | MODE_INDEXED);
    set_index(wave, op);
    set_indexed_operands(wave, op);
    return wave_pause(wave, op, WAVE_READY);
}

static Op *stop_indexing(Wave *wave, Op *op)
{
    wave_set_mode(wave, wave->mode & ~(uint32_t)MODE_INDEXED);
    return op + 1;
}

/* The first source's bit that the second names says whether to. */
static Op *skip_vectors(Wave *wave, Op *op)
{
    uint64_t bits =
        wave_read(wave, &op->sources[0], 1) >> (wave_read(wave, &op->sources[1], 1) & 31);
    wave_set_mode(wave, (wave->mode & ~(uint32_t)MODE_SKIPS_VECTORS) |
                            (bits & 1 ? MODE_SKIPS_VECTORS : 0));
    return wave_pause(wave, op, WAVE_READY);
}

const Operation nothing = {do_nothing};
const Operation control_grid_barrier = {wait_at_grid_barrier, .size = 4, .access = ACCESS_WRITE,
                                        .data_count = 1, .reads = IMPLICIT_M0};
/* Each barrier repeats the count. */
const Operation control_grid_barrier_setup = {do_nothing, .size = 4, .access = ACCESS_WRITE,
                                              .data_count = 1, .reads = IMPLICIT_M0};

const Operation control_branch = {branch};
const Operation control_branch_on_scc_clear = {branch_on_scc_clear, .reads = IMPLICIT_SCC};
const Operation control_branch_on_scc_set = {branch_on_scc_set, .reads = IMPLICIT_SCC};
const Operation control_branch_on_no_vcc = {branch_on_no_vcc, .reads = IMPLICIT_VCC};
const Operation control_branch_on_any_vcc = {branch_on_any_vcc, .reads = IMPLICIT_VCC};
const Operation control_branch_on_no_exec = {branch_on_no_exec, .reads = IMPLICIT_EXEC};
const Operation control_branch_on_any_exec = {branch_on_any_exec, .reads = IMPLICIT_EXEC};
const Operation control_get_pc = {get_pc, TYPE_U64};
const Operation control_set_pc = {set_pc, .sources = {TYPE_U64}};
const Operation control_swap_pc = {swap_pc, TYPE_U64, {TYPE_U64}};
const Operation control_call = {call, TYPE_U64};
const Operation control_end_program = {end_program};
const Operation control_wait_for_counters = {wait_for_counters};
const Operation control_wait_at_barrier = {wait_at_barrier};
const Operation control_signal_barrier = {signal_barrier};
const Operation control_signal_barrier_first = {signal_barrier_first, .writes = IMPLICIT_SCC};
const Operation control_set_rounding = {set_rounding};
const Operation control_set_denormals = {set_denormals};
const Operation control_let_others_run = {let_others_run};
const Operation control_let_others_run_for = {let_others_run, .sources = {TYPE_U32}};
const Operation control_send_message = {send_message};
const Operation control_raise_trap = {raise_trap};
const Operation control_start_indexing = {start_indexing, .sources = {TYPE_U32},
                                          .reads = IMPLICIT_M0, .writes = IMPLICIT_M0};
const Operation control_set_index = {set_index, .sources = {TYPE_U32}, .reads = IMPLICIT_M0,
                                     .writes = IMPLICIT_M0};
const Operation control_set_indexed_operands = {set_indexed_operands, .reads = IMPLICIT_M0,
                                                .writes = IMPLICIT_M0};
const Operation control_stop_indexing = {stop_indexing};
const Operation control_skip_vectors = {skip_vectors, .sources = {TYPE_U32, TYPE_U32}};
