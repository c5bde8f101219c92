/* `tensile`: the code object that hipBLASLt or rocBLAS would load for a type and a layout. */
#include "build/source.h"

#include "rocm/tensile.h"

#include <inttypes.h>

static Strings command_of(Arena *arena, const TensileQuery *query)
{
    Strings words = {0};
    LIST_ADD(arena, &words, "tensile");
    LIST_ADD(arena, &words, arena_printf(arena, "target=%s", query->target));
    LIST_ADD(arena, &words, arena_printf(arena, "library=%s", query->library));
    LIST_ADD(arena, &words, arena_printf(arena, "type=%s", query->type));
    LIST_ADD(arena, &words, arena_printf(arena, "transpose=%s", query->transpose));
    if (query->chip_id)
        LIST_ADD(arena, &words, arena_printf(arena, "chip_id=0x%" PRIx32, query->chip_id));
    if (query->cu_count)
        LIST_ADD(arena, &words, arena_printf(arena, "cu_count=%" PRIu32, query->cu_count));
    return words;
}

static bool plan(Job *job, Error *error)
{
    const TensileRecipe *const recipe = &job->fixture->tensile;
    const TensileQuery query = {
        .library = recipe->library == TENSILE_ROCBLAS ? "rocblas" : "hipblaslt",
        .type = recipe->type,
        .transpose = recipe->transpose,
        .target = job->fixture->targets.items[0],
        .chip_id = recipe->chip_id,
        .cu_count = recipe->cu_count,
        .system = &job->session->options->system,
    };
    TensileChoice choice = {0};
    if (!tensile_select(job->arena, job->session->options->rocm, &query, job->logger, &choice,
                        error))
        return false;
    log_line(job->logger, LOG_NOTE, "%s: chose %s: %s", job->fixture->name, choice.path,
             choice.reason);
    job->made->command = command_of(job->arena, &query);
    return source_plan(job, choice.path, choice.name, &job->made->outside, error);
}

static bool make(const Job *job, Product *product, Error *error)
{
    return source_extract(job, NULL, product, error);
}

const Builder builder_tensile = {.keeping = KEEP_DIGEST, .plan = plan, .make = make};
