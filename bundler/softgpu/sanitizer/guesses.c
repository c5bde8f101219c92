#include "softgpu/sanitizer/guesses.h"

#include <search.h>
#include <stdlib.h>

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_loads(const void *a, const void *b)
{
    return compare_numbers(address_of(a), address_of(b));
}

static int compare_races(const void *a, const void *b)
{
    const Site *first = ((const Hazard *)a)->sites;
    const Site *second = ((const Hazard *)b)->sites;
    return first[0].pc != second[0].pc ? compare_numbers(first[0].pc, second[0].pc)
                                       : compare_numbers(first[1].pc, second[1].pc);
}

void guesses_add_load(Guesses *guesses, uint64_t pc)
{
    allocated(tsearch(pointer_to(pc), &guesses->loads, compare_loads));
}

bool guesses_add_race(Guesses *guesses, const Hazard *hazard)
{
    Hazard **known = tfind(hazard, &guesses->races, compare_races);
    if (known) {
        (*known)->count += hazard->count;
        return false;
    }
    Hazard *copy = allocated(malloc(sizeof *copy));
    *copy = *hazard;
    allocated(tsearch(copy, &guesses->races, compare_races));
    return true;
}

void guesses_report(Guesses *guesses, FindingTable *findings)
{
    while (guesses->races) {
        Hazard *hazard = *(Hazard **)guesses->races;
        if (!tfind(pointer_to(hazard->sites[0].pc), &guesses->loads, compare_loads))
            finding_table_report(findings, hazard);
        tdelete(hazard, &guesses->races, compare_races);
        free(hazard);
    }
    while (guesses->loads)
        tdelete(*(void **)guesses->loads, &guesses->loads, compare_loads);
}
