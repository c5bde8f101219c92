/* The loads that only give a compare-and-swap its first guess, as in the loops that stand in for
 * the atomics that the hardware lacks. They are plain loads, and yet do not race with atomic
 * updates. Which they are shows only afterwards, so such races wait here until the task ends. */
#pragma once

#include "softgpu/sanitizer/finding.h"

/* Start it as `{0}`. It owns memory until it has reported. */
typedef struct {
    void *loads;
    void *races;
} Guesses;

/* Says that nothing depends on whether what is read at `pc` is up to date. */
void guesses_add_load(Guesses *guesses, uint64_t pc);
/* The hazard's first site is the read. True if it is the first of those two instructions. */
bool guesses_add_race(Guesses *guesses, const Hazard *hazard);
/* Reports the races of the other loads, and leaves it empty. */
void guesses_report(Guesses *guesses, FindingTable *findings);
