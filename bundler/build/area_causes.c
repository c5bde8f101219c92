#include "build/area_causes.h"

#include "base/text.h"

/* A run area records no inputs and no compiler. What it does record is all that can be said. */
static void explain_by_area(Arena *arena, const RunArea *area, FixtureResult *result)
{
    const char *const irreproducible = area->artifacts.items[result->fixture->index].irreproducible;
    Causes causes = {0};
    if (irreproducible)
        causes_add(arena, &causes, CAUSE_NONDETERMINISM, "%s", irreproducible);
    for (size_t i = 0; i < result->causes.count; i++)
        if (result->causes.items[i].kind != CAUSE_UNKNOWN)
            LIST_ADD(arena, &causes, result->causes.items[i]);
    if (causes.count == 0)
        causes_add(arena, &causes, CAUSE_UNKNOWN,
                   "a run area records neither its compiler nor the digests of its sources");

    Text origin = text_new(arena);
    if (area->container_image)
        text_printf(&origin, " in the image %s", area->container_image);
    if (area->commit)
        text_printf(&origin, " from the commit %s", area->commit);
    Cause *const last = &causes.items[causes.count - 1];
    if (origin.length > 0)
        last->message = arena_printf(arena, "%s; it was built%s", last->message, origin.data);
    result->causes = causes;
}

void area_causes_apply(Arena *arena, const RunArea *area, Build *build)
{
    for (size_t i = 0; i < build->results.count; i++)
        if (build->results.items[i].status == OUTPUT_DIFFERS)
            explain_by_area(arena, area, &build->results.items[i]);
}
