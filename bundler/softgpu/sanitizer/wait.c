/* A counter says only how many operations are outstanding. So one that completes in order is known
 * to be complete once the counter allows no more than the number of such operations after it, and
 * any other only once the counter has been 0. */
#include "softgpu/sanitizer/wait.h"

#include "base/list.h"
#include "softgpu/isa/grid.h"
#include "softgpu/isa/number.h"
#include "softgpu/sanitizer/operand.h"

#include <stdlib.h>

/* Of the operations that complete in order. */
typedef struct {
    uint64_t issued;
    uint64_t completed; /* at least */
} Counter;

/* An outstanding load into registers. */
typedef struct {
    uint64_t pc;
    uint64_t numbers[2]; /* if it completes in order: on its counter, or on that of LDS */
    uint64_t signature;
    uint64_t lanes;
    uint32_t bits;
    uint16_t first; /* as operand_register gives it */
    uint8_t count;
    uint8_t counters; /* that have yet to show it complete */
    bool in_order;
    bool was_waited_for; /* in vain */
} Load;

typedef struct {
    Counter counters[COUNTER_LIMIT];
    LIST(Load) loads;
    RegisterSet busy;   /* at least the registers that they fill */
    uint64_t signature; /* of those */
    bool has_overlaps;  /* two of them may fill one register */
} Scoreboard;

/* A load straight into LDS. It completes in order. */
typedef struct {
    Site site;
    const Counter *counter;
    uint64_t number;
    uint64_t lanes;
    uint32_t start; /* of lane 0's bytes */
    uint32_t step;
    uint32_t size;
    /* It was outstanding at the last barrier, so until the next one no other wave knows that it is
     * complete. */
    bool crossed_barrier;
} LdsLoad;

struct WaitGroup {
    Arena arena;
    FindingTable *findings;
    const Task *task;
    const Family *family;
    LIST(LdsLoad) lds_loads;
    Scoreboard waves[WAVE_LIMIT];
};

static void drop_load(Scoreboard *board, size_t index)
{
    board->loads.items[index] = board->loads.items[--board->loads.count];
}

WaitGroup *wait_group_start(WaitGroup *spare, FindingTable *findings, const Task *task,
                            const Workgroup *workgroup)
{
    WaitGroup *group = spare ? spare : allocated(calloc(1, sizeof *group));
    group->findings = findings;
    group->task = task;
    group->family = workgroup->set->architecture->family;
    group->lds_loads.count = 0;
    for (Scoreboard *board = group->waves; board < group->waves + workgroup->grid->wave_count;
         board++) {
        memset(board->counters, 0, sizeof board->counters);
        board->loads.count = 0;
        board->busy = (RegisterSet){0};
        board->signature = 0;
    }
    return group;
}

void wait_group_free(WaitGroup *group)
{
    if (group)
        Arena_cleanup(&group->arena);
    free(group);
}

/* The counter is now known to be at most `limit`. */
static void bound_counter(const WaitGroup *group, Scoreboard *board, unsigned index, unsigned limit,
                          bool is_wait)
{
    bool is_lds = index == group->family->lds_counter;
    Counter *counter = &board->counters[index];
    if (counter->issued - counter->completed > limit)
        counter->completed = counter->issued - limit;
    uint64_t signature = 0;
    for (size_t i = board->loads.count; i-- > 0;) {
        Load *load = &board->loads.items[i];
        bool is_counted = load->counters >> index & 1;
        load->was_waited_for |= is_counted && is_wait;
        if (is_counted &&
            (load->in_order ? load->numbers[is_lds] < counter->completed : limit == 0))
            load->counters &= (uint8_t)~(1U << index);
        if (!load->counters) {
            register_set_toggle(&board->busy, load->first, load->count, false);
            drop_load(board, i);
        } else {
            signature |= load->signature;
        }
    }
    board->signature = signature;
    for (size_t i = 0; board->has_overlaps && i < board->loads.count; i++)
        register_set_toggle(&board->busy, board->loads.items[i].first, board->loads.items[i].count,
                            true);
    board->has_overlaps &= board->loads.count > 0;
}

uint64_t wait_on_wait(WaitGroup *group, const Wave *wave, const WaitFields *wait)
{
    Scoreboard *board = &group->waves[wave->index];
    for (unsigned i = 0; i < COUNTER_LIMIT; i++) {
        if (wait->limits[i] != ANY_COUNT)
            bound_counter(group, board, i, wait->limits[i], true);
    }
    return board->signature;
}

__attribute__((noinline)) static void issue(WaitGroup *group, Scoreboard *board, const Wave *wave,
                                            const Op *op)
{
    uint64_t numbers[2] = {0};
    for (unsigned left = op->in_order ? op->counters : 0; left; left &= left - 1) {
        unsigned index = (unsigned)__builtin_ctz(left);
        Counter *counter = &board->counters[index];
        numbers[index == group->family->lds_counter] = counter->issued++;
        unsigned capacity = group->family->counter_capacities[index];
        if (counter->issued - counter->completed > capacity)
            bound_counter(group, board, index, capacity, false);
    }

    EACH_OPERAND(operand, op) {
        if (!(operand->use & USE_WRITE))
            continue;
        unsigned first = operand_register(wave, op, operand);
        uint64_t lanes = is_vector_register(first) ? wave_exec(wave) : ALL_LANES;
        if (!lanes)
            continue;
        /* A flat load's accesses will say which of its counters its data comes back on. */
        LIST_ADD(&group->arena, &board->loads,
                 (Load){op->pc,
                        {numbers[0], numbers[1]},
                        operand_signature(operand),
                        lanes,
                        operand_bits(wave, op, operand),
                        (uint16_t)first,
                        operand->count,
                        op->kind == OP_FLAT ? 0 : op->counters,
                        op->in_order});
        register_set_toggle(&board->busy, first, operand->count, true);
        board->signature |= operand_signature(operand);
    }
}

static bool is_destination(const Operand *operand)
{
    return operand->use & USE_WRITE && operand->slot == SLOT_DESTINATION;
}

static Location location_of_register(const Op *op, const Operand *operand, unsigned number)
{
    if (!is_vector_register(number))
        return (Location){LOCATION_SGPR, number};
    number -= FIRST_VECTOR_REGISTER;
    if (operand->file == FILE_AGPR)
        return (Location){LOCATION_AGPR, number - op->allotment.first_agpr};
    return (Location){LOCATION_VGPR, number};
}

static const char *cause_for(const Load *load)
{
    if (!load->was_waited_for)
        return "no wait for the load's counter is between them";
    return load->in_order ? "the wait between them leaves the load outstanding"
                          : "the load returns out of order, so only a wait for 0 covers it";
}

/* Whether the operand, which shares a register with the load, is safe from it. */
static bool is_safe(const Wave *wave, const Op *op, const Operand *operand, const Load *load)
{
    bool follows =
        is_destination(operand) && op->in_order && load->in_order && op->counters == load->counters;
    return follows ||
           (is_vector_register(load->first) && !(load->lanes & operand_lanes(wave, op) &&
                                                 load->bits & operand_bits(wave, op, operand)));
}

static void report(WaitGroup *group, const Wave *wave, const Op *op, const Operand *operand,
                   const Load *load)
{
    unsigned number = GREATER(load->first, operand_register(wave, op, operand));
    const char *deed = is_destination(operand) ? "overwrites it" : "reads it";
    Site use = site_of_wave(group->task, wave, op, WHOLE_WAVE, deed);
    Site fill = use;
    fill.pc = load->pc;
    fill.deed = "loads into it";
    Location location = location_of_register(op, operand, number);
    finding_table_report(group->findings,
                         &(Hazard){FINDING_WAIT, {fill, use}, location, cause_for(load), 1});
}

/* A load is reported at its first use alone. */
__attribute__((noinline)) static void check_operands(WaitGroup *group, Scoreboard *board,
                                                     const Wave *wave, const Op *op)
{
    /* Backwards, since an instruction reads before it writes, and lists its destination first. */
    for (unsigned index = op->operand_count; index-- > 0;) {
        const Operand *operand = &op->operands[index];
        unsigned first = operand_register(wave, op, operand);
        for (size_t i = board->loads.count; i-- > 0;) {
            const Load *load = &board->loads.items[i];
            if (first >= load->first + load->count || load->first >= first + operand->count)
                continue;
            board->has_overlaps |= op->counters != 0;
            if (!is_safe(wave, op, operand, load)) {
                report(group, wave, op, operand, load);
                drop_load(board, i);
            }
        }
    }
}

uint64_t wait_on_instruction(WaitGroup *group, const Wave *wave, const Op *op)
{
    Scoreboard *board = &group->waves[wave->index];
    if (op->signature & board->signature && register_set_meets(&board->busy, op))
        check_operands(group, board, wave, op);
    if (op->counters)
        issue(group, board, wave, op);
    else if (group->lds_loads.count > 0 && op->operation == &control_end_program)
        wait_on_wait(group, wave, &(WaitFields){0});
    return board->signature;
}

static bool is_complete(const LdsLoad *load)
{
    return load->number < load->counter->completed;
}

static void drop_lds_load(WaitGroup *group, size_t index)
{
    group->lds_loads.items[index] = group->lds_loads.items[--group->lds_loads.count];
}

/* Finds the first of those bytes that the load fills. */
static bool find_filled(const LdsLoad *load, uint32_t offset, uint32_t size, uint32_t *found)
{
    for (*found = offset; *found < offset + size; ++*found) {
        uint32_t place = *found - load->start;
        if (place < WAVE_SIZE_LIMIT * load->step && place % load->step < load->size &&
            has_lane(load->lanes, place / load->step))
            return true;
    }
    return false;
}

/* True if the access meets the load, which is then reported. */
static bool check_lds(WaitGroup *group, const Wave *wave, const Op *op, const MemoryAccess *access,
                      const LdsLoad *load)
{
    EACH_LANE_OF(lane, access->lanes) {
        uint32_t offset;
        if (!find_filled(load, access->offsets->lane[lane], access->size, &offset))
            continue;
        const char *deed = access->access == ACCESS_WRITE ? "overwrites it" : "reads it";
        const char *cause = load->site.wave == wave->index
                                ? "no wait between them covers the load"
                                : "no wait covers the load before the barrier between them";
        finding_table_report(
            group->findings,
            &(Hazard){FINDING_WAIT,
                      {load->site, site_of_wave(group->task, wave, op, (unsigned)lane, deed)},
                      {LOCATION_LDS, offset},
                      cause,
                      1});
        return true;
    }
    return false;
}

/* Another wave's load with no barrier since is left to the race detector. */
static void check_lds_loads(WaitGroup *group, const Wave *wave, const Op *op,
                            const MemoryAccess *access)
{
    uint32_t low = UINT32_MAX;
    uint32_t high = 0;
    EACH_LANE_OF(lane, access->lanes) {
        uint32_t offset = access->offsets->lane[lane];
        low = offset < low ? offset : low;
        high = offset > high ? offset : high;
    }
    for (size_t i = group->lds_loads.count; i-- > 0;) {
        const LdsLoad *load = &group->lds_loads.items[i];
        bool is_own = load->site.wave == wave->index;
        bool is_open = is_own ? !is_complete(load) && !op->memory.to_lds : load->crossed_barrier;
        bool is_near =
            low < load->start + WAVE_SIZE_LIMIT * load->step && load->start < high + access->size;
        /* An atomic may tell other waves that the load is complete. */
        bool is_known = is_complete(load) &&
                        (!load->crossed_barrier || (is_own && access->access == ACCESS_ATOMIC));
        if (is_known || (is_open && is_near && check_lds(group, wave, op, access, load)))
            drop_lds_load(group, i);
    }
}

static void note_flat_access(WaitGroup *group, Scoreboard *board, const Op *op, AddressSpace space)
{
    unsigned lds = 1U << group->family->lds_counter;
    Load *load = &board->loads.items[board->loads.count - 1];
    load->counters |= (uint8_t)(op->counters & (space == SPACE_LDS ? lds : ~lds));
}

void wait_on_access(WaitGroup *group, const Wave *wave, const Op *op, const MemoryAccess *access)
{
    Scoreboard *board = &group->waves[wave->index];
    if (op->kind == OP_FLAT && op->memory.returns && !op->memory.to_lds)
        note_flat_access(group, board, op, access->space);
    if (access->space != SPACE_LDS)
        return;
    if (group->lds_loads.count > 0)
        check_lds_loads(group, wave, op, access);
    if (!op->memory.to_lds || !op->in_order)
        return;
    const Counter *counter = &board->counters[__builtin_ctz(op->counters)];
    const uint32_t *offsets = access->offsets->lane;
    LIST_ADD(&group->arena, &group->lds_loads,
             (LdsLoad){site_of_wave(group->task, wave, op, WHOLE_WAVE, "loads into it"), counter,
                       counter->issued - 1, access->lanes, offsets[0], offsets[1] - offsets[0],
                       access->size});
}

void wait_on_barrier(WaitGroup *group)
{
    for (size_t i = group->lds_loads.count; i-- > 0;) {
        LdsLoad *load = &group->lds_loads.items[i];
        load->crossed_barrier = true;
        if (is_complete(load))
            drop_lds_load(group, i);
    }
}
