#include "softgpu/sanitizer/finding.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* One task lists no more of a kind, so that an unrolled loop leaves room for other kernels. */
enum { TASK_FINDING_LIMIT = FINDING_LIMIT / 4 };

typedef struct {
    Task task; /* first, so that a Site leads here */
    size_t number;
} KnownTask;

/* What tells findings apart: each site's instruction or call, in order of address. */
typedef struct {
    uint64_t kind;
    uint64_t places[2];
} Key;

typedef struct {
    Key key; /* first, for the search */
    Hazard example;
    uint64_t count;
    bool settled;
    Finding finding; /* as the log has it; its count is 0 if it is not there */
    EventTally tally;
} Entry;

typedef LIST(Entry *) Entries;

struct FindingTable {
    pthread_mutex_t lock;
    Arena arena;
    Symbolizer symbolizer;
    CountEvent *log;
    void *tasks;
    size_t task_count;
    void *entries;
    void *racing;  /* the places in the keys of races */
    Entries fresh; /* since the last flush */
    size_t fresh_listed[FINDING_KIND_COUNT];
    Entries listed;
    size_t listed_counts[FINDING_KIND_COUNT];
    EventTally omitted_tally;
    uint64_t omitted;
};

FindingTable *finding_table_new(const Architecture *architecture, CountEvent *log)
{
    FindingTable *table = allocated(malloc(sizeof *table));
    *table = (FindingTable){PTHREAD_MUTEX_INITIALIZER, .symbolizer = {architecture}, .log = log};
    return table;
}

static void leave(void *borrowed)
{
    (void)borrowed;
}

void finding_table_free(FindingTable *table)
{
    if (!table)
        return;
    tdestroy(table->tasks, free);
    tdestroy(table->racing, leave);
    tdestroy(table->entries, free);
    Symbolizer_cleanup(&table->symbolizer);
    Arena_cleanup(&table->arena);
    free(table);
}

/* Compares two rows of as many numbers, as words are ordered. */
#define COMPARE_ROWS(a, b) compare_numbers((a), (b), COUNT_OF(a))

static int compare_numbers(const uint64_t *a, const uint64_t *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static int compare_tasks(const void *first, const void *second)
{
    const Task *tasks[] = {first, second};
    uint64_t rows[2][10];
    for (size_t i = 0; i < 2; i++) {
        const Task *task = tasks[i];
        const uint64_t row[] = {address_of(task->call),
                                task->stream,
                                address_of(task->object),
                                address_of(task->kernel),
                                task->grid[0],
                                task->grid[1],
                                task->grid[2],
                                task->workgroup[0],
                                task->workgroup[1],
                                task->workgroup[2]};
        memcpy(rows[i], row, sizeof rows[i]);
    }
    return COMPARE_ROWS(rows[0], rows[1]);
}

const Task *finding_table_task(FindingTable *table, Task task)
{
    KnownTask *fresh = allocated(malloc(sizeof *fresh));
    pthread_mutex_lock(&table->lock);
    *fresh = (KnownTask){task, table->task_count++};
    const KnownTask *known = *(KnownTask **)allocated(tsearch(fresh, &table->tasks, compare_tasks));
    pthread_mutex_unlock(&table->lock);
    if (known != fresh)
        free(fresh);
    return &known->task;
}

/* These orders hold in every run. Addresses are only compared within one task's code. */

static int compare_places(const Site *a, const Site *b)
{
    const uint64_t first[] = {((const KnownTask *)a->task)->number, a->pc};
    const uint64_t second[] = {((const KnownTask *)b->task)->number, b->pc};
    return COMPARE_ROWS(first, second);
}

static int compare_doers(const Site *a, const Site *b)
{
    const uint64_t first[] = {a->workgroup, a->wave, a->lane};
    const uint64_t second[] = {b->workgroup, b->wave, b->lane};
    int order = COMPARE_ROWS(first, second);
    return order ? order : strcmp(a->deed, b->deed);
}

static int compare_hazards(const Hazard *a, const Hazard *b)
{
    int order = (int)a->kind - (int)b->kind;
    for (size_t i = 0; i < 2 && !order; i++)
        order = compare_places(&a->sites[i], &b->sites[i]);
    for (size_t i = 0; i < 2 && !order; i++)
        order = compare_doers(&a->sites[i], &b->sites[i]);
    const uint64_t first[] = {a->location.kind, a->location.offset, a->location.allocation.size};
    const uint64_t second[] = {b->location.kind, b->location.offset, b->location.allocation.size};
    if (!order)
        order = COMPARE_ROWS(first, second);
    return order ? order : strcmp(a->cause ? a->cause : "", b->cause ? b->cause : "");
}

static int compare_entries(const void *a, const void *b)
{
    return compare_hazards(&(*(Entry *const *)a)->example, &(*(Entry *const *)b)->example);
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Key));
}

static int compare_key_places(const void *a, const void *b)
{
    return compare_numbers(a, b, 1);
}

static Key key_of(const Hazard *hazard)
{
    uint64_t places[2];
    for (size_t i = 0; i < 2; i++) {
        const Site *site = &hazard->sites[i];
        places[i] = site->task->kernel ? site->pc : address_of(site->task->call);
    }
    return (Key){hazard->kind, {MIN(places[0], places[1]), MAX(places[0], places[1])}};
}

/* Which of a race's accesses came first is luck. */
static Hazard in_order(const Hazard *hazard)
{
    Hazard ordered = *hazard;
    const Site *sites = hazard->sites;
    int order = compare_places(&sites[0], &sites[1]);
    if (hazard->kind == FINDING_RACE && (order ? order : compare_doers(&sites[0], &sites[1])) > 0) {
        ordered.sites[0] = sites[1];
        ordered.sites[1] = sites[0];
    }
    return ordered;
}

/* A read that races with its write finds nothing written if it happens to come first. */
static bool comes_of_race(const FindingTable *table, const Entry *entry)
{
    const Site *read = &entry->example.sites[0];
    return entry->example.kind == FINDING_UNINITIALIZED && read->task->kernel &&
           tfind(&read->pc, &table->racing, compare_key_places);
}

static void set_logged_count(FindingTable *table, Entry *entry, uint64_t count)
{
    AUTO(Arena) arena = {0};
    int64_t change = (int64_t)(count - entry->finding.count);
    entry->finding.count = count;
    if (table->log && change != 0)
        table->log(&entry->tally, EVENT_FINDING, finding_text(&arena, &entry->finding), change);
}

/* Logs it as it now stands, if the limits leave room. What the log had of it is then withdrawn. */
static bool publish(FindingTable *table, Entry *entry)
{
    FindingKind kind = entry->example.kind;
    Entry former = *entry;
    bool fits = !comes_of_race(table, entry) && table->fresh_listed[kind] < TASK_FINDING_LIMIT &&
                table->listed_counts[kind] + table->fresh_listed[kind] < FINDING_LIMIT;
    if (fits) {
        table->fresh_listed[kind]++;
        entry->tally = (EventTally){0};
        entry->finding = hazard_describe(&table->symbolizer, &entry->example);
        set_logged_count(table, entry, entry->count);
    }
    set_logged_count(table, &former, 0);
    return fits;
}

void finding_table_report(FindingTable *table, const Hazard *hazard)
{
    Key key = key_of(hazard);
    Hazard example = in_order(hazard);
    pthread_mutex_lock(&table->lock);
    Entry **known = tfind(&key, &table->entries, compare_keys);
    if (known) {
        Entry *entry = *known;
        entry->count += hazard->count;
        if (!entry->settled && compare_hazards(&example, &entry->example) < 0)
            entry->example = example;
    } else {
        Entry *entry = allocated(malloc(sizeof *entry));
        *entry = (Entry){key, example, hazard->count};
        allocated(tsearch(entry, &table->entries, compare_keys));
        for (size_t i = 0; hazard->kind == FINDING_RACE && i < 2; i++)
            allocated(tsearch(&entry->key.places[i], &table->racing, compare_key_places));
        LIST_ADD(&table->arena, &table->fresh, entry);
        /* The process may be killed before the next flush. */
        publish(table, entry);
    }
    pthread_mutex_unlock(&table->lock);
}

static void settle_fresh(FindingTable *table)
{
    qsort((void *)table->fresh.items, table->fresh.count, sizeof(Entry *), compare_entries);
    memset(table->fresh_listed, 0, sizeof table->fresh_listed);
    int64_t omitted = 0;
    for (size_t i = 0; i < table->fresh.count; i++) {
        Entry *entry = table->fresh.items[i];
        entry->settled = true;
        if (publish(table, entry))
            LIST_ADD(&table->arena, &table->listed, entry);
        else if (!comes_of_race(table, entry))
            omitted++;
    }
    table->fresh.count = 0;
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        table->listed_counts[kind] += table->fresh_listed[kind];
        table->fresh_listed[kind] = 0;
    }
    table->omitted += (uint64_t)omitted;
    if (table->log && omitted > 0)
        table->log(&table->omitted_tally, EVENT_OMITTED, "", omitted);
}

void finding_table_flush(FindingTable *table)
{
    pthread_mutex_lock(&table->lock);
    if (table->fresh.count > 0)
        settle_fresh(table);
    for (size_t i = 0; i < table->listed.count; i++) {
        Entry *entry = table->listed.items[i];
        set_logged_count(table, entry, comes_of_race(table, entry) ? 0 : entry->count);
    }
    pthread_mutex_unlock(&table->lock);
}

Findings finding_table_list(FindingTable *table, Arena *arena)
{
    finding_table_flush(table);
    pthread_mutex_lock(&table->lock);
    Findings findings = {.omitted = table->omitted};
    for (size_t i = 0; i < table->listed.count; i++)
        if (table->listed.items[i]->finding.count > 0)
            LIST_ADD(arena, &findings.listed, table->listed.items[i]->finding);
    pthread_mutex_unlock(&table->lock);
    return findings;
}
