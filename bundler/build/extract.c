/* `extract`: the code object for the target, out of any container. */
#include "build/source.h"

#include <inttypes.h>

static bool plan(Job *job, Error *error)
{
    const Fixture *const fixture = job->fixture;
    Strings *const command = &job->made->command;
    STRINGS_ADD(job->arena, command, "extract");
    LIST_ADD(job->arena, command, arena_printf(job->arena, "target=%s", fixture->targets.items[0]));
    if (fixture->copy.has_index)
        LIST_ADD(job->arena, command,
                 arena_printf(job->arena, "index=%" PRIu32, fixture->copy.index));
    return source_plan_declared(job, error);
}

static bool make(const Job *job, Product *product, Error *error)
{
    const uint64_t index = job->fixture->copy.index;
    return source_extract(job, job->fixture->copy.has_index ? &index : NULL, product, error);
}

const Builder builder_extract = {.keeping = KEEP_DIGEST, .plan = plan, .make = make};
