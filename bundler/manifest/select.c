/* Choosing fixtures and checks: by name, by need and by shard. */
#include "manifest/manifest.h"

#include "base/path.h"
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

static void add_needs(Arena *arena, FixtureSet *set, const Fixture *fixture)
{
    add_all(arena, set, fixture->needs);
}

static void add_libraries(Arena *arena, FixtureSet *set, const Fixture *fixture)
{
    for (size_t i = 0; i < fixture->reads.count; i++) {
        const Fixture *const read = fixture->reads.items[i];
        const char *const name = path_name(read->path);
        if (strings_contain(read->compile.flags, "-shared") || string_ends_with(name, ".so") ||
            strstr(name, ".so."))
            fixture_set_add(arena, set, read);
    }
}

static void add_run_time_needs(Arena *arena, FixtureSet *set, const Fixture *fixture)
{
    for (size_t i = 0; i < fixture->compile.defines.count; i++)
        if (fixture->compile.defines.items[i].fixture)
            fixture_set_add(arena, set, fixture->compile.defines.items[i].fixture);
    add_libraries(arena, set, fixture);
}

/* The fixtures and all that `add_next` leads to from them, in build order. */
static Fixtures closure(Arena *arena, Fixtures fixtures,
                        void (*add_next)(Arena *, FixtureSet *, const Fixture *))
{
    FixtureSet set = {0};
    add_all(arena, &set, fixtures);
    for (size_t i = 0; i < set.list.count; i++)
        add_next(arena, &set, set.list.items[i]);
    if (set.list.count > 1)
        qsort((void *)set.list.items, set.list.count, sizeof(const Fixture *), compare_ranks);
    return set.list;
}

Fixtures fixtures_at_run_time(Arena *arena, Fixtures fixtures)
{
    return closure(arena, fixtures, add_run_time_needs);
}

Fixtures fixtures_linked_libraries(Arena *arena, Fixtures fixtures)
{
    const Fixtures all = fixtures_at_run_time(arena, fixtures);
    FixtureSet libraries = {0};
    for (size_t i = 0; i < all.count; i++)
        add_libraries(arena, &libraries, all.items[i]);
    return libraries.list;
}

Fixtures manifest_fixtures_for(Arena *arena, Checks checks)
{
    FixtureSet set = {0};
    for (size_t i = 0; i < checks.count; i++)
        add_all(arena, &set, checks.items[i]->needs);
    return closure(arena, set.list, add_needs);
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

/* The names that the user gave, and those that they may be. */
typedef struct {
    Arena *arena;
    Strings given;
    Map wanted;
    Strings known;
    Map is_known;
} Choice;

static Choice choice_of(Arena *arena, Strings given)
{
    Choice choice = {arena, given};
    for (size_t i = 0; i < given.count; i++)
        map_add(arena, &choice.wanted, given.items[i], NULL);
    return choice;
}

static bool choice_takes(Choice *choice, const char *name, const char *stem)
{
    if (choice->given.count == 0)
        return true;
    const char *const names[] = {stem, name};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (map_add(choice->arena, &choice->is_known, names[i], NULL))
            LIST_ADD(choice->arena, &choice->known, names[i]);
    return map_has(&choice->wanted, name) || map_has(&choice->wanted, stem);
}

/* Call it once every candidate has been offered. */
static bool choice_check(const Choice *choice, const Manifest *manifest, const char *noun,
                         Error *error)
{
    const bool narrowed =
        manifest->listed_targets.count > 0 && (manifest->only_target || manifest->options.target);
    for (size_t i = 0; i < choice->given.count; i++) {
        const char *const name = choice->given.items[i];
        if (!map_has(&choice->is_known, name))
            return FAIL(error, STATUS_INVALID, "%s has no %s named \"%s\"%s%s", manifest->file,
                        noun, name, narrowed ? " for that target" : "",
                        suggestion(choice->arena, name, choice->known));
    }
    return true;
}

static bool keeps_fixture(const Manifest *manifest, const Fixture *fixture)
{
    return !manifest->only_target || manifest->listed_targets.count == 0 ||
           strings_contain(fixture->targets, manifest->only_target);
}

bool manifest_select_fixtures(Arena *arena, const Manifest *manifest, Strings names, Shard shard,
                              Fixtures *fixtures, Error *error)
{
    AUTO(Arena) scratch = {0};
    Choice choice = choice_of(&scratch, names);
    const size_t *const turns = deal_fixtures(&scratch, manifest);
    Fixtures chosen = {0};
    for (size_t i = 0; i < manifest->fixtures.count; i++) {
        const Fixture *const fixture = manifest->fixtures.items[i];
        if (keeps_fixture(manifest, fixture) &&
            choice_takes(&choice, fixture->name, fixture->stem) && falls_to(shard, turns[i]))
            LIST_ADD(&scratch, &chosen, fixture);
    }
    *fixtures = closure(arena, chosen, add_needs);
    return choice_check(&choice, manifest, "fixture", error);
}

Fixtures manifest_kept_fixtures(Arena *arena, const Manifest *manifest)
{
    Fixtures kept = {0};
    for (size_t i = 0; i < manifest->fixtures.count; i++)
        if (keeps_fixture(manifest, manifest->fixtures.items[i]))
            LIST_ADD(arena, &kept, manifest->fixtures.items[i]);
    return closure(arena, kept, add_needs);
}

bool manifest_select_checks(Arena *arena, const Manifest *manifest, Strings names, Shard shard,
                            Checks *checks, Error *error)
{
    AUTO(Arena) scratch = {0};
    Choice choice = choice_of(&scratch, names);
    *checks = (Checks){0};
    for (size_t i = 0; i < manifest->checks.count; i++) {
        const Check *const check = manifest->checks.items[i];
        const bool kept = !manifest->only_target || !check->target ||
                          string_equal(check->target, manifest->only_target);
        if (kept && choice_takes(&choice, check->name, check->stem) && falls_to(shard, i))
            LIST_ADD(arena, checks, check);
    }
    return choice_check(&choice, manifest, "check", error);
}

Checks manifest_program_checks(Arena *arena, const Manifest *manifest)
{
    Checks checks = {0};
    for (size_t i = 0; i < manifest->checks.count; i++)
        if (manifest->checks.items[i]->kind == CHECK_RUN)
            LIST_ADD(arena, &checks, manifest->checks.items[i]);
    return checks;
}
