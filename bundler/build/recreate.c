#include "build/recreate.h"

static Fixtures chosen_fixtures(Arena *arena, Recreation recreation)
{
    const Fixtures order = manifest_kept_fixtures(arena, recreation.manifest);
    Fixtures chosen = {0};
    for (size_t i = 0; i < order.count; i++)
        if (recreation.all || !order.items[i]->publish)
            LIST_ADD(arena, &chosen, order.items[i]);
    return chosen;
}

BuildRequest recreation_request(Arena *arena, Recreation recreation, const char *cache)
{
    BuildRequest request = {
        .mode = BUILD_FRESH,
        .fixtures = chosen_fixtures(arena, recreation),
        .expected = recreation.record,
        .study = recreation.temporary ? cache : NULL,
    };
    const Strings carried = manifest_carried_files(arena, recreation.manifest);
    for (size_t i = 0; i < carried.count; i++)
        map_add(arena, &request.carried, carried.items[i], NULL);
    return request;
}

Strings recreation_variables(Arena *arena, Recreation recreation)
{
    const Fixtures fixtures = chosen_fixtures(arena, recreation);
    Strings variables = {0};
    for (size_t i = 0; i < fixtures.count; i++)
        if (fixtures.items[i]->copy.source.variable)
            LIST_ADD(arena, &variables, fixtures.items[i]->copy.source.variable);
    strings_sort_unique(&variables);
    return variables;
}
