#include "build/build.h"

#include "base/parallel.h"
#include "base/text.h"
#include "build/job.h"

#include <pthread.h>
#include <string.h>

/* One for each fixture of the manifest, at its index. */
typedef struct {
    bool requested;
    bool finished; /* under the lock; the rest may be read once it is set */
    FixtureResult result;
    RecordFixture *made;
    RecordToolchain toolchain; /* that made it; it goes with the session */
    Status failure;
    const char *failure_message; /* NULL if another fixture's failure is the reason */
} Slot;

typedef struct {
    BuildSession *session;
    Slot *slots;
    pthread_mutex_t lock;
    pthread_cond_t progress;
} Schedule;

/* Jobs start in build order, so whatever one waits for is running already. Returns a fixture that
 * it needs and that failed, or NULL. */
static const Fixture *await_needs(Schedule *schedule, const Fixture *fixture)
{
    const Fixture *failed = NULL;
    pthread_mutex_lock(&schedule->lock);
    for (size_t i = 0; i < fixture->needs.count; i++) {
        const Slot *const need = &schedule->slots[fixture->needs.items[i]->index];
        while (need->requested && !need->finished)
            pthread_cond_wait(&schedule->progress, &schedule->lock);
        if (need->result.status == OUTPUT_FAILED)
            failed = fixture->needs.items[i];
    }
    pthread_mutex_unlock(&schedule->lock);
    return failed;
}

static void mark_failed(Slot *slot, const char *message)
{
    slot->result = (FixtureResult){
        .fixture = slot->result.fixture, .status = OUTPUT_FAILED, .message = message};
}

/* A program holds only the path of what it needs, so it is compiled meanwhile and placed after. */
static bool work(Schedule *schedule, Slot *slot, Error *error)
{
    BuildSession *const session = schedule->session;
    Job job = {.session = session, .fixture = slot->result.fixture};
    AUTO(Product) product = {0};
    if (!job_prepare(&job, &product, &slot->result, error))
        return false;

    const Fixture *const failed = await_needs(schedule, job.fixture);
    if (failed && product.draft.temporary && session->request->mode != BUILD_FRESH) {
        mark_failed(slot, arena_printf(session->arena, "it needs %s", failed->name));
        return true;
    }
    if (!job_deliver(&job, &product, &slot->result, error))
        return false;
    slot->made = job.made;
    slot->toolchain = job.record.toolchain;
    return true;
}

static void run_job(void *context, size_t index)
{
    Schedule *const schedule = context;
    Arena *const arena = schedule->session->arena;
    Slot *const slot = &schedule->slots[schedule->session->request->fixtures.items[index]->index];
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

bool build_run(Arena *arena, const Manifest *manifest, const BuildOptions *options,
               const BuildRequest *request, Build *build, Error *error)
{
    *build = (Build){0};
    AUTO(BuildSession) session = {arena, manifest, options, request};
    if (!build_session_open(&session, error))
        return false;

    AUTO(Arena) scratch = {0};
    Slot *const slots = ARENA_NEW(&scratch, Slot, manifest->fixtures.count);
    for (size_t i = 0; i < request->fixtures.count; i++) {
        const Fixture *const fixture = request->fixtures.items[i];
        slots[fixture->index] = (Slot){.requested = true, .result = {.fixture = fixture}};
    }
    Schedule schedule = {&session, slots, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    parallel_for(request->fixtures.count, options->jobs, run_job, &schedule);
    gather_results(&session, slots, build);
    return gather_failures(slots, manifest->fixtures.count, error);
}
