#include "softgpu/sanitizer/race_judge.h"

#include "softgpu/sanitizer/atomicity.h"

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

/* The lowest that touches the byte. */
static unsigned lane_at(const Visit *visit, uint64_t address)
{
    const MemoryAccess *access = visit->access;
    uint64_t lanes = visit->op->kind == OP_SCALAR_MEMORY ? 0 : access->lanes;
    for (; lanes; lanes &= lanes - 1)
        if (address - access->base - access->offsets->lane[first_lane(lanes)] < access->size)
            return first_lane(lanes);
    return WHOLE_WAVE;
}

static Hazard hazard_with(const Visit *visit, Site earlier, unsigned byte, const char *cause)
{
    const RaceDetector *detector = visit->group->detector;
    uint64_t address = visit->line + byte;
    Site own = site_of_wave(detector->tasks.current->task, visit->wave, visit->op,
                            lane_at(visit, address), record_deed(&visit->own));
    return (Hazard){FINDING_RACE,
                    {earlier, own},
                    location_of_address(detector->memory, visit->access->space, address),
                    cause,
                    1};
}

void judge_guesses(RaceDetector *detector, size_t count)
{
    for (size_t i = 0; i < count; i++)
        finding_table_report(detector->findings, &detector->guesses[i].hazard);
    detector->guess_count -= count;
    memmove(detector->guesses, detector->guesses + count, detector->guess_count * sizeof(Guess));
}

static void take_up_guesses(const Visit *visit)
{
    RaceDetector *detector = visit->group->detector;
    size_t kept = 0;
    for (size_t i = 0; i < detector->guess_count; i++) {
        const Guess *guess = &detector->guesses[i];
        if (guess->wave != visit->own.wave || guess->line != visit->line ||
            !(guess->bytes & visit->own.bytes))
            detector->guesses[kept++] = *guess;
    }
    detector->guess_count = kept;
}

static void report(const Visit *visit, const Record *record, uint64_t bytes)
{
    RaceDetector *detector = visit->group->detector;
    const RecentTask *launch = separation_from(visit, record) == OTHER_TASK
                                   ? recent_tasks_launch_of(&detector->tasks, record->wave)
                                   : detector->tasks.current;
    unsigned byte = first_lane(bytes);
    Hazard hazard =
        hazard_with(visit, recent_task_site(launch, record, byte), byte, cause_of(visit, record));

    const Record *read = record_writes(record) ? &visit->own : record;
    const Record *write = record_writes(record) ? record : &visit->own;
    if (record_writes(read) || !write->modifies) {
        finding_table_report(detector->findings, &hazard);
        return;
    }
    if (detector->guess_count == COUNT_OF(detector->guesses))
        judge_guesses(detector, detector->guess_count / 2);
    detector->guesses[detector->guess_count++] = (Guess){read->wave, visit->line, bytes, hazard};
}

/* The bytes of the line that a store leaves as they are, in whole words of its lanes. */
static uint64_t unchanged_bytes(const Visit *visit)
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
            if (bytes && memcmp(pointer_to(origin + address), value, size) != 0)
                changed |= bytes;
        }
    }
    return visit->own.bytes & ~changed;
}

static bool polls(const Visit *visit, const Record *record)
{
    RaceDetector *detector = visit->group->detector;
    return polling_includes(&detector->polling, visit->wave,
                            detector->tasks.current->entry + (uint64_t)record->pc,
                            __builtin_popcountll(record->bytes) <= (int)sizeof(uint64_t));
}

static Record with_polling(const Visit *visit, Record record)
{
    if (record.kind == RECORD_READ && polls(visit, &record)) {
        record.kind = RECORD_ATOMIC_READ;
        record.near = ATOMIC;
    }
    return record;
}

/* A store that may be atomic is taken for data if a flag announces it, and it is read but once. */
static bool conflicts(const Visit *visit, const Record *record)
{
    const Record *own = &visit->own;
    if (is_in_workgroup(visit, record)) {
        Record earlier = with_polling(visit, *record);
        return records_conflict(own, &earlier, true);
    }
    return records_conflict(own, record, false) ||
           (record->far == MAYBE_ATOMIC && visit->access->access == ACCESS_READ &&
            !polls(visit, own) && is_announced(visit, record));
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
    return writes && bytes ? bytes & unchanged_bytes(visit) : bytes;
}

uint64_t judge_line(Visit *visit, const Line *line)
{
    visit->own = with_polling(visit, visit->own);
    const Record *own = &visit->own;
    bool reads_atomically = own->near != NOT_ATOMIC && (own->returns || own->modifies);
    if (own->exchanges)
        take_up_guesses(visit);

    uint64_t same = bytes_of_one_value(visit, line);
    uint64_t unread = reads_atomically ? own->bytes : 0;
    uint64_t seen = 0; /* an earlier atomic read has seen the older writes to these */
    for (uint32_t i = line->count; i-- > 0;) {
        const Record *record = &line->records[i];
        uint64_t shared = record->bytes & own->bytes;
        bool writes = record_writes(record);
        if (!shared)
            continue;
        uint64_t open = writes ? shared & ~seen : record_writes(own) ? shared : 0;
        if (record_writes(own) ? !record->modifies : record->kind == RECORD_WRITE)
            open &= ~same;
        bool races = open && conflicts(visit, record) && !is_before(visit, record);
        if (races && !visit->is_exempt)
            report(visit, record, open);
        if (writes && shared & unread && !races)
            read_from(visit, record);
        unread &= writes ? ~shared : UINT64_MAX;
        if (record->returns && record->near == ATOMIC && separation_from(visit, record) == ORDERED)
            seen |= shared;
    }
    return record_writes(own) ? same : 0;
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
    Hazard hazard = hazard_with(visit, site, first_lane(bytes), UNORDERED_TASKS);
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
                        written & ~unchanged_bytes(visit));
    if (record_writes(own))
        report_transfer(visit, (Site){transfer->task, "reads it"},
                        own->bytes & bytes_of_box(&transfer->read, visit->line));
}
