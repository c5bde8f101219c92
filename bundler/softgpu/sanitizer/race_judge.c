#include "softgpu/sanitizer/race_judge.h"

#include "softgpu/sanitizer/atomicity.h"
#include "softgpu/sanitizer/code_walk.h"

static bool is_in_workgroup(const Visit *visit, const Record *record)
{
    return record->wave - visit->group->first_wave < visit->group->order.wave_count;
}

static bool has_time_of(const Visit *visit, Release release, const Record *record, Channel channel)
{
    RaceDetector *detector = visit->group->detector;
    return release_includes(&detector->grid.releases, release,
                            record->wave - detector->tasks.current->first_wave, channel,
                            record->time);
}

static bool is_in(const Visit *visit, Release release, const Record *record)
{
    return has_time_of(visit, release, record, record->channel);
}

/* Whether the wave has seen a flag that was set after the store. */
static bool is_announced(const Visit *visit, const Record *record)
{
    return record_writes(record) && !record->modifies &&
           separation_from(visit, record) == OTHER_WORKGROUP &&
           has_time_of(visit, visit->order->observed, record, CHANNEL_MEANT);
}

static bool is_before(const Visit *visit, const Record *record)
{
    Separation separation = separation_from(visit, record);
    if (separation == ORDERED || separation == OTHER_TASK)
        return separation == ORDERED;
    bool may_be_stale = visit->is_cached && record_writes(record) &&
                        (separation == OTHER_WORKGROUP || visit->group->order.grid->model.split);
    return is_in(visit, may_be_stale ? visit->order->acquired : visit->order->observed, record);
}

static const char *cause_in_workgroup(const Visit *visit, const Record *record)
{
    const Progress *passed = &visit->order->passed[record->wave - visit->group->first_wave];
    if (record->time <= passed->until[record->channel])
        return "the reader does not invalidate its cache after the barrier between them";
    return record->time <= passed->until[CHANNEL_AT_ONCE]
               ? "one may still be under way at the barrier between them, since nothing waits for "
                 "it"
               : "no barrier is between them";
}

static const char *cause_of(const Visit *visit, const Record *record)
{
    Separation separation = separation_from(visit, record);
    if (separation == OTHER_TASK)
        return UNORDERED_TASKS;
    if (is_in(visit, visit->order->observed, record))
        return "the write is released, but the reader has no acquire fence";
    if (is_announced(visit, record))
        return "the flag that announces the write may overtake it, since no release fence is "
               "between them";
    return separation == OTHER_WAVE ? cause_in_workgroup(visit, record)
                                    : "no release with its acquire orders the workgroups";
}

static uint64_t lanes_touching(const Visit *visit, uint64_t bytes)
{
    const MemoryAccess *access = visit->access;
    uint64_t touching = 0;
    for (uint64_t lanes = access->lanes; lanes; lanes &= lanes - 1) {
        uint64_t address = access->base + access->offsets->lane[first_lane(lanes)];
        if (bytes & bytes_in_line(visit->line, address, access->size))
            touching |= lanes & -lanes;
    }
    return touching;
}

/* Its example is the lowest of the bytes. */
static Hazard hazard_with(const Visit *visit, Site earlier, uint64_t bytes, const char *cause)
{
    const RaceDetector *detector = visit->group->detector;
    unsigned lane = visit->op->kind == OP_SCALAR_MEMORY
                        ? WHOLE_WAVE
                        : first_lane(lanes_touching(visit, bytes & -bytes));
    Site own = site_of_wave(detector->tasks.current->task, visit->wave, visit->op, lane,
                            record_deed(&visit->own));
    uint64_t address = visit->line + first_lane(bytes);
    return (Hazard){FINDING_RACE,
                    {earlier, own},
                    location_of_address(detector->memory, visit->access->space, address),
                    cause,
                    (uint64_t)__builtin_popcountll(lanes_touching(visit, bytes))};
}

static void report(const Visit *visit, const Record *record, uint64_t bytes)
{
    RaceDetector *detector = visit->group->detector;
    const RecentTask *launch = separation_from(visit, record) == OTHER_TASK
                                   ? recent_tasks_launch_of(&detector->tasks, record->wave)
                                   : detector->tasks.current;
    Site earlier = recent_task_site(launch, record, first_lane(bytes));
    Hazard hazard = hazard_with(visit, earlier, bytes, cause_of(visit, record));
    bool reads = visit->own.kind == RECORD_READ;
    if (!(reads ? record->modifies : record->kind == RECORD_READ && visit->own.modifies)) {
        finding_table_report(detector->findings, &hazard);
        return;
    }

    if (reads) {
        hazard.sites[0] = hazard.sites[1];
        hazard.sites[1] = earlier;
    }
    /* Tensile loads what it updates for the sake of beta, even where it has no use for that. */
    if (guesses_add_race(&detector->guesses, &hazard) && launch == detector->tasks.current &&
        load_is_dead(visit->wave, op_at(visit->wave, hazard.sites[0].pc)))
        guesses_add_load(&detector->guesses, hazard.sites[0].pc);
}

/* Those of some bytes that a store leaves as they are, unless it changes another of them in the
 * same word. */
static uint64_t unchanged_bytes(const Visit *visit, uint64_t among)
{
    const MemoryAccess *access = visit->access;
    if (access->access != ACCESS_WRITE)
        return 0;
    uint64_t origin = access->space == SPACE_LDS ? address_of(visit->wave->workgroup->lds) : 0;
    uint32_t size = access->size < 4 ? access->size : 4;
    uint64_t changed = 0;
    for (uint64_t lanes = access->lanes; lanes; lanes &= lanes - 1) {
        unsigned lane = first_lane(lanes);
        for (uint32_t word = 0; 4 * word < access->size; word++) {
            uint64_t address = access->base + access->offsets->lane[lane] + 4 * word;
            uint64_t bytes = bytes_in_line(visit->line, address, size);
            const uint32_t *value = visit->op->kind == OP_SCALAR_MEMORY
                                        ? &visit->wave->scalar[visit->op->destination + word]
                                        : &access->data[word].lane[lane];
            for (uint64_t rest = bytes & among; rest; rest &= rest - 1) {
                uint64_t byte = visit->line + first_lane(rest);
                if (*(const uint8_t *)pointer_to(origin + byte) !=
                    (uint8_t)(*value >> 8 * (byte - address)))
                    changed |= bytes;
            }
        }
    }
    return among & visit->own.bytes & ~changed;
}

/* Of a record of this launch. */
static uint64_t pc_of(const Visit *visit, const Record *record)
{
    return visit->group->detector->tasks.current->entry + (uint64_t)record->pc;
}

static bool polls(const Visit *visit, const Record *record)
{
    return polling_includes(&visit->group->detector->polling, visit->wave, pc_of(visit, record));
}

static Record with_polling(const Visit *visit, Record record)
{
    if (record.kind == RECORD_READ && polls(visit, &record)) {
        record.kind = RECORD_ATOMIC_READ;
        record.near = ATOMIC;
    }
    return record;
}

/* Whether it is a store to an array of flags, like those that its workgroup has just polled. */
static bool sets_flag(const Visit *visit)
{
    const RaceGroup *group = visit->group;
    uint64_t reach = (uint64_t)WAVE_SIZE_LIMIT * group->flag_size;
    return visit->access->space == SPACE_GLOBAL && visit->access->size == group->flag_size &&
           visit->own.far == MAYBE_ATOMIC &&
           access_start(visit->access) - group->flag + reach <= 2 * reach;
}

/* Whether a store that may be atomic is data, which the other access loads past the cache: if the
 * load does not wait for it, and a flag announces it or it is of a launch that no flag links. */
static bool is_data(const Visit *visit, const Record *record)
{
    const Record *own = &visit->own;
    bool is_apart = separation_from(visit, record) == OTHER_TASK && !visit->group->met;
    if (own->far == MAYBE_ATOMIC)
        return is_apart && !record_writes(record);
    return record->far == MAYBE_ATOMIC && visit->access->access == ACCESS_READ &&
           !polls(visit, own) && (is_apart || is_announced(visit, record));
}

static bool conflicts(const Visit *visit, const Record *record)
{
    if (!is_in_workgroup(visit, record))
        return records_conflict(&visit->own, record, false) || is_data(visit, record);
    Record earlier = with_polling(visit, *record);
    return records_conflict(&visit->own, &earlier, true) &&
           !(record->kind == RECORD_WRITE && sets_flag(visit));
}

/* The access reads the value that the record wrote. An update hands on what came with that. */
static void read_from(Visit *visit, const Record *record)
{
    RaceDetector *detector = visit->group->detector;
    Releases *releases = &detector->grid.releases;
    uint64_t first_wave = detector->tasks.current->first_wave;
    if (record->wave < first_wave) {
        const RecentTask *launch = recent_tasks_launch_of(&detector->tasks, record->wave);
        if (launch && visit->own.returns)
            visit->group->met = launch;
        return;
    }

    /* Within a workgroup, a wave's accesses arrive in their order. */
    Release release = record->release;
    if (separation_from(visit, record) == OTHER_WAVE &&
        !is_in(visit, visit->order->observed, record)) {
        Progress progress;
        for (unsigned i = 0; i < CHANNEL_COUNT; i++)
            progress.until[i] = record->time;
        release = release_extend(releases, release, record->wave - first_wave, &progress);
    }
    if (visit->own.modifies)
        visit->own.release = release_join(releases, visit->own.release, release);
    if (visit->own.returns)
        wave_order_observe(visit->order, release,
                           is_in_workgroup(visit, record) && record->wave != visit->own.wave);
}

/* Stores that remain side by side wrote one value. So a read is safe once any of them is before
 * it, and one more such store changes nothing for anyone. */
static uint64_t bytes_of_one_value(const Visit *visit, const Line *line)
{
    bool writes = record_writes(&visit->own);
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < line->count; i++) {
        const Record *record = &line->records[i];
        if (record_writes(record) && !record->modifies && record->bytes & visit->own.bytes &&
            is_before(visit, record) != writes)
            bytes |= record->bytes;
    }
    return writes && bytes ? unchanged_bytes(visit, bytes) : bytes;
}

/* Whether the record is an earlier atomic read, which puts the older writes to its bytes before the
 * access. One that neither waits nor acquires does not count: a store after it is a lost update. */
static bool has_seen_writes(const Visit *visit, const Record *record)
{
    if (!record->returns || record->near != ATOMIC || !is_in_workgroup(visit, record) ||
        separation_from(visit, record) != ORDERED)
        return false;
    return record->modifies || visit->order->acquired != RELEASE_NOTHING || polls(visit, record);
}

uint64_t judge_line(Visit *visit, const Line *line)
{
    visit->own = with_polling(visit, visit->own);
    const Record *own = &visit->own;
    bool reads_atomically = own->near != NOT_ATOMIC && (own->returns || own->modifies);

    if (own->far == ATOMIC && own->kind == RECORD_ATOMIC_READ && polls(visit, own)) {
        visit->group->flag = access_start(visit->access);
        visit->group->flag_size = visit->access->size;
    }

    /* A read asks for these only once it would race, since that may take a long search. */
    const uint64_t same = record_writes(own) ? bytes_of_one_value(visit, line) : 0;
    uint64_t unread = reads_atomically ? own->bytes : 0;
    uint64_t seen = 0; /* an earlier atomic read has seen the older writes to these */
    uint64_t guessed = 0;
    for (uint32_t i = line->count; i-- > 0;) {
        const Record *record = &line->records[i];
        uint64_t shared = record->bytes & own->bytes;
        bool writes = record_writes(record);
        if (!shared)
            continue;
        if (own->exchanges && record->kind == RECORD_READ && record->wave == own->wave)
            guesses_add_load(&visit->group->detector->guesses, pc_of(visit, record));
        uint64_t open = writes ? shared & ~seen : record_writes(own) ? shared : 0;
        open &= record->modifies ? UINT64_MAX : ~same;
        bool races = open && conflicts(visit, record) && !is_before(visit, record);
        if (races && !record_writes(own) && record->kind == RECORD_WRITE) {
            open &= ~bytes_of_one_value(visit, line);
            races = open;
        }
        if (races && !visit->is_exempt)
            report(visit, record, open);
        guessed |= races && record->exchanges ? open : 0;
        unread &= writes && races ? ~shared : UINT64_MAX;
        if (has_seen_writes(visit, record))
            seen |= shared;
    }

    /* Only now, since what it reads may differ in another run, and so does not order it. */
    for (uint32_t i = line->count; unread && i-- > 0;) {
        const Record *record = &line->records[i];
        if (record_writes(record) && record->bytes & unread) {
            read_from(visit, record);
            unread &= ~record->bytes;
        }
    }
    return record_writes(own) ? same : guessed;
}

static uint64_t bytes_of_box(const Box *box, uint64_t line)
{
    uint64_t bytes = 0;
    for (Stretch rest = {line, line + LINE_SIZE};;) {
        Stretch part = box_first_in(box, rest);
        if (part.start >= part.end)
            return bytes;
        bytes |= bytes_in_line(line, part.start, part.end - part.start);
        rest.start = part.end;
    }
}

static void report_transfer(const Visit *visit, Site site, uint64_t bytes)
{
    if (!bytes)
        return;
    Hazard hazard = hazard_with(visit, site, bytes, UNORDERED_TASKS);
    finding_table_report(visit->group->detector->findings, &hazard);
}

void judge_transfer(const Visit *visit, const RecentTask *transfer)
{
    const Record *own = &visit->own;
    if (own->kind == RECORD_ATOMIC_READ && box_is_flag(&transfer->written))
        return;
    uint64_t written = own->bytes & bytes_of_box(&transfer->written, visit->line);
    if (written)
        report_transfer(visit, (Site){transfer->task, "writes it"},
                        written & ~unchanged_bytes(visit, written));
    if (record_writes(own))
        report_transfer(visit, (Site){transfer->task, "reads it"},
                        own->bytes & bytes_of_box(&transfer->read, visit->line));
}
