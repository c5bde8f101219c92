#include "build/verdict.h"

#include "base/path.h"
#include "base/text.h"
#include "build/cache.h"
#include "build/diagnostics.h"
#include "build/make.h"
#include "codeobj/compare.h"

#include <string.h>

static const RecordFixture *recorded(const Job *job)
{
    const Record *const expected = job->session->request->expected;
    return expected ? record_find(expected, job->fixture->name) : NULL;
}

const Digest *verdict_objection(const Job *job, Digest digest)
{
    const RecordFixture *const known = recorded(job);
    if (known && !digest_equal(known->content.digest, digest))
        return &known->content.digest;
    if (job->fixture->pinned && !digest_equal(job->fixture->sha256, digest))
        return &job->fixture->sha256;
    return NULL;
}

/* The suffix is repeated until the name is none that the manifest uses. */
static const char *study_path(const Job *job, const char *suffix)
{
    const BuildSession *const session = job->session;
    const char *added = suffix;
    for (;;) {
        const char *const path = arena_printf(job->arena, "%s%s", job->fixture->path, added);
        if (!map_has(&session->outputs, path) && !map_has(&session->manifest->mentions, path))
            return arena_printf(job->arena, "%s%s", job->output, added);
        added = arena_printf(job->arena, "%s%s", added, suffix);
    }
}

static bool set_aside(const Job *job, Product *product, const char *suffix, FixtureResult *result,
                      Error *error)
{
    Draft *const draft = &product->draft;
    const char *const folder = job->session->request->study;
    const char *const path = folder ? cache_study_path(job->arena, folder, product->content.digest,
                                                       path_name(job->output))
                                    : study_path(job, suffix);
    Content copied = {0};
    draft->path = path;
    if (folder ? !file_copy(draft->temporary, path, job->made->mode, &copied, error)
               : !product_commit(product, NULL, error))
        return false;
    Draft_cleanup(draft);
    LIST_ADD(job->arena, &result->kept, path_for_user(job->arena, path));
    return true;
}

/* clang 15 ignores SOURCE_DATE_EPOCH. Returns "kernels/a.hip uses __TIME__", or NULL. */
static const char *use_of_clock(const Job *job)
{
    static const char *const macros[] = {"__TIME__", "__DATE__"};
    enum { FIRST_WITH_FIXED_CLOCK = 16 };
    if (!job->made->compiled || !job->identity ||
        job->identity->clang_major >= FIRST_WITH_FIXED_CLOCK)
        return NULL;
    for (size_t i = 0; i < job->made->inputs.count; i++) {
        const char *const name = job->made->inputs.items[i].name;
        AUTO(Mapping) mapping = {0};
        Error ignored;
        if (!file_map(path_join(job->arena, job->session->manifest->root, name), &mapping,
                      &ignored))
            continue;
        for (size_t macro = 0; macro < COUNT_OF(macros); macro++)
            if (memmem(mapping.bytes.data, mapping.bytes.size, macros[macro],
                       strlen(macros[macro])))
                return arena_printf(job->arena, "%s uses %s", name, macros[macro]);
    }
    return NULL;
}

static void attribute_to_nondeterminism(const Job *job, const Product *first, const Product *second,
                                        FixtureResult *result)
{
    const char *hint = use_of_clock(job);
    if (!hint)
        hint = compare_summary(job->arena, first->draft.temporary, second->draft.temporary);
    causes_add(job->arena, &result->causes, CAUSE_NONDETERMINISM,
               "two builds here from the same inputs gave different bytes%s%s", hint ? ": " : "",
               hint ? hint : "");
}

static void note_kept(const Job *job, const char *summary, FixtureResult *result)
{
    result->status = OUTPUT_DIFFERS;
    result->message =
        arena_printf(job->arena, "%s%skept as %s", summary ? summary : "", summary ? "; " : "",
                     strings_join(job->arena, result->kept, " and "));
}

static bool compare_with_second(const Job *job, Product *first, FixtureResult *result, Error *error)
{
    AUTO(Product) second = {0};
    if (!job_make_again(job, &second, error))
        return false;
    if (digest_equal(first->content.digest, second.content.digest)) {
        /* Two builds on one day agree on __DATE__. */
        const char *const clock = use_of_clock(job);
        if (clock)
            log_line(job->logger, LOG_WARNING,
                     "%s: %s, which clang %s takes from the clock, so a later build may differ",
                     job->fixture->name, clock, job->identity->clang_version);
        result->message = "two builds gave the same bytes";
        return true;
    }
    attribute_to_nondeterminism(job, first, &second, result);
    result->expected = &job->made->content.digest;
    result->content = second.content;
    if (!set_aside(job, first, ".1.differs", result, error) ||
        !set_aside(job, &second, ".2.differs", result, error))
        return false;
    note_kept(job, NULL, result);
    return true;
}

/* A record of the build that gave the expected digest, if one is known. */
static const Record *record_of_expected(const Job *job, Digest expected)
{
    const Record *const candidates[] = {job->session->request->expected, &job->previous};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        const RecordFixture *const fixture =
            candidates[i] ? record_find(candidates[i], job->fixture->name) : NULL;
        if (fixture && digest_equal(fixture->content.digest, expected))
            return candidates[i];
    }
    return NULL;
}

/* Taking bytes out of a file has one outcome, so without a record the file is to blame. */
static void attribute_to_source(const Job *job, FixtureResult *result)
{
    const bool outside = job->made->outside.count > 0;
    const RecordFiles files = outside ? job->made->outside : job->made->inputs;
    causes_add(job->arena, &result->causes, outside ? CAUSE_LIBRARY : CAUSE_SOURCE,
               "%s is not the file that gave the expected digest", files.items[0].name);
}

/* Nothing that is recorded explains it, so see whether the compiler agrees with itself. */
static bool probe_compiler(const Job *job, const Product *product, FixtureResult *result,
                           Error *error)
{
    if (job->session->request->mode != BUILD_TWICE) {
        AUTO(Product) second = {0};
        if (!job_make_again(job, &second, error))
            return false;
        if (!digest_equal(product->content.digest, second.content.digest)) {
            attribute_to_nondeterminism(job, product, &second, result);
            return true;
        }
    }
    const char *const clock = use_of_clock(job);
    if (clock)
        causes_add(job->arena, &result->causes, CAUSE_NONDETERMINISM, "%s", clock);
    return true;
}

static bool explain(const Job *job, const Product *product, FixtureResult *result, Error *error)
{
    const Record *const record = record_of_expected(job, *result->expected);
    if (record)
        result->causes = record_causes(job->arena, (RecordSide){record},
                                       (RecordSide){&job->record, "here"}, job->fixture->name);
    else if (!fixture_is_staged(job->fixture))
        attribute_to_source(job, result);
    if (result->causes.count == 0 && fixture_is_staged(job->fixture) &&
        !probe_compiler(job, product, result, error))
        return false;
    if (result->causes.count > 0)
        return true;

    const char *const why =
        !record ? "the expected digest comes with no record of how it was built"
        : record->isolated && job->record.isolated
            ? "nothing that is recorded differs, and two builds here agree"
            : "nothing that is recorded differs, but a build ran under --no-sandbox";
    causes_add(job->arena, &result->causes, CAUSE_UNKNOWN, "%s", why);
    return true;
}

/* How the bytes differ can be told only where the expected ones are still at the path. */
static const char *compare_with_good(const Job *job, const Product *product, Digest expected)
{
    Content there = {0};
    Error ignored;
    return memo_digest(job->session->memo, job->output, &there, &ignored) &&
                   digest_equal(there.digest, expected)
               ? compare_summary(job->arena, job->output, product->draft.temporary)
               : NULL;
}

static bool reject(const Job *job, Product *product, FixtureResult *result, Error *error)
{
    const char *const summary = compare_with_good(job, product, *result->expected);
    if (!explain(job, product, result, error) ||
        !set_aside(job, product, ".differs", result, error))
        return false;
    note_kept(job, summary, result);
    return true;
}

static void hold_to_lock(const Job *job, FixtureResult *result)
{
    if (recorded(job))
        result->causes = record_changes(job->arena, (RecordSide){job->session->request->expected},
                                        (RecordSide){&job->record, "here"}, job->fixture->name);
    else
        causes_add(job->arena, &result->causes, CAUSE_COMMAND, "the lock does not have it");
    if (result->causes.count == 0)
        return;
    result->status = OUTPUT_DIFFERS;
    result->message = recorded(job) ? "its bytes are the same" : NULL;
}

/* That a bundle's file equals itself shows nothing about where it came from. */
static void note_copying(const Job *job, FixtureResult *result)
{
    const Source *const source = &job->fixture->copy.source;
    result->copied = source->path && source->base == SOURCE_ROOT &&
                     map_has(&job->session->request->carried, source->path);
    if (result->copied)
        log_line(job->logger, LOG_NOTE,
                 "%s was only copied from the bundle, %s %s; nothing was built", job->fixture->name,
                 job->fixture->kind == FIXTURE_FILE ? "which carries it as" : "out of its file",
                 source->path);
}

static void confirm_rebuild(const Job *job, FixtureResult *result)
{
    result->status = result->expected ? OUTPUT_REPRODUCED : OUTPUT_UNPINNED;
    if (!result->expected)
        result->message = "there is no digest to compare it with";
    if (!recorded(job))
        return;
    note_copying(job, result);
    const Causes harmless = record_causes(job->arena, (RecordSide){job->session->request->expected},
                                          (RecordSide){&job->record, "here"}, job->fixture->name);
    if (harmless.count > 0)
        result->message =
            arena_printf(job->arena, "note: the same bytes, though not the same way: %s",
                         causes_text(job->arena, harmless));
}

bool verdict_reach(const Job *job, Product *product, FixtureResult *result, Error *error)
{
    const BuildRequest *const request = job->session->request;
    if (request->mode == BUILD_TWICE && !compare_with_second(job, product, result, error))
        return false;
    if (result->status == OUTPUT_DIFFERS)
        return true;

    result->expected = verdict_objection(job, product->content.digest);
    if (result->expected)
        return reject(job, product, result, error);
    if (recorded(job) || job->fixture->pinned)
        result->expected = &job->made->content.digest;
    if (request->locked)
        hold_to_lock(job, result);
    else if (request->mode == BUILD_FRESH)
        confirm_rebuild(job, result);
    return true;
}
