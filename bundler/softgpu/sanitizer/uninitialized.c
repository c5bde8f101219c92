/* The detector's life, and what instructions do with undefined registers. */
#include "softgpu/sanitizer/uninitialized.h"

#include "softgpu/isa/grid.h"
#include "softgpu/isa/registers.h"
#include "softgpu/sanitizer/uninitialized_state.h"

#include <stdlib.h>

static const char ADDRESSES[] = "uses its value in an address";
static const char BRANCHES[] = "branches on its value";

Uninitialized *uninitialized_new(FindingTable *findings, const Memory *memory)
{
    Uninitialized *detector = allocated(malloc(sizeof *detector));
    *detector = (Uninitialized){
        findings, memory, {PTHREAD_MUTEX_INITIALIZER}, .propagator = propagator_new()};
    return detector;
}

void uninitialized_free(Uninitialized *detector)
{
    if (!detector)
        return;
    DeviceShadow_cleanup(&detector->device);
    Accessors_cleanup(&detector->accessors);
    propagator_free(detector->propagator);
    free(detector);
}

UninitializedGroup *uninitialized_group_start(UninitializedGroup *spare, Uninitialized *detector,
                                              const Task *task, const Workgroup *workgroup)
{
    UninitializedGroup *group = spare ? spare : allocated(calloc(1, sizeof *group));
    const Grid *grid = workgroup->grid;
    group->detector = detector;
    group->task = task;
    shadow_reset(&group->lds, workgroup->lds_size);
    for (WaveShadow *wave = group->waves; wave < group->waves + grid->wave_count; wave++) {
        if (wave->registers.count > 0)
            register_shadow_define(&wave->registers, 0, COUNT_OF(wave->registers.lanes), ALL_LANES);
        wave->selection.lanes = 0;
        stack_reset(&wave->stack, grid);
    }
    return group;
}

void uninitialized_group_free(UninitializedGroup *group)
{
    if (!group)
        return;
    Shadow_cleanup(&group->lds);
    for (WaveShadow *wave = group->waves; wave < group->waves + WAVE_LIMIT; wave++) {
        RegisterShadow_cleanup(&wave->registers);
        Shadow_cleanup(&wave->stack.shadow);
    }
    free(group);
}

/* An instruction that is about to run. */
typedef struct {
    UninitializedGroup *group;
    RegisterShadow *shadow;
    const Wave *wave;
    const Op *op;
    uint64_t selecting; /* the lanes of selection_by_address */
} Step;

/* Reports what is undefined in those registers. They then count as defined, so that one mistake is
 * not reported again at every use that follows from it. */
static void demand(const Step *step, unsigned first, unsigned count, const char *deed)
{
    bool is_vector = is_vector_register(first);
    uint64_t lanes = register_shadow_lanes(step->shadow, first, count) &
                     (is_vector ? wave_exec(step->wave) & ~step->selecting : ALL_LANES);
    if (!lanes)
        return;
    unsigned lane = first_lane(lanes);
    origin_report(
        step->group->detector->findings,
        register_shadow_origin(step->shadow, first, count, 0, lane),
        site_of_wave(step->group->task, step->wave, step->op, is_vector ? lane : WHOLE_WAVE, deed),
        NULL, (uint64_t)__builtin_popcountll(lanes));
    register_shadow_define(step->shadow, first, count, lanes);
}

static unsigned first_of(const Step *step, const Operand *operand)
{
    return operand_register(step->wave, step->op, operand);
}

/* Whether a mask has a 1 that is defined, so that it is not 0 whatever its other bits are. */
static bool is_surely_set(const Step *step, const Operand *mask)
{
    for (unsigned number = mask->index; number < mask->index + mask->count; number++) {
        if (step->wave->scalar[number] & ~register_shadow_get(step->shadow, number, 0))
            return true;
    }
    return false;
}

/* A branch, or something else that steers the wave. */
static void follow_control(const Step *step)
{
    const Op *op = step->op;
    EACH_OPERAND(operand, op) {
        bool is_tested = op->operation->reads & IMPLICIT_VCC && operand->index == SGPR_VCC;
        if (operand->use & USE_READ && !(is_tested && is_surely_set(step, operand)))
            demand(step, first_of(step, operand), operand->count, BRANCHES);
    }
}

static void define_results(const Step *step)
{
    const Op *op = step->op;
    EACH_OPERAND(operand, op) {
        if (!(operand->use & USE_WRITE))
            continue;
        unsigned first = first_of(step, operand);
        uint64_t lanes = is_vector_register(first) ? wave_exec(step->wave) : 1;
        uint32_t kept = ~operand_bits(step->wave, op, operand);
        if (!kept)
            register_shadow_define(step->shadow, first, operand->count, lanes);
        EACH_LANE_OF(lane, kept ? step->shadow->lanes[first] & lanes : 0)
            register_shadow_set(step->shadow, first, lane,
                                register_shadow_get(step->shadow, first, lane) & kept,
                                register_shadow_origin(step->shadow, first, 1, 0, lane));
    }
}

/* The access will mark what it finds undefined, so the destination starts defined. */
static void follow_transfer(Step *step)
{
    const Op *op = step->op;
    step->selecting = selection_by_address(step->shadow, step->wave, op);
    Origin origins[WAVE_SIZE_LIMIT];
    EACH_LANE_OF(lane, step->selecting) {
        origins[lane] =
            step->shadow->rows[FIRST_VECTOR_REGISTER + op->memory.address]->origins[lane];
        origins[lane].computed = true;
    }
    EACH_OPERAND(operand, op) {
        unsigned first = first_of(step, operand);
        if (operand->slot == 0 && operand->use & USE_READ)
            demand(step, first, operand->count, ADDRESSES);
    }
    unsigned words = (op->operation->size + 3U) / 4;
    for (unsigned i = 0; op->operation->combine && i < op->operation->data_count * words; i++) {
        unsigned from = transfer_file(op) + op->memory.data[i / words] + i % words;
        register_shadow_replace(step->shadow, staged_operand(i / words) + i % words,
                                step->shadow->rows[from], step->shadow->lanes[from]);
    }
    define_results(step);
    EACH_LANE_OF(lane, step->selecting) {
        for (unsigned word = 0; word < words; word++)
            register_shadow_set(step->shadow, FIRST_VECTOR_REGISTER + op->destination + word, lane,
                                UINT32_MAX, &origins[lane]);
    }
}

/* A lane that is switched on or off by an undefined bit has branched on it. */
static void check_exec(const Step *step)
{
    RegisterShadow *shadow = step->shadow;
    uint64_t lanes = register_shadow_get(shadow, SGPR_EXEC, 0) |
                     (uint64_t)register_shadow_get(shadow, SGPR_EXEC + 1, 0) << 32;
    lanes &= step->wave->lanes;
    if (!lanes)
        return;
    unsigned lane = first_lane(lanes);
    const Origin *origin = register_shadow_origin(shadow, SGPR_EXEC + lane / 32, 1, 0, 0);
    if (selection_enter(&step->group->waves[step->wave->index].selection, step->wave, step->op,
                        lanes, origin)) {
        register_shadow_define(shadow, SGPR_EXEC, step->wave->size / 32U, 1);
        return;
    }
    origin_report(step->group->detector->findings, origin,
                  site_of_wave(step->group->task, step->wave, step->op, lane, BRANCHES), NULL,
                  (uint64_t)__builtin_popcountll(lanes));
    EACH_OPERAND(operand, step->op) {
        if (!is_vector_register(first_of(step, operand)))
            register_shadow_define(shadow, first_of(step, operand), operand->count, 1);
    }
}

static bool writes_register(const Op *op)
{
    bool writes = false;
    EACH_OPERAND(operand, op)
        writes |= operand->use & USE_WRITE;
    return writes;
}

static void follow(Step *step)
{
    const Op *op = step->op;
    bool is_scalar = op->kind == OP_SCALAR;
    if (op->kind >= OP_SCALAR_MEMORY && !op_only_moves_lanes(op)) {
        follow_transfer(step);
    } else if (is_scalar && (!writes_register(op) || op->operation == &control_swap_pc)) {
        follow_control(step);
        define_results(step);
    } else if (is_scalar && op->sources[0].kind == SOURCE_NONE) {
        define_results(step); /* the pc, a clock or some other state of the hardware's */
    } else {
        if (op->operation->reads & ~op->operation->writes & IMPLICIT_M0)
            demand(step, SGPR_M0, 1, ADDRESSES);
        propagate_registers(step->group->detector->propagator, step->shadow, step->wave, op);
        check_exec(step);
    }
}

static bool meets_undefined(const Step *step)
{
    uint64_t lanes = 0;
    EACH_OPERAND(operand, step->op) {
        unsigned first = first_of(step, operand);
        uint64_t own = register_shadow_lanes(step->shadow, first, operand->count);
        if (own && !is_vector_register(first))
            return true;
        lanes |= own;
    }
    return lanes && lanes & operand_lanes(step->wave, step->op);
}

__attribute__((noinline)) static void step_over(UninitializedGroup *group, const Wave *wave,
                                                const Op *op)
{
    WaveShadow *own = &group->waves[wave->index];
    RegisterShadow *shadow = &own->registers;
    Step step = {group, shadow, wave, op};
    bool is_selecting = own->selection.lanes;
    if (is_call_or_return(op))
        stack_follow(&own->stack, wave, op);
    if (op->kind >= OP_SCALAR_MEMORY)
        register_shadow_define(shadow, FIRST_STAGING_REGISTER, STAGING_REGISTERS, ALL_LANES);
    if (shadow->lanes[SGPR_M0] && registers_are_indexed(wave, op))
        demand(&step, SGPR_M0, 1, ADDRESSES);
    if (register_set_meets(&shadow->undefined, op) && meets_undefined(&step))
        follow(&step);
    if (is_selecting)
        selection_follow(&own->selection, shadow, wave, op);
}

bool uninitialized_on_instruction(UninitializedGroup *group, const Wave *wave, const Op *op)
{
    const WaveShadow *own = &group->waves[wave->index];
    if (wave_shadow_is_active(own) || is_call_or_return(op))
        step_over(group, wave, op);
    return wave_shadow_is_active(own);
}
