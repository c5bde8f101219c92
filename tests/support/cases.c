#include "support/unit.h"

#include "support/cases.h"
#include "support/values.h"

static void fill(Wave *wave, unsigned index, uint64_t value)
{
    wave_set_pair(wave, index, value);
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++) {
        wave->vector[index].lane[lane] = (uint32_t)value;
        wave->vector[index + 1].lane[lane] = (uint32_t)(value >> 32);
    }
}

static bool is_for(const Case *each, const char *target)
{
    return !each->targets || matches(target, each->targets);
}

static void check_target(const char *target, unsigned lanes, const Case *cases, size_t count)
{
    AUTO(Arena) arena = {0};
    const char *all = "";
    for (size_t i = 0; i < count; i++) {
        if (is_for(&cases[i], target))
            all = arena_printf(&arena, "%s%s\ns_endpgm\n", all, cases[i].assembly);
    }
    Rig *rig = rig_start(target, NULL);
    rig_set_lanes(rig, lanes);
    rig->names_halves = rig_is_rdna(rig);
    rig_load(rig, all);
    const uint32_t mode = rig->wave.mode;

    int wrong = 0;
    for (const Case *each = cases; each < cases + count; each++) {
        if (!is_for(each, target))
            continue;
        for (size_t i = 0; i < RIG_LDS_SIZE; i++)
            rig->lds[i] = (uint8_t)i;
        wave_set_mode(&rig->wave, mode);
        wave_set_pair(&rig->wave, SGPR_EXEC, ALL_LANES);
        fill(&rig->wave, 8, OLD);
        for (unsigned i = 0; i < 3; i++)
            fill(&rig->wave, 2 + 2 * i, each->sources[i]);
        assert_true(rig_run(rig));
        const uint32_t found = rig->wave.vector[8].lane[lanes / 2 + 5];
        if (found != each->answer) {
            print_error("%s\ngave %#x on %s, not %#x\n", each->assembly, found, target,
                        each->answer);
            wrong++;
        } else {
            rig_confirm(rig);
        }
    }
    assert_int_equal(wrong, 0);
}

void cases_check(const Case *cases, size_t count, const char *(*target)(size_t), unsigned lanes)
{
    for (size_t i = 0; target(i); i++)
        check_target(target(i), lanes, cases, count);
}
