#include "build/caveats.h"

#include "build/undeclared.h"

#include <string.h>

static void warn_of_undeclared(const Job *job, Strings sought)
{
    AUTO(Arena) arena = {0};
    const Strings hidden = undeclared_among(&arena, job, sought);
    if (hidden.count > 0)
        log_line(job->logger, LOG_WARNING,
                 "%s: a plain hipcc would find a file that the sandbox hides, and may build other "
                 "code: %s",
                 job->fixture->name, undeclared_text(&arena, job, hidden));
}

/* The targets of a copied binary, unless one of them fits. */
static const char *copied_targets(Arena *arena, const Job *job)
{
    AUTO(Container) container = {0};
    Target wanted = {0};
    Error ignored;
    return container_open(&container, job->source.path, &ignored) && container.codes.count > 0 &&
                   target_parse(job->session->manifest->target, &wanted, &ignored) &&
                   container_fitting(arena, &container, wanted).count == 0
               ? container_targets_text(arena, &container)
               : NULL;
}

static void warn_of_target(const Job *job)
{
    AUTO(Arena) arena = {0};
    const char *const wanted = job->session->manifest->target;
    const Fixture *const fixture = job->fixture;
    const bool copied = fixture->kind == FIXTURE_FILE;
    const char *kept = NULL;
    if (copied)
        kept = copied_targets(&arena, job);
    else if (!strings_contain(fixture->targets, wanted))
        kept = strings_join(&arena, fixture->targets, ", ");
    if (kept)
        log_line(job->logger, LOG_WARNING, "%s stays on %s under --target %s, since %s",
                 fixture->name, kept, wanted,
                 copied ? "it is a copy of a file" : "it has a `target` of its own");
}

void caveats_report(const Job *job, const Product *product)
{
    warn_of_undeclared(job, product->lookups.in_root);
    if (job->session->manifest->listed_targets.count == 0 &&
        strstr(job->fixture->path, TARGET_MARK))
        log_line(job->logger, LOG_WARNING,
                 "%s: " TARGET_MARK " in its path stays as it is, since the manifest's `target` is "
                 "no list; write it as [%s]",
                 job->fixture->name, job->session->manifest->target);
    if (job->record.retargeted)
        warn_of_target(job);
}
