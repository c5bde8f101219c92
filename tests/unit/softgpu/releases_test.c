#include "support/unit.h"

#include "softgpu/sanitizer/releases.h"
#include "support/values.h"

enum { SETS = 600, WAVES = 100 };

/* Each set is also kept in full. Most build on recent ones, as in a chain of flags. */
static void a_set_includes_just_what_went_into_it(void **state)
{
    static uint32_t times[SETS][WAVES];
    Release sets[SETS] = {RELEASE_NOTHING};
    AUTO(Releases) releases = {.limit = SETS};
    uint64_t seed = 1;
    unsigned included = 0;
    for (unsigned set = 1; set < SETS; set++) {
        const unsigned base = set - 1 - draw_bits(&seed) % (set < 8 ? set : 8);
        const unsigned other = draw_bits(&seed) % 2 ? draw_bits(&seed) % set : 0;
        const unsigned wave = (set / 6 + draw_bits(&seed) % 3) % WAVES;
        const Progress progress = {.until[CHANNEL_STORE] = 1 + draw_bits(&seed) % 4};
        for (unsigned i = 0; i < WAVES; i++)
            times[set][i] = times[base][i] > times[other][i] ? times[base][i] : times[other][i];
        if (other) {
            sets[set] = release_join(&releases, sets[base], sets[other]);
        } else {
            sets[set] = release_extend(&releases, sets[base], wave, &progress);
            if (times[set][wave] < progress.until[CHANNEL_STORE])
                times[set][wave] = progress.until[CHANNEL_STORE];
        }

        /* From the newest wave back, so that a search has to go further than it meant to. */
        for (unsigned i = WAVES; i-- > 0;) {
            const uint32_t time = 1 + draw_bits(&seed) % 4;
            const bool found = release_includes(&releases, sets[set], i, CHANNEL_STORE, time);
            assert_int_equal(found, time <= times[set][i]);
            included += found;
        }
    }
    assert_in_range(included, SETS, SETS * WAVES / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_set_includes_just_what_went_into_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
