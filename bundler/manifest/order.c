#include "manifest/reader.h"

#include "base/text.h"

typedef enum { UNSEEN, OPEN, PLACED } Visit;

/* The walk keeps its own stack, because a chain of fixtures may be as long as the manifest. */
typedef struct {
    const Fixture *fixture;
    size_t next_need;
} Step;

/* The last of the steps needs `start`, which is among them. */
static bool fail_cycle(const Step *steps, size_t depth, const Fixture *start, Error *error)
{
    AUTO(Arena) scratch = {0};
    Strings names = {0};
    for (size_t i = 0; i < depth; i++) {
        if (names.count > 0 || steps[i].fixture == start)
            LIST_ADD(&scratch, &names, steps[i].fixture->name);
    }
    LIST_ADD(&scratch, &names, start->name);

    const Step *const last = &steps[depth - 1];
    return FAIL_AT(error, last->fixture->needed_at.items[last->next_need - 1],
                   "fixtures need each other in a cycle: %s",
                   strings_join(&scratch, names, " -> "));
}

bool order_fixtures(Arena *arena, Manifest *manifest, Fixture *fixtures, Error *error)
{
    AUTO(Arena) scratch = {0};
    const size_t count = manifest->fixtures.count;
    Visit *const visits = ARENA_NEW(&scratch, Visit, count);
    Step *const steps = ARENA_NEW(&scratch, Step, count);

    for (size_t first = 0; first < count; first++) {
        size_t depth = 0;
        if (visits[first] == UNSEEN)
            steps[depth++] = (Step){&fixtures[first]};
        while (depth > 0) {
            Step *const step = &steps[depth - 1];
            const size_t index = step->fixture->index;
            visits[index] = OPEN;
            if (step->next_need == step->fixture->needs.count) {
                visits[index] = PLACED;
                fixtures[index].rank = manifest->build_order.count;
                LIST_ADD(arena, &manifest->build_order, step->fixture);
                depth--;
                continue;
            }
            const Fixture *const need = step->fixture->needs.items[step->next_need++];
            if (visits[need->index] == OPEN)
                return fail_cycle(steps, depth, need, error);
            if (visits[need->index] == UNSEEN)
                steps[depth++] = (Step){need};
        }
    }
    return true;
}
