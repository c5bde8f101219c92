/* Branches, calls, barriers, messages and the hardware registers. */
#include "softgpu/isa/access.h"
#include "softgpu/isa/code.h"

enum { MESSAGE_INTERRUPT = 1, TRAP_DEBUGGER = 3 };

enum {
    REGISTER_MODE = 1,
    REGISTER_STATUS = 2,
    REGISTER_TRAP_STATUS = 3,
    REGISTER_HARDWARE_ID = 4,
    REGISTER_APERTURES = 15,
    REGISTER_CHIPLET_ID = 20,
};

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
    return wave_pair(wave, SGPR_VCC) ? op + 1 : branch(wave, op);
}

static Op *branch_on_any_vcc(Wave *wave, Op *op)
{
    return wave_pair(wave, SGPR_VCC) ? branch(wave, op) : op + 1;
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

static Op *wait_at_barrier(Wave *wave, Op *op)
{
    return wave_pause(wave, op, WAVE_AT_BARRIER);
}

/* The operand is how many other waves take part. A wave that must wait does this op again. */
static Op *wait_at_grid_barrier(Wave *wave, Op *op)
{
    uint32_t number = (wave->scalar[SGPR_M0] >> 16) + (uint32_t)op->immediate;
    _Atomic uint64_t *arrivals = &wave->workgroup->launch->arrivals[number % GRID_BARRIER_COUNT];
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

static Op *let_others_run(Wave *wave, Op *op)
{
    return wave_pause(wave, op, WAVE_WAITING);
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
    const Dispatch *dispatch = wave->workgroup->launch->dispatch;
    if (!dispatch->interrupt)
        return op + 1;
    bool go_on = dispatch->interrupt(dispatch->context);
    wave->impatience = 0; /* its polls were answered, so later workgroups need not overtake it */
    return go_on ? op + 1 : wave_stop(wave, op, STOP_HOST, NULL);
}

/* Some bits of a hardware register. */
typedef struct {
    unsigned id;
    unsigned shift;
    uint32_t mask; /* in place */
} RegisterField;

static RegisterField register_field(const Op *op)
{
    unsigned code = (unsigned)op->immediate;
    unsigned shift = code >> 6 & 31;
    return (RegisterField){code & 63, shift, UINT32_MAX >> (31 - (code >> 11 & 31)) << shift};
}

static Op *get_register(Wave *wave, Op *op)
{
    RegisterField field = register_field(op);
    uint32_t value = 0;
    switch (field.id) {
    case REGISTER_MODE:
        value = wave->mode;
        break;
    case REGISTER_STATUS:
        value = (uint32_t)(wave->scc | !wave_exec(wave) << 9 | !wave_pair(wave, SGPR_VCC) << 10);
        break;
    case REGISTER_HARDWARE_ID: /* its slot and SIMD, all on the first compute unit */
        value = wave->index / 4 | wave->index % 4 << 4;
        break;
    case REGISTER_APERTURES:
        value = SHARED_APERTURE | PRIVATE_APERTURE >> 16;
        break;
    case REGISTER_CHIPLET_ID:
        break;
    default:
        return wave_stop(wave, op, STOP_UNSUPPORTED, "that hardware register is not modelled");
    }
    wave->scalar[op->destination] = (value & field.mask) >> field.shift;
    return op + 1;
}

static Op *set_register(Wave *wave, Op *op)
{
    enum { MODE_SKIPS_VECTORS = 1 << 28 };
    RegisterField field = register_field(op);
    uint32_t value = (uint32_t)wave_read(wave, &op->sources[0], 1) << field.shift & field.mask;
    if (field.id == REGISTER_TRAP_STATUS)
        return op + 1;
    if (field.id != REGISTER_MODE || value & MODE_SKIPS_VECTORS)
        return wave_stop(wave, op, STOP_UNSUPPORTED, "that hardware register is not modelled");
    wave_set_mode(wave, (wave->mode & ~field.mask) | value);
    return wave_pause(wave, op, WAVE_READY);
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

const Operation nothing = {do_nothing};
static const Operation grid_barrier = {wait_at_grid_barrier, .size = 4, .access = ACCESS_WRITE,
                                       .data_count = 1};
/* Each barrier repeats the count. */
static const Operation grid_barrier_setup = {do_nothing, .size = 4, .access = ACCESS_WRITE,
                                             .data_count = 1};

static const Instruction rows[] = {
    {"s_branch", SOPP, 2, &(const Operation){branch}, JUMPS},
    {"s_cbranch_scc0", SOPP, 4, &(const Operation){branch_on_scc_clear}},
    {"s_cbranch_scc1", SOPP, 5, &(const Operation){branch_on_scc_set}},
    {"s_cbranch_vccz", SOPP, 6, &(const Operation){branch_on_no_vcc}},
    {"s_cbranch_vccnz", SOPP, 7, &(const Operation){branch_on_any_vcc}},
    {"s_cbranch_execz", SOPP, 8, &(const Operation){branch_on_no_exec}},
    {"s_cbranch_execnz", SOPP, 9, &(const Operation){branch_on_any_exec}},
    {"s_getpc_b64", SOP1, 28, &(const Operation){get_pc, TYPE_U64}},
    {"s_setpc_b64", SOP1, 29, &(const Operation){set_pc, .sources = {TYPE_U64}}, JUMPS},
    {"s_swappc_b64", SOP1, 30, &(const Operation){swap_pc, TYPE_U64, {TYPE_U64}}},
    {"s_call_b64", SOPK, 21, &(const Operation){call, TYPE_U64}, SIGNED},
    {"s_endpgm", SOPP, 1, &(const Operation){end_program}, JUMPS},
    {"s_barrier", SOPP, 10, &(const Operation){wait_at_barrier}},
    {"ds_gws_barrier", DS, 157, &grid_barrier, GRID_WIDE | NO_ADDRESS},
    {"ds_gws_init", DS, 153, &grid_barrier_setup, GRID_WIDE | NO_ADDRESS},
    {"s_sleep", SOPP, 14, &(const Operation){let_others_run}},
    {"s_sendmsg", SOPP, 16, &(const Operation){send_message}},
    {"s_trap", SOPP, 18, &(const Operation){raise_trap}},

    {"s_getreg_b32", SOPK, 17, &(const Operation){get_register, TYPE_U32}},
    {"s_setreg_b32", SOPK, 18, &(const Operation){set_register, .sources = {TYPE_U32, TYPE_U32}}},
    {"s_setreg_imm32_b32", SOPK, 20,
     &(const Operation){set_register, .sources = {TYPE_U32, TYPE_U32}}, LITERAL_B},
    {"s_set_gpr_idx_on", SOPC, 17, &(const Operation){start_indexing, .sources = {TYPE_U32}}},
    {"s_set_gpr_idx_idx", SOP1, 50, &(const Operation){set_index, .sources = {TYPE_U32}}},
    {"s_set_gpr_idx_mode", SOPP, 29, &(const Operation){set_indexed_operands}},
    {"s_set_gpr_idx_off", SOPP, 28, &(const Operation){stop_indexing}},

    /* Every instruction is complete before the next starts, and no debugger is attached. */
    {"s_nop", SOPP, 0, &nothing},
    {"s_wakeup", SOPP, 3, &nothing},
    {"s_waitcnt", SOPP, 12, &nothing},
    {"s_setprio", SOPP, 15, &nothing},
    {"s_icache_inv", SOPP, 19, &nothing},
    {"s_incperflevel", SOPP, 20, &nothing},
    {"s_decperflevel", SOPP, 21, &nothing},
    {"s_ttracedata", SOPP, 22, &nothing},
    {"s_cbranch_cdbgsys", SOPP, 23, &nothing},
    {"s_cbranch_cdbguser", SOPP, 24, &nothing},
    {"s_cbranch_cdbgsys_or_user", SOPP, 25, &nothing},
    {"s_cbranch_cdbgsys_and_user", SOPP, 26, &nothing},
    {"v_nop", VOP1, 0, &nothing},
    {"v_clrexcp", VOP1, 53, &nothing},
    {"ds_nop", DS, 20, &nothing},

    /* For trap handlers and debuggers, or no longer used by compilers. */
    {"s_setkill", SOPP, 11, NULL},
    {"s_sethalt", SOPP, 13, NULL},
    {"s_sendmsghalt", SOPP, 17, NULL},
    {"s_endpgm_saved", SOPP, 27, NULL},
    {"s_rfe_b64", SOP1, 31, NULL},
    {"s_rfe_restore_b64", SOP2, 43, NULL},
    {"s_cbranch_g_fork", SOP2, 41, NULL},
    {"s_cbranch_i_fork", SOPK, 16, NULL},
    {"s_cbranch_join", SOP1, 46, NULL},
    {"s_setvskip", SOPC, 16, NULL},
    {"ds_gws_sema_release_all", DS, 152, NULL},
    {"ds_gws_sema_v", DS, 154, NULL},
    {"ds_gws_sema_br", DS, 155, NULL},
    {"ds_gws_sema_p", DS, 156, NULL},
};

const Family control_family = FAMILY("control", rows);
