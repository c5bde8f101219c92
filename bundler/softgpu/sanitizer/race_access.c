/* Takes a kernel's access through the lines that it touches, and keeps their records up to date. */
#include "softgpu/sanitizer/atomicity.h"
#include "softgpu/sanitizer/race.h"
#include "softgpu/sanitizer/race_judge.h"

static bool needs_judging(const Visit *visit, const Line *line)
{
    const Record *own = &visit->own;
    if (own->near == ATOMIC)
        return true;
    for (const Record *record = line->records; record < line->records + line->count; record++)
        if (record->bytes & own->bytes && (record_writes(own) || record_writes(record)) &&
            separation_from(visit, record) != ORDERED)
            return true;
    return false;
}

/* Takes from the line's records the bytes that the access stands in for. A plain write stands in
 * for all. Of others of its kind that it is not ordered with, the newest from another wave and the
 * newest from another workgroup remain: a write races with one of them or with this, unless flags
 * order just those. */
static void supersede(const Visit *visit, Line *line, uint64_t spared)
{
    const Record *own = &visit->own;
    uint64_t kept[OTHER_TASK] = {0};
    uint64_t replaced = own->kind == RECORD_WRITE ? own->bytes & ~spared : 0;
    uint64_t guessed = own->kind == RECORD_READ ? spared : 0;
    uint32_t first_empty = line->count;
    for (uint32_t i = line->count; i-- > 0;) {
        Record *record = &line->records[i];
        record->bytes &= ~replaced;
        if (record->bytes & own->bytes && record->kind == own->kind) {
            Separation separation = separation_from(visit, record);
            if (separation == ORDERED) {
                record->bytes &= ~own->bytes | (record->pc != own->pc ? guessed : 0);
            } else if (separation != OTHER_TASK) {
                record->bytes &= ~(own->bytes & kept[separation]);
                kept[separation] |= record->bytes;
            }
        } else if (own->exchanges && record->kind == RECORD_READ && record->wave == own->wave) {
            record->bytes &= ~own->bytes;
        }
        first_empty = record->bytes ? first_empty : i;
    }
    for (uint32_t i = first_empty + 1; i < line->count; i++)
        if (line->records[i].bytes)
            line->records[first_empty++] = line->records[i];
    line->count = first_empty;
}

/* A loop that works its way through a line leaves one record. It keeps the earliest time, which
 * can hide a race but cannot make one up. */
static bool extends(const Visit *visit, const Record *last, bool in_bulk)
{
    const Record *own = &visit->own;
    return last->pc == own->pc && last->wave == own->wave && last->kind == own->kind &&
           (!record_writes(own) || (in_bulk && own->modifies)) &&
           last->time > visit->order->passed[visit->order->index].until[CHANNEL_AT_ONCE];
}

static void remember(const Visit *visit, Line *line, bool in_bulk)
{
    const Record *own = &visit->own;
    Record *last = line->count > 0 ? &line->records[line->count - 1] : NULL;
    if (last && extends(visit, last, in_bulk)) {
        last->bytes |= own->bytes;
        last->layout.size = 0;
        if (own->modifies)
            last->release =
                release_join(&visit->group->order.grid->releases, last->release, own->release);
        return;
    }
    if (line->count == line->capacity)
        line_grow(line);
    line->records[line->count++] = *own;
}

static void check_transfers(Visit *visit, const Footprint *footprint, uint64_t first_line,
                            const Allocation *allocation)
{
    const RecentTasks *tasks = &visit->group->detector->tasks;
    for (size_t i = 0; i < tasks->transfer_count; i++) {
        const RecentTask *transfer = tasks->transfers[i];
        if (transfer->written.address - allocation->address >= allocation->size &&
            (transfer->read.address - allocation->address >= allocation->size ||
             !record_writes(&visit->own)))
            continue;
        for (uint32_t j = 0; j < footprint->count; j++) {
            visit->line = (first_line + (uint64_t)footprint->touches[j].line) * LINE_SIZE;
            visit->own.bytes = footprint->touches[j].bytes;
            judge_transfer(visit, transfer);
        }
    }
}

static Release release_with(const Visit *visit, bool in_bulk)
{
    const Record *own = &visit->own;
    if (visit->access->space == SPACE_LDS || own->far == NOT_ATOMIC)
        return visit->order->observed;
    if (own->far == MAYBE_ATOMIC && visit->access->size > sizeof(uint64_t))
        return RELEASE_NOTHING;
    return wave_order_release(visit->order, in_bulk && (own->modifies || own->far != ATOMIC));
}

static void start_visit(Visit *visit, RaceGroup *group, const Wave *wave, const Op *op,
                        const MemoryAccess *access, const Allocation *allocation)
{
    RaceDetector *detector = group->detector;
    WaveOrder *order = &group->order.waves[wave->index];
    visit->group = group;
    visit->order = order;
    visit->wave = wave;
    visit->access = access;
    visit->op = op;
    visit->own = record_of_kind(wave, op, access);
    Record *own = &visit->own;
    own->wave = (group->first_wave + wave->index) & SERIAL_MASK;
    own->channel = wave_order_channel(order, op, access->space) & 7;
    own->time = order->now;
    own->pc = (int32_t)(op->pc - detector->tasks.current->entry);
    visit->is_exempt = allocation && allocation->kind == ALLOCATION_RUNTIME;
    /* The device library reads the headers of its heap with no acquire. */
    visit->is_cached =
        allocation && own->kind == RECORD_READ && !visit->is_exempt && !allocation->is_heap;
    visit->known = visit->is_cached ? order->visible : order->passed;
    if (visit->is_cached && op->kind != OP_SCALAR_MEMORY)
        order->cache = CACHE_IN_USE;

    group->writes[wave->index] += record_writes(own);
    if (op->kind == OP_FLAT && access->access == ACCESS_READ)
        polling_note(&detector->polling, op->pc,
                     (uint64_t)own->wave << 24 ^
                         (group->writes[wave->index] + group->order.barrier_count),
                     access);
}

static void visit_lines(Visit *visit, const Footprint *footprint, bool in_bulk)
{
    RaceGroup *group = visit->group;
    bool is_lds = visit->access->space == SPACE_LDS;
    uint64_t first_line = access_start(visit->access) / LINE_SIZE;
    /* The lines are looked up first, so that the host's cache misses overlap. */
    Line *lines[COUNT_OF(footprint->touches)];
    for (uint32_t i = 0; i < footprint->count; i++) {
        uint64_t number = first_line + (uint64_t)footprint->touches[i].line;
        lines[i] = is_lds ? &group->lds[number] : history_line(&group->detector->history, number);
        __builtin_prefetch(lines[i]->records);
    }
    const Release release = visit->own.release;
    for (uint32_t i = 0; i < footprint->count; i++) {
        const Touch *touch = &footprint->touches[i];
        visit->line = (first_line + (uint64_t)touch->line) * LINE_SIZE;
        visit->own.bytes = touch->bytes;
        visit->own.layout = touch->layout;
        visit->own.release = release;
        supersede(visit, lines[i],
                  needs_judging(visit, lines[i]) ? judge_line(visit, lines[i]) : 0);
        remember(visit, lines[i], in_bulk);
    }
}

static void hold_read(HeldRead *read, RaceGroup *group, const Wave *wave, const Op *op,
                      const MemoryAccess *access)
{
    WaveOrder *order = &group->order.waves[wave->index];
    read->wave = wave;
    read->op = op;
    read->lanes = access->lanes;
    read->size = access->size;
    read->time = order->now;
    memcpy(read->offsets, access->offsets, sizeof read->offsets);
    wave_order_access(order, op, CHANNEL_LDS);
}

static void record_read(RaceGroup *group, const HeldRead *read)
{
    Row offsets;
    memcpy(&offsets, read->offsets, sizeof offsets);
    MemoryAccess access = {SPACE_LDS, ACCESS_READ, read->size, 0, read->lanes, 0, &offsets};
    Visit visit;
    start_visit(&visit, group, read->wave, read->op, &access, NULL);
    visit.own.time = read->time;
    visit_lines(&visit, footprint_of(&group->detector->footprints, &access), false);
}

static void record_quiet_reads(RaceGroup *group)
{
    for (size_t i = 0; i < group->quiet_count; i++)
        record_read(group, &group->quiet[i]);
    group->quiet_count = 0;
}

/* Only a variable's own address is known not to fault, and that is the same in all lanes. */
static Selection selection_of(RaceDetector *detector, const Wave *wave, const Op *op,
                              const MemoryAccess *access)
{
    const uint32_t *offsets = access->offsets->lane;
    if (offsets[first_lane(access->lanes)] != offsets[63 - __builtin_clzll(access->lanes)])
        return (Selection){0};
    KnownSelection *known = &detector->selections[op->pc / 8 % COUNT_OF(detector->selections)];
    if (known->task != detector->tasks.count || known->load != op)
        *known = (KnownSelection){detector->tasks.count, op, load_selection(wave, op)};
    return known->selection;
}

static bool holds_read(RaceGroup *group, const Wave *wave, const Op *op, const MemoryAccess *access)
{
    if (op->kind != OP_LDS || access->access != ACCESS_READ)
        return false;
    Selection selection = selection_of(group->detector, wave, op, access);
    if (selection.select && group->speculated_count < SPECULATED_READ_LIMIT) {
        group->speculated[group->speculated_count].selection = selection;
        hold_read(&group->speculated[group->speculated_count++], group, wave, op, access);
        return true;
    }
    if (!group->is_quiet || group->order.waves[wave->index].is_behind)
        return false;
    if (group->quiet_count == QUIET_READ_LIMIT)
        record_quiet_reads(group);
    hold_read(&group->quiet[group->quiet_count++], group, wave, op, access);
    return true;
}

bool race_on_instruction(RaceGroup *group, const Wave *wave, const Op *op)
{
    if (op->counters)
        wave_order_issue(&group->order.waves[wave->index], wave, op);
    for (size_t i = group->speculated_count; i-- > 0;) {
        HeldRead *read = &group->speculated[i];
        if (read->selection.select != op || read->wave != wave)
            continue;
        uint64_t mask = wave_read(wave, &op->sources[2], 2);
        read->lanes &= read->selection.source ? mask : ~mask;
        if (read->lanes)
            record_read(group, read);
        *read = group->speculated[--group->speculated_count];
    }
    return group->speculated_count > 0;
}

void race_on_barrier(RaceGroup *group)
{
    GroupOrder *order = &group->order;
    group_order_pass_barrier(order);
    const Progress *passed = order->passed[order->barrier_count % 2];
    bool is_for_all = true; /* no wave has only signalled it, and may write before it waits */
    bool is_quiet = true;
    for (uint32_t i = 0; i < order->wave_count; i++) {
        const Wave *wave = order->waves[i].wave;
        is_for_all &= wave && wave->state >= WAVE_AT_BARRIER;
        is_quiet &= group->last_lds_write[i] <= passed[i].until[CHANNEL_LDS];
    }
    size_t kept = 0;
    for (const HeldRead *read = group->quiet; read < group->quiet + group->quiet_count; read++)
        if (!is_for_all || read->time > passed[read->wave->index].until[CHANNEL_LDS])
            group->quiet[kept++] = *read;
    group->quiet_count = kept;
    group->is_quiet = is_quiet;
}

static void check_access(RaceGroup *group, const Wave *wave, const Op *op,
                         const MemoryAccess *access)
{
    RaceDetector *detector = group->detector;
    uint64_t start = access_start(access);
    const Allocation *allocation = NULL;
    if (access->space == SPACE_GLOBAL) {
        MemoryHint hint = op->memory.hint;
        allocation = memory_find_again(detector->memory, start, &hint);
        if (!allocation || (allocation->kind == ALLOCATION_RUNTIME && allocation->read_only))
            return;
    } else if (access->access != ACCESS_READ) {
        record_quiet_reads(group);
        group->is_quiet = false;
        group->last_lds_write[wave->index] = group->order.waves[wave->index].now;
    }

    Visit visit;
    start_visit(&visit, group, wave, op, access, allocation);
    const Footprint *footprint = footprint_of(&detector->footprints, access);
    bool in_bulk = false;
    if (record_writes(&visit.own)) {
        in_bulk = footprint->count > 1 ||
                  (uint32_t)__builtin_popcountll(footprint->touches[0].bytes) > access->size;
        visit.own.release = release_with(&visit, in_bulk);
    }
    wave_order_access(visit.order, op, visit.own.channel);
    if (allocation)
        check_transfers(&visit, footprint, start / LINE_SIZE, allocation);
    visit_lines(&visit, footprint, in_bulk);
}

bool race_on_access(RaceGroup *group, const Wave *wave, const Op *op, const MemoryAccess *access)
{
    if (access->space != SPACE_SCRATCH && !holds_read(group, wave, op, access))
        check_access(group, wave, op, access);
    return group->speculated_count > 0;
}
