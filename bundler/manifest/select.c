/* Choosing fixtures and checks: by name, by need and by shard. */
#include "manifest/manifest.h"

#include "base/text.h"
#include "manifest/reader.h"

#include <stdlib.h>
#include <string.h>

void fixture_set_add(Arena *arena, FixtureSet *set, const Fixture *fixture)
{
    if (map_add(arena, &set->names, fixture->name, NULL))
        LIST_ADD(arena, &set->list, fixture);
}

Strings fixture_names(Arena *arena, Fixtures fixtures)
{
    Strings names = {0};
    for (size_t i = 0; i < fixtures.count; i++)
        LIST_ADD(arena, &names, fixtures.items[i]->name);
    return names;
}

static void add_all(Arena *arena, FixtureSet *set, Fixtures fixtures)
{
    for (size_t i = 0; i < fixtures.count; i++)
        fixture_set_add(arena, set, fixtures.items[i]);
}

static int compare_ranks(const void *left, const void *right)
{
    const size_t a = (*(const Fixture *const *)left)->rank;
    const size_t b = (*(const Fixture *const *)right)->rank;
    return (a > b) - (a < b);
}

Fixtures fixtures_with_needs(Arena *arena, Fixtures fixtures)
{
    FixtureSet set = {0};
    add_all(arena, &set, fixtures);
    for (size_t i = 0; i < set.list.count; i++)
        add_all(arena, &set, set.list.items[i]->needs);
    if (set.list.count > 1)
        qsort((void *)set.list.items, set.list.count, sizeof(const Fixture *), compare_ranks);
    return set.list;
}

Fixtures manifest_fixtures_for(Arena *arena, Checks checks)
{
    FixtureSet set = {0};
    for (size_t i = 0; i < checks.count; i++)
        add_all(arena, &set, checks.items[i]->needs);
    return fixtures_with_needs(arena, set.list);
}

bool shard_parse(const char *text, Shard *shard, Error *error)
{
    AUTO(Arena) scratch = {0};
    const char *const slash = strchr(text, '/');
    uint64_t number = 0;
    uint64_t count = 0;
    if (!slash || !string_to_u64(arena_copy(&scratch, text, (size_t)(slash - text)), &number) ||
        !string_to_u64(slash + 1, &count) || number < 1 || number > count || count > UINT32_MAX)
        return FAIL(error, STATUS_INVALID,
                    "--shard takes I/N with I from 1 to N, such as 2/3, not \"%s\"", text);
    *shard = (Shard){(uint32_t)number, (uint32_t)count};
    return true;
}

static bool falls_to(Shard shard, size_t turn)
{
    return shard.count == 0 || turn % shard.count == shard.number - 1;
}

/* Each fixture's turn in the deal, by index. Those that no other needs are dealt in the manifest's
 * order, and the rest go with one that needs them, which would have to build them anyway. */
static const size_t *deal_fixtures(Arena *arena, const Manifest *manifest)
{
    const size_t count = manifest->fixtures.count;
    bool *const needed = ARENA_NEW(arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        const Fixtures needs = manifest->fixtures.items[i]->needs;
        for (size_t j = 0; j < needs.count; j++)
            needed[needs.items[j]->index] = true;
    }

    size_t *const turns = ARENA_NEW(arena, size_t, count);
    for (size_t i = 0, next = 0; i < count; i++) {
        if (!needed[i])
            turns[i] = next++;
    }
    for (size_t rank = count; rank-- > 0;) {
        const Fixture *const fixture = manifest->build_order.items[rank];
        for (size_t j = 0; j < fixture->needs.count; j++)
            turns[fixture->needs.items[j]->index] = turns[fixture->index];
    }
    return turns;
}

/* Fills `wanted` with the names, each of which must be among the `known`. */
static bool check_names(Arena *arena, const Manifest *manifest, const char *noun, Strings known,
                        Strings names, Map *wanted, Error *error)
{
    Map all = {0};
    for (size_t i = 0; names.count > 0 && i < known.count; i++)
        map_add(arena, &all, known.items[i], NULL);
    for (size_t i = 0; i < names.count; i++) {
        if (!map_has(&all, names.items[i]))
            return FAIL(error, STATUS_INVALID, "%s has no %s named \"%s\"%s", manifest->file, noun,
                        names.items[i], suggestion(arena, names.items[i], known));
        map_add(arena, wanted, names.items[i], NULL);
    }
    return true;
}

bool manifest_select_fixtures(Arena *arena, const Manifest *manifest, Strings names, Shard shard,
                              Fixtures *fixtures, Error *error)
{
    AUTO(Arena) scratch = {0};
    const Strings known = fixture_names(&scratch, manifest->fixtures);
    Map wanted = {0};
    if (!check_names(&scratch, manifest, "fixture", known, names, &wanted, error))
        return false;

    const size_t *const turns = deal_fixtures(&scratch, manifest);
    Fixtures chosen = {0};
    for (size_t i = 0; i < known.count; i++) {
        if ((names.count == 0 || map_has(&wanted, known.items[i])) && falls_to(shard, turns[i]))
            LIST_ADD(&scratch, &chosen, manifest->fixtures.items[i]);
    }
    *fixtures = fixtures_with_needs(arena, chosen);
    return true;
}

bool manifest_select_checks(Arena *arena, const Manifest *manifest, Strings names, Shard shard,
                            Checks *checks, Error *error)
{
    AUTO(Arena) scratch = {0};
    Strings known = {0};
    for (size_t i = 0; i < manifest->checks.count; i++)
        LIST_ADD(&scratch, &known, manifest->checks.items[i]->name);
    Map wanted = {0};
    if (!check_names(&scratch, manifest, "check", known, names, &wanted, error))
        return false;

    *checks = (Checks){0};
    for (size_t i = 0; i < known.count; i++) {
        if ((names.count == 0 || map_has(&wanted, known.items[i])) && falls_to(shard, i))
            LIST_ADD(arena, checks, manifest->checks.items[i]);
    }
    return true;
}

Checks manifest_program_checks(Arena *arena, const Manifest *manifest)
{
    Checks checks = {0};
    for (size_t i = 0; i < manifest->checks.count; i++)
        if (manifest->checks.items[i]->kind == CHECK_RUN)
            LIST_ADD(arena, &checks, manifest->checks.items[i]);
    return checks;
}
