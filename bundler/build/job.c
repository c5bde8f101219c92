#include "build/job.h"

#include "base/interrupt.h"
#include "base/path.h"
#include "build/caveats.h"
#include "build/inputs.h"
#include "build/make.h"
#include "build/reuse.h"
#include "build/verdict.h"

static const Builder *const builders[] = {
    [FIXTURE_PROGRAM] = &builder_program, [FIXTURE_KERNEL] = &builder_kernel,
    [FIXTURE_TENSILE] = &builder_tensile, [FIXTURE_EXTRACT] = &builder_extract,
    [FIXTURE_FILE] = &builder_file,       [FIXTURE_COMMAND] = &builder_command,
};

bool input_check_unchanged(const char *name, Content planned, Content found, Error *error)
{
    return digest_equal(planned.digest, found.digest) ||
           FAIL(error, STATUS_UNABLE, "%s changed during the build; build again", name);
}

bool job_identify(Job *job, Error *error)
{
    const BuildSession *const session = job->session;
    const bool may_compile = fixture_is_command(job->fixture) && session->install.hipcc;
    const ToolchainIdentity *identity = NULL;
    if (!job->made->compiled && !(may_compile && session->cache))
        return true;
    /* A command that does not run the compiler is none the worse for one that is broken. */
    if (!toolchain_identify(session->toolchain, &identity, error))
        return !job->made->compiled;
    job->identity = identity;
    job->record.toolchain = (RecordToolchain){
        .location = job->identity->location,
        .hip_version = job->identity->hip_version,
        .clang_version = job->identity->clang_version,
        .programs = job->identity->programs,
    };
    return true;
}

/* A link at the very path is replaced, never written through. */
static bool locate_output(Job *job, Error *error)
{
    AUTO(Arena) arena = {0};
    const char *const path = job->fixture->path;
    const char *folder = NULL;
    if (!path_resolve_within(&arena, job->session->manifest->root, path_parent(&arena, path),
                             &folder, error))
        return FAIL_WITHIN_AT(error, job->fixture->position);
    job->output = path_join(job->arena, folder, path_name(path));
    return true;
}

bool job_plan(Job *job, Error *error)
{
    const Fixture *const fixture = job->fixture;
    job->builder = builders[fixture->kind];
    job->arena = job->session->arena;
    job->logger = job->session->options->logger;
    job->began = moment_now();
    job->made = ARENA_NEW(job->arena, RecordFixture, 1);
    *job->made = (RecordFixture){
        .name = fixture->name,
        .kind = fixture_kind_name(fixture->kind),
        .path = fixture->path,
        .mode = MODE_FILE,
        .publish = fixture->publish,
        .compiled = fixture_is_compiled(fixture),
    };
    job->record = build_session_record(job->session);
    record_add(job->arena, &job->record, job->made);
    return interrupt_check(error) && locate_output(job, error) && job->builder->plan(job, error);
}

/* There may be thousands of copies, and each is over at once. */
static void announce(const Job *job, const char *reason)
{
    if (job->builder->keeping == KEEP_NOTHING)
        return;
    if (reason)
        log_line(job->logger, LOG_NOTE, "building %s: %s", job->fixture->name, reason);
    else
        log_line(job->logger, LOG_NOTE, "building %s from nothing", job->fixture->name);
}

static bool obtain(Job *job, Product *product, FixtureResult *result, Error *error)
{
    if (job->session->request->mode == BUILD_STALE) {
        result->stale = reuse_find(job, product);
        if (!result->stale && !verdict_objection(job, product->content.digest)) {
            result->status = OUTPUT_CACHED;
            return true;
        }
        if (!result->stale)
            result->stale = "its last result does not have the expected digest";
    }
    announce(job, result->stale);
    result->status = OUTPUT_BUILT;
    return job_make(job, product, error);
}

bool job_prepare(Job *job, Product *product, FixtureResult *result, Error *error)
{
    if (!job_plan(job, error) || !inputs_plan(job, error) || !obtain(job, product, result, error) ||
        !job_identify(job, error))
        return false;
    result->content = job->made->content = product->content;
    if (product->used.count > 0)
        LIST_ADD(job->arena, &job->made->used, product->used);
    caveats_report(job, product);
    return verdict_reach(job, product, result, error);
}

bool job_deliver(const Job *job, Product *product, const FixtureResult *result, Error *error)
{
    if (product->draft.temporary && !product_commit(product, job->session->memo, error))
        return false;
    if (result->status != OUTPUT_DIFFERS)
        reuse_remember(job, product, result->status == OUTPUT_BUILT);
    return true;
}
