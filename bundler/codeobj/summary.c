/* A comparison in one line. */
#include "codeobj/compare.h"

#include "base/map.h"
#include "base/text.h"

#include <inttypes.h>

enum { MOST_NAMED = 4 };

const char *change_name(Change change)
{
    static const char *const names[] = {"changed", "added", "removed"};
    return names[change];
}

/* The first is the likely cause of the others: any change to a command changes the cuid. */
static Strings incidentals(Arena *arena, unsigned ways, Remarks remarks)
{
    static const struct {
        unsigned way;
        const char *noun;
    } nouns[] = {
        {DIFFERS_IN_PATH, "an embedded path"},
        {DIFFERS_IN_DEBUG, "debug information"},
        {DIFFERS_IN_CUID, "the cuid"},
    };
    Strings found = {0};
    for (size_t i = 0; i < COUNT_OF(nouns); i++)
        if (ways & nouns[i].way)
            LIST_ADD(arena, &found, nouns[i].noun);
    for (size_t i = 0; i < remarks.count; i++)
        if (!strings_contain(found, remarks.items[i].subject))
            LIST_ADD(arena, &found, remarks.items[i].subject);
    return found;
}

/* "a, b and c", of at least one. */
static const char *listed(Arena *arena, Strings nouns)
{
    const Strings others = {nouns.items, nouns.count - 1};
    return arena_printf(arena, "%s%s%s", strings_join(arena, others, ", "),
                        others.count > 0 ? " and " : "", nouns.items[others.count]);
}

static const char *incidental_summary(Arena *arena, unsigned ways, Remarks remarks)
{
    const Strings found = incidentals(arena, ways, remarks);
    if (found.count == 0 || ways == DIFFERS_IN_PACKAGING)
        return "only the packaging differs: the code and data are the same";
    if (found.count == 1)
        return arena_printf(arena, "only %s differs", found.items[0]);
    return arena_printf(arena, "only %s differs, apart from %s", found.items[0],
                        listed(arena, (Strings){found.items + 1, found.count - 1}));
}

/* Names the sections that matter, where there are any. */
static const char *sections_summary(Arena *arena, SectionChanges sections)
{
    Strings primary = {0};
    Strings secondary = {0};
    Map seen = {0};
    for (size_t i = 0; i < sections.count; i++) {
        Strings *const names = sections.items[i].secondary ? &secondary : &primary;
        if (!string_equal(sections.items[i].name, ".hip_fatbin") &&
            map_add(arena, &seen, sections.items[i].name, NULL))
            LIST_ADD(arena, names, sections.items[i].name);
    }
    Strings names = primary.count > 0 ? primary : secondary;
    if (names.count == 0)
        return "its headers";
    const size_t unnamed = names.count > MOST_NAMED ? names.count - MOST_NAMED : 0;
    names.count -= unnamed;
    return arena_printf(arena, "%s%s", strings_join(arena, names, ", "),
                        unnamed > 0 ? arena_printf(arena, " and %zu more", unnamed) : "");
}

/* Adds "2 kernels changed", "1 added" and so on. */
static void add_counts(Arena *arena, Strings *parts, const size_t counts[3], const char *noun)
{
    bool named = false;
    for (Change change = CHANGE_CHANGED; change <= CHANGE_REMOVED; change++) {
        if (counts[change] == 0)
            continue;
        const char *const count = named ? arena_printf(arena, "%zu", counts[change])
                                        : count_text(arena, counts[change], noun);
        LIST_ADD(arena, parts, arena_printf(arena, "%s %s", count, change_name(change)));
        named = true;
    }
}

const char *code_change_summary(Arena *arena, const CodeChange *change)
{
    if (change->change != CHANGE_CHANGED)
        return arena_printf(arena, "the code object for %s was %s",
                            target_text(change->a_target).id, change_name(change->change));
    if (!(change->ways & DIFFERS_IN_SUBSTANCE))
        return incidental_summary(arena, change->ways, (Remarks){0});

    Strings parts = {0};
    if (!target_equal(change->a_target, change->b_target))
        LIST_ADD(arena, &parts,
                 arena_printf(arena, "the target changed from %s to %s",
                              target_text(change->a_target).id, target_text(change->b_target).id));
    if (change->a_version != change->b_version)
        LIST_ADD(arena, &parts,
                 arena_printf(arena, "the code object version changed from %u to %u",
                              change->a_version, change->b_version));
    size_t counts[3] = {0};
    for (size_t i = 0; i < change->kernels.count; i++)
        counts[change->kernels.items[i].change]++;
    add_counts(arena, &parts, counts, "kernel");
    if (change->reordered)
        LIST_ADD(arena, &parts, "the order of the kernels changed");
    return parts.count > 0 ? strings_join(arena, parts, ", ")
                           : arena_printf(arena, "the kernels are the same, but it differs in %s",
                                          sections_summary(arena, change->sections));
}

static const char *device_summary(Arena *arena, const Comparison *comparison)
{
    size_t counts[3] = {0};
    size_t total = 0;
    const CodeChange *last = NULL;
    for (size_t i = 0; i < comparison->codes.count; i++) {
        if (comparison->codes.items[i].ways & DIFFERS_IN_SUBSTANCE) {
            last = &comparison->codes.items[i];
            counts[last->change]++;
            total++;
        }
    }
    if (!last)
        return comparison->same_codes + comparison->codes.count > 0 ? "the kernels are the same"
                                                                    : NULL;
    Strings parts = {0};
    add_counts(arena, &parts, counts, "code object");
    return total == 1 ? code_change_summary(arena, last) : strings_join(arena, parts, ", ");
}

const char *comparison_summary(Arena *arena, const Comparison *comparison)
{
    if (comparison->ways == 0)
        return "the bytes are the same";
    if (!comparison->understood)
        return arena_printf(
            arena, "the bytes differ from offset %" PRIu64 " (sizes %" PRIu64 " and %" PRIu64 ")",
            comparison->first_difference, comparison->a_size, comparison->b_size);
    if (!(comparison->ways & DIFFERS_IN_SUBSTANCE))
        return incidental_summary(arena, comparison->ways, comparison->remarks);

    Strings parts = {0};
    const char *const device = device_summary(arena, comparison);
    size_t counts[3] = {0};
    Strings members = {0};
    for (size_t i = 0; i < comparison->members.count; i++)
        counts[comparison->members.items[i].change]++;
    add_counts(arena, &members, counts, "member");
    if (members.count > 0)
        LIST_ADD(arena, &parts, strings_join(arena, members, ", "));
    if (comparison->mismatch)
        LIST_ADD(arena, &parts, comparison->mismatch);
    if (comparison->host_ways & DIFFERS_IN_SUBSTANCE)
        LIST_ADD(arena, &parts,
                 arena_printf(arena, "the host's part differs in %s",
                              sections_summary(arena, comparison->host_sections)));
    if (device)
        LIST_ADD(arena, &parts, device);
    const Strings others = incidentals(arena, comparison->ways, comparison->remarks);
    if (others.count > 0)
        LIST_ADD(arena, &parts,
                 arena_printf(arena, "%s differ%s too", listed(arena, others),
                              others.count > 1 ? "" : "s"));
    return strings_join(arena, parts, "; ");
}

const char *compare_summary(Arena *arena, const char *path_a, const char *path_b)
{
    AUTO(Arena) scratch = {0};
    Comparison comparison;
    Error ignored = {0};
    if (!compare_files(&scratch, path_a, path_b, &comparison, &ignored) || comparison.ways == 0)
        return NULL;
    return arena_string(arena, comparison_summary(&scratch, &comparison));
}
