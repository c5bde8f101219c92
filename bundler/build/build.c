#include "build/build.h"

#include "base/parallel.h"
#include "base/path.h"
#include "base/text.h"
#include "build/job.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* One for each fixture of the manifest, at its index. */
typedef struct {
    bool requested;
    bool finished; /* under the lock; the rest may be read once it is set */
    FixtureResult result;
    RecordFixture *made;
    RecordToolchain toolchain; /* that made it; it goes with the session */
    size_t depth; /* the longest chain of builds that must end before its own can start */
    Status failure;
    const char *failure_message; /* NULL if another fixture's failure is the reason */
} Slot;

typedef struct {
    BuildSession *session;
    Slot *slots;
    Slot **queue; /* the requested ones, in the order in which they start */
    pthread_mutex_t lock;
    pthread_cond_t progress;
} Schedule;

/* No job starts before one that it needs, so whatever one waits for is running already. */
static const FixtureResult *await_result(Schedule *schedule, const Fixture *fixture)
{
    const Slot *const slot = &schedule->slots[fixture->index];
    pthread_mutex_lock(&schedule->lock);
    while (slot->requested && !slot->finished)
        pthread_cond_wait(&schedule->progress, &schedule->lock);
    pthread_mutex_unlock(&schedule->lock);
    return &slot->result;
}

static const Fixture *first_failed(Schedule *schedule, Fixtures fixtures)
{
    for (size_t i = 0; i < fixtures.count; i++)
        if (await_result(schedule, fixtures.items[i])->status == OUTPUT_FAILED)
            return fixtures.items[i];
    return NULL;
}

/* What differs is kept off its path, where the expected bytes may still be. */
static bool is_fit_to_read(const BuildSession *session, const FixtureResult *result)
{
    AUTO(Arena) arena = {0};
    Content there = {0};
    Error ignored;
    if (result->status != OUTPUT_DIFFERS)
        return result->status != OUTPUT_FAILED;
    return result->kept.count == 0 ||
           (memo_digest(session->memo,
                        path_join(&arena, session->manifest->root, result->fixture->path), &there,
                        &ignored) &&
            digest_equal(there.digest, *result->expected));
}

static const Fixture *first_unfit(Schedule *schedule, Fixtures fixtures)
{
    for (size_t i = 0; i < fixtures.count; i++)
        if (!is_fit_to_read(schedule->session, await_result(schedule, fixtures.items[i])))
            return fixtures.items[i];
    return NULL;
}

static void mark_failed(Slot *slot, const char *message)
{
    slot->result = (FixtureResult){
        .fixture = slot->result.fixture, .status = OUTPUT_FAILED, .message = message};
}

static bool hold_back(const BuildSession *session, Slot *slot, const Fixture *needed)
{
    mark_failed(slot, arena_printf(session->arena, "it needs %s", needed->name));
    return true;
}

/* Of a fixture that its defines name, a program holds only the path. So it is compiled meanwhile,
 * and placed after. */
static bool work(Schedule *schedule, Slot *slot, Error *error)
{
    BuildSession *const session = schedule->session;
    Job job = {.session = session, .fixture = slot->result.fixture};
    AUTO(Product) product = {0};
    const Fixture *const unfit = first_unfit(schedule, job.fixture->reads);
    if (unfit)
        return hold_back(session, slot, unfit);
    if (!job_prepare(&job, &product, &slot->result, error))
        return false;

    const Fixture *const failed = first_failed(schedule, job.fixture->needs);
    if (failed && product.draft.temporary && session->request->mode != BUILD_FRESH)
        return hold_back(session, slot, failed);
    if (!job_deliver(&job, &product, &slot->result, error))
        return false;
    slot->made = job.made;
    if (job.made->compiled)
        slot->toolchain = job.record.toolchain;
    return true;
}

static void run_job(void *context, size_t index)
{
    Schedule *const schedule = context;
    Arena *const arena = schedule->session->arena;
    Slot *const slot = schedule->queue[index];
    Error error = {0};
    if (!work(schedule, slot, &error)) {
        mark_failed(slot, arena_copy(arena, error.message, strcspn(error.message, "\n")));
        slot->failure = error.status;
        slot->failure_message = arena_string(arena, error.message);
    }
    pthread_mutex_lock(&schedule->lock);
    slot->finished = true;
    pthread_cond_broadcast(&schedule->progress);
    pthread_mutex_unlock(&schedule->lock);
}

/* One error for all failures. A message that several share, such as "interrupted", stands once. */
static bool gather_failures(const Slot *slots, size_t count, Error *error)
{
    enum { ROOM = ERROR_MESSAGE_SIZE - 128 };
    AUTO(Arena) arena = {0};
    Text text = text_new(&arena);
    Map seen = {0};
    Status status = STATUS_OK;
    size_t left_out = 0;
    for (size_t i = 0; i < count; i++) {
        const char *const message = slots[i].failure_message;
        status = status_worst(status, slots[i].failure);
        if (!message || !map_add(&arena, &seen, message, NULL))
            continue;
        const char *const name = slots[i].result.fixture->name;
        if (text.length > 0 && text.length + strlen(name) + strlen(message) > ROOM)
            left_out++;
        else
            text_printf(&text, "%s%s: %s", text.length > 0 ? "\n" : "", name, message);
    }
    if (left_out > 0)
        text_printf(&text, "\nand %s failed", count_text(&arena, left_out, "more fixture"));
    return status == STATUS_OK || FAIL(error, status, "%s", text.data);
}

static RecordToolchain copy_toolchain(Arena *arena, const RecordToolchain *toolchain)
{
    return (RecordToolchain){
        .location = arena_string(arena, toolchain->location),
        .hip_version = arena_string(arena, toolchain->hip_version),
        .clang_version = arena_string(arena, toolchain->clang_version),
        .programs = tool_files_copy(arena, toolchain->programs),
    };
}

static void gather_results(const BuildSession *session, const Slot *slots, Build *build)
{
    build->record = build_session_record(session);
    for (size_t i = 0; i < session->manifest->fixtures.count; i++) {
        if (slots[i].requested)
            LIST_ADD(session->arena, &build->results, slots[i].result);
        if (slots[i].made)
            record_add(session->arena, &build->record, slots[i].made);
        if (slots[i].toolchain.location && !build->record.toolchain.location)
            build->record.toolchain = copy_toolchain(session->arena, &slots[i].toolchain);
    }
    build->record.toolchain.image = session->options->image;
}

static size_t deepest(const Slot *slots, Fixtures fixtures)
{
    size_t depth = 0;
    for (size_t i = 0; i < fixtures.count; i++)
        depth = MAX(depth, slots[fixtures.items[i]->index].depth);
    return depth;
}

static int compare_slots(const void *left, const void *right)
{
    const Slot *const a = *(const Slot *const *)left;
    const Slot *const b = *(const Slot *const *)right;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return a->result.fixture->rank < b->result.fixture->rank ? -1 : 1;
}

/* A job that waits keeps its thread idle, so all that can start at once go first. */
static Slot **queue_of(Arena *arena, Slot *slots, Fixtures fixtures)
{
    Slot **const queue = ARENA_NEW(arena, Slot *, fixtures.count);
    for (size_t i = 0; i < fixtures.count; i++) {
        const Fixture *const fixture = fixtures.items[i];
        const size_t after_reads = deepest(slots, fixture->reads) + (fixture->reads.count > 0);
        queue[i] = &slots[fixture->index];
        *queue[i] = (Slot){.requested = true,
                           .result = {.fixture = fixture},
                           .depth = MAX(after_reads, deepest(slots, fixture->needs))};
    }
    qsort((void *)queue, fixtures.count, sizeof *queue, compare_slots);
    return queue;
}

bool build_run(Arena *arena, const Manifest *manifest, const BuildOptions *options,
               const BuildRequest *request, Build *build, Error *error)
{
    *build = (Build){0};
    AUTO(BuildSession) session = {arena, manifest, options, request};
    if (!build_session_open(&session, error))
        return false;

    AUTO(Arena) scratch = {0};
    Slot *const slots = ARENA_NEW(&scratch, Slot, manifest->fixtures.count);
    Schedule schedule = {&session, slots, queue_of(&scratch, slots, request->fixtures),
                         PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    parallel_for(request->fixtures.count, options->jobs, run_job, &schedule);
    gather_results(&session, slots, build);
    return gather_failures(slots, manifest->fixtures.count, error);
}
